import { expect } from "@playwright/test";
import { plan, test } from "./turnlog";

test("a conversation streams, stays text, and takes a steer exactly once @phone", async ({ page, turnlog }) => {
  await turnlog.agent(async ({ attempt, prompt, say, think, tool, until, write }) => {
    if (attempt > 1) return say(`Heard ${prompt.split("use tabs").length - 1} time.`);
    write("draft.txt", "");
    think("Let me ponder.\n");
    await until("speak");
    say('**Bold** <img src="/probe" onerror="ran()"><script>ran()</script> [link](javascript:ran()) ![chart](/probe)');
    tool("Bash", { command: "ls <b>" }, "<i>listed</i>");
    await until("never");
  });
  await turnlog.start(plan("Talk", "Speak"));
  await turnlog.open(page, "r1.1");
  const conversation = page.getByRole("region", { name: "Conversation" });
  await expect(conversation).toContainText("Let me ponder.");
  await turnlog.signal("speak");
  await expect(conversation.locator("strong")).toHaveText("Bold");
  await expect(conversation).toContainText("<script>ran()</script>");
  await expect(conversation).not.toContainText("listed");
  await conversation.getByRole("button", { name: /ls <b>/ }).click();
  await expect(conversation).toContainText("<i>listed</i>");
  await expect(conversation.locator("img, script, a[href]")).toHaveCount(0);

  // The server stores the steer, but its answer is lost.
  await page.route("**/steer", (route) => route.fetch().then(() => route.abort()), { times: 1 });
  await page.getByLabel("Steer").fill("use tabs");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByRole("alert")).toContainText("does not answer");
  await expect(page.getByLabel("Steer")).toHaveValue("use tabs");
  await page.getByRole("button", { name: "Send", exact: true }).click();
  await expect(page.getByLabel("Steer")).toHaveValue("");
  await expect(conversation).toContainText("Queued");
  await page.getByRole("button", { name: "Restart" }).click();
  await expect(conversation).toContainText(/Delivered to turn 2.*Heard 1 time/);
});

test("comments on a diff go as one steer, and a turn is undone after its preview", async ({ page, turnlog }) => {
  await turnlog.commit({ "poem.txt": "roses\nviolets\n" });
  await turnlog.agent(({ attempt, mode, write, callTurnlog }) => {
    if (mode === "review") return callTurnlog("submit_review", { verdict: "pass", findings: "It scans well." });
    if (attempt === 1) write("poem.txt", "roses\ntulips\n");
    if (attempt === 2) write("notes/é x.txt", "sorry\n");
  });
  await turnlog.start(plan("Verse", "Rhyme"), "--approve", "--reviewer", "scripted", "--gate", "echo gate says fine");
  await turnlog.open(page, "/tasks/r1.1/changes");
  await expect(page.getByRole("button", { name: "Approve" })).toBeVisible();
  await page.getByRole("button", { name: "Comment on removed line 2 of poem.txt" }).click();
  await page.keyboard.type("keep these");
  await page.getByRole("button", { name: "Comment on line 2 of poem.txt" }).click();
  await page.keyboard.type("why tulips?");
  await page.reload();
  await page.getByRole("button", { name: "Send as one steer" }).click();
  const changes = page.getByRole("region", { name: "Changes" });
  await expect(changes).toContainText("sorry");
  expect((await turnlog.cli("task", "show", "r1.1")).steers).toMatchObject([
    {
      text: "Comments on your change:\n\npoem.txt:2 (a removed line)\n> violets\nkeep these\n\npoem.txt:2\n> tulips\nwhy tulips?",
    },
  ]);

  await page.getByLabel("Turn", { exact: true }).selectOption("2");
  await expect(changes).toHaveText(/^notes\/é x\.txt.*sorry$/);
  await page.getByRole("link", { name: "Prompt" }).click();
  await expect(page.getByRole("region", { name: "Text of the prompt" })).toContainText("why tulips?");
  await page.getByRole("link", { name: "Checks" }).click();
  await expect(page.getByRole("region", { name: "Output of gate 1" })).toContainText("gate says fine");
  await expect(page.getByRole("region", { name: "Checks" })).toContainText("It scans well.");
  await page.getByRole("link", { name: "Files" }).click();
  await page.getByRole("button", { name: /poem\.txt/ }).click();
  await expect(page.getByRole("textbox", { name: "poem.txt" })).toContainText("tulips");

  await expect(page.locator("main > header")).toContainText("Needs you");
  const [lapsing] = await turnlog.cli("inbox");
  await page.getByRole("button", { name: "Undo turn 1" }).click();
  await expect(page.getByRole("dialog").getByRole("listitem")).toHaveText(["poem.txtRestored"]);
  await page.getByRole("dialog").getByRole("button", { name: "Undo turn" }).click();
  await expect(page.getByRole("button", { name: "Redo turn 1" })).toBeVisible();
  await expect(page.getByRole("textbox", { name: "poem.txt" })).toContainText("violets");

  await page.getByRole("link", { name: "Conversation" }).click();
  await page.locator(`article:not([aria-label$="${lapsing.id}"])`).getByRole("button", { name: "Approve" }).click();
  await expect(page.locator("main > header")).toContainText("Landed");
  expect(await turnlog.git("diff", "--name-only", "main", "turnlog/r1")).not.toContain("poem.txt");
});

