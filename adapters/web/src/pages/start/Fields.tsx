import { NativeSelect, SimpleGrid, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import type { ChangeEvent } from "react";
import { queries } from "../../api/queries";
import type { Choices, Choosing } from "./options";
import { SkillsField } from "./SkillsField";

const permissions = [
  { value: "", label: "Unattended" },
  { value: "edits", label: "Ask, except for edits" },
  { value: "ask", label: "Always ask" },
];

const landings = [
  { value: "", label: "When it passes" },
  { value: "approve", label: "When I approve" },
];

function bind({ choices, choose }: Choosing, name: Exclude<keyof Choices, "approve" | "skills">) {
  return {
    value: choices[name],
    onChange: ({ target }: ChangeEvent<{ value: string }>) => choose({ [name]: target.value }),
  };
}

export function ProjectField(form: Choosing) {
  return (
    <NativeSelect
      label="Project"
      data={form.projects.map(({ id, name }) => ({ value: id, label: name }))}
      {...bind(form, "project")}
    />
  );
}

export function useAgentOptions() {
  return (useQuery(queries.agents()).data ?? []).map(({ name, installed, paused }) => ({
    value: name,
    label: paused ? `${name} (paused)` : installed ? name : `${name} (not installed)`,
    disabled: paused || !installed,
  }));
}

/** How the work is done: by whom, and what it must pass. */
export function OptionFields({ many, ...form }: Choosing & { many?: boolean }) {
  const agents = useAgentOptions();
  return (
    <>
      <SimpleGrid cols={2} spacing={12}>
        <NativeSelect label="Agent" data={[{ value: "", label: "Default" }, ...agents]} {...bind(form, "agent")} />
        <TextInput label="Model" placeholder="The agent’s own" {...bind(form, "model")} />
        <NativeSelect label="Permissions" data={permissions} {...bind(form, "permissions")} />
        <NativeSelect label="Reviewer" data={[{ value: "", label: "None" }, ...agents]} {...bind(form, "reviewer")} />
        <NativeSelect
          label="A task lands"
          data={landings}
          value={form.choices.approve ? "approve" : ""}
          onChange={({ target }) => form.choose({ approve: !!target.value })}
        />
        <TextInput
          label="Budget in dollars"
          type="number"
          min={0}
          step="any"
          placeholder="None"
          {...bind(form, "maxCost")}
        />
        <TextInput label="Executor" placeholder="Default" {...bind(form, "executor")} />
        {many && (
          <TextInput label="Tasks at a time" type="number" min={1} placeholder="Default" {...bind(form, "parallel")} />
        )}
      </SimpleGrid>
      <SkillsField {...form} />
      <Textarea
        label="Gates"
        description="Commands that each task must pass, one a line, beside those of turnlog.toml."
        placeholder="make test"
        autosize
        {...bind(form, "gates")}
      />
    </>
  );
}
