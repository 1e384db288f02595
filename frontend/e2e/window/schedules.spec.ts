import { expect } from "@playwright/test";
import { letDaysPass, outsideLink } from "../support/library";
import { words } from "../support/model";
import { needPrograms } from "../support/skip";
import { test, Window } from "../support/window";

test("a schedule runs and notifies with no window, as after a login", async ({ computer, model }) => {
  needPrograms("dbus-monitor");
  const bus = computer.run("dbus-monitor", "member=Notify");
  computer.useModel(`${model.origin}/v1`);
  const window = await Window.open(computer, outsideLink);
  for (const label of ["Add to my recipes", "Schedule…", "Save", "Keep Gander running"]) await window.click(label);
  await expect.poll(() => computer.read(".config/autostart/gander.desktop")).toMatch(/Exec=".*gander" --background/);
  await expect.poll(() => computer.read(".config/gander/settings.yaml")).toContain("background: true");

  // This is how the close button reaches Gander.
  await window.evaluate("runtime.Quit()");
  await expect(() => expect(() => window.xdotool("search", "--onlyvisible", "--name", "^Gander$")).toThrow()).toPass();
  model.will([words("Hello, Ana.")], [words("Hello again.")]);
  letDaysPass(computer, 21);
  await expect.poll(() => bus.output, { timeout: 30_000 }).toMatch(/A schedule has run.*Greeter/s);
  expect(model.asked).toHaveLength(1);

  await computer.gander("gander").exited;
  window.xdotool("windowfocus", window.id, "key", "ctrl+q");
  await window.program.exited;
  letDaysPass(computer, 7);
  computer.gander("gander", "--background");
  await expect.poll(() => bus.output.match(/A schedule has run/g), { timeout: 30_000 }).toHaveLength(2);
  expect(() => window.xdotool("search", "--onlyvisible", "--name", "^Gander$")).toThrow();
});
