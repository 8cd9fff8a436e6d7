import { useQuery } from "@tanstack/react-query";
import { MessagesSquare } from "lucide-react";
import { useReadOnly } from "../../api/access";
import { useStepsSoFar } from "../../api/past";
import { queries } from "../../api/queries";
import type { Step, TaskDetail } from "../../api/types";
import { Composer } from "../../components/conversation/Composer";
import { Conversation } from "../../components/conversation/Conversation";
import { Dock } from "../../components/conversation/Dock";
import { fold } from "../../components/conversation/fold";
import { Empty, Loaded } from "../../components/States";
import { hasFailed, isSettled } from "../../components/Status";
import { useDraft } from "../../lib/hooks";
import { hindrance } from "../../lib/tasks";
import { OpenDecisions } from "./OpenDecisions";
import { steer } from "./steer";

export function Talk({ task }: { task: TaskDetail }) {
  const readOnly = useReadOnly();
  const [unsent] = useDraft(`steer ${task.id}`, "");
  const skipped = task.state === "SKIPPED";
  const restart = hasFailed(task) || skipped ? "Retry" : task.state === "WORKING" ? "Restart" : undefined;
  const over = (isSettled(task) && !skipped) || (!!task.testOf && !!task.endedAt);
  return (
    <>
      <Loaded query={useQuery(queries.conversation(task.id))}>{(steps) => <SoFar task={task} steps={steps} />}</Loaded>
      <OpenDecisions task={task} />
      {!readOnly && (!over || unsent) && (
        <Dock>
          <Composer id={task.id} restart={restart} send={(message, once) => steer(task.id, message, once)} />
        </Dock>
      )}
    </>
  );
}

function SoFar({ task, steps }: { task: TaskDetail; steps: Step[] }) {
  const soFar = useStepsSoFar(steps);
  // An undo, a sync or a skipped task has steps, though it may never get a turn.
  const begun = task.attempt > 0 || task.steers.length > 0 || task.failure || fold(soFar).length > 0;
  if (!begun) {
    return (
      <Empty icon={MessagesSquare} title="No turn yet">
        <p>
          {task.lead
            ? `It is done in the conversation of task ${task.lead}`
            : hindrance(task) || "It starts when it has a slot and a worktree"}
          .
        </p>
      </Empty>
    );
  }
  return <Conversation steps={soFar} closed={isSettled(task)} />;
}
