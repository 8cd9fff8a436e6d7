import { symlink } from "node:fs/promises";
import { join } from "node:path";
import { expect, type Page } from "@playwright/test";
import { inspect } from "./tour";
import { type Stage, type Turnlog, test } from "./turnlog";

const phone = { width: 390, height: 844 };

async function agent({ mode, task, attempt, prompt, say, think, tool, until, write }: Stage) {
  const end = (type: string, data: object) => say(JSON.stringify({ type, data }));
  if (mode !== "stage") return write(prompt.match(/docs\/solutions\/[\w-]+\.md/)?.[0] ?? `${task}.txt`, "# Done\n");
  if (process.env.TURNLOG_STAGE === "plan") {
    const tasks = "### Task 1: Store cards\n\nAdd a table.\n\n### Task 2: Redeem cards\n\n**Blocked by:** 1\n";
    return end("complete", { artifact: `# Gift cards\n\n${tasks}` });
  }
  if (attempt === 1) {
    think("First I will see how the shop takes payments.\n");
    await until("look");
    tool("Read", { file_path: "README.md" }, "hello");
    tool("Grep", { pattern: "voucher" }, "no match", true);
    await until("ask");
    const options = [
      { id: "b2c", label: "Shoppers", description: "One card at a time" },
      { id: "b2b", label: "Companies", description: "In bulk" },
    ];
    return end("question", { type: "single_select", question: "Who buys the cards?", options });
  }
  if (attempt === 2) return end("question", { type: "confirm", question: "Should cards expire?" });
  if (attempt === 3) {
    think("Reading up on the law.\n");
    await until("never");
  }
  const heard = ["Shoppers", "Keep it small", "Check the law first", "No plastic"].filter((said) =>
    prompt.includes(said),
  );
  end("complete", {
    artifact: `# Gift cards\n\nHeard: ${heard.join(", ")}.\n\n<script>document.body.remove()</script>\n`,
  });
}

async function openHub(page: Page, turnlog: Turnlog) {
  await turnlog.open(page, "/compound");
  await page.getByRole("button", { name: "Add project" }).click();
  await page.getByLabel("Folder").fill(turnlog.repo);
  await page.keyboard.press("Enter");
  await expect(page.getByRole("dialog")).toBeHidden();
}

test("a brainstorm goes through questions and a crash to a plan, landed tasks and the next stage", async ({
  page,
  turnlog,
}) => {
  await turnlog.agent(agent);
  await openHub(page, turnlog);
  const header = page.locator("main > header");
  const chat = page.getByRole("region", { name: "Conversation" });
  const live = page.getByRole("region", { name: "Live activity" });
  const sessions = page.getByRole("region", { name: "Sessions" });
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await expect(page.getByText("No artifacts yet")).toBeVisible();
  await page.getByRole("button", { name: /^Brainstorm/ }).click();
  await page.getByLabel("Message").fill("Sell gift cards");
  await button("Start").click();
  await expect(live).toContainText("how the shop takes payments");
  await turnlog.signal("look");
  await expect(live).toContainText(/Read.*README\.md.*Grep.*Failed/);
  await inspect(page, "compound-live");
  await turnlog.signal("ask");

  await expect(sessions).toContainText("Needs your input");
  await page.getByLabel("Shoppers").check();
  await page.getByLabel("Guidance").fill("Keep it small");
  await button("Answer").click();
  await expect(page.getByRole("article")).toContainText("Should cards expire?");
  await button("Cancel").click();
  await button("Resume").click();
  await page.getByLabel("Guidance").fill("Check the law first");
  await button("Send guidance").click();
  await expect(live).toContainText("Reading up on the law.");
  await page.getByLabel("Guide the agent").fill("No plastic");
  await button("Send").click();
  await expect(chat).toContainText("No plastic");

  await turnlog.crash();
  await turnlog.serve();
  await expect(header).toContainText("Interrupted");
  await expect(chat).toContainText(
    /Who buys the cards\?.*Shoppers.*Keep it small Steering.*expire\?.*law first Steering/,
  );
  await expect(chat).not.toContainText(/b2c|README/);
  await chat.getByRole("button", { name: "Agent work" }).first().click();
  await expect(chat).toContainText("README.md");
  await inspect(page, "compound-interrupted");
  await button("Resume").click();

  await chat.getByRole("link", { name: "docs/brainstorms/brainstorm-f1.md" }).click();
  const preview = page.locator('iframe[sandbox=""]').contentFrame().locator("body");
  await expect(preview).toContainText("Heard: Shoppers, Keep it small, Check the law first, No plastic.");
  await inspect(page, "compound-preview");
  await page.getByRole("link", { name: "Session", exact: true }).click();
  await button("Next: Plan").click();
  await button("Start").click();

  await expect(chat).toContainText("Plan is complete");
  await button("Undo").click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(["docs/plans/plan-f2.mdRemoved"]);
  await page.getByRole("dialog").getByRole("button", { name: "Undo" }).click();
  await button("Redo").click();
  await expect(turnlog.read("docs/plans/plan-f2.md")).rejects.toThrow("ENOENT");
  await page.getByRole("dialog").getByRole("button", { name: "Redo" }).click();
  await button("Run plan").click();
  const pipeline = page.getByRole("region", { name: "Pipeline" });
  await expect(pipeline).toContainText(/Compound · Completed.*Store cardsLanded.*Redeem cardsLanded.*Compound.*Landed/);
  expect(await turnlog.git("diff", "--name-only", "main", "turnlog/r2")).toBe(
    "1.txt\n2.txt\ndocs/solutions/compound-f2.md",
  );
  await inspect(page, "compound-landed");
  const desktop = page.viewportSize() ?? phone;
  await page.setViewportSize(phone);
  await expect(sessions).toBeHidden();
  await inspect(page, "compound-landed");
  await page.setViewportSize(desktop);

  await pipeline.getByRole("link", { name: "Redeem cards" }).click();
  await page.getByRole("region", { name: "Details" }).locator('a[href="/compound/sessions/f2"]').click();
  await button("Discard").click();
  await page.getByRole("dialog").getByRole("button", { name: "Discard" }).click();
  await expect(sessions.getByRole("link")).toHaveCount(1);
  await page.goto(`${turnlog.url}/tasks/r1.2`);
  await expect(page.getByRole("region", { name: "Details" })).toContainText("Session f2, now discarded");
});

