import { Group } from "@mantine/core";
import { Play } from "lucide-react";
import { useState } from "react";
import { useDenial } from "../../api/access";
import { api, body } from "../../api/client";
import { useWrite } from "../../api/write";
import { formatDuration } from "../../lib/format";
import type { Json } from "../../lib/json";
import { Guarded } from "../Guarded";
import { Output } from "../Output";
import { Section, Sheet } from "../Page";
import { Refusal } from "../States";
import { Chip } from "../Status";
import { Form } from "./controls";
import { defaultsOf, Values } from "./Values";

export function ToolTest({ tool }: { tool: Json }) {
  const [values, setValues] = useState(() => defaultsOf(tool.parameters));
  const test = useWrite(() => body(api.POST("/tools/test", { body: { tool, arguments: values } })));
  const result = test.data;
  return (
    <Sheet label="Test">
      <Form readOnly={false}>
        <Values fields={tool.parameters} value={values} onChange={setValues} />
        <Group gap={10}>
          <Guarded
            reason={useDenial("member")}
            variant="filled"
            leftSection={<Play />}
            loading={test.isPending}
            onClick={() => test.mutate()}
          >
            Run test
          </Guarded>
          <p className="muted">This runs the script on the server’s machine, with all its effects.</p>
        </Group>
        <Refusal error={test.error} />
      </Form>
      {result && (
        <Section
          title="Result"
          aside={
            <Chip tone={result.timedOut || result.exitCode ? "bad" : "good"}>
              {result.timedOut ? "Timed out" : `Exit ${result.exitCode}`} · {formatDuration(result.durationMs)}
            </Chip>
          }
        >
          <Output label="Standard output">{result.stdout}</Output>
          {result.stderr && <Output label="Standard error">{result.stderr}</Output>}
        </Section>
      )}
    </Sheet>
  );
}
