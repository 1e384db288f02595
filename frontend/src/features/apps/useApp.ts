import { useEffect, useRef, useState } from "react";
import { type AppView, api, type Call, type Problem, problemOf } from "../../bridge";
import type { AppRequest, connect } from "./connect";

const maxHeight = 640;

export interface PendingAppRequest extends AppRequest {
  answer(granted: boolean): void;
}

/** Runs the app of a call in `frame`, for as long as the component that uses this is shown. */
export function useApp(chatId: string, { id: callId, arguments: input }: Call) {
  const frame = useRef<HTMLIFrameElement>(null);
  const connection = useRef<Awaited<ReturnType<typeof connect>>>(undefined);
  const firstInput = useRef(input);
  const [state, setState] = useState<{ view?: AppView; problem?: Problem }>({});
  const [height, setHeight] = useState(240);
  const [request, setRequest] = useState<PendingAppRequest>();

  useEffect(() => {
    let shown = true;
    let asking = false;
    // Only one request is shown at a time, so that an app cannot swap what a button stands for under the pointer.
    async function onRequest(wanted: AppRequest): Promise<boolean> {
      if (asking) return false;
      asking = true;
      const granted = await new Promise<boolean>((answer) => setRequest({ ...wanted, answer }));
      asking = false;
      setRequest(undefined);
      return granted;
    }
    async function open(): Promise<AppView> {
      const [view, { connect }] = await Promise.all([api.apps.open(chatId, callId), import("./connect")]);
      if (shown && frame.current) {
        const onHeight = (wanted: number) => setHeight(Math.min(wanted, maxHeight));
        connection.current = await connect(frame.current, view, {
          input: firstInput.current,
          maxHeight,
          onHeight,
          onRequest,
        });
        setState({ view });
      }
      return view;
    }
    const opening = open().catch((error: unknown) => setState({ problem: problemOf(error) }));
    return () => {
      shown = false;
      connection.current?.close();
      // Closing fails only if Gander has quit, which has ended the app too.
      opening.then((view) => view && api.apps.close(view.id)).catch(() => {});
    };
  }, [chatId, callId]);

  return { ...state, frame, height, request, teardown: async () => connection.current?.teardown() };
}
