import { Kbd } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Search } from "lucide-react";
import { Link, useLocation } from "wouter";
import { queries } from "../api/queries";
import { RunIcon } from "../components/Status";
import { runOf } from "../lib/ids";
import { openPalette } from "./Keyboard";
import logo from "./logo.svg";
import { sections } from "./sections";
import css from "./shell.module.css";

const recentRuns = 8;

export function Navigation() {
  const [path] = useLocation();
  const waiting = useQuery(queries.decisions()).data?.length ?? 0;
  const runs = useQuery(queries.runs()).data?.slice(0, recentRuns) ?? [];
  const shownRun = runOf(path.match(/^\/(?:runs|tasks)\/([^/]+)/)?.[1] ?? "");
  const within = (section: string) => path === section || (!shownRun && path.startsWith(`${section}/`));
  return (
    <nav className={css.navigation} aria-label="Main">
      <div className={css.brand}>
        <img src={logo} alt="" width={20} height={20} /> Turnlog
      </div>
      <button type="button" className={css.search} onClick={openPalette}>
        <Search /> Go to… <Kbd size="xs">{navigator.userAgent.includes("Mac") ? "⌘ K" : "Ctrl K"}</Kbd>
      </button>
      {sections.map(({ label, path, also = [], icon: Icon }) => (
        <Link key={path} href={path} className={css.link} aria-current={[path, ...also].some(within) && "page"}>
          <Icon />
          <span className={css.label}>{label}</span>
          {path === "/inbox" && waiting > 0 && <span className={css.count}>{waiting}</span>}
        </Link>
      ))}
      {runs.length > 0 && (
        <div className={css.recent}>
          <p>Recent runs</p>
          {runs.map((run) => (
            <Link key={run.id} href={`/runs/${run.id}`} className={css.link} aria-current={run.id === shownRun}>
              <RunIcon run={run} />
              <span className="clip">{run.title}</span>
            </Link>
          ))}
        </div>
      )}
    </nav>
  );
}
