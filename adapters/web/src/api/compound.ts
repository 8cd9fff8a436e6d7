import { all, api, apiRoot, body, byId } from "./client";
import { read, topics } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Activity = Schemas["SessionActivity"];
export type Artifact = Schemas["Artifact"];
export type Hub = Schemas["Hub"];
export type Pipeline = Schemas["Pipeline"];
export type Session = Schemas["Session"];
export type SessionRecord = Schemas["SessionRecord"];
export type Stage = Schemas["Stage"];
export type StartSession = Schemas["StartSession"];

export const isWorking = ({ status }: Session) => status === "launching" || status === "active";
export const isStopped = ({ status }: Session) => status === "interrupted" || status === "error";

/** Changes come by the live stream. While a turn runs they are also asked for, so that a missed one does no harm. */
export const polling = { session: 1500, list: 5000 };

export const ofArtifact = (projectId: string, id: string) => ({ params: { path: { id }, query: { projectId } } });

export const previewOf = (projectId: string, id: string) =>
  `${apiRoot}/compound/artifacts/${encodeURIComponent(id)}/preview.html?${new URLSearchParams({ projectId })}`;

export const compound = {
  stages: () => read([topics.settings, "stages"], async () => (await body(api.GET("/compound/stages"))).stages),
  settings: () => read([topics.settings, "compound"], () => body(api.GET("/compound/settings"))),

  sessions: () =>
    read([topics.workbench, "sessions"], () =>
      all(async (query) => {
        const answer = await api.GET("/compound/sessions", { params: { query } });
        return { ...answer, data: answer.data?.sessions };
      }),
    ),
  session: (id: string) =>
    read([topics.conversation(id), "session"], async () => {
      return (await body(api.GET("/compound/sessions/{id}", byId(id)))).session;
    }),
  links: (id: string) =>
    read([topics.scope(id), "links"], async () => {
      return (await body(api.GET("/compound/sessions/{id}/links", byId(id)))).links;
    }),
  origins: (taskId: string) =>
    read([topics.task(taskId), "origins"], async () => {
      return (await body(api.GET("/compound/links", { params: { query: { taskId } } }))).links;
    }),

  hub: (projectId: string) =>
    read([topics.workbench, "hub", projectId], () =>
      body(api.GET("/compound/artifacts", { params: { query: { projectId } } })),
    ),
  artifact: (projectId: string, id: string) =>
    read([topics.workbench, "artifact", projectId, id], () =>
      body(api.GET("/compound/artifacts/{id}", ofArtifact(projectId, id))),
    ),
};
