import { ImageIcon } from "lucide-react";
import { useState } from "react";
import { api } from "../../bridge";
import { formatPhrase, t } from "../../locales";
import { useAction } from "../../ui/async";
import { Button } from "../../ui/Button";

/** Loading an image tells its host whatever is in the address, so that waits for a click. */
export function RemoteImage({ address, alt }: { address: string; alt: string }) {
  const [data, setData] = useState<string>();
  const { run, busy, problem } = useAction();
  if (data) return <img src={data} alt={alt} className="max-h-96 rounded-lg border" />;
  if (!/^https?:/i.test(address) || !URL.canParse(address)) return <span>{alt}</span>;
  return (
    <span className="inline-flex max-w-full flex-wrap items-center gap-2">
      <Button
        small
        icon={ImageIcon}
        busy={busy}
        title={address}
        className="max-w-full"
        onClick={(event) => {
          // The image may stand inside a link.
          event.preventDefault();
          event.stopPropagation();
          void run(async () => setData(await api.desktop.fetchImage(address)));
        }}
      >
        <span className="truncate">{t("markdown.loadImage", { host: new URL(address).host })}</span>
      </Button>
      {problem && <span className="text-sm text-danger">{formatPhrase(problem.phrase)}</span>}
    </span>
  );
}
