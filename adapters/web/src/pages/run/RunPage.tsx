import { useQuery } from "@tanstack/react-query";
import { lazy, Suspense, useMemo } from "react";
import { Link, Redirect } from "wouter";
import { useReadOnly } from "../../api/access";
import { queries } from "../../api/queries";
import { Page, Tabs } from "../../components/Page";
import { Loaded, Loading } from "../../components/States";
import { Chip, RunChip } from "../../components/Status";
import { PastBanner, PresentOnly, Timeline } from "../../components/Timeline";
import { useMoment } from "../../lib/hooks";
import { OpenInStudio } from "../skills/OpenInStudio";
import { Delivery } from "./Delivery";
import { Gantt } from "./Gantt";
import { Lifecycle } from "./Lifecycle";
import { Overview, RunGraph } from "./Overview";
import { Summary } from "./Summary";

const Changes = lazy(() => import("./Changes"));
const Report = lazy(() => import("./Report"));

const tabs = [
  { name: "", label: "Overview", view: Overview },
  { name: "graph", label: "Graph", view: RunGraph },
  { name: "attempts", label: "Attempts", view: Gantt },
  { name: "changes", label: "Changes", view: Changes, presentOnly: true },
  { name: "report", label: "Report", view: Report, presentOnly: true },
];

export default function RunPage({ params: { id, tab: name = "" } }: { params: { id: string; tab?: string } }) {
  const { asOf, at } = useMoment();
  const readOnly = useReadOnly();
  const query = useQuery(queries.run(id, asOf));
  const milestones = useQuery(queries.milestones(id)).data;
  const stops = useMemo(() => milestones?.map((step) => step.position), [milestones]);
  const run = query.data;
  const tab = tabs.find((tab) => tab.name === name);
  if (!tab) return <Redirect to={at(`/runs/${id}`)} replace />;
  return (
    <Page
      title={run?.title ?? id}
      parent={{ label: "Runs", href: "/runs" }}
      status={
        run && (
          <>
            <RunChip run={run} />
            {run.pendingDecisions > 0 && !asOf && (
              <Link href="/inbox" className="wide-only">
                <Chip tone="waiting">{run.pendingDecisions} to answer →</Chip>
              </Link>
            )}
          </>
        )
      }
      actions={
        run &&
        !asOf &&
        (run.testOf && run.endedAt ? (
          <OpenInStudio skill={run.testOf} run={id} />
        ) : (
          !readOnly && (
            <>
              <Lifecycle run={run} />
              {!run.testOf && <Delivery run={run} />}
            </>
          )
        ))
      }
    >
      <Loaded query={query}>
        {(run) => (
          <>
            <Summary run={run} />
            <Tabs base={`/runs/${id}`} tabs={tabs} current={name} />
            <Suspense fallback={<Loading />}>
              {asOf && tab.presentOnly ? <PresentOnly /> : <tab.view run={run} />}
            </Suspense>
          </>
        )}
      </Loaded>
      <PastBanner />
      {stops && <Timeline stops={stops} />}
    </Page>
  );
}
