import { Button } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { FileWarning, Workflow } from "lucide-react";
import { lazy, Suspense, useMemo } from "react";
import { Link } from "wouter";
import type { Preview } from "../../api/types";
import { criticalPath, inWaves } from "../../components/graph/layout";
import { Facts, Scroller } from "../../components/Page";
import { Empty, Loading, Message, Notice } from "../../components/States";
import { plural } from "../../lib/format";
import css from "./start.module.css";

const Graph = lazy(() => import("../../components/graph/Graph"));

interface Props {
  preview?: UseQueryResult<Preview>;
  onGates: (gates: string[]) => void;
}

export function PlanPreview({ preview, onGates }: Props) {
  if (!preview) {
    return (
      <Empty icon={Workflow} title="Pick or paste a plan">
        <p>
          Its graph and warnings show here before anything starts. Plans under <code>docs/plans</code> are listed.
        </p>
      </Empty>
    );
  }
  if (preview.error) {
    return (
      <Empty icon={FileWarning} title="This cannot start">
        <p role="alert">
          <Message>{preview.error.message}</Message>
        </p>
      </Empty>
    );
  }
  return preview.data ? <Planned preview={preview.data} onGates={onGates} /> : <Loading />;
}

function Planned({ preview, onGates }: { preview: Preview; onGates: Props["onGates"] }) {
  const { title, tasks, skipped, warnings, suggestedGates, unfinished, executor } = preview;
  const ungated = tasks.filter((task) => task.gates.length === 0).length;
  const graph = useMemo(
    () => ({
      tasks: tasks.map((task) => ({
        ...task,
        remark:
          (task.gates.length ? plural(task.gates.length, "gate") : "no gate") + (task.approval ? " · approval" : ""),
      })),
      critical: criticalPath(tasks, () => 1),
    }),
    [tasks],
  );
  return (
    <>
      <Scroller label="Preview" className={css.findings}>
        <h2>
          {title}{" "}
          <span className="muted">
            {plural(tasks.length, "task")} in {plural(inWaves(tasks).length, "wave")}
            {skipped.length > 0 && `, and ${skipped.length} ticked`}
          </span>
        </h2>
        {executor.kind !== "worktree" && (
          <Notice tone={executor.kind === "local" ? "waiting" : "quiet"}>
            <Message>{`Executor \`${executor.name}\`: agents and gates run ${executor.where}.`}</Message>
          </Notice>
        )}
        {warnings.map((warning) => (
          <Notice key={warning} tone="waiting">
            <Message>{warning}</Message>
          </Notice>
        ))}
        {ungated > 0 && <Notice tone="waiting">{plural(ungated, "task")} would land without any gate.</Notice>}
        {unfinished && (
          <Link href={`/runs/${unfinished.id}`}>
            <Notice tone="waiting">
              Run {unfinished.id} of this plan is unfinished. Go on with that one, or apply the changed plan to it →
            </Notice>
          </Link>
        )}
        {suggestedGates.length > 0 && (
          <Button maw="100%" mr="auto" onClick={() => onGates(suggestedGates)}>
            Use the suggested gates: {suggestedGates.join(", ")}
          </Button>
        )}
        <Terms preview={preview} />
      </Scroller>
      <Suspense fallback={<Loading />}>
        <Graph {...graph} />
      </Suspense>
    </>
  );
}

const permissions: Record<string, string> = {
  unattended: "It edits, installs and runs commands without asking",
  edits: "It edits without asking; its other requests go to your inbox",
  ask: "Its requests go to your inbox",
};

/** What would run. No command is cut short, since this is where a person sees what a stranger’s plan would do. */
function Terms({ preview: { agent, base, from, setup, tasks } }: { preview: Preview }) {
  const gates = [...new Set(tasks.flatMap((task) => task.gates))];
  return (
    <Facts
      facts={{
        Base: (
          <>
            {from} <code>{base.slice(0, 8)}</code>
          </>
        ),
        Agent: `${agent.name}. ${permissions[agent.permissions] ?? `Its own mode, ${agent.permissions}`}.`,
        "Set-up": setup && <code>{setup}</code>,
        Gates: gates.length > 0 && (
          <div>
            {gates.map((gate) => (
              <p key={gate}>
                <code>{gate}</code>
              </p>
            ))}
          </div>
        ),
      }}
    />
  );
}
