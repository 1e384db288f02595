import { useCallback, useLayoutEffect, useRef, useState } from "react";

const endMarginPixels = 32;

/** Keeps a scroller at its end while its content grows, unless the user has scrolled up to read. */
export function useFollowEnd() {
  const scroller = useRef<HTMLElement>(null);
  const content = useRef<HTMLDivElement>(null);
  const follows = useRef(true);
  const [following, setFollowing] = useState(true);

  const toEnd = useCallback(() => {
    follows.current = true;
    setFollowing(true);
    if (scroller.current) scroller.current.scrollTop = scroller.current.scrollHeight;
  }, []);

  const stopFollowing = useCallback(() => {
    follows.current = false;
  }, []);

  useLayoutEffect(() => {
    const box = scroller.current;
    if (!box || !content.current) return;
    let lastTop = box.scrollTop;
    let lastHeight = box.clientHeight;
    const atEnd = () => box.scrollHeight - box.scrollTop - box.clientHeight < endMarginPixels;
    const setFollow = (follow: boolean) => {
      follows.current = follow;
      setFollowing(follow);
    };
    // Only scrolling up stops the following, since the content may have grown after any other scroll.
    // A move up because the box grew, as when a dialog closes, does not count.
    const onScroll = () => {
      const scrolledUp = box.scrollTop < lastTop && box.clientHeight <= lastHeight;
      if (atEnd() || scrolledUp) setFollow(atEnd());
      lastTop = box.scrollTop;
      lastHeight = box.clientHeight;
    };
    // Opening a folded row also stops the following, since the row would otherwise be pushed out of sight.
    const onClick = (event: MouseEvent) => {
      if (event.target instanceof Element && event.target.closest("[aria-expanded=false]")) follows.current = false;
    };
    const resized = new ResizeObserver(() => (follows.current ? toEnd() : setFollow(atEnd())));
    resized.observe(box);
    resized.observe(content.current);
    box.addEventListener("scroll", onScroll);
    box.addEventListener("click", onClick);
    return () => {
      resized.disconnect();
      box.removeEventListener("scroll", onScroll);
      box.removeEventListener("click", onClick);
    };
  }, [toEnd]);

  return { scroller, content, following, toEnd, stopFollowing };
}
