import { useQuery } from "@tanstack/react-query";
import { useMoment } from "../lib/hooks";
import { api, body } from "./client";
import { read, topics } from "./queries";
import type { components } from "./schema";

export type Person = components["schemas"]["Person"];
export type Role = Person["role"];

/** Each may do all that those before it may. */
export const roles: Role[] = ["viewer", "member", "admin"];

export const access = {
  // A token keeps its role for life.
  me: () => ({ ...read(["me"], () => body(api.GET("/me"))), staleTime: Number.POSITIVE_INFINITY }),
  tokens: () => read([topics.settings, "tokens"], () => body(api.GET("/tokens"))),
};

/** Why the person at this browser may not do what takes a role, if they may not. The server has the last word. */
export function useDenial(needed: Exclude<Role, "viewer">) {
  const role = useQuery(access.me()).data?.role;
  if (role && roles.indexOf(role) < roles.indexOf(needed))
    return `You are a ${role}. This takes ${needed === "admin" ? "an admin" : "a member"}.`;
}

/** Whether a page offers no way to change anything: in the past, and to a viewer. */
export function useReadOnly() {
  const { asOf } = useMoment();
  return !!useDenial("member") || !!asOf;
}
