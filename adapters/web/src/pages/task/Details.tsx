import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Copy, Redo2, Undo2 } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useReadOnly } from "../../api/access";
import { apiRoot } from "../../api/client";
import { compound } from "../../api/compound";
import { useShownTime } from "../../api/past";
import type { TaskDetail, Turn } from "../../api/types";
import { IconButton } from "../../components/IconButton";
import { Facts, Section, Sheet } from "../../components/Page";
import { RevisionList } from "../../components/RevisionList";
import { Notice, type Tone } from "../../components/States";
import { lookOf } from "../../components/Status";
import { copy } from "../../lib/copy";
import { capitalize, formatCost, formatCount, formatDuration } from "../../lib/format";
import { useMoment } from "../../lib/hooks";
import { elapsed, hindrance } from "../../lib/tasks";
import { Origin } from "./Origin";
import { nameOf, useChosenTurn } from "./TurnFilter";
import { Undo } from "./Undo";

export function Details({ task }: { task: TaskDetail }) {
  const { at } = useMoment();
  const now = useShownTime(!!task.startedAt && !task.endedAt);
  const { usage, worktree } = task;
  const origin = useQuery(compound.origins(task.id)).data?.[0];
  const why = task.state !== "BLOCKED" && hindrance(task);
  const nonEmpty = <T,>(items: T[]) => items.length > 0 && items;
  return (
    <Sheet label="Details">
      {why && <Notice tone={lookOf(task).tone}>{why}</Notice>}
      {task.unverified && <Notice tone="waiting">It landed without any gate.</Notice>}
      {task.warnings?.map((warning) => (
        <Notice key={warning} tone="waiting">
          {warning}
        </Notice>
      ))}
      <Facts
        facts={{
          Task: task.id,
          From: origin && <Origin session={origin.cePipelineId} />,
          Agent: task.agent,
          Model: task.model,
          After: nonEmpty(
            task.deps.map((key) => (
              <Link key={key} href={at(`/tasks/${task.run}.${key}`)}>
                {task.run}.{key}
              </Link>
            )),
          ),
          Time: task.startedAt && formatDuration(elapsed(task, now)),
          "Tool calls": task.toolCalls && formatCount(task.toolCalls),
          Tokens: usage && formatCount(usage.totalTokens),
          Cost: typeof usage?.cost === "number" && formatCost(usage.cost),
          Commit: task.commit && <code>{task.commit.slice(0, 8)}</code>,
          "Also landed": task.landings?.map(({ name, branch, commit }) => (
            <p key={name}>
              <code>{commit.slice(0, 8)}</code> on {branch} in {name}
            </p>
          )),
          Documents: nonEmpty(
            task.documents.map((name) => (
              <a key={name} href={at(`${apiRoot}/tasks/${task.id}/documents/${encodeURIComponent(name)}`)} download>
                {name}
              </a>
            )),
          ),
          Host: task.host,
          Worktree: worktree && (
            <Button
              size="compact-xs"
              leftSection={<Copy />}
              title={worktree}
              onClick={() => copy("The path", worktree)}
            >
              Copy path
            </Button>
          ),
        }}
      />
      {task.turns.length > 0 && <Turns task={task} now={now} />}
    </Sheet>
  );
}

function toneOf({ outcome, undoneBy }: Turn): Tone {
  if (undoneBy || outcome === "interrupted") return "quiet";
  return outcome === "completed" ? "good" : outcome ? "bad" : "busy";
}

function Turns({ task, now }: { task: TaskDetail; now: number }) {
  const { asOf } = useMoment();
  const readOnly = useReadOnly();
  const [undoing, setUndoing] = useState<Turn>();
  const linkTo = (turn: Turn) =>
    `/tasks/${task.id}/${turn.endedAt ? "changes" : "prompt"}?${new URLSearchParams({ turn: String(turn.attempt), ...(asOf && { asOf }) })}`;
  const revisions = task.turns.map((turn) => ({
    id: turn.id,
    title: nameOf(turn),
    remark: [
      capitalize(turn.mode),
      turn.undoneBy ? "undone" : turn.outcome || "working",
      formatDuration(elapsed(turn, now)),
    ].join(" · "),
    href: linkTo(turn),
    tone: toneOf(turn),
    struck: !!turn.undoneBy,
    action: !readOnly && !task.testOf && turn.endedAt && (
      <IconButton
        label={`${turn.undoneBy ? "Redo" : "Undo"} turn ${turn.attempt}`}
        icon={turn.undoneBy ? Redo2 : Undo2}
        onClick={() => setUndoing(turn)}
      />
    ),
  }));
  return (
    <Section title="Turns">
      <RevisionList revisions={revisions} current={useChosenTurn(task)?.id} />
      {undoing && <Undo task={task} turn={undoing} onClose={() => setUndoing(undefined)} />}
    </Section>
  );
}
