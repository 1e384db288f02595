import { Check, Copy } from "lucide-react";
import { useState } from "react";
import { copyText } from "../bridge";
import { t } from "../locales";
import { IconButton } from "./Button";
import { toastOnError } from "./Toasts";

export function CopyButton({ text, label }: { text: string; label: string }) {
  const [copied, setCopied] = useState(false);
  async function copy() {
    await copyText(text);
    setCopied(true);
    setTimeout(() => setCopied(false), 1500);
  }
  return (
    <IconButton
      label={copied ? t("copied") : label}
      icon={copied ? Check : Copy}
      onClick={() => toastOnError(copy())}
    />
  );
}
