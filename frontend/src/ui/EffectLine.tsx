import { Info, TriangleAlert } from "lucide-react";

export function EffectLine({ text, grave, brief }: { text: string; grave?: boolean; brief?: boolean }) {
  const Icon = grave ? TriangleAlert : Info;
  return (
    <p className={`flex gap-2 ${grave ? "font-medium text-danger" : ""}`}>
      <Icon aria-hidden size={16} className={`mt-0.5 shrink-0 ${grave ? "" : "text-muted"}`} />
      <span className={`min-w-0 wrap-anywhere ${brief ? "line-clamp-2" : ""}`}>{text}</span>
    </p>
  );
}
