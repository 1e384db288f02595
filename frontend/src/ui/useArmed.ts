import { useEffect, useState } from "react";

// The delay outlasts a double click, so that its second half cannot answer a dialog that has just appeared.
const armMillis = 500;

/** Returns false for a moment after a component has appeared, during which its buttons must not work. */
export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), armMillis);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}
