import { type Json, recordOf } from "../lib/json";
import { all, api, body } from "./client";
import { atMoment, growing, read, topics } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type CatalogItem = Schemas["CatalogItem"];
export type ChangeSet = Schemas["ChangeSet"];
export type Composition = Schemas["Composition"];
export type CompositionTurn = Schemas["CompositionTurn"];
export type Item = Schemas["CompositionItem"] & { content: Json };
export type ItemType = Item["type"];
export type Problem = Schemas["ConfigProblem"];
export type Revision = Schemas["CompositionRevision"];
export type UndoResult = Schemas["CompositionUndoResult"];

export interface Bench {
  composition: Composition;
  items: Item[];
}

export const ofComposition = (id: number) => ({ params: { path: { id } } });
export const ofItem = (id: number, itemId: number) => ({ params: { path: { id, itemId } } });
export const ofEntry = (kind: ItemType, name: string) => ({ params: { path: { type: kind, name } } });
export const withContent = (item: Schemas["CompositionItem"]): Item => ({ ...item, content: recordOf(item.content) });

const scopeOf = (id: number) => `c${id}`;
export const topicOf = (id: number) => topics.scope(scopeOf(id));

async function readBench(id: number, asOf?: string): Promise<Bench> {
  const params = { path: { id }, query: { asOf } };
  const composition = await body(api.GET("/compositions/{id}", { params }));
  const listed = await body(api.GET("/compositions/{id}/items", { params }));
  const items = listed.map(({ id: itemId }) =>
    body(api.GET("/compositions/{id}/items/{itemId}", { params: { ...params, path: { id, itemId } } })),
  );
  return { composition, items: (await Promise.all(items)).map(withContent) };
}

export const workbench = {
  compositions: () =>
    read([topics.workbench, "compositions"], () => all((query) => api.GET("/compositions", { params: { query } }))),
  bench: (id: number, asOf?: string) => atMoment(topicOf(id), "bench", asOf, () => readBench(id, asOf)),
  validity: (id: number) =>
    read([topicOf(id), "validity"], () => body(api.POST("/compositions/{id}/validate", ofComposition(id)))),
  turns: (id: number) =>
    read([topicOf(id), "turns"], () =>
      all((query) => api.GET("/compositions/{id}/turns", { params: { path: { id }, query } })),
    ),
  conversation: (id: number) =>
    growing(topics.conversation(scopeOf(id)), "steps", (from) =>
      all((query) => api.GET("/compositions/{id}/conversation", { params: { path: { id }, query } }), from),
    ),
  milestones: (id: number) =>
    growing(topicOf(id), "milestones", (from) =>
      all((query) => api.GET("/compositions/{id}/milestones", { params: { path: { id }, query } }), from),
    ),
  revisions: (id: number, itemId: number) =>
    read([topicOf(id), "revisions", itemId], () =>
      all((query) =>
        api.GET("/compositions/{id}/items/{itemId}/revisions", { params: { path: { id, itemId }, query } }),
      ),
    ),
  revision: (id: number, itemId: number, revisionId: number) =>
    read(["revision", id, itemId, revisionId], async () => {
      const params = { path: { id, itemId, revisionId } };
      const { content } = await body(api.GET("/compositions/{id}/items/{itemId}/revisions/{revisionId}", { params }));
      return recordOf(content);
    }),

  catalog: (kind: ItemType) =>
    read([topics.workbench, "catalog", kind], () =>
      all((query) => api.GET("/catalog/{type}", { params: { path: { type: kind }, query } })),
    ),
  versions: (kind: ItemType, name: string) =>
    read([topics.workbench, "versions", kind, name], () =>
      all((query) => api.GET("/catalog/{type}/{name}/versions", { params: { path: { type: kind, name }, query } })),
    ),
};
