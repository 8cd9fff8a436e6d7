import { Button, NativeSelect } from "@mantine/core";
import { Focus, Maximize2, Minimize2, SquareArrowOutUpRight } from "lucide-react";
import { useState } from "react";
import { useReadOnly } from "../../api/access";
import { api, body } from "../../api/client";
import { type Bench, type Composition, ofComposition } from "../../api/workbench";
import { announcingFailure, useWrite } from "../../api/write";
import { IconButton } from "../../components/IconButton";
import { useAddress } from "../../lib/address";
import { useNarrow } from "../../lib/hooks";
import { Publish } from "./Publish";
import { usePreferences } from "./preferences";

const applyModes = [
  { value: "live", label: "Apply live" },
  { value: "review", label: "Review changes" },
];

const layouts = [
  { value: "place", label: "Place new nodes" },
  { value: "tidy", label: "Tidy after AI changes" },
];

export function Controls({
  bench,
  onFocus,
  onBreakOut,
}: {
  bench: Bench;
  onFocus: () => void;
  onBreakOut: () => void;
}) {
  const { id, applyMode } = bench.composition;
  const readOnly = useReadOnly();
  const narrow = useNarrow();
  const { params } = useAddress();
  const [preferences, prefer] = usePreferences();
  const [publishing, setPublishing] = useState(false);
  const setMode = useWrite((applyMode: Composition["applyMode"], once) =>
    body(api.PATCH("/compositions/{id}", { ...ofComposition(id), ...once, body: { applyMode } })),
  );
  const maximized = preferences.leftCollapsed && preferences.rightCollapsed;
  return (
    <>
      <NativeSelect
        size="xs"
        aria-label="The AI’s changes"
        data={applyModes}
        disabled={readOnly}
        value={applyMode}
        onChange={({ target }) => setMode.mutate(target.value === "review" ? "review" : "live", announcingFailure)}
      />
      {!narrow && (
        <>
          <NativeSelect
            size="xs"
            aria-label="Layout"
            data={layouts}
            value={preferences.applyLayout}
            onChange={({ target }) => prefer({ applyLayout: target.value === "tidy" ? "tidy" : "place" })}
          />
          <IconButton
            label={maximized ? "Restore panes" : "Maximize canvas"}
            icon={maximized ? Minimize2 : Maximize2}
            onClick={() => prefer({ leftCollapsed: !maximized, rightCollapsed: !maximized })}
          />
          {!params.has("chrome") && (
            <>
              <IconButton label={params.has("focus") ? "Leave focus" : "Focus"} icon={Focus} onClick={onFocus} />
              <IconButton label="Break out" icon={SquareArrowOutUpRight} onClick={onBreakOut} />
            </>
          )}
        </>
      )}
      <Button variant="filled" disabled={readOnly || bench.items.length === 0} onClick={() => setPublishing(true)}>
        Publish…
      </Button>
      {publishing && <Publish bench={bench} onClose={() => setPublishing(false)} />}
    </>
  );
}
