import type { Project, StartRun } from "../../api/types";
import { useDraft } from "../../lib/hooks";

/** The form's fields. What is left empty comes from turnlog.toml, or has a default. */
const blank = {
  project: "",
  agent: "",
  model: "",
  permissions: "",
  reviewer: "",
  executor: "",
  gates: "",
  parallel: "",
  maxCost: "",
  skills: [] as string[],
  approve: false,
};

export type Choices = typeof blank;

export interface Choosing {
  projects: Project[];
  choices: Choices;
  choose: (change: Partial<Choices>) => void;
}

export function useChoices(projects: Project[]): Omit<Choosing, "projects"> {
  const [draft, setDraft] = useDraft("options", blank);
  const project = projects.find(({ id }) => id === draft.project) ?? projects[0];
  return {
    choices: { ...blank, ...draft, project: project?.id ?? "" },
    choose: (change) => setDraft({ ...draft, ...change }),
  };
}

export function optionsOf({ gates, parallel, maxCost, ...plain }: Choices): StartRun {
  return {
    ...plain,
    gates: gates.split("\n").filter((gate) => gate.trim()),
    parallel: parallel ? Number(parallel) : undefined,
    maxCost: maxCost ? Number(maxCost) : undefined,
  };
}
