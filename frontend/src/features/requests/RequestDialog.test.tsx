import { act, fireEvent, render, screen } from "@testing-library/react";
import { expect, test, vi } from "vitest";
import { api } from "../../bridge";
import { RequestDialog } from "./RequestDialog";

function showWrite(diff: string) {
  const previews = [{ callId: "c", action: { verb: "write" as const, object: "a.txt" }, diff }];
  render(
    <RequestDialog
      chat={{ title: "Notes", folder: "/home/Notes" }}
      request={{
        id: "r",
        chatId: "a",
        approval: {
          previews,
          folders: [],
          changed: "",
          warnings: [],
          offers: [],
          undo: { phrase: { key: "effect.canUndo" } },
        },
      }}
    />,
  );
}

test("the dialog takes no focus, and a click that was meant for the one before it answers nothing", () => {
  vi.useFakeTimers();
  const answer = vi.spyOn(api.session, "answer").mockResolvedValue(true);
  showWrite("@@ -0,0 +1 @@\n+hello\n");
  fireEvent.click(screen.getByRole("button", { name: "Write" }));
  expect(answer).not.toHaveBeenCalled();

  act(() => vi.advanceTimersByTime(1000));
  expect(document.activeElement).toBe(document.body);
  fireEvent.click(screen.getByRole("button", { name: "Write" }));
  expect(answer).toHaveBeenCalledExactlyOnceWith("r", { choice: "yes" });
});

test("a long diff says how much more there is, and shows it", () => {
  showWrite(`@@ -0,0 +1,302 @@\n${"+line\n".repeat(301)}+last\n`);
  expect(screen.queryByText("last")).toBeNull();
  fireEvent.click(screen.getByText("Show 2 more lines"));
  expect(screen.getByText("last").tagName).toBe("INS");
});
