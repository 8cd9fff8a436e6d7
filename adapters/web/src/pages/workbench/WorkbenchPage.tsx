import { Button } from "@mantine/core";
import { useHotkeys } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { AppWindow } from "lucide-react";
import { useMemo, useState } from "react";
import { useReadOnly } from "../../api/access";
import { type Bench, type Item, workbench } from "../../api/workbench";
import { Bar } from "../../components/Bar";
import { Page } from "../../components/Page";
import { Loaded } from "../../components/States";
import { Chip } from "../../components/Status";
import { PastBanner, Timeline } from "../../components/Timeline";
import { nothing } from "../../components/workflow/document";
import { useAddress } from "../../lib/address";
import { useDraft, useMoment } from "../../lib/hooks";
import { Chat } from "./Chat";
import { Controls } from "./Controls";
import { useUnsaved } from "./drafts";
import { Editors } from "./Editors";
import { Layout } from "./Layout";
import { usePreferences } from "./preferences";
import { Tree } from "./Tree";

export default function WorkbenchPage({ params }: { params: { id: string } }) {
  const id = Number(params.id);
  const { asOf } = useMoment();
  const address = useAddress();
  const query = useQuery(workbench.bench(id, asOf));
  const milestones = useQuery(workbench.milestones(id)).data;
  const stops = useMemo(() => milestones?.map((step) => step.position), [milestones]);
  const unsaved = useUnsaved(id);
  const [other, setOther] = useState<Window | null>();

  const focus = () => address.go({ focus: address.params.has("focus") ? undefined : 1 });
  useHotkeys([["mod+shift+F", focus]], [], true);
  const breakOut = () =>
    setOther(open(address.href({ chrome: "none" }), `workbench-${id}`, "popup,width=1400,height=900"));
  const bringBack = () => {
    other?.close();
    setOther(undefined);
  };

  const bench = query.data;
  const edits = bench?.items.flatMap((item) => unsaved(item) ?? []) ?? [];
  return (
    <Page
      title={bench?.composition.name ?? "Composition"}
      parent={{ label: "Workbench", href: "/workbench" }}
      status={
        bench &&
        !asOf &&
        (edits.some((edit) => edit.error) ? (
          <Chip tone="bad">Not saved</Chip>
        ) : (
          <Chip>{edits.length > 0 ? "Saving…" : "Saved"}</Chip>
        ))
      }
      actions={bench && <Controls bench={bench} onFocus={focus} onBreakOut={breakOut} />}
    >
      {other && (
        <Bar tone="busy" icon={AppWindow} label="Opened in another window">
          <Button onClick={bringBack}>Bring back here</Button>
        </Bar>
      )}
      <Loaded query={query}>{(bench) => <Workbench bench={bench} />}</Loaded>
      <PastBanner />
      {stops && <Timeline stops={stops} />}
    </Page>
  );
}

function Workbench({ bench }: { bench: Bench }) {
  const { composition, items } = bench;
  const readOnly = useReadOnly();
  const { params, go } = useAddress();
  const [, prefer] = usePreferences();
  const [, setMessage] = useDraft(`steer ${composition.scope}`, "");
  const [selection, select] = useState(nothing);
  const validity = useQuery({ ...workbench.validity(composition.id), enabled: !readOnly }).data;
  const problemsOf = (item: Item) =>
    readOnly ? undefined : validity?.items.find(({ itemId }) => itemId === item.id)?.problems;
  const current = items.find(({ id }) => id === Number(params.get("item"))) ?? items[0];

  const ask = (opening: string) => {
    setMessage((typed) => (typed.trim() ? `${typed.trimEnd()}\n${opening}` : opening));
    prefer({ rightCollapsed: false });
    go({ pane: "chat" });
    requestAnimationFrame(() => document.querySelector<HTMLElement>("textarea[data-search]")?.focus());
  };
  return (
    <Layout working={composition.turnState === "ai-working"}>
      <Tree bench={bench} current={current} problemsOf={problemsOf} />
      <Editors
        bench={bench}
        current={current}
        problems={current && problemsOf(current)}
        selection={selection}
        onSelect={select}
        onAsk={ask}
      />
      <Chat bench={bench} selection={selection} />
    </Layout>
  );
}
