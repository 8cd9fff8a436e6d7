import { all, api, apiRoot, body } from "./client";
import { read, topics, unchanging } from "./queries";
import type { components } from "./schema";

type Schemas = components["schemas"];

export type Check = Schemas["Check"];
export type Entry = Schemas["SkillEntry"];
export type Import = Schemas["ImportSkill"];
export type Input = Schemas["SkillInput"];
export type Problem = Schemas["SkillProblem"];
export type Skill = Schemas["Skill"];
export type Version = Schemas["SkillVersion"];

export const ofSkill = (id: number) => ({ params: { path: { id } } });
export const ofInput = ({ skillId, id }: Input) => ({ params: { path: { id: skillId, inputId: id } } });

export const mainFile = "SKILL.md";
export const isMain = (path: string) => path.toLowerCase() === "skill.md";

export const rawFile = (id: number, version: number, path: string) =>
  `${apiRoot}/skills/${id}/files/raw?${new URLSearchParams({ version: String(version), path })}`;

export const skills = {
  list: () => read([topics.skills, "list"], () => all((query) => api.GET("/skills", { params: { query } }))),
  one: (id: number) => read([topics.skills, "one", id], () => body(api.GET("/skills/{id}", ofSkill(id)))),
  inputs: (id: number) =>
    read([topics.skills, "inputs", id], () =>
      all((query) => api.GET("/skills/{id}/test-inputs", { params: { path: { id }, query } })),
    ),
  // With their counts of test runs.
  versions: (id: number) =>
    read([topics.tests, "versions", id], () =>
      all((query) => api.GET("/skills/{id}/versions", { params: { path: { id }, query } })),
    ),
  diff: (id: number, version: number, from?: number) => ({
    ...read(["skill diff", id, version, from], () =>
      body(api.GET("/skills/{id}/versions/{version}/diff", { params: { path: { id, version }, query: { from } } })),
    ),
    ...unchanging,
  }),
  /** A text is kept by its hash, so a new version reads only the files that it changed. */
  text: (id: number, version: number, { path, hash }: Entry) => ({
    ...read(["skill text", hash], async () => {
      const file = await body(api.GET("/skills/{id}/files", { params: { path: { id }, query: { path, version } } }));
      return file.content;
    }),
    ...unchanging,
  }),
};
