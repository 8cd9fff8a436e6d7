import { Button, TextInput } from "@mantine/core";
import { FileDiff, GitMerge, GitPullRequest, RefreshCw } from "lucide-react";
import { useState } from "react";
import { useLocation } from "wouter";
import { api, body, byId } from "../../api/client";
import type { Run } from "../../api/types";
import { announce, useWrite } from "../../api/write";
import { ActionsMenu } from "../../components/ActionsMenu";
import { Confirm } from "../../components/Confirm";
import { Flag } from "../../components/definition/controls";
import { Notice } from "../../components/States";
import { isSettled } from "../../components/Status";
import { plural } from "../../lib/format";
import { Replan } from "./Replan";

interface DialogProps {
  run: Run;
  onClose: () => void;
}

const dialogs = { merge: Merge, propose: Propose, sync: Sync, replan: Replan };

/** The ways to bring a run's branch up to date, and to hand it over. */
export function Delivery({ run }: { run: Run }) {
  const [asking, ask] = useState<keyof typeof dialogs>();
  const Dialog = asking && dialogs[asking];
  const ready = run.landed > 0 && run.state === "DONE";
  const delivered = run.merge?.commit || run.pullRequest;
  const propose = run.pullRequest ? "Push" : "Pull request";
  const reason = run.landed === 0 && "Nothing has landed yet.";
  const early = [
    { label: propose, icon: GitPullRequest, reason, run: () => ask("propose") },
    { label: "Merge", icon: GitMerge, reason, run: () => ask("merge") },
  ];
  return (
    <>
      {ready && (
        <>
          <Button leftSection={<GitPullRequest />} onClick={() => ask("propose")}>
            {propose}
          </Button>
          <Button variant={delivered ? "default" : "filled"} leftSection={<GitMerge />} onClick={() => ask("merge")}>
            Merge
          </Button>
        </>
      )}
      <ActionsMenu
        of={run.id}
        actions={[
          ...(ready ? [] : early),
          { label: "Sync with the base", icon: RefreshCw, run: () => ask("sync") },
          { label: "Apply a changed plan", icon: FileDiff, run: () => ask("replan") },
        ]}
      />
      {Dialog && <Dialog run={run} onClose={() => ask(undefined)} />}
    </>
  );
}

const tasksLeft = (run: Run) => run.tasks.filter((task) => !isSettled(task)).length;

function Shortfalls({ run }: { run: Run }) {
  const left = tasksLeft(run);
  return (
    <>
      {left > 0 && <Notice tone="waiting">{plural(left, "task")} still to land.</Notice>}
      {run.unverified > 0 && <Notice tone="waiting">{plural(run.unverified, "task")} landed without any gate.</Notice>}
    </>
  );
}

/** Only a merge covers the repositories that were attached to tasks. */
function LeftOut({ run }: { run: Run }) {
  const branches = run.tasks
    .flatMap(({ landings }) => landings ?? [])
    .map(({ branch, repo }) => `${branch} in ${repo}`);
  return (
    branches.length > 0 && (
      <Notice tone="waiting">This leaves out the run’s work on {[...new Set(branches)].join(", and on ")}.</Notice>
    )
  );
}

function Merge({ run, onClose }: DialogProps) {
  const [into, setInto] = useState(run.into);
  const partial = tasksLeft(run) > 0;
  const write = useWrite(async (merge: { into: string; partial: boolean }, once) => {
    await body(api.POST("/runs/{id}/merge", { ...byId(run.id), ...once, body: merge }));
    announce(`Merged ${run.branch} into ${merge.into}.`);
  });
  return (
    <Confirm
      title={`Merge ${run.branch}`}
      action={partial ? "Merge what has landed" : "Merge"}
      write={write}
      input={{ into: into.trim(), partial }}
      disabled={!into.trim()}
      onClose={onClose}
    >
      <TextInput
        label="Into"
        description="Uncommitted edits in your checkout are kept. If they overlap, nothing is merged."
        value={into}
        onChange={({ target }) => setInto(target.value)}
        data-autofocus
      />
      <Shortfalls run={run} />
    </Confirm>
  );
}

function Propose({ run, onClose }: DialogProps) {
  const [isOpen] = useState(!!run.pullRequest);
  const [into, setInto] = useState(run.into);
  const [draft, setDraft] = useState(false);
  const unfinished = tasksLeft(run) > 0;
  const write = useWrite(async (propose: { into: string; draft: boolean }, once) => {
    await body(api.POST("/runs/{id}/pr", { ...byId(run.id), ...once, body: propose }));
    announce(`Pushed ${run.branch} for its pull request.`);
  });
  return (
    <Confirm
      title={isOpen ? `Push ${run.branch}` : "Open a pull request"}
      action={isOpen ? "Push" : "Push and open"}
      write={write}
      input={{ into: into.trim(), draft }}
      disabled={!into.trim()}
      onClose={onClose}
    >
      <p>
        This pushes {run.branch}, never by force. Unless a pull request is open for it, <code>gh</code> opens one with
        the run’s report.
      </p>
      <TextInput label="Into" value={into} onChange={({ target }) => setInto(target.value)} data-autofocus />
      {!isOpen && (
        <div>
          <Flag
            label="As a draft"
            value={draft || unfinished}
            disabled={unfinished}
            onChange={(on) => setDraft(!!on)}
          />
        </div>
      )}
      <Shortfalls run={run} />
      <LeftOut run={run} />
    </Confirm>
  );
}

function Sync({ run, onClose }: DialogProps) {
  const [, navigate] = useLocation();
  const [from, setFrom] = useState("");
  const write = useWrite(async (sync: { from: string }, once) => {
    const { task } = await body(api.POST("/runs/{id}/sync", { ...byId(run.id), ...once, body: sync }));
    if (task) navigate(`/tasks/${task}`);
    else announce(`${run.branch} is up to date with ${sync.from || "its base"}.`);
  });
  return (
    <Confirm title={`Sync ${run.branch}`} action="Sync" write={write} input={{ from: from.trim() }} onClose={onClose}>
      <p>
        A task merges the new commits and runs the gates. The agent gets a turn only for a conflict or a failed gate.
      </p>
      <TextInput
        label="From"
        description="A branch or a commit, such as origin/main. Nothing is fetched."
        placeholder="The branch that the run started from"
        value={from}
        onChange={({ target }) => setFrom(target.value)}
        data-autofocus
      />
      <LeftOut run={run} />
    </Confirm>
  );
}
