import { ActionIcon, Menu, Tooltip } from "@mantine/core";
import { getHotkeyHandler, useFileDialog } from "@mantine/hooks";
import {
  Braces,
  Download,
  FlaskConical,
  Network,
  Redo2,
  Settings2,
  Sparkles,
  Trash2,
  Undo2,
  Upload,
} from "lucide-react";
import { useMemo, useState } from "react";
import { useDenial } from "../../api/access";
import { announce } from "../../api/write";
import type { Json } from "../../lib/json";
import { Source } from "../definition/Code";
import { IconButton } from "../IconButton";
import { Canvas, draggedKind, type Flaw } from "./Canvas";
import {
  addNode,
  connect,
  freshId,
  isDrawable,
  nothing,
  type Point,
  remove,
  type Selection,
  split,
  type Workflow,
  within,
} from "./document";
import { download, readWorkflow } from "./file";
import type { ActionTypes } from "./forms";
import { type Kind, kinds } from "./kinds";
import { arranged, type Placing, tidy } from "./layout";
import type { Marks } from "./marks";
import { type Asking, Properties } from "./Properties";
import { Simulation } from "./Simulation";
import { useHistory } from "./useHistory";
import css from "./workflow.module.css";

interface Props {
  value: Json;
  /** Without it, the workflow can only be read. */
  onChange?: (value: Json) => void;
  selection: Selection;
  onSelect: (selection: Selection | ((now: Selection) => Selection)) => void;
  actionTypes: ActionTypes;
  placing?: Placing;
  marks?: Marks;
  flaws?: Flaw[];
  asking?: Asking;
}

/** Adds a node: on the edge that is chosen or is the only way on from the chosen node, or else by itself. */
function withNew(workflow: Workflow, { type, label, blank }: Kind, { nodeIds, edgeIds }: Selection, position?: Point) {
  const id = freshId(type, workflow.nodes);
  const added = addNode(workflow, { id, type, name: label, config: blank, ...(position && { position }) });
  if (position || type === "start") return { id, added };
  const from = workflow.nodes.find((node) => node.id === nodeIds[0] && node.type !== "end");
  const [edge, other] = workflow.edges.filter(({ id, source }) => (from ? source === from.id : id === edgeIds[0]));
  if (edge && !other && type !== "end") return { id, added: split(added, edge, id) };
  return { id, added: from ? connect(added, from.id, id) : added };
}

export function WorkflowEditor({
  value,
  onChange,
  onSelect,
  actionTypes,
  placing,
  marks,
  flaws = [],
  ...props
}: Props) {
  const denial = useDenial("member");
  const { asking } = props;
  const { edit, undo, redo } = useHistory(value, onChange);
  const workflow = useMemo(() => (isDrawable(value) ? arranged(value, placing) : undefined), [value, placing]);
  const selection = workflow ? within(workflow, props.selection) : nothing;
  const [shown, show] = useState<"source" | "settings" | "simulation">();
  const [menu, setMenu] = useState<Point>();
  const [layouts, setLayouts] = useState(0);
  const replace = (workflow: Workflow) => {
    edit(workflow);
    setLayouts(layouts + 1);
  };
  const picker = useFileDialog({
    accept: ".json",
    multiple: false,
    resetOnOpen: true,
    onChange: (files) => files?.[0] && readWorkflow(files[0]).then(replace, ({ message }) => announce(message, "red")),
  });

  const chosen = selection.nodeIds.length + selection.edgeIds.length > 0;
  const drawn = shown === "source" ? undefined : workflow;
  const add = (type: string, position?: Point) => {
    const kind = kinds.find((kind) => kind.type === type);
    if (!drawn || !kind) return;
    const { id, added } = withNew(drawn, kind, selection, position);
    edit(arranged(added));
    onSelect({ ...nothing, nodeIds: [id] });
  };
  const keys = getHotkeyHandler([
    ["mod+Z", () => undo?.()],
    ["mod+shift+Z", () => redo?.()],
  ]);

  return (
    <div className={css.editor}>
      <div className={css.tools} role="toolbar" aria-label="Canvas tools">
        {onChange &&
          shown !== "simulation" &&
          kinds.map(({ type, label, tone, icon: Icon }) => (
            <Tooltip key={type} label={`${label}: click to add it after the selection, or drag it`}>
              <ActionIcon
                aria-label={`Add ${label.toLowerCase()}`}
                disabled={!drawn}
                draggable
                onDragStart={(event) => event.dataTransfer.setData(draggedKind, type)}
                onClick={() => add(type)}
              >
                <span className={css.emblem} data-tone={tone}>
                  <Icon />
                </span>
              </ActionIcon>
            </Tooltip>
          ))}
        <hr />
        {onChange && (
          <>
            <IconButton label="Undo edit" icon={Undo2} disabled={!undo} onClick={() => undo?.()} />
            <IconButton label="Redo edit" icon={Redo2} disabled={!redo} onClick={() => redo?.()} />
            <IconButton label="Tidy" icon={Network} disabled={!drawn} onClick={() => drawn && replace(tidy(drawn))} />
            <IconButton label="Import" icon={Upload} onClick={picker.open} />
          </>
        )}
        <IconButton
          label="Simulate"
          icon={FlaskConical}
          disabled={!workflow || !!denial}
          onClick={() => show("simulation")}
        />
        <IconButton label="Export" icon={Download} onClick={() => download(value)} />
        <IconButton
          label={drawn ? "Show JSON" : "Show canvas"}
          icon={Braces}
          disabled={!workflow}
          onClick={() => show(drawn && "source")}
        />
        <IconButton
          label="Workflow properties"
          icon={Settings2}
          onClick={() => {
            onSelect(nothing);
            show("settings");
          }}
        />
      </div>
      {drawn && shown === "simulation" ? (
        <Simulation workflow={drawn} onClose={() => show(undefined)} />
      ) : drawn ? (
        <div className={css.body} onKeyDownCapture={keys}>
          <Canvas
            workflow={drawn}
            marks={marks}
            flaws={flaws}
            selection={selection}
            fitKey={layouts}
            onSelect={onSelect}
            onChange={onChange && edit}
            onDrop={onChange && add}
            onMenu={
              asking &&
              ((about, at) => {
                onSelect(about);
                setMenu(at);
              })
            }
          />
          {(chosen || shown === "settings") && (
            <Properties
              workflow={drawn}
              selection={selection}
              flaws={flaws}
              actionTypes={actionTypes}
              asking={asking}
              onChange={onChange && edit}
              onClose={() => {
                onSelect(nothing);
                show(undefined);
              }}
            />
          )}
        </div>
      ) : (
        <Source
          value={value}
          onChange={
            onChange &&
            ((typed) => {
              show("source");
              edit(typed, "source");
            })
          }
        />
      )}
      {menu && drawn && asking && (
        <Menu opened position="bottom-start" offset={0} returnFocus={false} onClose={() => setMenu(undefined)}>
          <Menu.Target>
            <span style={{ position: "fixed", left: menu.x, top: menu.y }} />
          </Menu.Target>
          <Menu.Dropdown>
            <Menu.Item leftSection={<Sparkles />} disabled={asking.disabled} onClick={() => asking.about(selection)}>
              Ask AI about this…
            </Menu.Item>
            {chosen && onChange && (
              <Menu.Item leftSection={<Trash2 />} onClick={() => edit(remove(drawn, selection))}>
                Delete
              </Menu.Item>
            )}
          </Menu.Dropdown>
        </Menu>
      )}
    </div>
  );
}
