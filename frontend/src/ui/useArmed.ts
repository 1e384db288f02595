import { useEffect, useState } from "react";

// Long enough that the second half of a double click on what was there before answers nothing.
const armMillis = 500;

/** False for a moment after something has appeared by itself. */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armMillis);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}
