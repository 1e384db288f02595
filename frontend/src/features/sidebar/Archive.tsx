import { useCallback, useEffect, useState } from "react";
import { api, type Page } from "../../bridge";
import { t } from "../../locales";
import { useNavigation } from "../../state/navigation";
import { addChats, newestFirst, useSession } from "../../state/session";
import { Button } from "../../ui/Button";
import { Disclosure } from "../../ui/Disclosure";
import { toastOnError } from "../../ui/Toasts";
import { ChatRow } from "./ChatRow";

/** The archived chats, folded away at the end of the list. */
export function Archive() {
  const chats = useSession((state) => state.chats);
  const page = useNavigation((state) => state.page);
  const [next, setNext] = useState("");
  const addPage = useCallback((loaded: Page) => {
    addChats(loaded.chats);
    setNext(loaded.next);
  }, []);
  useEffect(() => toastOnError(api.chats.archived().then(addPage)), [addPage]);
  const archived = newestFirst(chats).filter(({ shelf }) => shelf === "archived");
  if (archived.length === 0) return null;
  return (
    <div className="pt-3">
      <Disclosure summary={<span className="ps-2.5 text-xs font-medium">{t("chats.archived")}</span>}>
        <ul className="flex flex-col gap-px">
          {archived.map((chat) => (
            <ChatRow key={chat.id} chat={chat} current={page.name === "chat" && page.id === chat.id} />
          ))}
        </ul>
        {next && (
          <Button small variant="quiet" onClick={() => toastOnError(api.chats.page(next).then(addPage))}>
            {t("chats.more")}
          </Button>
        )}
      </Disclosure>
    </div>
  );
}
