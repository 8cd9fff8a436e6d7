import type { components } from "./schema";

type Schemas = components["schemas"];

export type Agent = Schemas["Agent"];
export type Answer = Schemas["Answer"];
export type Decision = Schemas["Decision"];
export type Diff = Pick<Schemas["Diff"], "files" | "patch" | "truncated">;
export type FileChange = Schemas["FileChange"];
export type LogEvent = Schemas["Event"];
export type PlanDifference = Schemas["PlanDifference"];
export type Preview = Schemas["RunPreview"];
export type Project = Schemas["Project"];
export type ProjectionStatus = Schemas["ProjectionStatus"];
export type Run = Schemas["Run"];
export type RunSummary = Schemas["RunSummary"];
export type StartRun = Schemas["StartRun"];
export type Step = Schemas["Step"];
export type Task = Schemas["Task"];
export type TaskDetail = Schemas["TaskDetail"];
export type Turn = Schemas["Turn"];
export type Usage = Schemas["Usage"];

/** The fields of events' data that the pages read. The API describes that data only as JSON. */
interface Facts {
  id: string;
  task: string;
  state: string;
  reason: string;
  attempt: number;
  adapter: string;
  mode: string;
  outcome: string;
  interruption: string;
  call: string;
  failed: boolean;
  command: string;
  rc: number;
  timedOut: boolean;
  cause: string;
  by: string;
  target: string;
  name: string;
  commits: Record<string, string>;
  conflicts: string[];
}

export const factsOf = (event: { data: unknown }) => (event.data ?? {}) as Partial<Facts>;
