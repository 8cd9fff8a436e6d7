import { Button } from "@mantine/core";
import { FlaskConical } from "lucide-react";
import { Link } from "wouter";

/** Stands in for the actions of a task or a run that is a skill's test, since those would be refused. */
export function OpenInStudio({ skill, run }: { skill: number; run: string }) {
  return (
    <Button component={Link} href={`/skills/${skill}/studio?run=${run}`} leftSection={<FlaskConical />}>
      Open in Studio
    </Button>
  );
}
