import { expect } from "@playwright/test";
import { test } from "../support/browser";
import { words } from "../support/model";
import { picture } from "../support/picture";

test("a used-up allowance is named at once, and its buttons lead to the account and to another model", async ({
  fresh,
  computer,
  model,
}) => {
  Object.assign(computer.env, {
    GANDER_PROVIDER: "openrouter",
    GANDER_MODEL: "qwen3:8b",
    OPENROUTER_BASE_URL: `${model.origin}/v1`,
    OPENROUTER_API_KEY: "sk-or-0123456789abcdef",
  });
  // The page is answered here, so that the browser goes nowhere.
  await fresh.page.context().route("https://openrouter.ai/**", (route) => route.fulfill({ body: "Account" }));
  await fresh.launch();
  model.will({ status: 429, message: "Rate limit exceeded: free-models-per-day." }, [words("Hello from the other.")]);
  await fresh.send("Hello");
  await fresh.finishes("You have used up today’s allowance for this model at OpenRouter.");
  expect(model.asked).toHaveLength(1);
  await picture(fresh.page, "daily-limit");

  const opened = fresh.page.context().waitForEvent("page");
  await fresh.button("Open your account").click();
  await expect(await opened).toHaveURL("https://openrouter.ai/settings/credits");
  await (await opened).close();

  await fresh.button("Choose a model").click();
  await fresh.button(/^phi4/).click();
  await expect(fresh.button("Model: phi4")).toBeVisible();
  await fresh.button("Try again").click();
  await fresh.finishes("Hello from the other.");
  expect(model.asked.at(-1)?.model).toBe("phi4");
});
