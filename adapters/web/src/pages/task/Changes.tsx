import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { useReadOnly } from "../../api/access";
import { queries } from "../../api/queries";
import type { TaskDetail } from "../../api/types";
import { workspaceOf } from "../../api/workspace";
import { announce, useWrite } from "../../api/write";
import { asMessage, type Comments, without, written } from "../../components/diff/comments";
import { DiffViewer, Tally } from "../../components/diff/DiffViewer";
import { Output } from "../../components/Output";
import { Footer, Toolbar } from "../../components/Page";
import { Loaded, Refusal } from "../../components/States";
import { Chip, hasFailed, isSettled } from "../../components/Status";
import { PresentOnly } from "../../components/Timeline";
import { plural } from "../../lib/format";
import { useDraft, useMoment } from "../../lib/hooks";
import { OpenDecisions } from "./OpenDecisions";
import { steer } from "./steer";
import { TurnFilter, useChosenTurn } from "./TurnFilter";

const noComments: Comments = {};

export function Changes({ task }: { task: TaskDetail }) {
  const { asOf } = useMoment();
  const readOnly = useReadOnly();
  const turn = useChosenTurn(task);
  const available = !asOf || !!turn;
  const diff = useQuery({ ...queries.diff(task.id, turn?.id), enabled: available });
  const folders = useQuery(workspaceOf(task.id)).data?.workspace_folders.length;
  const [comments, setComments] = useDraft(`comments ${task.id}`, noComments);
  const commenting = !readOnly && !isSettled(task) ? { comments, onChange: setComments } : undefined;
  return (
    <>
      <Toolbar>
        <TurnFilter turns={task.turns.filter((turn) => turn.endedAt)} any="Whole task" />
        {turn?.undoneBy && <Chip>Undone</Chip>}
        {available && diff.data && (
          <>
            <span className="muted">{plural(diff.data.files.length, "file")}</span>
            <Tally files={diff.data.files} />
            {!!folders && <Chip>{plural(folders, "plain folder")} not shown</Chip>}
          </>
        )}
      </Toolbar>
      {available ? (
        <Loaded query={diff}>{(diff) => <DiffViewer key={turn?.id} diff={diff} commenting={commenting} />}</Loaded>
      ) : (
        <PresentOnly />
      )}
      {!readOnly && written(comments).length > 0 ? (
        <SendComments task={task} comments={comments} onGone={(gone) => setComments((now) => without(now, gone))} />
      ) : (
        <OpenDecisions task={task} />
      )}
    </>
  );
}

function SendComments({
  task,
  comments,
  onGone,
}: {
  task: TaskDetail;
  comments: Comments;
  onGone: (gone: Comments) => void;
}) {
  const write = useWrite(async (sent: Comments, once) => {
    const { undelivered } = await steer(task.id, { text: asMessage(written(sent)), restart: hasFailed(task) }, once);
    if (undelivered) return;
    announce("Your comments go into the agent’s next turn.");
    onGone(sent);
  });
  return (
    <Footer>
      <Refusal error={write.error} />
      {/* A later turn can move a line, and its comment then shows only here. */}
      <details>
        <summary>{plural(written(comments).length, "comment")}</summary>
        <Output label="The steer">{asMessage(written(comments))}</Output>
      </details>
      <Button onClick={() => onGone(comments)}>Discard</Button>
      <Button variant="filled" loading={write.isPending} onClick={() => write.mutate(comments)}>
        {hasFailed(task) ? "Send and retry" : "Send as one steer"}
      </Button>
    </Footer>
  );
}