test.describe("on a phone", () => {
  test.use({ viewport: phone, isMobile: true, hasTouch: true });

  test("the hub says what it cannot read, and a stage and a plan run without the stream", async ({ page, turnlog }) => {
    await turnlog.commit({ "STRATEGY.md": "# Grow\n", "docs/plans/search.md": "# Search\n\n### Task 1: Index\n" });
    await symlink(join(turnlog.repo, "../agent.mjs"), join(turnlog.repo, "docs/plans/outside.md"));
    await turnlog.agent(agent);
    await page.route("**/api/v1/events?*", () => {});
    await openHub(page, turnlog);
    const failure = { status: 500, json: { message: "the disk failed" } };
    await page.route("**/compound/artifacts?*", (route) => route.fulfill(failure), { times: 1 });
    await page.reload();
    await expect(page.getByRole("alert")).toHaveText("The disk failed.");
    await page.getByRole("button", { name: "Try again" }).click();
    await expect(page.getByRole("note")).toHaveText("1 artifact could not be read.");
    await expect(page.getByRole("list", { name: "Plan" }).getByRole("link")).toHaveText([/search\.md/]);
    await inspect(page, "compound-partial");

    await page.getByRole("button", { name: "Pipeline settings" }).click();
    await expect(page.getByRole("dialog")).toContainText("15 minutes");
    await page.keyboard.press("Escape");

    await page.getByRole("button", { name: "Ideate" }).click();
    await inspect(page, "compound-launch");
    await page.getByRole("button", { name: "Start", exact: true }).click();
    await expect(page.getByRole("region", { name: "Live activity" })).toContainText("takes payments");
    await Promise.all([turnlog.signal("look"), turnlog.signal("ask")]);
    await expect(page.getByRole("article")).toContainText("Who buys the cards?");
    await inspect(page, "compound-question");

    await page.goBack();
    await page.getByRole("link", { name: "Sessions, 1 waiting" }).click();
    await expect(page.getByRole("region", { name: "Sessions" })).toContainText("Needs your input");
    await inspect(page, "compound-sessions");
    await page.getByRole("link", { name: "Hub" }).click();
    await page.getByRole("button", { name: "Run plan" }).click();
    await expect(page).toHaveURL(/\/runs\/r1$/);

    await test.step("a viewer is told why nothing can be started or stopped", async () => {
      const { token } = await turnlog.cli("token", "create", "vera", "--role", "viewer");
      await turnlog.openWith(token, page, "r1");
      await expect(page.getByRole("main")).toContainText("signed in as vera");
      const pages = { "/compound/sessions/f1": "Cancel", "/new/task": "Start task", "/new/plan": "Start run" };
      for (const [path, name] of Object.entries(pages)) {
        await page.goto(turnlog.url + path);
        await expect(page.getByRole("button", { name, exact: true })).toBeDisabled();
        await expect(page.getByRole("button", { name, exact: true })).toHaveAccessibleDescription(/viewer/);
      }
      await inspect(page, "viewer-new-plan");
    });
  });
});
