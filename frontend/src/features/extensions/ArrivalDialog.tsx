import { t } from "../../locales";
import { useArrivals } from "../../state/arrivals";
import { go } from "../../state/navigation";
import { Dialog } from "../../ui/Dialog";
import { Proposals } from "./Proposals";

/** Shows the next link or bundle that has come from outside, over whatever page is open. */
export function ArrivalDialog() {
  const where = useArrivals(({ waiting }) => waiting[0]);
  if (!where) return null;
  const close = () => useArrivals.setState(({ waiting }) => ({ waiting: waiting.slice(1) }));
  function added() {
    close();
    go({ name: "settings", section: "extensions" });
  }
  return (
    <Dialog key={where.text} title={t("extensions.arrived")} guarded onClose={close}>
      <Proposals where={where} onAllAdded={added} />
    </Dialog>
  );
}
