import { useDocumentTitle } from "@mantine/hooks";
import { useQuery } from "@tanstack/react-query";
import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Link } from "wouter";
import { queries } from "../api/queries";
import { formatCount } from "../lib/format";
import { useMoment } from "../lib/hooks";
import css from "./Page.module.css";

interface PageProps {
  title: string;
  parent?: { label: string; href: string };
  status?: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function Page({ title, parent, status, actions, children }: PageProps) {
  const waiting = useQuery(queries.decisions()).data?.length;
  useDocumentTitle(`${waiting ? `(${waiting}) ` : ""}${title} · Turnlog`);
  return (
    <>
      <header className={css.header}>
        <div className={css.heading}>
          {parent && (
            <Link href={parent.href} className={css.parent}>
              {parent.label} <ChevronRight />
            </Link>
          )}
          <h1 className="clip">{title}</h1>
        </div>
        {status && <div className={css.status}>{status}</div>}
        <div className={css.actions}>{actions}</div>
      </header>
      {children}
    </>
  );
}

interface Tab {
  /** The last part of its address. The first tab may have none. */
  name: string;
  label: string;
  count?: number;
}

const reveal = (tab: HTMLElement | null) => {
  tab?.scrollIntoView({ block: "nearest", inline: "center" });
};

/** Tabs are links, so each has an address of its own. */
export function Tabs({ base, tabs, current }: { base: string; tabs: Tab[]; current: string }) {
  const { at } = useMoment();
  return (
    <TabRow label="Views">
      {tabs.map((tab) => (
        <Link
          key={tab.name}
          href={at(tab.name ? `${base}/${tab.name}` : base)}
          aria-current={tab.name === current && "page"}
          ref={tab.name === current ? reveal : undefined}
        >
          {tab.label}
          {!!tab.count && <span className="muted">{formatCount(tab.count)}</span>}
        </Link>
      ))}
    </TabRow>
  );
}

export function TabRow({ label, children }: { label: string; children: ReactNode }) {
  return (
    <nav className={css.tabs} aria-label={label}>
      {children}
    </nav>
  );
}

export function Toolbar({ children }: { children: ReactNode }) {
  return <div className={css.toolbar}>{children}</div>;
}

/** A bar at the foot of a view, with a remark in a paragraph, then buttons. */
export function Footer({ children }: { children: ReactNode }) {
  return <div className={css.footer}>{children}</div>;
}

/** A column that fills the room it is given, for children that scroll by themselves. */
export function Fill({ children }: { children: ReactNode }) {
  return <div className={css.fill}>{children}</div>;
}

/** A scrolling column of a width that is good to read. */
export function Sheet({ label, children }: { label: string; children: ReactNode }) {
  return (
    <Scroller label={label}>
      <div className={css.sheet}>{children}</div>
    </Scroller>
  );
}

/** One block of a column that is good to read. */
export function Column({ children }: { children: ReactNode }) {
  return <div className={css.column}>{children}</div>;
}

interface ScrollerProps {
  label: string;
  className?: string;
  ref?: React.Ref<HTMLElement>;
  children: ReactNode;
}

export function Scroller({ label, className = css.scroller, ref, children }: ScrollerProps) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be within the keyboard's reach.
    <section ref={ref} className={className} aria-label={label} tabIndex={0}>
      {children}
    </section>
  );
}

export function Section({ title, aside, children }: { title: string; aside?: ReactNode; children: ReactNode }) {
  return (
    <div className={css.section}>
      <div>
        <h2>{title}</h2>
        {aside}
      </div>
      {children}
    </div>
  );
}

/** Named values. Those that are missing are left out. */
export function Facts({ facts }: { facts: Record<string, ReactNode> }) {
  return (
    <dl className={css.facts}>
      {Object.entries(facts).map(
        ([name, value]) =>
          !!value && (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{value}</dd>
            </div>
          ),
      )}
    </dl>
  );
}
