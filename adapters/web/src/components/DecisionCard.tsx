import { Button, Group, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { BadgeCheck, ClipboardCheck, Coins, MessageCircleQuestion, ShieldQuestion } from "lucide-react";
import type { MouseEvent, ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { useDenial } from "../api/access";
import { api, body, byId } from "../api/client";
import type { Answer, Decision } from "../api/types";
import { useWrite } from "../api/write";
import { formatAge } from "../lib/format";
import { useDraft, useNow } from "../lib/hooks";
import css from "./DecisionCard.module.css";
import { Markdown } from "./Markdown";
import { Output } from "./Output";
import { Refusal } from "./States";
import { Chip } from "./Status";

const kinds = {
  question: { label: "Question", icon: MessageCircleQuestion, yes: "Yes", no: "No" },
  permission: { label: "Permission", icon: ShieldQuestion, yes: "Allow once", no: "Deny" },
  approval: { label: "Approval", icon: BadgeCheck, yes: "Approve", no: "Reject" },
  budget: { label: "Budget", icon: Coins, yes: "Allow more", no: "Stop" },
  "human-task": { label: "Workflow task", icon: ClipboardCheck, yes: "Yes", no: "No" },
};

/** What text is called that goes with an answer, or in place of one. */
const asides = {
  comment: { label: "Comment", hint: "Comment, or feedback instead", send: "Send as feedback" },
  guidance: { label: "Guidance", hint: "Guidance, with your answer or alone", send: "Send guidance" },
};

interface Props {
  decision: Decision;
  /** Where it comes from, if the page does not say so already. */
  source?: ReactNode;
  readOnly?: boolean;
  aside?: keyof typeof asides;
}

/** Something that waits for a person, with the means to answer it, or else with its answer. */
export function DecisionCard({ decision, source, readOnly, aside = "comment" }: Props) {
  const now = useNow(30_000);
  const denial = useDenial("member");
  const kind = kinds[decision.kind];
  const open = decision.state === "open";
  return (
    <article className={css.card} aria-label={`${kind.label} ${decision.id}`}>
      <div className={css.origin}>
        <Chip tone={open ? "waiting" : "quiet"} icon={kind.icon}>
          {kind.label}
        </Chip>
        {source}
        <span className="muted">{formatAge(decision.time, now)}</span>
      </div>
      {/* A call must be seen exactly as it would be made. */}
      {decision.kind === "permission" ? (
        <Output label="The call">{decision.prompt}</Output>
      ) : (
        <Markdown>{decision.prompt}</Markdown>
      )}
      {open && !readOnly && <AnswerForm decision={decision} aside={asides[aside]} denial={denial} />}
      {!open && <p className="muted">{describeEnd(decision)}</p>}
    </article>
  );
}

/** An answer's value as the person saw it: labels, and not ids. */
export function wordsOf({ value }: Answer, options: Decision["options"], kind: Decision["kind"] = "question") {
  const words = (value: unknown) => {
    if (typeof value === "boolean") return value ? kinds[kind].yes : kinds[kind].no;
    return options.find((option) => option.id === value)?.label || value;
  };
  return [value ?? []].flat().map(words).join(", ");
}

function describeEnd({ answer, answeredBy, options, kind }: Decision) {
  if (!answer) return "Withdrawn.";
  const parts = [wordsOf(answer, options, kind), answer.comment, answer.feedback];
  return `${answeredBy} answered: ${parts.filter(Boolean).join(" — ")}`;
}

/** An answered card makes way for the next, whose button the second half of a double click would hit. */
function ignoreRepeat(click: MouseEvent) {
  if (click.detail > 1 && (click.target as Element).closest("button")) click.stopPropagation();
}

function AnswerForm({
  decision,
  aside,
  denial,
}: {
  decision: Decision;
  aside: typeof asides.comment;
  denial?: string;
}) {
  const { id, type, kind, options, task } = decision;
  const [path] = useLocation();
  const changes = `/tasks/${task}/changes`;
  const [draft, setDraft, forget] = useDraft(id, { text: "", chosen: [] as string[] });
  const write = useWrite((answer: Answer, once) =>
    body(api.POST("/decisions/{id}/answer", { ...byId(id), ...once, body: answer })),
  );
  const send = (answer: Answer) => write.mutate(answer, { onSuccess: forget });

  const text = draft.text.trim();
  const many = type === "multi_select";
  const typed = (): Answer | undefined => {
    if (draft.chosen.length > 0) return { value: many ? draft.chosen : draft.chosen[0], comment: text };
    if (text) return type === "text" ? { value: text } : { feedback: text };
  };
  const answer = typed();
  const toggle = (option: string, on: boolean) => {
    const others = many ? draft.chosen.filter((other) => other !== option) : [];
    setDraft({ ...draft, chosen: on ? [...others, option] : others });
  };

  return (
    <fieldset
      onClickCapture={ignoreRepeat}
      className={css.form}
      disabled={!!denial || write.isPending || write.isSuccess}
    >
      {options.map((option) => (
        <label key={option.id} className={css.option}>
          <input
            type={many ? "checkbox" : "radio"}
            name={id}
            checked={draft.chosen.includes(option.id)}
            onChange={({ target }) => toggle(option.id, target.checked)}
          />
          <span>
            {option.label || option.id} <span className="muted">{option.description}</span>
          </span>
        </label>
      ))}
      {kind !== "budget" && (
        <Textarea
          autosize
          maxRows={8}
          aria-label={type === "text" ? "Your answer" : aside.label}
          placeholder={type === "text" ? "Your answer" : aside.hint}
          value={draft.text}
          onChange={({ target }) => setDraft({ ...draft, text: target.value })}
          onKeyDown={getHotkeyHandler([["mod+Enter", () => type !== "confirm" && answer && send(answer)]])}
        />
      )}
      <Refusal error={write.error} />
      <Group gap={6}>
        {type === "confirm" ? (
          <>
            <Button variant="filled" onClick={() => send({ value: true, comment: text })}>
              {kinds[kind].yes}
            </Button>
            <Button onClick={() => send({ value: false, comment: text })}>
              {kind === "approval" && text ? "Request changes" : kinds[kind].no}
            </Button>
            {answer && kind !== "approval" && <Button onClick={() => send(answer)}>{aside.send}</Button>}
          </>
        ) : (
          <Button variant="filled" disabled={!answer} onClick={() => answer && send(answer)}>
            {answer?.feedback ? aside.send : "Answer"}
          </Button>
        )}
        {kind === "approval" && task && path !== changes && (
          <Button component={Link} href={changes} variant="subtle">
            See the changes
          </Button>
        )}
        {denial && <span className="muted">{denial}</span>}
      </Group>
    </fieldset>
  );
}
