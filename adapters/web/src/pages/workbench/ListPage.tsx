import { Button, NativeSelect, Textarea, TextInput } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { DraftingCompass, Library, Plus, Trash2 } from "lucide-react";
import { useState } from "react";
import { Link, useLocation } from "wouter";
import { api, body } from "../../api/client";
import { type Composition, ofComposition, workbench } from "../../api/workbench";
import { useWrite } from "../../api/write";
import { Confirm } from "../../components/Confirm";
import { IconButton } from "../../components/IconButton";
import { Page } from "../../components/Page";
import { Cell, RowLink, RowTitle, RowWithButton } from "../../components/Row";
import { Empty, Loaded } from "../../components/States";
import { Chip } from "../../components/Status";
import { VirtualList } from "../../components/VirtualList";
import { formatAge } from "../../lib/format";
import { useNow } from "../../lib/hooks";
import { useAgentOptions } from "../start/Fields";
import { compose } from "./compose";

const keyOf = ({ scope }: Composition) => scope;

export default function ListPage() {
  const compositions = useQuery(workbench.compositions());
  const now = useNow(30_000);
  const [creating, setCreating] = useState(false);
  const [doomed, setDoomed] = useState<Composition>();
  const remove = useWrite((id: number, once) =>
    body(api.DELETE("/compositions/{id}", { ...ofComposition(id), ...once })),
  );
  return (
    <Page
      title="Workbench"
      actions={
        <>
          <Button component={Link} href="/catalog/workflow" leftSection={<Library />}>
            Catalog
          </Button>
          <Button variant="filled" leftSection={<Plus />} onClick={() => setCreating(true)}>
            New composition
          </Button>
        </>
      }
    >
      <Loaded query={compositions}>
        {(compositions) =>
          compositions.length === 0 ? (
            <Empty icon={DraftingCompass} title="No compositions yet">
              <p>
                A composition holds drafts of a workflow, its action types and their tools. You and an AI edit them
                together.
              </p>
            </Empty>
          ) : (
            <VirtualList label="Compositions" items={compositions} keyOf={keyOf} rowHeight={39}>
              {(composition) => (
                <RowWithButton>
                  <RowLink href={`/workbench/${composition.id}`}>
                    <RowTitle>
                      {composition.name} <span className="muted">{composition.goal}</span>
                    </RowTitle>
                    {composition.pendingTurnId && <Chip tone="waiting">To review</Chip>}
                    {composition.turnState === "idle" ? <Chip>Idle</Chip> : <Chip tone="busy">AI working</Chip>}
                    <Cell width={70} wide end>
                      {formatAge(composition.updatedAt, now)}
                    </Cell>
                  </RowLink>
                  <IconButton
                    label={`Delete ${composition.name}`}
                    icon={Trash2}
                    onClick={() => setDoomed(composition)}
                  />
                </RowWithButton>
              )}
            </VirtualList>
          )
        }
      </Loaded>
      {creating && <NewComposition onClose={() => setCreating(false)} />}
      {doomed && (
        <Confirm
          title={`Delete ${doomed.name}?`}
          action="Delete"
          danger
          write={remove}
          input={doomed.id}
          onClose={() => setDoomed(undefined)}
        >
          <p>Its drafts and its conversation go. What it has published stays in the catalog.</p>
        </Confirm>
      )}
    </Page>
  );
}

function NewComposition({ onClose }: { onClose: () => void }) {
  const [, navigate] = useLocation();
  const agents = useAgentOptions();
  const [form, setForm] = useState({ name: "", goal: "", engine: "" });
  const bind = (key: keyof typeof form) => ({
    value: form[key],
    onChange: ({ target }: { target: { value: string } }) => setForm({ ...form, [key]: target.value }),
  });
  const create = useWrite(async (input: typeof form, once) =>
    navigate(await compose(input, { type: "workflow", name: input.name.trim() }, once)),
  );
  return (
    <Confirm
      title="New composition"
      action="Create"
      disabled={!form.name.trim()}
      write={create}
      input={form}
      onClose={onClose}
    >
      <TextInput label="Name" required data-autofocus {...bind("name")} />
      <Textarea label="Goal" description="The AI is told this." autosize minRows={2} {...bind("goal")} />
      <NativeSelect label="Agent" data={[{ value: "", label: "Default" }, ...agents]} {...bind("engine")} />
    </Confirm>
  );
}
