import { factsOf, type Step } from "../../api/types";
import type { Tone } from "../../components/States";

export const kinds = {
  implement: { label: "Turn", tone: "busy" },
  fix: { label: "Fix turn", tone: "waiting" },
  review: { label: "Review", tone: "checking" },
  passed: { label: "Gate", tone: "good" },
  failed: { label: "Failed", tone: "bad" },
} satisfies Record<string, { label: string; tone: Tone }>;

/** A stretch of time in which a task's agent or gate was at work. */
interface Span {
  id: number;
  kind: keyof typeof kinds;
  label: string;
  from: number;
  to?: number;
}

/** Folds a run's milestones into each task's spans. A task does one thing at a time. */
export function spansOf(steps: Step[]) {
  const byTask = new Map<string, Span[]>();
  for (const step of steps) {
    const { mode, attempt, command, outcome, rc, timedOut } = factsOf(step);
    const spans = byTask.get(step.task ?? "") ?? [];
    const time = Date.parse(step.time);
    const last = spans.at(-1);
    if (!/^(dispatch|gate0)\./.test(step.type)) continue;
    if (last && last.to === undefined) {
      last.to = time;
      if (step.type === "gate0.done" ? rc || timedOut : outcome === "failed") last.kind = "failed";
    }
    if (step.type === "gate0.start")
      spans.push({ id: step.position, kind: "passed", label: `Gate ${command}`, from: time });
    if (step.type === "dispatch.start") {
      const kind = mode === "fix" || mode === "review" ? mode : "implement";
      spans.push({ id: step.position, kind, label: `${kinds[kind].label} ${attempt}`, from: time });
    }
    byTask.set(step.task ?? "", spans);
  }
  return byTask;
}
