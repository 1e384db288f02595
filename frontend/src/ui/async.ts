import { useEffect, useState } from "react";
import { type Problem, problemOf } from "../bridge";

/** Runs what a form asks for, and keeps the problem for the form to show. `run` never rejects. */
export function useAction() {
  const [state, setState] = useState<{ busy: boolean; problem?: Problem }>({ busy: false });
  async function run(action: () => Promise<void>): Promise<void> {
    setState({ busy: true });
    try {
      await action();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, problem: problemOf(error) });
    }
  }
  return { ...state, run };
}

/** Loads a value, and again whenever `load` or `version` changes. The old value stays until the new one is there. */
export function useLoaded<T>(load: () => Promise<T>, version = 0): { value?: T; problem?: Problem } {
  const [state, setState] = useState<{ value?: T; problem?: Problem }>({});
  useEffect(() => {
    let current = true;
    load().then(
      (value) => current && setState({ value }),
      (error: unknown) => current && setState({ problem: problemOf(error) }),
    );
    return () => {
      current = false;
    };
  }, [load, version]);
  return state;
}

/** The time, kept fresh to the second. */
export function useNow(): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 250);
    return () => clearInterval(timer);
  }, []);
  return now;
}
