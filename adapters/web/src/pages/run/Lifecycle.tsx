import { Button } from "@mantine/core";
import { Pause, Play, RotateCcw, Square } from "lucide-react";
import { useState } from "react";
import { api, body, byId } from "../../api/client";
import type { Run } from "../../api/types";
import { announcingFailure, useWrite } from "../../api/write";
import { Confirm } from "../../components/Confirm";
import { hasFailed } from "../../components/Status";

type Action = "pause" | "resume" | "restart" | "kill";

/** What can be done to a run in its present state. */
export function Lifecycle({ run }: { run: Run }) {
  const [killing, setKilling] = useState(false);
  const write = useWrite((action: Action, once) =>
    body(api.POST(`/runs/{id}/${action}`, { ...byId(run.id), ...once })),
  );
  const waive = useWrite((id: string, once) =>
    body(api.POST("/runs/{id}/resume", { ...byId(id), ...once, body: { allowRedBase: true } })),
  );
  const button = (label: string, icon: React.ReactNode, action: Action) => (
    <Button leftSection={icon} disabled={write.isPending} onClick={() => write.mutate(action, announcingFailure)}>
      {label}
    </Button>
  );
  const failed = run.tasks.some(hasFailed);
  return (
    <>
      {run.state === "RUNNING" && button("Pause", <Pause />, "pause")}
      {run.state === "PAUSED" && button("Resume", <Play />, "resume")}
      {(failed || run.state === "ERROR" || run.state === "KILLED") &&
        button(failed ? "Retry failed" : "Restart", <RotateCcw />, "restart")}
      {run.baseline?.state === "red" && (
        <Button loading={waive.isPending} onClick={() => waive.mutate(run.id, announcingFailure)}>
          Go on despite the red base
        </Button>
      )}
      {!run.endedAt && (
        <Button leftSection={<Square />} onClick={() => setKilling(true)}>
          Kill
        </Button>
      )}
      {killing && (
        <Confirm
          title="Kill this run?"
          action="Kill run"
          danger
          write={write}
          input="kill"
          onClose={() => setKilling(false)}
        >
          <p>
            Its agents and gates stop at once, and its open decisions are withdrawn. Files are kept, so you can restart
            it.
          </p>
        </Confirm>
      )}
    </>
  );
}
