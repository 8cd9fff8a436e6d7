import { storefront } from "./storefront";
import { tour } from "./tour";
import { test } from "./turnlog";

/** Each address, with a text that shows once all of it has loaded. */
const filled = {
  "/": "Migrate legacy orders",
  "/runs": "1 to answer",
  "/runs/r2": "Wave 2",
  "/runs/r2/graph": "Critical path",
  "/runs/r2/attempts": "Fix turn",
  "/runs/r2/changes": "const subtotal",
  "/runs/r1/report": "Copy as Markdown",
  "/runs/r2?asOf=999999": "could not be loaded",
  "/tasks/r2.2": "Landed as",
  "/tasks/r2.5": "How should a receipt",
  "/tasks/r3.1/changes": "const subtotal",
  "/tasks/r2.2/files?path=src/cart.ts": "const subtotal",
  "/tasks/r3.2/checks": "Exit 1",
  "/tasks/r2.2/prompt": "FAIL: unfinished code",
  "/tasks/r2.2/details": "Tool calls",
  "/inbox": "Show discounts on receipts",

  "/new/plan?plan=docs/plans/search.md": "Critical path",
  "/new/task": "Start task",
  "/settings": "claude-json",
  "/settings/projects": "/storefront",
  "/settings/projections": "Up to date",
  "/settings/appearance": "Keyboard",
};

const empty = {
  "/": "No tasks yet",
  "/?asOf=1": "Viewing the past",
  "/runs": "No runs yet",
  "/inbox": "Nothing waits for you",
  "/events?type=nothing": "No event matches",
  "/new/plan": "First, add a project",
  "/tasks/r9.1": "There is no task",
  "/workbench/nothing": "There is no such page",
};

test("every page opens from its address, fits the screen and is accessible @phone", async ({ page, turnlog }) => {
  test.slow();
  await tour(page, turnlog.url, "signed-out", { "/runs/r1": "turnlog open '/runs/r1'" });
  await turnlog.open(page);
  await tour(page, turnlog.url, "empty", empty);
  await storefront(turnlog);
  const [{ position }] = await turnlog.cli("log", "show", "--scope", "r2", "--type", "task.setback");
  await tour(page, turnlog.url, "filled", {
    ...filled,
    [`/runs/r2?asOf=${position}`]: "Viewing the past",
    [`/events?event=${position}`]: "Caused by",
  });
});
