import { Button } from "@mantine/core";
import { CircleAlert, FilePlus2, Lock, Trash2, X } from "lucide-react";
import { type Dispatch, Fragment, type SetStateAction, useState } from "react";
import { Link } from "wouter";
import { useReadOnly } from "../../api/access";
import { api, body, hasStatus } from "../../api/client";
import { type Bench, type Item, ofItem, type Problem } from "../../api/workbench";
import { useWrite } from "../../api/write";
import { Bar } from "../../components/Bar";
import { Confirm } from "../../components/Confirm";
import { ActionTypeEditor } from "../../components/definition/ActionTypeEditor";
import { itemTypes } from "../../components/definition/itemTypes";
import { ToolEditor } from "../../components/definition/ToolEditor";
import { IconButton } from "../../components/IconButton";
import { TabRow } from "../../components/Page";
import { Empty, Message } from "../../components/States";
import type { Selection } from "../../components/workflow/document";
import { useAddress } from "../../lib/address";
import type { Json } from "../../lib/json";
import { discard, edit, overwrite, type Unsaved, useUnsaved } from "./drafts";
import { Problems } from "./Problems";
import { RevisionView } from "./Revisions";
import { showing } from "./showing";
import { WorkflowTab } from "./WorkflowTab";
import css from "./workbench.module.css";

export interface EditorsProps {
  bench: Bench;
  current?: Item;
  problems?: Problem[];
  selection: Selection;
  onSelect: Dispatch<SetStateAction<Selection>>;
  onAsk: (opening: string) => void;
}

export function Editors(props: EditorsProps) {
  const { bench, current: item, problems, onSelect, onAsk } = props;
  const { id, turnState } = bench.composition;
  const readOnly = useReadOnly();
  const revisionId = Number(useAddress().params.get("revision"));
  const unsavedOf = useUnsaved(id);
  if (!item) {
    return (
      <Empty icon={FilePlus2} title="No drafts yet">
        <p>Add a workflow, or ask the AI for one.</p>
      </Empty>
    );
  }

  const unsaved = readOnly ? undefined : unsavedOf(item);
  const editor = {
    value: unsaved?.content ?? item.content,
    onChange: readOnly || item.locked ? undefined : (content: Json) => edit(id, item, content),
  };
  return (
    <>
      <OpenTabs bench={bench} current={item} />
      {unsaved?.error && <NotSaved item={item} unsaved={unsaved} error={unsaved.error} />}
      {item.locked && (
        <Bar
          tone="checking"
          icon={Lock}
          label="The AI is editing this item."
          detail="It will be editable when the turn ends."
        />
      )}
      {revisionId ? (
        <RevisionView composition={id} item={item} revisionId={revisionId} />
      ) : (
        <Fragment key={item.id}>
          {item.type === "workflow" && <WorkflowTab {...props} {...editor} item={item} />}
          {item.type === "action-type" && <ActionTypeEditor {...editor} />}
          {item.type === "tool" && <ToolEditor {...editor} />}
        </Fragment>
      )}
      {problems && (
        <Problems problems={problems} working={turnState === "ai-working"} onSelect={onSelect} onAsk={onAsk} />
      )}
    </>
  );
}

function OpenTabs({ bench: { composition, items }, current }: { bench: Bench; current: Item }) {
  const readOnly = useReadOnly();
  const { href, go } = useAddress();
  const [opened, setOpened] = useState<number[]>([]);
  const [removing, setRemoving] = useState<Item>();
  if (!opened.includes(current.id)) setOpened([...opened, current.id]);
  const close = (id: number) => {
    setOpened(opened.filter((other) => other !== id));
    if (id === current.id) go(showing());
  };
  const remove = useWrite(async (item: Item, once) => {
    await body(api.DELETE("/compositions/{id}/items/{itemId}", { ...ofItem(composition.id, item.id), ...once }));
    discard(composition.id, item);
  });
  return (
    <div className={css.openTabs}>
      <TabRow label="Open drafts">
        {items
          .filter(({ id, type }) => type === "workflow" || opened.includes(id))
          .map(({ id, type, name }, index) => {
            const Icon = itemTypes[type].icon;
            return (
              <div key={id} className={css.tab} aria-current={id === current.id}>
                <Link href={href(showing(id))}>
                  <Icon /> {name}
                </Link>
                {index > 0 && <IconButton label={`Close ${name}`} icon={X} onClick={() => close(id)} />}
              </div>
            );
          })}
      </TabRow>
      {!readOnly && current.type !== "workflow" && (
        <IconButton label="Remove draft" icon={Trash2} disabled={current.locked} onClick={() => setRemoving(current)} />
      )}
      {removing && (
        <Confirm
          title={`Remove ${removing.name}?`}
          action="Remove"
          danger
          write={remove}
          input={removing}
          onClose={() => setRemoving(undefined)}
        >
          <p>The draft and its revisions go. What is in the catalog stays.</p>
        </Confirm>
      )}
    </div>
  );
}

function NotSaved({ item, unsaved, error }: { item: Item; unsaved: Unsaved; error: Error }) {
  const stale = hasStatus(error, 409) && unsaved.baseRevision !== item.contentRevision;
  return (
    <Bar
      tone={stale ? "waiting" : "bad"}
      icon={CircleAlert}
      label={stale ? `This ${itemTypes[item.type].noun} was changed elsewhere.` : "Not saved."}
      detail={!stale && <Message>{error.message}</Message>}
    >
      <Button onClick={() => discard(unsaved.composition, item)}>Reload</Button>
      <Button disabled={item.locked} onClick={() => overwrite(unsaved, item)}>
        {stale ? "Keep mine" : "Try again"}
      </Button>
    </Bar>
  );
}