test("every kind of question is answered in the inbox, which the title counts @phone", async ({ page, turnlog }) => {
  await turnlog.agent(async ({ attempt, callTurnlog, write }) => {
    if (attempt > 1) return write("shed.txt", "");
    const options = ["red", "green", "blue"].map((id) => ({ id, label: id }));
    const questions = [
      { prompt: "Which name?" },
      { prompt: "Which colour?", options, selectionMode: "single" },
      { prompt: "Which trims?", options, selectionMode: "multi" },
    ];
    await callTurnlog("ask_user_questions", { questions });
    await callTurnlog("request_confirmation", { prompt: "Go ahead?" });
  });
  await turnlog.open(page, "/inbox");
  await expect(page).toHaveTitle("Inbox · Turnlog");
  await turnlog.start(plan("Ask", "Paint"));
  await expect(page).toHaveTitle("(4) Inbox · Turnlog");

  const card = (prompt: string) => page.getByRole("article").filter({ hasText: prompt });
  await card("name?").getByLabel("Your answer").fill("Shed");
  await card("name?").getByRole("button", { name: "Answer" }).click();
  await card("colour?").getByLabel("Comment").fill("none of these");
  await card("colour?").getByRole("button", { name: "Send as feedback" }).click();
  await card("trims?").getByLabel("red").check();
  await card("trims?").getByLabel("blue").check();
  await card("trims?").getByRole("button", { name: "Answer" }).click();
  await card("ahead?").getByRole("button", { name: "Yes" }).click();
  await expect(page.getByText("Nothing waits for you")).toBeVisible();
  await expect(page).toHaveTitle("Inbox · Turnlog");
  await turnlog.cli("wait", "r1");
  await page.goto(`${turnlog.url}/tasks/r1.1/prompt`);
  await expect(page.getByRole("main")).toContainText(/Shed.*none of these.*red, blue.*Yes/s);
  await page.getByRole("link", { name: "Conversation" }).click();
  await expect(card("ahead?")).toContainText("answered: Yes");
});

test("a growing message stays in sight until the reader scrolls away", async ({ page, turnlog }) => {
  await turnlog.agent(async ({ say, until }) => {
    for (const part of ["first", "second", "third"]) {
      await until(part);
      say(`${"Filler.\n\n".repeat(60)}The ${part} end.\n`);
    }
    await until("never");
  });
  await turnlog.start(plan("Talk", "Ramble"));
  await turnlog.open(page, "r1.1");
  for (const part of ["first", "second"]) {
    await turnlog.signal(part);
    await expect(page.getByText(`The ${part} end.`)).toBeInViewport();
  }
  await page.getByLabel("Steer").fill("A tall draft.\n".repeat(9));
  await expect(page.getByText("The second end.")).toBeInViewport();

  await page.getByRole("region", { name: "Conversation" }).press("Home");
  await expect(page.getByRole("heading", { name: "Turn 1" })).toBeInViewport();
  await turnlog.signal("third");
  await expect(page.getByText("The third end.")).toBeAttached();
  await expect(page.getByRole("heading", { name: "Turn 1" })).toBeInViewport();
});

test("of two failed tasks, one is accepted as it is and the other skipped and taken up again", async ({
  page,
  turnlog,
}) => {
  await turnlog.agent(({ task, write }) => {
    write(`${task}.txt`, "half\n");
    process.exit(1);
  });
  await turnlog.start(plan("Halves", "First", "Second"), "--retries", "0", "--gate", "test -e 1.txt");
  await turnlog.open(page, "/runs/r1");
  await page.getByRole("button", { name: "Go on despite the red base" }).click();
  await page.getByRole("link", { name: "First" }).last().click();
  await page.getByRole("button", { name: "Accept as it is" }).click();
  await page.getByRole("button", { name: "Accept", exact: true }).click();
  await expect(page.getByRole("dialog")).toBeHidden();
  await page.goto(`${turnlog.url}/tasks/r1.2`);
  await page.getByRole("button", { name: "Skip" }).click();
  await page.getByRole("dialog").getByRole("button", { name: "Skip" }).click();
  await expect
    .poll(() => turnlog.cli("status", "r1"))
    .toMatchObject({ state: "DONE", tasks: [{ state: "COMMITTED" }, { state: "SKIPPED" }] });

  await turnlog.agent(({ callTurnlog }) => callTurnlog("request_confirmation", { prompt: "Try once more?" }));
  await page.getByRole("button", { name: "Retry" }).click();
  await expect(page.getByRole("button", { name: "Yes" })).toBeEnabled();

  await test.step("a viewer reads the question, and is offered nothing", async () => {
    const { token } = await turnlog.cli("token", "create", "vera", "--role", "viewer");
    await turnlog.openWith(token, page, "r1.2");
    await expect(page.getByRole("main")).toContainText(/signed in as vera.*Try once more/);
    await expect(page.getByRole("button", { name: "Yes" })).toBeDisabled();
    await expect(page.getByRole("button", { name: /Send|Undo/ })).toHaveCount(0);
  });
});
