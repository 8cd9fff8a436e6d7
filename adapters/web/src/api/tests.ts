import { keepPreviousData } from "@tanstack/react-query";
import { all, api, body } from "./client";
import { read, topics } from "./queries";
import type { components } from "./schema";
import { ofSkill } from "./skills";

type Schemas = components["schemas"];

export type StartTestRun = Schemas["StartTestRun"];
export type StartTestRuns = Schemas["StartTestRuns"];
export type TestCell = Schemas["TestCell"];
export type TestColumn = Schemas["TestColumn"];
export type TestGrid = Schemas["TestGrid"];
export type TestResult = Schemas["TestResult"];
export type TestRun = Schemas["TestRun"];
export type TestRunDetail = Schemas["TestRunDetail"];

export const ofTestRun = ({ skillId, id }: Pick<TestRun, "skillId" | "id">) => ({
  params: { path: { id: skillId, runId: id } },
});

export const isLive = ({ status }: TestRun) => status === "queued" || status === "running";

export const tests = {
  runs: (id: number) =>
    read([topics.tests, "runs", id], () =>
      all((query) => api.GET("/skills/{id}/test-runs", { params: { ...ofSkill(id).params, query } })),
    ),
  run: (skillId: number, id: string) =>
    read([topics.tests, "run", skillId, id], () =>
      body(api.GET("/skills/{id}/test-runs/{runId}", ofTestRun({ skillId, id }))),
    ),
  grid: (id: number, versions: number[], agentId: string) => ({
    ...read([topics.tests, "grid", id, versions, agentId], () =>
      body(
        api.GET("/skills/{id}/test-grid", { params: { path: { id }, query: { skillVersionIds: versions, agentId } } }),
      ),
    ),
    placeholderData: keepPreviousData,
  }),
};
