import { useEffect, useState } from "react";
import { api, type DoctorState } from "../../bridge";
import { toastOnError } from "../../ui/Toasts";

const askEveryMillis = 200;

const stop = () => toastOnError(api.doctor.stop());

/** The check that is under way, or the latest result. Leaving the page stops it, so that nothing is paid for unseen. */
export function useCheckup() {
  const [state, setState] = useState<DoctorState>({});
  useEffect(() => {
    toastOnError(api.doctor.state().then(setState));
    return stop;
  }, []);
  useEffect(() => {
    if (!state.running) return;
    const timer = setTimeout(() => toastOnError(api.doctor.state().then(setState)), askEveryMillis);
    return () => clearTimeout(timer);
  }, [state]);
  return { ...state, start: () => api.doctor.start().then(setState), stop };
}

export type Check = ReturnType<typeof useCheckup>;
