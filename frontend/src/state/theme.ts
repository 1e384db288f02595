import { useLayoutEffect } from "react";
import type { Theme } from "../bridge";

export function useTheme(theme: Theme, textSize: number): void {
  useLayoutEffect(() => {
    document.documentElement.style.fontSize = `${textSize}%`;
  }, [textSize]);
  useLayoutEffect(() => {
    const dark = matchMedia("(prefers-color-scheme: dark)");
    const apply = () => {
      const systemTheme = dark.matches ? "dark" : "light";
      document.documentElement.dataset.theme = theme === "system" ? systemTheme : theme;
    };
    apply();
    dark.addEventListener("change", apply);
    return () => dark.removeEventListener("change", apply);
  }, [theme]);
}
