import { useQuery } from "@tanstack/react-query";
import { CircleCheck, CircleDashed, CircleX, Lock, Plus, TriangleAlert } from "lucide-react";
import { useState } from "react";
import { Link } from "wouter";
import { useReadOnly } from "../../api/access";
import { type Bench, type Item, type ItemType, type Problem, workbench } from "../../api/workbench";
import { allTypes, itemTypes } from "../../components/definition/itemTypes";
import { IconButton } from "../../components/IconButton";
import { Scroller } from "../../components/Page";
import { Chip } from "../../components/Status";
import { useAddress } from "../../lib/address";
import { useMoment } from "../../lib/hooks";
import { AddItem } from "./AddItem";
import { Revisions } from "./Revisions";
import { showing } from "./showing";
import css from "./workbench.module.css";

interface Props {
  bench: Bench;
  current?: Item;
  problemsOf: (item: Item) => Problem[] | undefined;
}

export function Tree({ bench, current, problemsOf }: Props) {
  const { composition, items } = bench;
  const { asOf } = useMoment();
  const readOnly = useReadOnly();
  const { href } = useAddress();
  const [adding, setAdding] = useState<ItemType>();
  const turns = useQuery(workbench.turns(composition.id)).data;
  const byLastTurn = (item: Item) => item.lastAuthor === "ai" && (!!asOf || item.lastTurnId === turns?.at(-1)?.id);
  return (
    <Scroller label="Drafts">
      {allTypes.map((type) => {
        const members = items.filter((item) => item.type === type);
        const full = type === "workflow" && members.length > 0;
        return (
          <div key={type}>
            <div className={css.groupTitle}>
              <h3>{type === "workflow" ? "Workflow" : itemTypes[type].heading}</h3>
              {!readOnly && !full && (
                <IconButton label={`Add ${itemTypes[type].noun}`} icon={Plus} onClick={() => setAdding(type)} />
              )}
            </div>
            {members.map((item) => (
              <Link
                key={item.id}
                href={href(showing(item.id))}
                className={css.item}
                aria-current={item === current}
                data-row
              >
                <Validity problems={problemsOf(item)} />
                <span className="clip">{item.name}</span>
                {item.locked && <Lock role="img" aria-label="locked" />}
                {byLastTurn(item) && <Chip tone="checking">AI</Chip>}
                {item.changed && <i className={css.dot} role="img" title="Unpublished changes" />}
              </Link>
            ))}
          </div>
        );
      })}
      {current && !asOf && <Revisions composition={composition.id} item={current} />}
      {adding && <AddItem bench={bench} type={adding} onClose={() => setAdding(undefined)} />}
    </Scroller>
  );
}

export const hasErrors = (problems: Problem[] = []) => problems.some(({ severity }) => severity === "error");

export function Validity({ problems }: { problems?: Problem[] }) {
  if (!problems) return <CircleDashed />;
  if (hasErrors(problems)) return <CircleX data-tone="bad" role="img" aria-label="errors" />;
  if (problems.length > 0) return <TriangleAlert data-tone="waiting" role="img" aria-label="warnings" />;
  return <CircleCheck data-tone="good" role="img" aria-label="valid" />;
}
