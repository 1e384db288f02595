import { type ReactNode, useState } from "react";
import { t } from "../locales";
import { Button } from "./Button";

/** Shows the first items of a list, and ten times as many with each click. */
export function LongList<T>({
  items,
  first = 50,
  children,
}: {
  items: T[];
  first?: number;
  children(item: T): ReactNode;
}) {
  const [shown, setShown] = useState(first);
  return (
    <>
      {items.slice(0, shown).map(children)}
      {items.length > shown && (
        <Button small variant="quiet" className="w-full" onClick={() => setShown(10 * shown)}>
          {t("list.more", { count: items.length - shown })}
        </Button>
      )}
    </>
  );
}
