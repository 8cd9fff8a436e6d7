import { useElementSize } from "@mantine/hooks";
import { type LucideIcon, PanelLeft } from "lucide-react";
import { Fragment, type ReactNode, useState } from "react";
import { Group, type Layout, Panel, Separator } from "react-resizable-panels";
import { useNarrow, useParam } from "../lib/hooks";
import type { Json } from "../lib/json";
import { IconButton } from "./IconButton";
import { Fill, TabRow } from "./Page";
import css from "./Panes.module.css";

interface Pane {
  /** Its name in the address, as `?pane=`. */
  id: string;
  title: string;
  /** What it starts with, in pixels or as a percentage. */
  size?: number | string;
  min: number;
  /** Shown on its tab. */
  badge?: ReactNode;
  /** Without it, the pane has no heading and cannot be folded. */
  folding?: { folded: boolean; toggle: () => void; icon?: LucideIcon; rail?: ReactNode };
  content: ReactNode;
}

interface Props {
  panes: [Pane, Pane, Pane];
  /** The tab that shows at first, unless the address names another. */
  front: string;
  /** For the caller to keep: the sizes that a person has chosen, for each set of open panes. */
  sizes: Json;
  onSizes: (sizes: Json) => void;
  /** Lies over all panes but the last. */
  drawer?: ReactNode;
}

const railWidth = 40;

/** Panes side by side, or as tabs where there is no room for that. */
export function ThreePanes(props: Props) {
  const { ref, width } = useElementSize();
  const needed = props.panes.reduce((sum, pane) => sum + pane.min + 1, 0);
  const cramped = useNarrow() || (width > 0 && width < needed);
  return (
    <div ref={ref} className={css.three}>
      {cramped ? <OneAtATime {...props} /> : <SideBySide {...props} />}
    </div>
  );
}

function OneAtATime({ panes, front, drawer }: Props) {
  const [chosen, choose] = useParam("pane");
  const [first] = useState(front);
  const shown = panes.find(({ id }) => id === chosen) ?? panes.find(({ id }) => id === first);
  return (
    <>
      <TabRow label="Panes">
        {panes.map(({ id, title, badge }) => (
          <button key={id} type="button" aria-current={id === shown?.id} onClick={() => choose(id)}>
            {title} {badge}
          </button>
        ))}
      </TabRow>
      <Fragment key={shown?.id}>{(shown === panes[0] && drawer) || shown?.content}</Fragment>
    </>
  );
}

const panelOf = ({ id, folding }: Pane) => (folding?.folded ? `${id}-rail` : id);

function SideBySide({ panes, sizes, onSizes, drawer }: Props) {
  const [lastWidth, setLastWidth] = useState(0);
  const arrangement = panes.map(panelOf).join(" ");
  return (
    <>
      <Group
        className={css.panes}
        defaultLayout={sizes[arrangement] as Layout | undefined}
        onLayoutChanged={(layout, how) => how.isUserInteraction && onSizes({ ...sizes, [arrangement]: layout })}
      >
        {panes.map((pane, place) => {
          const last = place === panes.length - 1;
          const limits = pane.folding?.folded
            ? { defaultSize: railWidth, minSize: railWidth, maxSize: railWidth }
            : { defaultSize: pane.size, minSize: pane.min };
          return (
            <Fragment key={panelOf(pane)}>
              {place > 0 && (
                <Separator
                  className={css.divider}
                  aria-label={`Resize ${pane.title.toLowerCase()}`}
                  disabled={!!drawer && !last}
                />
              )}
              <Panel
                id={panelOf(pane)}
                inert={!!drawer && !last}
                onResize={last ? ({ inPixels }) => setLastWidth(inPixels) : undefined}
                {...limits}
              >
                <Framed {...pane} />
              </Panel>
            </Fragment>
          );
        })}
      </Group>
      {drawer && (
        <div className={css.drawer} style={{ right: lastWidth + 1 }}>
          {drawer}
        </div>
      )}
    </>
  );
}

function Framed({ title, folding, content }: Pane) {
  const toggle = folding && (
    <IconButton
      label={`${folding.folded ? "Show" : "Hide"} ${title.toLowerCase()}`}
      icon={folding.icon ?? PanelLeft}
      onClick={folding.toggle}
    />
  );
  if (folding?.folded) {
    return (
      <div className={css.rail}>
        {toggle}
        {folding.rail}
      </div>
    );
  }
  return (
    <Fill>
      {folding && <PaneTitle title={title}>{toggle}</PaneTitle>}
      {content}
    </Fill>
  );
}

/** The heading of a pane or of a part of one, with its buttons. */
export function PaneTitle({ lead, title, children }: { lead?: ReactNode; title: ReactNode; children?: ReactNode }) {
  return (
    <div className={css.title}>
      {lead}
      <h2 className="clip">{title}</h2>
      {children}
    </div>
  );
}
