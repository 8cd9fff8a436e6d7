import { Undo2 } from "lucide-react";
import { useState } from "react";
import { useDenial } from "../../../api/access";
import { cache } from "../../../api/cache";
import { api, body } from "../../../api/client";
import { type Input, ofInput, ofSkill, skills } from "../../../api/skills";
import { announcingFailure, type Once, useWrite } from "../../../api/write";
import Editor from "../../../components/Editor";
import { Guarded } from "../../../components/Guarded";
import { IconButton } from "../../../components/IconButton";
import { Panes } from "../../../components/Panes";
import { PaneTitle } from "../../../components/ThreePanes";
import { useAddress } from "../../../lib/address";
import { Checks } from "./Checks";
import { choosing, InputTree } from "./InputTree";
import { NameInput } from "./NameInput";
import type { Typed, Typing } from "./typed";

interface Props {
  skill: number;
  inputs: Input[];
  typing: Typing;
}

export function InputsPane(props: Props) {
  return (
    <Panes name="skill-inputs" stacked sizes={["30%", undefined]}>
      <InputTree {...props} />
      <InputEditor key={props.typing.input?.id} {...props} />
    </Panes>
  );
}

function InputEditor({ skill, inputs, typing }: Props) {
  const { input, typed, meant, type, forget } = typing;
  const { go } = useAddress();
  const denial = useDenial("member");
  const [naming, setNaming] = useState(false);
  const changed = typing.differs(input);

  /** The typed text goes only once the list has the saved one. */
  const kept = async (saved: Input) => {
    await cache.invalidateQueries(skills.inputs(skill));
    forget();
    if (!input) go(choosing(saved));
  };
  const create = async (name: string, once: Once) =>
    kept(await body(api.POST("/skills/{id}/test-inputs", { ...ofSkill(skill), ...once, body: { name, ...meant } })));
  const update = useWrite(async ([input, change]: [Input, Typed], once) =>
    kept(await body(api.PATCH("/skills/{id}/test-inputs/{inputId}", { ...ofInput(input), ...once, body: change }))),
  );
  return (
    <>
      <PaneTitle title={input?.name.replace(/.*\//, "") ?? "Ad-hoc paste"}>
        {input && changed && <IconButton label="Discard the input’s changes" icon={Undo2} onClick={forget} />}
        <Guarded
          reason={
            denial || (!typed.content.trim() && "The input is empty.") || (input && !changed && "It has not changed.")
          }
          loading={update.isPending}
          onClick={() => (input ? update.mutate([input, meant], announcingFailure) : setNaming(true))}
        >
          {input ? "Save input" : "Save as input"}
        </Guarded>
      </PaneTitle>
      <Editor
        path="input.md"
        label="Input text"
        hint="What should the agent do with this skill?"
        text={typed.content}
        onChange={denial ? undefined : (content) => type({ content })}
      />
      <Checks checks={typed.checks} onChange={denial ? undefined : (checks) => type({ checks })} />
      {naming && (
        <NameInput
          title="Save as input"
          action="Save"
          others={inputs.map(({ name }) => name)}
          send={create}
          onClose={() => setNaming(false)}
        />
      )}
    </>
  );
}
