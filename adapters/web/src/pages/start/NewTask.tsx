import { Stack, Textarea } from "@mantine/core";
import { getHotkeyHandler } from "@mantine/hooks";
import { useLocation } from "wouter";
import { useDenial } from "../../api/access";
import { api, body } from "../../api/client";
import type { StartRun } from "../../api/types";
import { useWrite } from "../../api/write";
import { Guarded } from "../../components/Guarded";
import { Sheet } from "../../components/Page";
import { Refusal } from "../../components/States";
import { useDraft } from "../../lib/hooks";
import { OptionFields, ProjectField } from "./Fields";
import { type Choosing, optionsOf } from "./options";

export function NewTask(form: Choosing) {
  const [, navigate] = useLocation();
  const denial = useDenial("member");
  const [text, setText, forget] = useDraft("task", "");
  const write = useWrite(async (add: StartRun & { text: string }, once) => {
    const task = await body(api.POST("/tasks", { ...once, body: add }));
    forget();
    navigate(`/tasks/${task.id}`);
  });
  const start = () => text.trim() && !denial && !write.isPending && write.mutate({ ...optionsOf(form.choices), text });
  return (
    <Sheet label="New task">
      <Stack gap="md" onKeyDown={getHotkeyHandler([["mod+Enter", start]])}>
        <Textarea
          label="What should be done?"
          placeholder="The first line becomes the title"
          autosize
          minRows={5}
          autoFocus
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
        <ProjectField {...form} />
        <OptionFields {...form} />
        <Refusal error={write.error} />
        <Guarded
          reason={denial}
          variant="filled"
          ml="auto"
          disabled={!text.trim() && !denial}
          loading={write.isPending}
          onClick={start}
        >
          Start task
        </Guarded>
      </Stack>
    </Sheet>
  );
}
