const pieceLength = 1000;
const longBlock = 4000;

/**
 * Cuts a text that is still growing between its blocks, so that a new word has only the last piece parsed again.
 * One long block, such as a table, cannot be cut, and so it grows in steps.
 */
export function growingPieces(text: string): string[] {
  const pieces: string[] = [];
  let start = 0;
  let fence: string | undefined;
  for (const { 0: match, 1: marks, index } of text.matchAll(/^ {0,3}(`{3,}|~{3,})|\n\n(?=\S)/gm)) {
    if (marks) {
      if (!fence) fence = marks;
      else if (marks.startsWith(fence)) fence = undefined;
    } else if (!fence && index - start > pieceLength) {
      pieces.push(text.slice(start, index));
      start = index + match.length;
    }
  }
  const rest = text.length - start;
  const step = rest > longBlock ? 2 ** Math.floor(Math.log2(rest / 16)) : 1;
  return [...pieces, text.slice(start, text.length - (rest % step))];
}
