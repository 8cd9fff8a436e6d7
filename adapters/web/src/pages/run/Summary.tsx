import { useShownTime } from "../../api/past";
import type { Run } from "../../api/types";
import { Output } from "../../components/Output";
import { Message, Notice } from "../../components/States";
import { Meter } from "../../components/Status";
import { formatClock, formatCost, formatCount, formatDuration, formatTokens, plural } from "../../lib/format";
import { elapsed } from "../../lib/tasks";
import css from "./Summary.module.css";

/** A run's figures, and whatever holds it up. */
export function Summary({ run }: { run: Run }) {
  const { usage, merge, baseline, rateLimit, lostHosts, pullRequest } = run;
  const warnings = [...new Set(run.warnings)];
  const now = useShownTime(!run.endedAt);
  const split =
    usage &&
    `${formatCount(usage.inputTokens)} in, ${formatCount(usage.outputTokens)} out, ${formatCount(usage.cachedTokens)} cached`;
  const figures = {
    Landed: (
      <>
        {run.landed} of {run.total} <Meter value={run.landed} of={run.total} />
      </>
    ),
    Time: formatDuration(elapsed(run, now)),
    Tokens: usage && <span title={split ?? ""}>{formatTokens(usage.totalTokens)}</span>,
    Cost: typeof usage?.cost === "number" ? formatCost(usage.cost) : null,
    Agent: [run.agent.name, run.agent.model].filter(Boolean).join(" · "),
    Branch: `${run.branch}${merge?.commit ? `, merged into ${merge.into}` : ""}`,
    ...(pullRequest && {
      "Pull request": (
        <a href={pullRequest} target="_blank" rel="noreferrer">
          #{pullRequest.split("/").at(-1)}
        </a>
      ),
    }),
  };
  return (
    <div className={css.summary}>
      <dl>
        {Object.entries(figures).map(([name, value]) => (
          <div key={name}>
            <dt>{name}</dt>
            <dd className="clip">
              {value ?? (
                <span className="muted" title="Not reported by the agent">
                  —
                </span>
              )}
            </dd>
          </div>
        ))}
      </dl>
      {baseline?.state === "trying" && (
        <Notice tone="busy">Trying the set-up and the gates on the base, before any agent starts.</Notice>
      )}
      {baseline?.failure && (
        <Notice tone="bad">
          <Output label="What fails on the base">{baseline.failure}</Output>
        </Notice>
      )}
      {rateLimit && (
        <Notice tone="waiting">
          {rateLimit.provider} is rate-limited until {formatClock(rateLimit.until)}.
        </Notice>
      )}
      {lostHosts && <Notice tone="waiting">Work has left hosts that were out of reach: {lostHosts.join(", ")}.</Notice>}
      {warnings.length > 0 && (
        <details>
          <summary>{plural(warnings.length, "warning")}</summary>
          {warnings.map((warning) => (
            <Notice key={warning} tone="waiting">
              <Message>{warning}</Message>
            </Notice>
          ))}
        </details>
      )}
      {merge?.refusal && <Notice tone="bad">Not merged: {merge.refusal}</Notice>}
    </div>
  );
}
