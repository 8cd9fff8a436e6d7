import { Button, Group, Modal, Stack } from "@mantine/core";
import type { UseMutationResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { useDenial } from "../api/access";
import { Notice, Refusal } from "./States";

interface Props<Input> {
  title: string;
  action: string;
  danger?: boolean;
  disabled?: boolean;
  /** Its button has the focus, so that Enter confirms. */
  routine?: boolean;
  write: UseMutationResult<unknown, Error, Input>;
  input: NoInfer<Input>;
  onClose: () => void;
  children: ReactNode;
}

/** A dialog that ends in one command. It stays open, with the reason, if that is refused. */
export function Confirm<Input>({
  title,
  action,
  danger,
  disabled,
  routine,
  write,
  input,
  onClose,
  children,
}: Props<Input>) {
  const [opener] = useState(() => document.activeElement as HTMLElement | null);
  const denial = useDenial("member");
  const close = () => {
    opener?.focus();
    write.reset();
    onClose();
  };
  return (
    <Modal opened title={title} onClose={close}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          write.mutate(input, { onSuccess: close });
        }}
      >
        <Stack gap="md">
          {children}
          {denial && <Notice tone="waiting">{denial}</Notice>}
          <Refusal error={write.error} />
          <Group justify="end" gap={6}>
            <Button onClick={close}>Cancel</Button>
            <Button
              type="submit"
              variant="filled"
              color={danger ? "red" : "brand"}
              loading={write.isPending}
              disabled={disabled || !!denial}
              data-autofocus={routine || undefined}
            >
              {action}
            </Button>
          </Group>
        </Stack>
      </form>
    </Modal>
  );
}
