import { Group } from "@mantine/core";
import { CircleStop, RotateCw, SquareArrowOutUpRight, Trash2 } from "lucide-react";
import { useState } from "react";
import { useDenial } from "../../../api/access";
import { api, body } from "../../../api/client";
import { isLive, ofTestRun, type TestRun } from "../../../api/tests";
import { announcingFailure, useWrite } from "../../../api/write";
import { Confirm } from "../../../components/Confirm";
import { Guarded } from "../../../components/Guarded";
import { useAddress } from "../../../lib/address";
import { useAgent } from "./AgentPicker";

export function RunActions({ run }: { run: TestRun }) {
  return (
    <Group gap={6}>
      {isLive(run) ? <Cancel run={run} /> : <Rerun run={run} />}
      <Guarded
        reason={run.taskExpired && "Task expired (retention)"}
        rightSection={<SquareArrowOutUpRight />}
        onClick={() => open(`/tasks/${run.taskId}`, "_blank", "noopener")}
      >
        Open test task
      </Guarded>
      {!isLive(run) && <Delete run={run} />}
    </Group>
  );
}

function Cancel({ run }: { run: TestRun }) {
  const cancel = useWrite((_: string, once) =>
    body(api.POST("/skills/{id}/test-runs/{runId}/cancel", { ...ofTestRun(run), ...once })),
  );
  return (
    <Guarded
      reason={useDenial("member")}
      leftSection={<CircleStop />}
      loading={cancel.isPending}
      onClick={() => cancel.mutate(run.id, announcingFailure)}
    >
      Cancel
    </Guarded>
  );
}

function Rerun({ run }: { run: TestRun }) {
  const { go } = useAddress();
  const { agents, agent, model } = useAgent();
  const paused = agents.some(({ name, paused }) => name === run.agentId && paused);
  const needsAnother = run.agentRemoved || paused;
  const rerun = useWrite(async (other: { agentId?: string; model?: string }, once) => {
    const again = await body(
      api.POST("/skills/{id}/test-runs/{runId}/rerun", { ...ofTestRun(run), ...once, body: other }),
    );
    go({ run: again.id });
  });
  const lacking = needsAnother && !agent && `${run.agentId} is ${paused ? "paused" : "gone"}. Choose another agent.`;
  return (
    <Guarded
      reason={useDenial("member") || lacking}
      leftSection={<RotateCw />}
      loading={rerun.isPending}
      onClick={() => rerun.mutate(needsAnother ? { agentId: agent, model } : {}, announcingFailure)}
    >
      {needsAnother && agent ? `Re-run with ${agent}` : "Re-run"}
    </Guarded>
  );
}

function Delete({ run }: { run: TestRun }) {
  const { go } = useAddress();
  const [asking, setAsking] = useState(false);
  const remove = useWrite(async (_: string, once) => {
    await body(api.DELETE("/skills/{id}/test-runs/{runId}", { ...ofTestRun(run), ...once }));
    go({ run: undefined });
  });
  return (
    <>
      <Guarded reason={useDenial("member")} leftSection={<Trash2 />} onClick={() => setAsking(true)}>
        Delete run
      </Guarded>
      {asking && (
        <Confirm
          title={`Delete run #${run.number}?`}
          action="Delete"
          danger
          write={remove}
          input={run.id}
          onClose={() => setAsking(false)}
        >
          <p>It leaves the history and the grid, with its test task. The event log keeps its record.</p>
        </Confirm>
      )}
    </>
  );
}
