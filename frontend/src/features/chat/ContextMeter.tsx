import { Eraser, FoldVertical } from "lucide-react";
import { useCallback } from "react";
import { api, type Summary } from "../../bridge";
import { t } from "../../locales";
import { useLatestSeq } from "../../state/openChat";
import { useLoaded } from "../../ui/async";
import { Button } from "../../ui/Button";
import { Menu, MenuItem } from "../../ui/Menu";
import { toastOnError } from "../../ui/Toasts";
import { useAgent } from "../connect/Destination";

/** How much of the chat the model can still keep in mind, with the ways to make room. */
export function ContextMeter({ chat: { id, model } }: { chat: Summary }) {
  const { value } = useLoaded(
    useCallback(() => api.chats.contextUsage(id), [id]),
    useLatestSeq(),
  );
  // An outside agent manages its own context, so it has no meter.
  const agent = useAgent(model);
  if (!value || agent) return null;
  const percent = Math.min(100, Math.round((100 * value.tokens) / value.window));
  const trigger = (
    <Button small variant="quiet" aria-label={t("context.label", { percent })} className="tabular-nums">
      <svg aria-hidden viewBox="0 0 16 16" className="size-4 -rotate-90 fill-none stroke-current stroke-2">
        <circle cx="8" cy="8" r="6" className="opacity-25" />
        <circle cx="8" cy="8" r="6" pathLength="100" strokeDasharray={`${percent} 100`} />
      </svg>
      {t("context.percent", { percent })}
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      <p className="max-w-72 px-3 py-2 text-sm text-muted">
        {t("context.about", { percent })} {!value.known && t("context.guessed")}
      </p>
      <MenuItem
        icon={FoldVertical}
        label={t("command.compact")}
        hint={t("command.compact.about")}
        onClick={() => toastOnError(api.chats.compact(id))}
      />
      <MenuItem
        icon={Eraser}
        label={t("command.clear")}
        hint={t("command.clear.about")}
        onClick={() => toastOnError(api.chats.clear(id))}
      />
    </Menu>
  );
}
