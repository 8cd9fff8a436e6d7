import { ListChecks } from "lucide-react";
import type { TaskDetail } from "../../api/types";
import { Markdown } from "../../components/Markdown";
import { Output } from "../../components/Output";
import { Section, Sheet } from "../../components/Page";
import { Empty } from "../../components/States";
import { Chip } from "../../components/Status";

/** The latest run of the gates, and the latest review. Earlier ones are in the conversation. */
export function Checks({ task: { gates, gateResults, review, failure, testOf } }: { task: TaskDetail }) {
  const commands = [...gateResults.map((result) => result.command), ...gates.slice(gateResults.length)];
  if (testOf && !failure) return <Empty icon={ListChecks} title="The Studio shows a test run’s checks" />;
  if (commands.length === 0 && !review && !failure) {
    return (
      <Empty icon={ListChecks} title="Nothing checks this task">
        <p>
          It has no gate. Name some in <code>turnlog.toml</code>, or when you start a run.
        </p>
      </Empty>
    );
  }
  return (
    <Sheet label="Checks">
      {[...commands.entries()].map(([place, command]) => {
        const result = gateResults[place];
        return (
          <Section key={place} title={command} aside={<Result result={result} />}>
            {result && result.exitCode !== null && (
              <Output label={`Output of gate ${place + 1}`}>{result.output}</Output>
            )}
          </Section>
        );
      })}
      {review && (
        <Section
          title="Review"
          aside={review.verdict === "pass" ? <Chip tone="good">Passed</Chip> : <Chip tone="bad">Failed</Chip>}
        >
          <Markdown>{review.findings}</Markdown>
        </Section>
      )}
      {failure && (
        <Section title="Why it stopped">
          <Markdown>{failure}</Markdown>
        </Section>
      )}
    </Sheet>
  );
}

function Result({ result }: { result?: TaskDetail["gateResults"][number] }) {
  if (!result) return <Chip>Not run</Chip>;
  if (result.exitCode === null) return <Chip tone="busy">Running</Chip>;
  if (result.timedOut) return <Chip tone="bad">Timed out</Chip>;
  return result.exitCode === 0 ? <Chip tone="good">Passed</Chip> : <Chip tone="bad">Exit {result.exitCode}</Chip>;
}
