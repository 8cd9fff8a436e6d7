import { Clipboard, ClipboardPaste, CopyPlus, FolderInput, Trash2 } from "lucide-react";
import { useMemo, useState } from "react";
import { useDenial } from "../../../api/access";
import { api, body } from "../../../api/client";
import { type Input, ofInput } from "../../../api/skills";
import { announcingFailure, useWrite } from "../../../api/write";
import { ActionsMenu } from "../../../components/ActionsMenu";
import { Confirm } from "../../../components/Confirm";
import { FileTree, TreeLine } from "../../../components/FileTree";
import { useAddress } from "../../../lib/address";
import { copy } from "../../../lib/copy";
import { alphabetically } from "../paths";
import css from "../skills.module.css";
import { Unsaved } from "../Unsaved";
import { NameInput } from "./NameInput";
import type { Typing } from "./typed";

/** The parameters that choose an input, and narrow the history to it. */
export const choosing = (input?: Input) => ({ input: input?.id, all: undefined, run: undefined });

/** Each input by its path in the tree: its name, with its id if another has taken that. */
function byPath(inputs: Input[]) {
  const paths = new Map<string, Input>();
  for (const input of inputs.toSorted((a, b) => alphabetically(a.name, b.name)))
    paths.set(paths.has(input.name) ? `${input.name} (${input.id})` : input.name, input);
  return paths;
}

export function InputTree({ inputs, typing }: { inputs: Input[]; typing: Typing }) {
  const { go } = useAddress();
  const reason = useDenial("member");
  const tree = useMemo(() => byPath(inputs), [inputs]);
  const paths = useMemo(() => [...tree.keys()], [tree]);
  const [renaming, setRenaming] = useState<Input>();
  const [doomed, setDoomed] = useState<Input>();
  const duplicate = useWrite((input: Input, once) =>
    body(api.POST("/skills/{id}/test-inputs/{inputId}/duplicate", { ...ofInput(input), ...once })),
  );
  const remove = useWrite(async (input: Input, once) => {
    await body(api.DELETE("/skills/{id}/test-inputs/{inputId}", { ...ofInput(input), ...once }));
    if (input.id === typing.input?.id) go({ input: undefined });
  });

  const menu = (input: Input) => (
    <ActionsMenu
      of={input.name}
      actions={[
        { label: "Rename / move…", icon: FolderInput, reason, run: () => setRenaming(input) },
        { label: "Duplicate", icon: CopyPlus, reason, run: () => duplicate.mutate(input, announcingFailure) },
        { label: "Copy text", icon: Clipboard, run: () => copy("The input", input.content) },
        { label: "Delete…", icon: Trash2, danger: true, reason, run: () => setDoomed(input) },
      ]}
    />
  );
  return (
    <>
      <div className={css.aboveTree}>
        <TreeLine
          icon={ClipboardPaste}
          name="Ad-hoc paste (unsaved)"
          aria-current={!typing.input}
          onClick={() => go(choosing())}
        />
      </div>
      {inputs.length === 0 ? (
        <p className={`${css.hint} muted`}>
          No saved inputs yet. Paste any text below: the agent takes it as the description of a new task. Save it to run
          it again on later versions.
        </p>
      ) : (
        <FileTree
          label="Saved inputs"
          paths={paths}
          chosen={paths.find((path) => tree.get(path)?.id === typing.input?.id)}
          onChoose={(path) => go(choosing(tree.get(path)))}
          expanded
          mark={(path) => typing.differs(tree.get(path)) && <Unsaved />}
          action={(path) => menu(tree.get(path) as Input)}
        />
      )}
      {renaming && (
        <NameInput
          title="Rename or move"
          action="Rename"
          name={renaming.name}
          others={inputs.filter(({ id }) => id !== renaming.id).map(({ name }) => name)}
          send={(name, once) =>
            body(api.PATCH("/skills/{id}/test-inputs/{inputId}", { ...ofInput(renaming), ...once, body: { name } }))
          }
          onClose={() => setRenaming(undefined)}
        />
      )}
      {doomed && (
        <Confirm
          title={`Delete ${doomed.name}?`}
          action="Delete"
          danger
          write={remove}
          input={doomed}
          onClose={() => setDoomed(undefined)}
        >
          <p>Past runs keep their own copy of its text, so the history stays whole.</p>
        </Confirm>
      )}
    </>
  );
}
