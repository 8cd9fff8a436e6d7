import { gzipSync } from "node:zlib";
import { expect } from "@playwright/test";
import { plan, test } from "./turnlog";

test("a link signs one browser in, and the first page is small and all our own", async ({ page, browser, turnlog }) => {
  const loaded: Promise<Buffer>[] = [];
  page.on("response", (response) => {
    expect(new URL(response.url()).origin).toBe(turnlog.url);
    if (response.ok() && !response.url().includes("/api/")) loaded.push(response.body());
  });
  const { url } = await turnlog.cli("open");
  const policy = (await page.goto(url))?.headers()["content-security-policy"];
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await page.evaluate(() => document.fonts.ready);
  expect(policy).toMatch(/^default-src 'none'; script-src 'self';/);
  expect(policy).not.toContain("unsafe");
  expect(await page.context().cookies()).toMatchObject([{ httpOnly: true, sameSite: "Strict" }]);

  const size = (await Promise.all(loaded)).reduce((sum, body) => sum + gzipSync(body).length, 0);
  console.log(`The first page, with its font, is ${Math.round(size / 1000)} KB gzipped.`);
  expect(size).toBeLessThan(250_000);

  const stranger = await browser.newPage();
  await stranger.goto(url);
  await expect(stranger.getByText("That link is used up")).toBeVisible();
  await stranger.close();
});

test("tabs share one stream, and catch up from its cursor after a crash", async ({ page, context, turnlog }) => {
  await turnlog.agent(async ({ attempt, say, until, write }) => {
    say(`Words of turn ${attempt}.\n`);
    await until("go");
    write("done.txt", "");
  });
  const streams: string[] = [];
  context.on("request", (request) => request.url().includes("/api/v1/events") && streams.push(request.url()));
  await turnlog.open(page);
  await expect(page.getByText("No tasks yet")).toBeVisible();
  await turnlog.start(plan("Survive", "Hold on"));
  await expect(page.getByRole("region", { name: "Working" })).toContainText("Hold on");
  const second = await context.newPage();
  await second.goto(`${turnlog.url}/tasks/r1.1`);
  await expect(second.getByText("Words of turn 1.")).toBeVisible();
  expect(streams).toHaveLength(1);

  await turnlog.crash();
  await expect(second.getByText("The server is out of reach")).toBeVisible();
  await page.close();
  await turnlog.signal("go");
  await turnlog.serve();
  await expect(second.getByRole("region", { name: "Conversation" })).toContainText(
    /turn 1\..*ended: the server crashed.*turn 2\..*Landed as/,
  );
  await expect(second.getByText("Words of turn 1.")).toHaveCount(1);
  await expect(second.getByText("The server is out of reach")).toBeHidden();
  const cursors = streams.map((stream) => Number(new URL(stream).searchParams.get("after")));
  expect(cursors.at(-1)).toBeGreaterThan(cursors[0]);
});
