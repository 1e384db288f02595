import { type ComponentType, useEffect } from "react";
import { create } from "zustand";
import { toastOnError } from "./Toasts";

/** A component whose code loads when it is first shown. React's `lazy` would hold it back for 300 ms. */
export function onDemand<Props extends object>(load: () => Promise<ComponentType<Props>>): ComponentType<Props> {
  const useCode = create<{ Loaded?: ComponentType<Props> }>(() => ({}));
  return function OnDemand(props) {
    const { Loaded } = useCode();
    useEffect(() => toastOnError(load().then((Loaded) => useCode.setState({ Loaded }))), []);
    return Loaded && <Loaded {...props} />;
  };
}
