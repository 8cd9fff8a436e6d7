import { factsOf, type Step } from "../../api/types";
import { plural } from "../../lib/format";
import type { Tone } from "../States";

/** One row of a conversation: the step that began it, and the one that ended it, if any has. */
export type Item = { step: Step; end?: Step } & (
  | { kind: "turn" | "tool" | "check" | "steer" | "message" | "decision" }
  | { kind: "text" | "thought"; text: string }
  | { kind: "note"; text: string; tone: Tone }
);

const setbacks: Record<string, string> = {
  agent: "the agent failed",
  inactivity: "the agent fell silent",
  gate: "a gate failed",
  conflict: "its change conflicts with another",
  review: "the reviewer had findings",
  "no-verdict": "the reviewer gave no verdict",
  hook: "a commit hook refused it",
  "no-change": "it changed no file",
  unsaved: "some files could not be saved",
  rejected: "changes were requested",
};

/** Why a turn did not complete: by its interruption, or else by its outcome. */
const endings: Record<string, string> = {
  "steer-restart": "it was restarted",
  "awaiting-answer": "it waits for an answer",
  inactivity: "the agent fell silent",
  budget: "the budget was used up",
  "time-limit": "its time was up",
  killed: "it was stopped",
  shutdown: "the server was stopped",
  crash: "the server crashed",
  failed: "the agent failed",
  "agent-missing": "the agent is not installed",
  "logged-out": "the agent is logged out",
  "rate-limited": "the agent met a rate limit",
};

const changeSetFates: Record<string, [string, Tone]> = {
  applied: ["Applied to the workflow", "good"],
  rejected: ["The changes were rejected", "quiet"],
  stale: ["Not applied, since the workflow had changed", "waiting"],
};

function noteOf(step: Step): [string, Tone] | undefined {
  const { cause = "", commits = {}, conflicts = [], name, outcome, interruption, target, task } = factsOf(step);
  switch (step.type) {
    case "activity.notice":
      return [step.text ?? "", "waiting"];
    case "dispatch.done": {
      if (outcome === "completed") return undefined;
      const why = interruption ?? outcome ?? "";
      return [`The turn ended: ${endings[why] ?? why}`, outcome === "interrupted" ? "quiet" : "bad"];
    }
    case "task.setback":
      return [`Sent back: ${setbacks[cause] ?? cause}`, "waiting"];
    case "review.passed":
      return ["The review passed", "good"];
    case "review.failed":
      return ["The review failed", "bad"];
    case "task.stopped":
      return ["The task stopped", "bad"];
    case "task.retried":
      return ["Retried", "quiet"];
    case "turn.undone":
      return [`Took back ${target}${task ? `, through task ${task}` : ""}`, "waiting"];
    case "composition.changeset-resolved":
      return changeSetFates[outcome ?? ""];
    case "composition.turn-finished":
      return step.text ? [step.text, "bad"] : undefined;
    case "task.accepted":
      return ["Accepted as it is", "quiet"];
    case "task.skipped":
      return ["Skipped", "quiet"];
    case "task.rebased":
      return [
        `Merged with the work that landed meanwhile${conflicts.length ? `, with ${plural(conflicts.length, "conflict")}` : ""}`,
        "quiet",
      ];
    case "document.written":
    case "document.attached":
      return [`Wrote the document ${name}`, "quiet"];
    case "landing.done":
      return [
        `Landed as ${Object.values(commits)
          .map((commit) => commit.slice(0, 8))
          .join(", ")}`,
        "good",
      ];
  }
}

/** Folds steps into rows: stretches of text are joined, and each call meets its result. */
export function fold(steps: Step[]) {
  const items: Item[] = [];
  const unended = new Map<string, Item>();
  const begin = (key: string, item: Item) => {
    unended.set(key, item);
    items.push(item);
  };
  const end = (key: string, step: Step) => {
    const item = unended.get(key);
    if (item) item.end = step;
    unended.delete(key);
  };
  const speak = (kind: "text" | "thought", step: Step) => {
    // A steer comes at any moment, and must not cut a sentence in two.
    const last = items.findLast((item) => item.kind !== "steer");
    const text = step.text ?? "";
    if (last?.kind === kind && last.step.turn === step.turn) last.text += text;
    else if (text.trim()) items.push({ kind, step, text });
  };

  for (const step of steps) {
    const { call, id } = factsOf(step);
    switch (step.type) {
      case "activity.text":
        speak("text", step);
        break;
      case "activity.thought":
        speak("thought", step);
        break;
      case "activity.tool":
        begin(`${step.turn} ${call}`, { kind: "tool", step });
        break;
      case "activity.result":
        end(`${step.turn} ${call}`, step);
        break;
      case "dispatch.start":
        begin(`${step.turn}`, { kind: "turn", step });
        break;
      case "dispatch.done":
        end(`${step.turn}`, step);
        break;
      case "setup.start":
      case "gate0.start":
        begin("check", { kind: "check", step });
        break;
      case "setup.done":
      case "gate0.done":
        end("check", step);
        break;
      case "steer.requested":
        begin(`steer ${id}`, { kind: "steer", step });
        break;
      case "composition.turn-requested":
        if (step.text) items.push({ kind: "message", step });
        break;
      case "steer.consumed":
        end(`steer ${id}`, step);
        break;
      case "decision.requested":
        begin(`${id}`, { kind: "decision", step });
        break;
      case "decision.answered":
      case "decision.withdrawn":
        end(`${id}`, step);
        break;
    }
    const note = noteOf(step);
    if (note) items.push({ kind: "note", step, text: note[0], tone: note[1] });
  }
  // An open decision is shown where it can be answered, and not twice.
  return items.filter((item) => item.kind !== "decision" || item.end);
}
