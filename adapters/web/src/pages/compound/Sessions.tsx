import { useQuery } from "@tanstack/react-query";
import { MessagesSquare, Play, Trash2 } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Link } from "wouter";
import { compound, isStopped, isWorking, polling, type Session } from "../../api/compound";
import { IconButton } from "../../components/IconButton";
import { Fill } from "../../components/Page";
import { Panes } from "../../components/Panes";
import { RowHeading } from "../../components/Row";
import { Empty, Loaded } from "../../components/States";
import { idOf, VirtualList } from "../../components/VirtualList";
import { formatAge } from "../../lib/format";
import { useNarrow, useNow } from "../../lib/hooks";
import { sessionPage } from "./address";
import { Discard, useCommand } from "./lifecycle";
import css from "./Sessions.module.css";
import { iconOf, SessionChip, useStages } from "./stages";

export const useSessions = () =>
  useQuery({
    ...compound.sessions(),
    refetchInterval: ({ state }) => !!state.data?.some(isWorking) && polling.list,
  });

/** Puts the panel of sessions beside a view, where there is room. */
export function BesideSessions({ current, children }: { current?: string; children: ReactNode }) {
  if (useNarrow()) return children;
  return (
    <Panes name="compound" sizes={[280, undefined]}>
      <Fill>
        <RowHeading>Sessions</RowHeading>
        <Sessions current={current} />
      </Fill>
      {children}
    </Panes>
  );
}

export function Sessions({ current }: { current?: string }) {
  const now = useNow(30_000);
  const [doomed, setDoomed] = useState<Session>();
  return (
    <>
      <Loaded query={useSessions()}>
        {(sessions) =>
          sessions.length === 0 ? (
            <Empty icon={MessagesSquare} title="No sessions yet">
              <p>Each stage that you start shows here, and goes on while you look elsewhere.</p>
            </Empty>
          ) : (
            <VirtualList label="Sessions" items={sessions} keyOf={idOf} rowHeight={64}>
              {(session) => (
                <Listed session={session} now={now} current={session.id === current} onDiscard={setDoomed} />
              )}
            </VirtualList>
          )
        }
      </Loaded>
      {doomed && <Discard session={doomed} shown={doomed.id === current} onClose={() => setDoomed(undefined)} />}
    </>
  );
}

interface ListedProps {
  session: Session;
  now: number;
  current: boolean;
  onDiscard: (session: Session) => void;
}

function Listed({ session, now, current, onDiscard }: ListedProps) {
  const { id, title, stage, status, lastActivityAt } = session;
  const stages = useStages();
  const resume = useCommand(id, "resume");
  const Icon = iconOf(stages.find(stage));
  return (
    <div className={css.session} data-current={current}>
      <Link href={sessionPage(id)} aria-current={current} data-row>
        <Icon />
        <b className="clip">{title}</b>
        <small className="muted">{formatAge(new Date(lastActivityAt).toISOString(), now)}</small>
        <span>
          <SessionChip session={session} />
          <small className="muted clip">{stages.labelOf(stage)}</small>
        </span>
      </Link>
      <div>
        {isStopped(session) && !resume.denial && (
          <IconButton label={`Resume ${id}`} icon={Play} onClick={resume.send} />
        )}
        {(isStopped(session) || status === "completed") && (
          <IconButton label={`Discard ${id}`} icon={Trash2} onClick={() => onDiscard(session)} />
        )}
      </div>
    </div>
  );
}
