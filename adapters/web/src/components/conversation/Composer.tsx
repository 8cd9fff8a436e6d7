import { Button, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { ArrowUp, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { useDenial } from "../../api/access";
import { type Once, useWrite } from "../../api/write";
import { useDraft } from "../../lib/hooks";
import { Refusal } from "../States";
import css from "./Composer.module.css";

export interface Steer {
  text: string;
  restart: boolean;
}

interface Props {
  /** Whose draft it is. */
  id: string;
  /** What to call a restart, if one is possible now. */
  restart?: string;
  label?: string;
  hint?: string;
  disabled?: boolean;
  /** Further buttons. */
  children?: ReactNode;
  send: (steer: Steer, once: Once) => Promise<unknown>;
}

/** Takes a steer, and keeps its text until the server has stored it. */
export function Composer({
  id,
  restart,
  label = "Steer",
  hint = "Steer the agent’s next turn…",
  disabled,
  children,
  send,
}: Props) {
  const [text, setText] = useDraft(`steer ${id}`, "");
  const write = useWrite(send);
  const denial = useDenial("member");
  const blank = !text.trim();
  const submit = (restart: boolean) => {
    if (!write.isPending && (restart || !blank))
      write.mutate({ text: text.trim(), restart }, { onSuccess: () => setText("") });
  };
  if (denial) return null;
  return (
    <>
      <Refusal error={write.error} />
      <div className={css.composer}>
        <Textarea
          variant="unstyled"
          autosize
          maxRows={10}
          aria-label={label}
          placeholder={hint}
          disabled={disabled}
          value={text}
          readOnly={write.isPending}
          onChange={({ target }) => setText(target.value)}
          onKeyDown={getHotkeyHandler([["mod+Enter", () => submit(false)]])}
          data-search
        />
        <div className={css.buttons}>
          {children}
          {restart && (
            <Button leftSection={<RotateCcw />} onClick={() => submit(true)}>
              {blank ? restart : `Send and ${restart.toLowerCase()}`}
            </Button>
          )}
          <Button
            variant="filled"
            leftSection={<ArrowUp />}
            disabled={blank || disabled}
            loading={write.isPending}
            onClick={() => submit(false)}
          >
            Send
          </Button>
        </div>
      </div>
    </>
  );
}
