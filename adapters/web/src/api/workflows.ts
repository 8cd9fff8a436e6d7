import { all, api, body, byId } from "./client";
import { read, topics } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Mock = Schemas["WorkflowMock"];
export type Visit = Schemas["WorkflowVisit"];
export type WorkflowRun = Schemas["WorkflowRun"];

/** How far a run or a simulation has come. */
export type Path = Omit<Schemas["Simulation"], "status"> & {
  status: WorkflowRun["status"] | Schemas["Simulation"]["status"];
};

export const workflows = {
  runs: (workflow: string) =>
    read([topics.workbench, "runs", workflow], () =>
      all((paging) => api.GET("/workflow-runs", { params: { query: { ...paging, workflow } } })),
    ),
  run: (id: string) => read([topics.scope(id), "run"], () => body(api.GET("/workflow-runs/{id}", byId(id)))),
};
