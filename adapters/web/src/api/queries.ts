import { keepPreviousData, type QueryFunctionContext, queryOptions } from "@tanstack/react-query";
import { ApiError, all, api, body, byId } from "./client";
import type { Step } from "./types";

/** The first part of a query's key, by which the live stream has it read again. */
export const topics = {
  log: "log",
  settings: "settings",
  work: "work",
  decisions: "decisions",
  workbench: "workbench",
  skills: "skills",
  /** What depends both on skills and on their test runs. */
  tests: "tests",
  /** Any scope but a run, such as a composition. */
  scope: (id: string) => `scope ${id}`,
  run: (id: string) => `run ${id}`,
  task: (id: string) => `task ${id}`,
  conversation: (id: string) => `conversation ${id}`,
};

export const unchanging = { staleTime: Number.POSITIVE_INFINITY, gcTime: 30_000 };

/** The past never changes, and one moment stays on the screen until the next has come. */
export function atMoment<T>(topic: string, name: string, asOf: string | undefined, queryFn: () => Promise<T>) {
  const queryKey = asOf ? ["past", topic, name, asOf] : [topic, name];
  return queryOptions({ queryKey, queryFn, placeholderData: keepPreviousData, ...(asOf && unchanging) });
}

/** A list that is only ever added to, so that each read asks just for what is new. */
export function growing(topic: string, name: string, after: (position: number) => Promise<Step[]>) {
  const queryFn = async ({ client, queryKey }: QueryFunctionContext) => {
    const known = client.getQueryData<Step[]>(queryKey) ?? [];
    const added = await after(known.at(-1)?.position ?? 0);
    return added.length > 0 ? known.concat(added) : known;
  };
  return queryOptions({ queryKey: [topic, name], queryFn, structuralSharing: false });
}

export const read = <T>(queryKey: unknown[], queryFn: () => Promise<T>) => queryOptions({ queryKey, queryFn });

export const queries = {
  head: () => ({
    ...read(["head"], async () => {
      const [last] = await body(api.GET("/log", { params: { query: { newestFirst: true, limit: 1 } } }));
      return last?.position ?? 0;
    }),
    staleTime: Number.POSITIVE_INFINITY,
  }),
  event: (position: number) => ({
    ...read(["event", position], async () => {
      const [event] = await body(api.GET("/log", { params: { query: { after: position - 1, limit: 1 } } }));
      if (!event) throw new ApiError(404, `the log has no event ${position}`);
      return event;
    }),
    ...unchanging,
  }),
  positionAt: (until: string) =>
    read(["position", until], async () => {
      const [last] = await body(api.GET("/log", { params: { query: { until, newestFirst: true, limit: 1 } } }));
      return last?.position ?? 1;
    }),

  verdict: () => ({
    ...read(["verdict"], () => body(api.GET("/log/verify"))),
    staleTime: 5 * 60_000,
    refetchOnWindowFocus: false,
  }),
  projections: () => read([topics.log, "projections"], () => body(api.GET("/projections"))),

  agents: () => read([topics.settings, "agents"], () => body(api.GET("/agents"))),
  projects: () =>
    read([topics.settings, "projects"], () => all((query) => api.GET("/projects", { params: { query } }))),
  plans: (project: string) =>
    read([topics.work, "plans", project], () => body(api.GET("/plans", { params: { query: { project } } }))),

  board: (asOf?: string) =>
    atMoment(topics.work, "board", asOf, () =>
      all((paging) => api.GET("/board", { params: { query: { ...paging, asOf } } })),
    ),
  runs: () => read([topics.work, "runs"], () => all((query) => api.GET("/runs", { params: { query } }))),
  decisions: (asOf?: string) =>
    atMoment(topics.decisions, "open", asOf, () =>
      all((paging) => api.GET("/decisions", { params: { query: { ...paging, asOf } } })),
    ),
  decision: (id: string) => read([topics.decisions, "one", id], () => body(api.GET("/decisions/{id}", byId(id)))),

  run: (id: string, asOf?: string) =>
    atMoment(topics.run(id), "detail", asOf, () =>
      body(api.GET("/runs/{id}", { params: { path: { id }, query: { asOf } } })),
    ),
  milestones: (id: string) =>
    growing(topics.run(id), "milestones", (from) =>
      all((query) => api.GET("/runs/{id}/milestones", { params: { path: { id }, query } }), from),
    ),
  report: (id: string) => read([topics.run(id), "report"], () => body(api.GET("/runs/{id}/report", byId(id)))),
  runDiff: (id: string) => read([topics.run(id), "diff"], () => body(api.GET("/runs/{id}/diff", byId(id)))),

  task: (id: string, asOf?: string) =>
    atMoment(topics.task(id), "detail", asOf, () =>
      body(api.GET("/tasks/{id}", { params: { path: { id }, query: { asOf } } })),
    ),
  conversation: (id: string) =>
    growing(topics.conversation(id), "steps", (from) =>
      all((query) => api.GET("/tasks/{id}/conversation", { params: { path: { id }, query } }), from),
    ),
  diff: (task: string, turn?: string) =>
    read([topics.task(task), "diff", turn], () =>
      body(turn ? api.GET("/turns/{id}/diff", byId(turn)) : api.GET("/tasks/{id}/diff", byId(task))),
    ),
  files: (id: string) => read([topics.task(id), "files"], () => body(api.GET("/tasks/{id}/files", byId(id)))),
  file: (id: string, path: string) =>
    read([topics.task(id), "file", path], () =>
      body(api.GET("/tasks/{id}/file", { params: { path: { id }, query: { path } } })),
    ),
};
