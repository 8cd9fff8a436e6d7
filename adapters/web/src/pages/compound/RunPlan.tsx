import { Play } from "lucide-react";
import { useLocation } from "wouter";
import { useDenial } from "../../api/access";
import { api, body } from "../../api/client";
import { ofArtifact } from "../../api/compound";
import { announcingFailure, useWrite } from "../../api/write";
import { Guarded } from "../../components/Guarded";

export const isPlan = (artifact: string) => artifact.startsWith("plan:");

interface Props {
  project: string;
  artifact: string;
  variant?: string;
  /** The page shows the run itself. */
  stay?: boolean;
}

export function RunPlan({ project, artifact, variant, stay }: Props) {
  const [, navigate] = useLocation();
  const write = useWrite(async (id: string, once) => {
    const run = await body(api.POST("/compound/artifacts/{id}/run", { ...ofArtifact(project, id), ...once, body: {} }));
    if (!stay) navigate(`/runs/${run.id}`);
  });
  return (
    <Guarded
      reason={useDenial("member")}
      variant={variant}
      leftSection={<Play />}
      loading={write.isPending}
      onClick={() => write.mutate(artifact, announcingFailure)}
    >
      Run plan
    </Guarded>
  );
}
