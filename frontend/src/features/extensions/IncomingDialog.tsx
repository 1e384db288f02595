import { t } from "../../locales";
import { useIncoming } from "../../state/incoming";
import { navigate } from "../../state/navigation";
import { Dialog } from "../../ui/Dialog";
import { Proposals } from "./Proposals";

/** Shows the next link or bundle that has come from outside, over whatever page is open. */
export function IncomingDialog() {
  const query = useIncoming(({ waiting }) => waiting[0]);
  if (!query) return null;
  const close = () => useIncoming.setState(({ waiting }) => ({ waiting: waiting.slice(1) }));
  function added() {
    close();
    navigate({ name: "settings", section: "extensions" });
  }
  return (
    <Dialog key={query.text} title={t("extensions.arrived")} guarded onClose={close}>
      <Proposals query={query} onAllAdded={added} />
    </Dialog>
  );
}
