import type { ReactNode } from "react";
import { Link } from "wouter";
import css from "./RevisionList.module.css";
import type { Tone } from "./States";

interface Revision {
  id: string;
  title: string;
  remark: string;
  href: string;
  tone: Tone;
  /** It has been taken back. */
  struck?: boolean;
  action?: ReactNode;
}

/** The versions of something, in the order given, each a link to what it changed. */
export function RevisionList({ revisions, current }: { revisions: Revision[]; current?: string }) {
  return (
    <ol className={css.revisions}>
      {revisions.map(({ id, title, remark, href, tone, struck, action }) => (
        <li key={id} data-tone={tone}>
          <Link href={href} aria-current={id === current}>
            {struck ? <s>{title}</s> : title}
            <span className="muted clip">{remark}</span>
          </Link>
          {action}
        </li>
      ))}
    </ol>
  );
}
