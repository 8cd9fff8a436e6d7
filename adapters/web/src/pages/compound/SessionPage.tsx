import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CirclePause, CircleStop, CircleX, Play, Trash2 } from "lucide-react";
import { useState } from "react";
import { api, body, byId } from "../../api/client";
import { compound, isStopped, isWorking, polling, type Session } from "../../api/compound";
import { queries } from "../../api/queries";
import type { Once } from "../../api/write";
import { Bar } from "../../components/Bar";
import { Composer, type Steer } from "../../components/conversation/Composer";
import { Decisions, Dock } from "../../components/conversation/Dock";
import { Guarded } from "../../components/Guarded";
import { Page } from "../../components/Page";
import { Loaded, Message } from "../../components/States";
import { useDraft } from "../../lib/hooks";
import { hubPage } from "./address";
import { Discard, useCommand } from "./lifecycle";
import { BesideSessions } from "./Sessions";
import { SessionChip } from "./stages";
import { Transcript } from "./Transcript";

export function SessionPage({ id }: { id: string }) {
  const query = useQuery({
    ...compound.session(id),
    refetchInterval: ({ state }) => !!state.data && state.data.status !== "completed" && polling.session,
  });
  const session = query.data;
  const [discarding, setDiscarding] = useState(false);
  const cancel = useCommand(id, "cancel");
  const action =
    session?.status === "completed" || (session && isStopped(session)) ? (
      <Button leftSection={<Trash2 />} onClick={() => setDiscarding(true)}>
        Discard
      </Button>
    ) : (
      <Guarded reason={cancel.denial} leftSection={<CircleStop />} loading={cancel.pending} onClick={cancel.send}>
        Cancel
      </Guarded>
    );
  return (
    <Page
      title={session?.title ?? id}
      parent={{ label: "Compound", href: hubPage(session?.projectId ?? "") }}
      status={session && <SessionChip session={session} />}
      actions={session && action}
    >
      <BesideSessions current={id}>
        <Loaded query={query}>
          {(session) => (
            <>
              {isStopped(session) && <Stopped session={session} />}
              <Transcript session={session} />
              <Replies session={session} />
            </>
          )}
        </Loaded>
      </BesideSessions>
      {discarding && session && <Discard session={session} shown onClose={() => setDiscarding(false)} />}
    </Page>
  );
}

function Stopped({ session: { id, status, error } }: { session: Session }) {
  const resume = useCommand(id, "resume");
  const failed = status === "error";
  return (
    <Bar
      tone={failed ? "bad" : "waiting"}
      icon={failed ? CircleX : CirclePause}
      label={failed ? "The stage failed." : "The stage was interrupted."}
      detail={error && <Message>{error}</Message>}
    >
      <Guarded
        reason={resume.denial}
        variant="filled"
        leftSection={<Play />}
        loading={resume.pending}
        onClick={resume.send}
      >
        Resume
      </Guarded>
    </Bar>
  );
}

/** The open questions, or else a field for guidance. */
function Replies({ session }: { session: Session }) {
  const { id, status } = session;
  const [unsent] = useDraft(`steer ${id}`, "");
  const open = useQuery({ ...queries.decisions(), refetchInterval: status !== "completed" && polling.session });
  const guide = ({ text: feedback }: Steer, once: Once) =>
    body(api.POST("/compound/sessions/{id}/answer", { ...byId(id), ...once, body: { response: { feedback } } }));
  return (
    <>
      {!isStopped(session) && <Decisions open={open.data?.filter(({ run }) => run === id)} aside="guidance" />}
      {/* A question that arrives must not take away what is being typed. */}
      {(isWorking(session) || unsent) && (
        <Dock>
          <Composer id={id} label="Guide the agent" hint="Guide the agent’s next turn…" send={guide} />
        </Dock>
      )}
    </>
  );
}
