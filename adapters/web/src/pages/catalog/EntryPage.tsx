import { Button, Tooltip } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { DraftingCompass, Play, SearchX } from "lucide-react";
import { useState } from "react";
import { Redirect, useLocation } from "wouter";
import { useReadOnly } from "../../api/access";
import { api, body } from "../../api/client";
import { type CatalogItem, type ItemType, ofEntry, workbench } from "../../api/workbench";
import { announce, announcingFailure, useWrite } from "../../api/write";
import { ActionTypeEditor, type EditorProps } from "../../components/definition/ActionTypeEditor";
import { allTypes, itemTypes } from "../../components/definition/itemTypes";
import { ToolEditor } from "../../components/definition/ToolEditor";
import { Footer, Page, Tabs } from "../../components/Page";
import { Empty, Loaded, Refusal } from "../../components/States";
import { Chip } from "../../components/Status";
import { nothing } from "../../components/workflow/document";
import { WorkflowEditor } from "../../components/workflow/WorkflowEditor";
import { useDraft } from "../../lib/hooks";
import { type Json, recordOf, same } from "../../lib/json";
import { compose } from "../workbench/compose";
import { Runs, StartRun } from "./Runs";
import { Versions } from "./Versions";

export default function EntryPage({ params }: { params: { kind: string; id: string; tab?: string } }) {
  const kind = allTypes.find((type) => type === params.kind);
  return kind ? (
    <Found kind={kind} id={Number(params.id)} tab={params.tab ?? ""} />
  ) : (
    <Redirect to="/catalog" replace />
  );
}

function Found({ kind, id, tab }: { kind: ItemType; id: number; tab: string }) {
  return (
    <Loaded query={useQuery(workbench.catalog(kind))}>
      {(entries) => {
        const entry = entries.find((entry) => entry.id === id);
        if (entry) return <Entry key={id} entry={entry} tab={tab} />;
        const { heading, noun } = itemTypes[kind];
        return (
          <Page title="Not found" parent={{ label: heading, href: `/catalog/${kind}` }}>
            <Empty icon={SearchX} title={`The catalog has no such ${noun}`} />
          </Page>
        );
      }}
    </Loaded>
  );
}

interface Edit {
  content: Json;
  baseRevision: string;
}

function Entry({ entry, tab }: { entry: CatalogItem; tab: string }) {
  const { id, type, name, version, contentRevision } = entry;
  const [, navigate] = useLocation();
  const [edit, setEdit] = useDraft<Edit | null>(`catalog ${type} ${id}`, null);
  const readOnly = useReadOnly();
  const [starting, setStarting] = useState(false);
  const publish = useWrite(async (edit: Edit, once) => {
    const saved = await body(api.PUT("/catalog/{type}/{name}", { ...ofEntry(type, name), ...once, body: edit }));
    announce(`Published version ${saved.version}.`);
    setEdit(null);
  });
  const open = useWrite(async (_: undefined, once) =>
    navigate(
      await (type === "workflow"
        ? compose({ name, seedWorkflowId: id }, undefined, once)
        : compose({ name }, { type, existingItemId: id }, once)),
    ),
  );
  const Editor = { workflow: PublishedWorkflow, "action-type": ActionTypeEditor, tool: ToolEditor }[type];
  const change = (content: Json) => {
    publish.reset();
    setEdit(same(content, entry.content) ? null : { baseRevision: contentRevision, ...edit, content });
  };
  const tabs = [
    { name: "", label: "Definition" },
    { name: "versions", label: "Versions", count: version },
    ...(type === "workflow" ? [{ name: "runs", label: "Runs" }] : []),
  ];
  return (
    <Page
      title={name}
      parent={{ label: itemTypes[type].heading, href: `/catalog/${type}` }}
      status={<Chip>Version {version}</Chip>}
      actions={
        !readOnly && (
          <>
            <Tooltip label="Publish or discard your changes first" disabled={!edit}>
              <Button
                leftSection={<DraftingCompass />}
                disabled={!!edit}
                loading={open.isPending}
                onClick={() => open.mutate(undefined, announcingFailure)}
              >
                Open in workbench
              </Button>
            </Tooltip>
            {type === "workflow" && (
              <Button variant="filled" leftSection={<Play />} onClick={() => setStarting(true)}>
                Run…
              </Button>
            )}
          </>
        )
      }
    >
      <Tabs base={`/catalog/${type}/${id}`} tabs={tabs} current={tab} />
      {tab === "versions" ? (
        <Versions entry={entry} />
      ) : tab === "runs" ? (
        <Runs workflow={name} />
      ) : (
        <Editor value={edit?.content ?? recordOf(entry.content)} onChange={readOnly ? undefined : change} />
      )}
      {edit && (
        <Footer>
          <Refusal error={publish.error} />
          <p className="muted">Your changes are kept in this tab until you publish them.</p>
          <Button onClick={() => setEdit(null)}>Discard</Button>
          <Button variant="filled" loading={publish.isPending} onClick={() => publish.mutate(edit)}>
            Publish changes
          </Button>
        </Footer>
      )}
      {starting && <StartRun entry={entry} onClose={() => setStarting(false)} />}
    </Page>
  );
}

function PublishedWorkflow(props: EditorProps) {
  const [, navigate] = useLocation();
  const [selection, select] = useState(nothing);
  const published = useQuery(workbench.catalog("action-type")).data ?? [];
  const actionTypes = {
    known: new Map(published.map(({ name, content }) => [name, recordOf(content)])),
    open: (name: string) =>
      navigate(`/catalog/action-type/${published.find((entry) => entry.name === name)?.id ?? ""}`),
  };
  return <WorkflowEditor {...props} selection={selection} onSelect={select} actionTypes={actionTypes} />;
}
