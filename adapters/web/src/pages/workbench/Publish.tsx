import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";
import { ApiError, api, body, hasStatus } from "../../api/client";
import { type Bench, ofComposition, type Problem, workbench } from "../../api/workbench";
import { announce, useWrite } from "../../api/write";
import { Confirm } from "../../components/Confirm";
import { Flag } from "../../components/definition/controls";
import { itemTypes } from "../../components/definition/itemTypes";
import { recordOf } from "../../lib/json";
import { required } from "./dependencies";
import { flush } from "./drafts";
import { ProblemLine } from "./Problems";
import { hasErrors } from "./Tree";

export function Publish({ bench: { composition, items }, onClose }: { bench: Bench; onClose: () => void }) {
  const validity = useQuery(workbench.validity(composition.id)).data?.items;
  const [picked, pick] = useState<number[]>();
  const isBroken = (id: number) => hasErrors(validity?.find(({ itemId }) => itemId === id)?.problems);
  const chosen = picked ?? items.filter(({ id, changed }) => changed && !isBroken(id)).map(({ id }) => id);
  const needed = required(items, chosen);
  const itemIds = items.map(({ id }) => id).filter((id) => chosen.includes(id) || needed.has(id));

  const publish = useWrite(async (wanted: { itemIds: number[]; force: boolean }, once) => {
    await flush(composition.id);
    const request = { ...ofComposition(composition.id), ...once, body: wanted };
    const { created, updated } = await body(api.POST("/compositions/{id}/publish", request));
    announce(
      <>
        Published. Created {created}, updated {updated}.{" "}
        <Link href="/catalog" style={{ color: "var(--accent)" }}>
          Open the catalog
        </Link>
      </>,
    );
  });
  const { error } = publish;
  const force = hasStatus(error, 409);
  const blocking = Object.entries(recordOf(error instanceof ApiError && error.details?.problems)) as [
    string,
    Problem[],
  ][];

  return (
    <Confirm
      title="Publish to the catalog"
      action={force ? "Publish anyway" : "Publish"}
      danger={force}
      disabled={itemIds.length === 0}
      write={publish}
      input={{ itemIds, force }}
      onClose={onClose}
    >
      <div>
        {items.map(({ id, type, name, changed }) => {
          const remarks = [
            itemTypes[type].noun,
            needed.has(id) && `required by ${needed.get(id)}`,
            isBroken(id) && "has errors",
            !changed && "unchanged",
          ];
          return (
            <Flag
              key={id}
              label={
                <span>
                  {name} <span className="muted">{remarks.filter(Boolean).join(" · ")}</span>
                </span>
              }
              value={itemIds.includes(id)}
              disabled={needed.has(id)}
              onChange={(on) => {
                publish.reset(); // Agreeing to replace one item is no leave to replace another.
                pick(on ? [...chosen, id] : chosen.filter((other) => other !== id));
              }}
            />
          );
        })}
      </div>
      {blocking.map(([key, problems]) => (
        <ul key={key} aria-label={key} style={{ padding: 0 }}>
          {[...problems.entries()].map(([place, problem]) => (
            <ProblemLine key={place} problem={{ ...problem, path: key }} />
          ))}
        </ul>
      ))}
    </Confirm>
  );
}
