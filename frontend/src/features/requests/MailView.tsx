import { Paperclip } from "lucide-react";
import type { MailPreview } from "../../bridge";

/** A message as its reader would get it. */
export function MailView({ letter: { recipients, subject, text, attachments } }: { letter: MailPreview }) {
  return (
    <div className="divide-y rounded-lg border">
      <dl className="flex flex-col gap-1 px-3 py-2">
        {recipients.map(({ label, value }) => (
          <div key={label + value} className="flex gap-2">
            <dt className="text-muted">{label}</dt>
            <dd className="min-w-0 wrap-anywhere">{value.replace(/^• /, "").replaceAll("\n• ", ", ")}</dd>
          </div>
        ))}
      </dl>
      <div dir="auto" className="flex flex-col gap-2 px-3 py-3 whitespace-pre-wrap wrap-anywhere">
        {subject && <p className="font-semibold">{subject}</p>}
        <p>{text}</p>
      </div>
      {attachments.map((name) => (
        <p key={name} className="flex gap-2 px-3 py-2 whitespace-pre-wrap wrap-anywhere">
          <Paperclip aria-hidden size={16} className="mt-0.5 shrink-0 text-muted" />
          {name}
        </p>
      ))}
    </div>
  );
}
