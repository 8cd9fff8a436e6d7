import { NativeSelect, Stack } from "@mantine/core";
import { useDebouncedValue } from "@mantine/hooks";
import { keepPreviousData, useQuery } from "@tanstack/react-query";
import { Play } from "lucide-react";
import { lazy, Suspense } from "react";
import { useLocation } from "wouter";
import { useDenial } from "../../api/access";
import { api, body } from "../../api/client";
import { queries } from "../../api/queries";
import type { StartRun } from "../../api/types";
import { useWrite } from "../../api/write";
import { Guarded } from "../../components/Guarded";
import { Footer, Sheet } from "../../components/Page";
import { Panes } from "../../components/Panes";
import { Loading, Refusal } from "../../components/States";
import { plural } from "../../lib/format";
import { useDraft, useNarrow, useParam } from "../../lib/hooks";
import { OptionFields, ProjectField } from "./Fields";
import { type Choosing, optionsOf } from "./options";
import { PlanPreview } from "./PlanPreview";
import css from "./start.module.css";

const Editor = lazy(() => import("../../components/Editor"));

const example = "# Title\n\n### Task 1: Add the parser\n\n### Task 2: Use it\n\n**Blocked by:** 1";

export function NewPlan(form: Choosing) {
  const denial = useDenial("member");
  const narrow = useNarrow();
  const [, navigate] = useLocation();
  const [plan, pick] = useParam("plan");
  const [planText, setPlanText, forget] = useDraft("plan", "");
  const plans = useQuery(queries.plans(form.choices.project)).data ?? [];
  const unlisted = plan && !plans.some(({ path }) => path === plan) ? [plan] : [];

  const given = !!(plan || planText.trim());
  const request: StartRun = { ...optionsOf(form.choices), ...(plan ? { plan } : { planText }) };
  const [settled] = useDebouncedValue(given ? JSON.stringify(request) : "", 300);
  const preview = useQuery({
    queryKey: ["preview", settled],
    queryFn: () => body(api.POST("/runs/preview", { body: JSON.parse(settled) })),
    enabled: !!settled && !denial,
    placeholderData: keepPreviousData,
    gcTime: 0,
  });
  const write = useWrite(async (start: StartRun, once) => {
    const run = await body(api.POST("/runs", { ...once, body: start }));
    if (!plan) forget();
    navigate(`/runs/${run.id}`);
  });
  // What starts is what has been previewed.
  const ready = settled === JSON.stringify(request) && preview.isSuccess && !preview.isPlaceholderData;

  const shown = (
    <PlanPreview
      preview={given && !denial ? preview : undefined}
      onGates={(gates) => form.choose({ gates: gates.join("\n") })}
    />
  );
  const fields = (
    <Sheet label="Plan and options">
      <Stack gap="md">
        <ProjectField {...form} />
        <NativeSelect
          label="Plan"
          value={plan}
          onChange={({ target }) => pick(target.value)}
          data={[
            { value: "", label: "Paste one" },
            ...plans.map(({ path, title }) => ({ value: path, label: title ? `${title} (${path})` : path })),
            ...unlisted,
          ]}
        />
        {!plan && (
          <div className={css.editor}>
            <Suspense fallback={<Loading />}>
              <Editor path="plan.md" text={planText} hint={example} onChange={setPlanText} />
            </Suspense>
          </div>
        )}
        {narrow && <div className={css.preview}>{shown}</div>}
        <OptionFields {...form} many />
      </Stack>
    </Sheet>
  );
  return (
    <>
      {narrow ? (
        fields
      ) : (
        <Panes name="start" sizes={[440, undefined]}>
          {fields}
          {shown}
        </Panes>
      )}
      <Footer>
        <Refusal error={write.error} />
        <p className="muted clip">
          {ready &&
            `${plural(preview.data.tasks.length, "task")} for ${preview.data.agent.name}, landing on ${preview.data.branch}`}
        </p>
        <Guarded
          reason={denial}
          variant="filled"
          leftSection={<Play />}
          disabled={!ready && !denial}
          loading={write.isPending}
          onClick={() => write.mutate(request)}
        >
          Start run
        </Guarded>
      </Footer>
    </>
  );
}
