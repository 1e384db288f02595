import type { Move } from "../../bridge";
import { Disclosure } from "../../ui/Disclosure";
import { baseName } from "../files/paths";
import { MoveList } from "./MoveList";

// A longer list is folded, so that the command below it stays in sight.
const unfolded = 5;

/** The files that a command's patterns and folders stand for in one of its effects. */
export function EffectFiles({ moves, folder }: { moves: Move[]; folder: string }) {
  const list = <MoveList moves={moves} folder={folder} />;
  if (moves.length <= unfolded) return <div className="ps-6">{list}</div>;
  const names = moves.slice(0, unfolded).map(({ from }) => baseName(from));
  return (
    <div className="ps-6">
      <Disclosure summary={<span className="truncate">{[...names, "…"].join(", ")}</span>}>{list}</Disclosure>
    </div>
  );
}
