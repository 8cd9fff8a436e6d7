import { expect } from "@playwright/test";
import { plan, test } from "./turnlog";

test("from an empty board to a merged plan @phone", async ({ page, turnlog }) => {
  await turnlog.open(page);
  await page.getByRole("link", { name: "Run a plan" }).first().click();
  await page.getByRole("button", { name: "Add project" }).click();
  const dialog = page.getByRole("dialog");
  await dialog.getByLabel("Folder").fill(turnlog.home);
  await dialog.getByRole("button", { name: "Add project" }).click();
  await expect(dialog.getByRole("alert")).toContainText("git");
  await dialog.getByLabel("Folder").fill(turnlog.repo);
  await page.keyboard.press("Enter");

  const editor = page.getByRole("textbox", { name: "plan.md" });
  await editor.fill(plan("Circular", "A < 2", "B < 1"));
  await expect(page.getByRole("alert")).toContainText(/cycle|each other/);
  await expect(page.getByRole("button", { name: "Start run" })).toBeDisabled();
  await editor.press("ControlOrMeta+a");
  await editor.press("Backspace");
  await editor.fill(plan("Greetings", "Say hello", "Say more < 1", "Wave"));
  await expect(page.getByText("Critical path: 1 → 2")).toBeVisible();
  await expect(page.getByRole("note")).toContainText(/gate/);
  await page.reload();
  await page.getByLabel("Gates", { exact: true }).fill("test -e README.md");
  await expect(page.getByRole("region", { name: "Preview" })).toContainText(/without asking.*test -e README\.md/);
  expect(await turnlog.cli("runs"), "a preview starts nothing").toEqual([]);
  await page.getByRole("button", { name: "Start run" }).click();

  await expect(page.getByRole("main")).toContainText(/Landed3 of 3.*Cost\$0\.21/);
  await page.getByRole("link", { name: "Attempts" }).click();
  await expect(page.getByRole("img", { name: /^Turn 1/ })).toHaveCount(3);
  await page.getByRole("link", { name: "Report" }).click();
  await expect(page.getByRole("region", { name: "Report" })).toContainText("Say more");
  await page.getByRole("button", { name: "Merge" }).click();
  await dialog.getByRole("button", { name: "Merge" }).click();
  await expect(page.getByText("Merged turnlog/r1 into main")).toBeVisible();
  expect(await turnlog.read("2.txt")).toBe("2\n");
});

test("a picked plan is paused, killed, restarted, changed, synced and proposed", async ({ page, turnlog }) => {
  await turnlog.agent(({ task, until, write }) => until("go").then(() => write(`${task}.txt`, "")));
  await turnlog.commit({ "docs/plans/slow.md": plan("Slow", "Wait") });
  await turnlog.open(page, "/settings/projects");
  await page.getByRole("button", { name: "Add project" }).click();
  await page.getByRole("dialog").getByLabel("Folder").fill(turnlog.repo);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.keyboard.press("p");
  await page.getByLabel("Plan", { exact: true }).selectOption("docs/plans/slow.md");
  await page.getByRole("button", { name: "Start run" }).click();

  const header = page.locator("main > header");
  for (const [button, state] of Object.entries({ Pause: "Paused", Resume: "Running" })) {
    await header.getByRole("button", { name: button }).click();
    await expect(header).toContainText(state);
  }
  await header.getByRole("button", { name: "Kill" }).click();
  await page.getByRole("button", { name: "Kill run" }).click();
  await expect(header).toContainText("Killed");
  await turnlog.signal("go");
  await header.getByRole("button", { name: "Restart" }).click();
  await expect(header).toContainText("Done");

  const dialog = page.getByRole("dialog");
  const choose = async (name: string) => {
    await header.getByRole("button", { name: "Actions for r1" }).click();
    await page.getByRole("menuitem", { name }).click();
  };
  await turnlog.commit({ "docs/plans/slow.md": plan("Slow", "Wait", "Hurry") });
  await choose("Apply a changed plan");
  await expect(dialog.getByRole("listitem")).toHaveText(["2 HurryAdded"]);
  expect((await turnlog.cli("status", "r1")).total, "a preview applies nothing").toBe(1);
  await dialog.getByRole("button", { name: "Apply and go on" }).click();
  await expect(dialog).toBeHidden();
  await expect(page.getByRole("main")).toContainText(/Done.*Landed2 of 2/);

  await choose("Sync with the base");
  await dialog.getByRole("button", { name: "Sync" }).click();
  await expect(page.getByRole("region", { name: "Conversation" }), "though it had no turn").toContainText("Landed as");
  expect(await turnlog.git("show", "turnlog/r1:docs/plans/slow.md")).toContain("Hurry");

  await turnlog.forge("https://example.com/storefront/pull/7");
  await header.getByRole("link", { name: "r1" }).click();
  await header.getByRole("button", { name: "Pull request" }).click();
  await dialog.getByLabel("As a draft").check();
  await dialog.getByRole("button", { name: "Push and open" }).click();
  await expect(page.getByRole("link", { name: "#7" })).toHaveAttribute("href", "https://example.com/storefront/pull/7");
  expect(await turnlog.read("../gh")).toMatch(/--head=turnlog\/r1 --base=main .*--draft/);
  expect(await turnlog.git("ls-remote", "origin", "turnlog/r1")).toContain(
    await turnlog.git("rev-parse", "turnlog/r1"),
  );
});

test("the keyboard alone adds a task and finds it again, and settings hold an agent back", async ({
  page,
  turnlog,
}) => {
  await turnlog.start(plan("First", "Bake bread", "Brew tea"));
  // Every list comes an item at a time, and must still be whole.
  await page.route(/limit=10000/, (route) =>
    route.continue({ url: route.request().url().replace("limit=10000", "limit=1") }),
  );
  await turnlog.open(page, "/settings");
  await page.getByRole("button", { name: "Pause scripted" }).click();
  await expect(page.getByRole("listitem").filter({ hasText: "scripted" })).toContainText(/Installed.*Paused/);
  await page.keyboard.press("c");
  await expect(page.getByLabel("What should be done?")).toBeFocused();
  await page.keyboard.type("Water the plants");
  await page.keyboard.press("Control+Enter");
  await expect(page.getByRole("alert")).toContainText("scripted is paused");
  await page.goBack();
  await page.getByRole("button", { name: "Resume scripted" }).click();
  await expect(page.getByRole("button", { name: "Pause scripted" })).toBeVisible();
  await page.keyboard.press("c");
  await page.getByLabel("What should be done?").press("Control+Enter");
  await expect(page.locator("main > header")).toContainText(/Water the plants.*Landed/);

  await page.keyboard.type("gb");
  const cards = page.getByRole("region", { name: "Done" }).getByRole("link");
  await expect(cards).toHaveCount(3);
  await page.keyboard.type("/tea");
  await expect(cards).toHaveCount(1);
  await page.reload();
  await expect(cards).toHaveText([/Brew tea/]);
  await page.keyboard.press("j");
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/tasks\/r1\.2/);
  await page.keyboard.press("Control+k");
  await page.getByPlaceholder("Go to a page").fill("bread");
  await page.getByRole("button", { name: /Bake bread/ }).waitFor();
  await page.keyboard.press("Enter");
  await expect(page).toHaveURL(/tasks\/r1\.1/);
  await page.goto(`${turnlog.url}/?run=r2`);
  await expect(cards).toHaveText([/Water the plants/]);
});
