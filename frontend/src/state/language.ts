import { useEffect, useState } from "react";
import { loadLanguage } from "../locales";
import { toastOnError } from "../ui/Toasts";

/** Returns the language once its sentences have loaded, and the last one until then. */
export function useLanguage(wanted?: string): string | undefined {
  const [loaded, setLoaded] = useState<string>();
  useEffect(() => {
    if (wanted) toastOnError(loadLanguage(wanted).finally(() => setLoaded(wanted)));
  }, [wanted]);
  return loaded;
}
