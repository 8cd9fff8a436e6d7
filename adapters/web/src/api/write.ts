import { notifications } from "@mantine/notifications";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useRef } from "react";
import { capitalize } from "../lib/format";

export type Once = { headers: { "Idempotency-Key": string } };

/**
 * A command. Until it has gone through, sending the same again uses the same idempotency key, so
 * that a lost answer never does anything twice.
 */
export function useWrite<Result, Input = void>(send: (input: Input, once: Once) => Promise<Result>) {
  const unconfirmed = useRef<{ input: string; key: string }>(undefined);
  return useMutation({
    mutationFn: async (input: Input) => {
      const text = JSON.stringify([input]);
      if (unconfirmed.current?.input !== text) unconfirmed.current = { input: text, key: crypto.randomUUID() };
      const result = await send(input, { headers: { "Idempotency-Key": unconfirmed.current.key } });
      unconfirmed.current = undefined;
      return result;
    },
  });
}

export function announce(message: ReactNode, color = "brand") {
  notifications.show({ message, color, closeButtonProps: { "aria-label": "Dismiss" } });
}

/** For a command that has no form in which to show its refusal. */
export const announcingFailure = { onError: (error: Error) => announce(capitalize(error.message), "red") };
