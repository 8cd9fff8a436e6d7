import { expect, test } from "@playwright/test";
import type { Step } from "../src/api/types";
import { fold } from "../src/components/conversation/fold";
import { parse } from "../src/components/diff/parse";
import { criticalPath } from "../src/components/graph/layout";

test("each file gets its own lines of a patch, whatever they look like", () => {
  const patch = `diff --git a/old b/renamed
similarity index 100%
rename from old
rename to renamed
diff --git a/link b/link
deleted file mode 100644
--- a/link
+++ /dev/null
@@ -1 +0,0 @@
-was a file
diff --git a/link b/link
new file mode 120000
--- /dev/null
+++ b/link
@@ -0,0 +1 @@
+target
\\ No newline at end of file
diff --git a/image b/image
Binary files a/image and b/image differ
diff --git "a/tab\\t" "b/tab\\t"
--- "a/tab\\t"
+++ "b/tab\\t"
@@ -7,2 +9,2 @@ heading
 diff --git a/x b/x\r
--- a comment\r
+@@ -1 +1 @@\r
`;
  const files = ["renamed", "link", "image", "tab\t"].map((path) => ({ path }));
  const lines = parse({ files, patch }).map(({ hunks }) => hunks.flatMap((hunk) => hunk.lines));
  expect(lines).toEqual([
    [],
    [
      { sign: "-", text: "was a file", before: 1 },
      { sign: "+", text: "target", after: 1 },
    ],
    [],
    [
      { sign: " ", text: "diff --git a/x b/x", before: 7, after: 9 },
      { sign: "-", text: "-- a comment", before: 8 },
      { sign: "+", text: "@@ -1 +1 @@", after: 10 },
    ],
  ]);
});

test("the critical path is the slowest chain, not the longest", () => {
  const tasks = [
    { key: "end", wave: 3, deps: ["slow", "second", "ticked"], time: 1 },
    { key: "first", wave: 1, deps: [], time: 1 },
    { key: "second", wave: 2, deps: ["first"], time: 1 },
    { key: "slow", wave: 1, deps: [], time: 5 },
  ];
  expect(criticalPath(tasks, (task) => task.time)).toEqual(["slow", "end"]);
  expect(criticalPath(tasks, () => 1)).toEqual(["first", "second", "end"]);
});

test("a steer does not cut the agent’s sentence in two", () => {
  const steps = [
    { type: "activity.text", turn: "r1.1@1", text: "Let me think for a " },
    { type: "steer.requested", text: "Stop" },
    { type: "activity.text", turn: "r1.1@1", text: "minute." },
    { type: "activity.text", turn: "r1.1@2", text: "Stopped." },
  ];
  expect(fold(steps as Step[])).toMatchObject([
    { text: "Let me think for a minute." },
    { kind: "steer" },
    { text: "Stopped." },
  ]);
});
