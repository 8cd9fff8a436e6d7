import { Button } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Eye, EyeOff, GitCompareArrows } from "lucide-react";
import { useMemo, useState } from "react";
import { useReadOnly } from "../../api/access";
import { api, body } from "../../api/client";
import { type ChangeSet, type Item, ofComposition, workbench } from "../../api/workbench";
import { announcingFailure, useWrite } from "../../api/write";
import { Bar } from "../../components/Bar";
import type { EditorProps } from "../../components/definition/ActionTypeEditor";
import { IconButton } from "../../components/IconButton";
import { isDrawable, nameOf, type Selection, type Workflow } from "../../components/workflow/document";
import { arranged } from "../../components/workflow/layout";
import { differences, overlaid } from "../../components/workflow/marks";
import { WorkflowEditor } from "../../components/workflow/WorkflowEditor";
import { useAddress } from "../../lib/address";
import { recordOf } from "../../lib/json";
import { useAddItem } from "./AddItem";
import { flush } from "./drafts";
import type { EditorsProps } from "./Editors";
import { usePreferences } from "./preferences";
import { preview } from "./preview";
import { useContentBefore } from "./Revisions";
import { showing } from "./showing";

/** How a message about a selection begins. */
function opening({ nodes, edges }: Workflow, { nodeIds, edgeIds }: Selection) {
  const node = nodes.find(({ id }) => id === nodeIds[0]);
  const edge = edges.find(({ id }) => id === edgeIds[0]);
  const listed = (noun: string, ids: string[]) => (ids.length > 0 ? [`${noun} ${ids.join(", ")}`] : []);
  if (nodeIds.length + edgeIds.length > 1)
    return `About ${[...listed("nodes", nodeIds), ...listed("edges", edgeIds)].join(" and ")}: `;
  if (node) return `About node \`${node.id}\` (${nameOf(node)}, ${node.type}): `;
  return edge ? `About edge \`${edge.id}\` (${edge.source} → ${edge.target}): ` : "";
}

export function WorkflowTab({
  bench,
  item,
  value,
  onChange,
  problems,
  onAsk,
  ...props
}: EditorsProps & EditorProps & { item: Item }) {
  const { composition, items } = bench;
  const readOnly = useReadOnly();
  const { go } = useAddress();
  const [{ applyLayout }] = usePreferences();
  const [hidden, hide] = useState<string>();

  const drafts = items.filter(({ type }) => type === "action-type");
  const published = useQuery(workbench.catalog("action-type")).data ?? [];
  const add = useAddItem(composition.id);
  const actionTypes = {
    known: new Map([...published, ...drafts].map(({ name, content }) => [name, recordOf(content)])),
    open(name: string) {
      const draft = drafts.find((draft) => draft.name === name);
      const existingItemId = published.find((entry) => entry.name === name)?.id;
      if (draft) go(showing(draft.id));
      else add.mutate({ type: "action-type", ...(existingItemId ? { existingItemId } : { name }) }, announcingFailure);
    },
  };

  const pending = composition.pendingChangeSet;
  const stale = pending?.baseRevision !== item.contentRevision;
  const previewed = stale || pending?.id === hidden ? undefined : pending;
  const { before } = useContentBefore(
    composition.id,
    item,
    ({ contentRevision, turnId }) =>
      item.lastAuthor === "ai" && contentRevision === item.contentRevision && turnId === item.lastTurnId,
  );
  const { shown, marks } = useMemo(() => {
    if (!isDrawable(value)) return { shown: value };
    if (!previewed)
      return {
        shown: value,
        marks: isDrawable(before) && value === item.content ? differences(before, value) : undefined,
      };
    const proposed = preview(arranged(value), previewed.ops);
    return { shown: overlaid(arranged(value), proposed), marks: differences(value, proposed) };
  }, [value, item.content, before, previewed]);

  const asking = {
    disabled: composition.turnState === "ai-working",
    about: (selection: Selection) => isDrawable(shown) && onAsk(opening(shown, selection)),
  };
  return (
    <>
      {pending && !readOnly && (
        <ReviewBar composition={composition.id} changes={pending} stale={stale}>
          {!stale && (
            <IconButton
              label={previewed ? "Hide preview" : "Show preview"}
              icon={previewed ? EyeOff : Eye}
              onClick={() => hide(previewed?.id)}
            />
          )}
        </ReviewBar>
      )}
      <WorkflowEditor
        value={shown}
        onChange={previewed ? undefined : onChange}
        selection={props.selection}
        onSelect={props.onSelect}
        actionTypes={actionTypes}
        placing={applyLayout}
        marks={marks}
        flaws={previewed ? [] : problems}
        asking={readOnly ? undefined : asking}
      />
    </>
  );
}

interface ReviewProps {
  composition: number;
  changes: ChangeSet;
  stale: boolean;
  children: React.ReactNode;
}

function ReviewBar({ composition, changes, stale, children }: ReviewProps) {
  const resolve = useWrite(async (resolution: { turnId: string; outcome: "applied" | "rejected" | "stale" }, once) => {
    await flush(composition);
    const request = { ...ofComposition(composition), ...once, body: resolution };
    await body(api.POST("/compositions/{id}/changeset-resolution", request));
  });
  const settle = (outcome: "applied" | "rejected" | "stale") => ({
    disabled: resolve.isPending,
    onClick: () => resolve.mutate({ turnId: changes.id, outcome }, announcingFailure),
  });
  return (
    <Bar
      tone={stale ? "waiting" : "checking"}
      icon={GitCompareArrows}
      label="Proposed changes"
      detail={stale ? "no longer fit, since the workflow has changed." : changes.summary}
    >
      {children}
      <Button {...settle("rejected")}>Reject</Button>
      <Button variant="filled" {...settle(stale ? "stale" : "applied")}>
        {stale ? "Ask again" : "Accept"}
      </Button>
    </Bar>
  );
}
