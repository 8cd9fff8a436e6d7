import { useQuery } from "@tanstack/react-query";
import { Redirect } from "wouter";
import { useReadOnly } from "../../api/access";
import { queries } from "../../api/queries";
import { Page, Tabs } from "../../components/Page";
import { Panes } from "../../components/Panes";
import { Loaded } from "../../components/States";
import { TaskChip } from "../../components/Status";
import { PastBanner } from "../../components/Timeline";
import { useMoment, useNarrow } from "../../lib/hooks";
import { runOf } from "../../lib/ids";
import { OpenInStudio } from "../skills/OpenInStudio";
import { Changes } from "./Changes";
import { Checks } from "./Checks";
import { Details } from "./Details";
import { Files } from "./Files";
import { Prompt } from "./Prompt";
import { Talk } from "./Talk";
import { TaskActions } from "./TaskActions";

const tabs = [
  { name: "", label: "Conversation", view: Talk },
  { name: "changes", label: "Changes", view: Changes },
  { name: "files", label: "Files", view: Files },
  { name: "checks", label: "Checks", view: Checks },
  { name: "prompt", label: "Prompt", view: Prompt },
];

/** Where there is no room beside the others. */
const detailsTab = { name: "details", label: "Details", view: Details };

export default function TaskPage({ params: { id, tab: name = "" } }: { params: { id: string; tab?: string } }) {
  const narrow = useNarrow();
  const { asOf, at } = useMoment();
  const readOnly = useReadOnly();
  const query = useQuery(queries.task(id, asOf));
  const task = query.data;
  const offered = narrow ? [...tabs, detailsTab] : tabs;
  const tab = offered.find((tab) => tab.name === name);
  if (!tab) return <Redirect to={at(`/tasks/${id}`)} replace />;
  return (
    <Page
      title={task?.title ?? id}
      parent={{ label: runOf(id), href: at(`/runs/${runOf(id)}`) }}
      status={task && <TaskChip task={task} />}
      actions={
        task &&
        !asOf &&
        (task.testOf ? <OpenInStudio skill={task.testOf} run={task.run} /> : !readOnly && <TaskActions task={task} />)
      }
    >
      <Loaded query={query}>
        {(task) => {
          const main = (
            <>
              <Tabs base={`/tasks/${id}`} tabs={offered} current={name} />
              <tab.view task={task} />
            </>
          );
          if (narrow) return main;
          return (
            <Panes name="task" sizes={[undefined, 300]}>
              {main}
              <Details task={task} />
            </Panes>
          );
        }}
      </Loaded>
      <PastBanner />
    </Page>
  );
}
