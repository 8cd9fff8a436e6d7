import { download as save } from "../../lib/download";
import { type Json, parsed, printed, textOf } from "../../lib/json";
import { isDrawable } from "./document";

const largest = 1 << 20;

export async function readWorkflow(file: File) {
  if (file.size > largest) throw new Error(`${file.name} is larger than 1 MiB, the most that can be imported.`);
  const content = parsed(await file.text()); // That drops a byte order mark.
  if (content === undefined) throw new Error(`${file.name} is not JSON in UTF-8.`);
  if (!isDrawable(content))
    throw new Error(`${file.name} is not a workflow: it needs lists of nodes and edges, each with an id of its own.`);
  return content;
}

export function download(workflow: Json) {
  const address = URL.createObjectURL(new Blob([printed(workflow)], { type: "application/json" }));
  save(address, `${textOf(workflow.name) || "workflow"}.json`);
  URL.revokeObjectURL(address);
}
