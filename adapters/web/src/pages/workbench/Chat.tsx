import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { CircleAlert, Sparkles, Square } from "lucide-react";
import { useReadOnly } from "../../api/access";
import { api, body } from "../../api/client";
import { useStepsSoFar } from "../../api/past";
import { queries } from "../../api/queries";
import type { Step } from "../../api/types";
import { type Bench, ofComposition, workbench } from "../../api/workbench";
import { announcingFailure, type Once, useWrite } from "../../api/write";
import { Bar } from "../../components/Bar";
import { Composer, type Steer } from "../../components/conversation/Composer";
import { Conversation } from "../../components/conversation/Conversation";
import { DecisionCard } from "../../components/DecisionCard";
import { Empty, Loaded, Message } from "../../components/States";
import { isDrawable, nothing, type Selection, within } from "../../components/workflow/document";
import { flush, useUnsaved } from "./drafts";
import { Turns } from "./Turns";
import css from "./workbench.module.css";

export function Chat({ bench: { composition, items }, selection }: { bench: Bench; selection: Selection }) {
  const { id, scope } = composition;
  const readOnly = useReadOnly();
  const unsaved = useUnsaved(id);
  const working = composition.turnState === "ai-working";
  const decisions = useQuery(queries.decisions()).data?.filter(({ run }) => run === scope);
  const steps = useQuery(workbench.conversation(id));
  const session = useQuery({
    queryKey: ["session", id],
    queryFn: () => body(api.POST("/compositions/{id}/session", ofComposition(id))),
    enabled: !readOnly,
    refetchOnWindowFocus: false,
  });
  const interrupt = useWrite(() => body(api.POST("/compositions/{id}/interrupt", ofComposition(id))));

  const send = async ({ text: message }: Steer, once: Once) => {
    const workflow = items.find(({ type }) => type === "workflow");
    const content = workflow && (unsaved(workflow) ?? workflow).content;
    const about = isDrawable(content) ? within(content, selection) : nothing;
    await flush(id);
    await body(api.POST("/compositions/{id}/messages", { ...ofComposition(id), ...once, body: { message, ...about } }));
  };
  return (
    <>
      {session.error && (
        <Bar
          tone="bad"
          icon={CircleAlert}
          label="The AI cannot start."
          detail={<Message>{session.error.message}</Message>}
        >
          <Button onClick={() => session.refetch()}>Retry</Button>
        </Bar>
      )}
      {!readOnly && <Turns composition={id} working={working} />}
      <Loaded query={steps}>{(steps) => <SoFar steps={steps} starting={session.isLoading} />}</Loaded>
      {!readOnly && (
        <div className={css.dock}>
          {decisions?.map((decision) => (
            <DecisionCard key={decision.id} decision={decision} />
          ))}
          <Composer
            id={scope}
            label="Message"
            hint={working ? "The AI is working…" : "Ask for a change…"}
            disabled={working}
            send={send}
          >
            {working && (
              <Button
                leftSection={<Square />}
                loading={interrupt.isPending}
                onClick={() => interrupt.mutate(undefined, announcingFailure)}
              >
                Stop
              </Button>
            )}
          </Composer>
        </div>
      )}
    </>
  );
}

function SoFar({ steps, starting }: { steps: Step[]; starting: boolean }) {
  const soFar = useStepsSoFar(steps);
  if (soFar.some((step) => step.type === "composition.turn-requested")) return <Conversation steps={soFar} />;
  return (
    <Empty icon={Sparkles} title={starting ? "Starting the AI…" : "What shall we build?"}>
      <p>The AI edits the same drafts as you do, and sees what you have selected. Any of its turns can be undone.</p>
    </Empty>
  );
}
