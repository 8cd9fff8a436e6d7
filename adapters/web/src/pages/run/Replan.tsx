import { Textarea, TextInput } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { api, body, byId, hasCode } from "../../api/client";
import type { PlanDifference, Run } from "../../api/types";
import { announce, useWrite } from "../../api/write";
import { Confirm } from "../../components/Confirm";
import { Entries, Entry } from "../../components/Row";
import { Loading, Message, Notice, Refusal } from "../../components/States";
import { Chip } from "../../components/Status";
import { capitalize } from "../../lib/format";
import { useDraft } from "../../lib/hooks";

const tones = { added: "good", changed: "busy", removed: "bad", ignored: "quiet" } as const;

const differs = ({ shared, changes }: PlanDifference) => shared || changes.length > 0;

/** Shows how a plan differs from the one that a run has, then applies it and goes on, as `resume --plan` does. */
export function Replan({ run, onClose }: { run: Run; onClose: () => void }) {
  const [plan, setPlan] = useState(run.plan);
  const [planText, setPlanText, forget] = useDraft(`replan ${run.id}`, "");
  const request = planText.trim() ? { planText } : { plan: plan.trim() };
  const wanted = request.planText || request.plan ? JSON.stringify(request) : "";
  const [settled] = useDebouncedValue(wanted, 300);
  const preview = useQuery({
    queryKey: ["replan", run.id, settled],
    queryFn: () =>
      body(api.POST("/runs/{id}/replan", { ...byId(run.id), body: { ...JSON.parse(settled), dryRun: true } })),
    enabled: !!settled,
    gcTime: 0,
  });
  const write = useWrite(async (replan: typeof request, once) => {
    await body(api.POST("/runs/{id}/replan", { ...byId(run.id), ...once, body: replan }));
    await body(api.POST("/runs/{id}/resume", byId(run.id))).catch((error) => {
      if (!hasCode(error, "run-ended")) throw error; // The new plan may leave nothing to do.
    });
    forget();
    announce("The run has the changed plan.");
  });
  return (
    <Confirm
      title="Apply a changed plan"
      action="Apply and go on"
      write={write}
      input={request}
      disabled={settled !== wanted || !preview.isSuccess || !differs(preview.data)}
      onClose={onClose}
    >
      <TextInput
        label="The plan’s file"
        placeholder="docs/plans/plan.md"
        disabled={!!request.planText}
        value={plan}
        onChange={({ target }) => setPlan(target.value)}
        data-autofocus
      />
      <Textarea
        label="Or paste the whole plan"
        autosize
        maxRows={8}
        value={planText}
        onChange={({ target }) => setPlanText(target.value)}
      />
      {preview.isLoading && <Loading />}
      {preview.isSuccess ? <Difference {...preview.data} /> : <Refusal error={preview.error} />}
    </Confirm>
  );
}

function Difference(difference: PlanDifference) {
  const { shared, changes, warnings } = difference;
  return (
    <>
      {!differs(difference) && <Notice tone="quiet">The plan is the same as the one that the run has.</Notice>}
      {shared && <Notice tone="quiet">The sections that every task gets have changed.</Notice>}
      {changes.length > 0 && (
        <Entries>
          {changes.map(({ key, title, effect, parts }) => (
            <Entry
              key={key}
              name={`${key} ${title}`}
              remark={effect === "ignored" ? "It has landed or was skipped." : capitalize(parts.join(", "))}
            >
              <Chip tone={tones[effect]}>{capitalize(effect)}</Chip>
            </Entry>
          ))}
        </Entries>
      )}
      {warnings.map((warning) => (
        <Notice key={warning} tone="waiting">
          <Message>{warning}</Message>
        </Notice>
      ))}
    </>
  );
}
