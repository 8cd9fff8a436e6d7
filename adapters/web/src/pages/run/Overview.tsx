import { lazy, Suspense, useMemo } from "react";
import { useShownTime } from "../../api/past";
import type { Run, Task } from "../../api/types";
import { criticalPath, inWaves } from "../../components/graph/layout";
import { Panes } from "../../components/Panes";
import { Cell, RowHeading, RowLink, RowTitle } from "../../components/Row";
import { Loading } from "../../components/States";
import { Chip, isSettled, lookOf, TaskIcon } from "../../components/Status";
import { idOf, VirtualList } from "../../components/VirtualList";
import { formatCost, formatDuration, formatTokens, plural } from "../../lib/format";
import { useMoment, useNarrow } from "../../lib/hooks";
import { elapsed, hindrance } from "../../lib/tasks";

const Graph = lazy(() => import("../../components/graph/Graph"));

export function Overview({ run }: { run: Run }) {
  if (useNarrow() || run.tasks.length < 2) return <Waves run={run} />;
  return (
    <Panes name="run" stacked sizes={["46%", undefined]}>
      <RunGraph run={run} />
      <Waves run={run} />
    </Panes>
  );
}

export function RunGraph({ run: { tasks } }: { run: Run }) {
  const { at } = useMoment();
  // A task that has not ended is taken to need as long as the others did on average.
  const critical = useMemo(() => {
    const ended = tasks.filter((task) => task.endedAt);
    const usual = ended.reduce((sum, task) => sum + elapsed(task, 0), 1) / Math.max(1, ended.length);
    return criticalPath(tasks, (task) => 1 + (task.endedAt ? elapsed(task, 0) : usual));
  }, [tasks]);
  const shown = tasks.map((task) => ({
    ...task,
    icon: <TaskIcon task={task} />,
    remark: lookOf(task).label,
    href: at(`/tasks/${task.id}`),
  }));
  return (
    <Suspense fallback={<Loading />}>
      <Graph tasks={shown} critical={critical} />
    </Suspense>
  );
}

function Waves({ run }: { run: Run }) {
  const rows = useMemo(
    () => inWaves(run.tasks).flatMap(([, tasks], index) => [{ id: `Wave ${index + 1}`, tasks }, ...tasks]),
    [run.tasks],
  );
  const now = useShownTime(!run.endedAt);
  const keyWidth = 8 * run.tasks.reduce((longest, task) => Math.max(longest, task.key.length), 2);
  return (
    <VirtualList label="Waves" items={rows} keyOf={idOf} rowHeight={39}>
      {(row) =>
        "tasks" in row ? (
          <RowHeading>
            {row.id}{" "}
            <span className="muted">
              {row.tasks.filter(isSettled).length} of {row.tasks.length} done
            </span>
          </RowHeading>
        ) : (
          <TaskRow task={row} now={now} keyWidth={keyWidth} />
        )
      }
    </VirtualList>
  );
}

function TaskRow({ task, now, keyWidth }: { task: Task; now: number; keyWidth: number }) {
  const { at } = useMoment();
  const { usage } = task;
  const why = hindrance(task);
  return (
    <RowLink href={at(`/tasks/${task.id}`)}>
      <TaskIcon task={task} />
      <Cell width={keyWidth}>{task.key}</Cell>
      <RowTitle>
        {task.title} {why && <span className="muted wide-only">{why}</span>}
      </RowTitle>
      {task.unverified && <Chip tone="waiting">No gate</Chip>}
      {task.host && (
        <Cell width={90} wide end>
          on {task.host}
        </Cell>
      )}
      <Cell width={64} wide end>
        {task.attempt > 0 && plural(task.attempt, "turn")}
      </Cell>
      <Cell width={90} wide end>
        {usage && `${formatTokens(usage.totalTokens)} tokens`}
      </Cell>
      <Cell width={56} wide end>
        {typeof usage?.cost === "number" && formatCost(usage.cost)}
      </Cell>
      <Cell width={56} end>
        {task.startedAt && formatDuration(elapsed(task, now))}
      </Cell>
    </RowLink>
  );
}
