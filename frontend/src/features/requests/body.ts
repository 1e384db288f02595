import type { Answer } from "../../bridge";

/** What every kind of request is given. Its buttons work only once it is `armed`. */
export interface BodyProps {
  armed: boolean;
  onAnswer(answer: Answer): void;
}
