import { type RefObject, useEffect } from "react";
import type { FindTarget } from "../../state/search";

function rangesOf(text: string, within: Element): Range[] {
  const sought = text.trim().toLowerCase();
  const ranges: Range[] = [];
  const nodes = document.createTreeWalker(within, NodeFilter.SHOW_TEXT);
  for (let node = nodes.nextNode(); node && sought; node = nodes.nextNode()) {
    const content = node.textContent ?? "";
    const folded = content.toLowerCase();
    let at = folded.indexOf(sought);
    // Lower case can be longer than the original, so a match must be checked to lie within the node.
    while (at >= 0 && at + sought.length <= content.length) {
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + sought.length);
      ranges.push(range);
      at = folded.indexOf(sought, at + 1);
    }
  }
  return ranges;
}

/** Scrolls to the turn that begins at `turnSeq`, and marks the words sought in it. */
export function useJump(
  content: RefObject<HTMLElement | null>,
  target: FindTarget | undefined,
  turnSeq: number | undefined,
  onJump: () => void,
) {
  useEffect(() => {
    if (!target) return;
    // The jump waits a frame, until the transcript has gone to its end and the reply has been drawn.
    const frame = requestAnimationFrame(() => {
      const turn = content.current?.querySelector(`[data-seq="${turnSeq}"]`);
      if (!turn) return;
      const ranges = rangesOf(target.text, turn);
      CSS.highlights?.set("found", new Highlight(...ranges));
      const range = target.seq === turnSeq ? ranges[0] : ranges.at(-1);
      onJump();
      (range?.startContainer.parentElement ?? turn).scrollIntoView({ block: "center" });
    });
    return () => {
      cancelAnimationFrame(frame);
      CSS.highlights?.delete("found");
    };
  }, [content, target, turnSeq, onJump]);
}
