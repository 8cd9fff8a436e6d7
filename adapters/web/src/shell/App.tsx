import { Button, Code } from "@mantine/core";
import { useQuery } from "@tanstack/react-query";
import { Compass, Eye, KeyRound, WifiOff } from "lucide-react";
import { lazy, Suspense, useEffect } from "react";
import { Link, Redirect, Route, Switch, useLocation, useSearchParams } from "wouter";
import { access } from "../api/access";
import { hasStatus } from "../api/client";
import { follow, useConnection } from "../api/live";
import { queries } from "../api/queries";
import { Boundary } from "../components/Boundary";
import { Page } from "../components/Page";
import { Empty, Loaded, Loading } from "../components/States";
import { BoardPage } from "../pages/board/BoardPage";
import { Keyboard } from "./Keyboard";
import { Navigation } from "./Navigation";
import css from "./shell.module.css";

const CatalogPage = lazy(() => import("../pages/catalog/CatalogPage"));
const CompositionsPage = lazy(() => import("../pages/workbench/ListPage"));
const CompoundPage = lazy(() => import("../pages/compound/CompoundPage"));
const EntryPage = lazy(() => import("../pages/catalog/EntryPage"));
const EventsPage = lazy(() => import("../pages/events/EventsPage"));
const InboxPage = lazy(() => import("../pages/InboxPage"));
const RunPage = lazy(() => import("../pages/run/RunPage"));
const RunsPage = lazy(() => import("../pages/RunsPage"));
const SettingsPage = lazy(() => import("../pages/settings/SettingsPage"));
const SkillPage = lazy(() => import("../pages/skills/SkillPage"));
const SkillsPage = lazy(() => import("../pages/skills/SkillsPage"));
const StartPage = lazy(() => import("../pages/start/StartPage"));
const TaskPage = lazy(() => import("../pages/task/TaskPage"));
const WorkflowRunPage = lazy(() => import("../pages/catalog/WorkflowRunPage"));
const WorkbenchPage = lazy(() => import("../pages/workbench/WorkbenchPage"));

export function App() {
  const head = useQuery(queries.head());
  const connection = useConnection();
  useEffect(() => {
    if (head.data !== undefined) follow(head.data);
  }, [head.data]);

  if (connection === "signed-out" || hasStatus(head.error, 401)) return <SignedOut />;
  return (
    <div className={css.app}>
      <Loaded query={head}>{() => <Shell lost={connection === "lost"} />}</Loaded>
    </div>
  );
}

function Shell({ lost }: { lost: boolean }) {
  const [path] = useLocation();
  const [params] = useSearchParams();
  const me = useQuery(access.me()).data;
  const bare = params.get("chrome") === "none" || params.get("focus") === "1";
  return (
    <>
      <Keyboard />
      {!bare && <Navigation />}
      <main className={css.main} data-bare={bare}>
        {lost && (
          <p className={css.banner} data-tone="bad" role="status">
            <WifiOff />{" "}
            <span>
              The server is out of reach. This page catches up when it is back. If you stopped it, any{" "}
              <code>turnlog</code> command starts it.
            </span>
          </p>
        )}
        {me?.role === "viewer" && (
          <p className={css.banner} data-tone="quiet">
            <Eye /> You are signed in as {me.name}, a viewer, who can read but not change anything.
          </p>
        )}
        <Boundary key={path.split("/", 3).join("/")}>
          <Suspense fallback={<Loading />}>
            <Switch>
              <Route path="/" component={BoardPage} />
              <Route path="/runs" component={RunsPage} />
              <Route path="/runs/:id/:tab?" component={RunPage} />
              <Route path="/tasks/:id/:tab?" component={TaskPage} />
              <Route path="/new/:tab" component={StartPage} />
              <Route path="/workbench" component={CompositionsPage} />
              <Route path={/^\/workbench\/(?<id>\d+)\/?$/} component={WorkbenchPage} />
              <Route path="/catalog/:kind?" component={CatalogPage} />
              <Route path="/catalog/:kind/:id/:tab?" component={EntryPage} />
              <Route path="/workflow-runs/:id" component={WorkflowRunPage} />
              <Route path="/skills" component={SkillsPage} />
              <Route path={/^\/skills\/(?<id>\d+)(?:\/(?<view>\w+))?\/?$/} component={SkillPage} />
              <Route path="/compound/:view?/:id?" component={CompoundPage} />
              <Route path="/inbox" component={InboxPage} />
              <Route path="/events" component={EventsPage} />
              <Route path="/settings/:tab?" component={SettingsPage} />
              <Route path="/sign-in">
                <Redirect to="/" replace />
              </Route>
              <Route>
                <Page title="Not found">
                  <Empty icon={Compass} title="There is no such page">
                    <Button component={Link} href="/">
                      Go to the board
                    </Button>
                  </Empty>
                </Page>
              </Route>
            </Switch>
          </Suspense>
        </Boundary>
      </main>
    </>
  );
}

function SignedOut() {
  const spent = location.pathname === "/sign-in";
  const page = location.pathname + location.search;
  return (
    <main className={css.app}>
      <Empty icon={KeyRound} title={spent ? "That link is used up or has expired" : "Sign in from your terminal"}>
        <p>This command opens Turnlog with a link that works once.</p>
        <Code block className={css.command}>
          turnlog open{!spent && page !== "/" && ` '${page.replaceAll("'", "%27")}'`}
        </Code>
      </Empty>
    </main>
  );
}
