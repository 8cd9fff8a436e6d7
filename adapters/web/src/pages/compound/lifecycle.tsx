import { useLocation } from "wouter";
import { useDenial } from "../../api/access";
import { refresh } from "../../api/cache";
import { api, body, byId } from "../../api/client";
import type { Session } from "../../api/compound";
import { topics } from "../../api/queries";
import { announcingFailure, useWrite } from "../../api/write";
import { Confirm } from "../../components/Confirm";
import { hubPage } from "./address";

export function useCommand(id: string, command: "resume" | "cancel") {
  const write = useWrite(async (_: string, once) => {
    await body(api.POST(`/compound/sessions/{id}/${command}`, { ...byId(id), ...once }));
    refresh(topics.conversation(id));
  });
  return { denial: useDenial("member"), pending: write.isPending, send: () => write.mutate(id, announcingFailure) };
}

export function Discard({ session, shown, onClose }: { session: Session; shown: boolean; onClose: () => void }) {
  const [, navigate] = useLocation();
  const write = useWrite(async (id: string, once) => {
    await body(api.DELETE("/compound/sessions/{id}", { ...byId(id), ...once }));
    if (shown) navigate(hubPage(session.projectId));
  });
  return (
    <Confirm title="Discard this session?" action="Discard" danger write={write} input={session.id} onClose={onClose}>
      <p>“{session.title}” leaves the list. Its artifact stays, and its tasks still say where they came from.</p>
    </Confirm>
  );
}
