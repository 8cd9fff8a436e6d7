import { BookOpenText, Columns3, DraftingCompass, Inbox, ScrollText, Settings, Sprout, Workflow } from "lucide-react";

/** The parts of the app. A new surface adds its entry here, and its routes to App. `also` are other paths of a part. */
export const sections = [
  { label: "Board", path: "/", icon: Columns3, key: "b", also: ["/new"] },
  { label: "Runs", path: "/runs", icon: Workflow, key: "r" },
  { label: "Compound", path: "/compound", icon: Sprout, key: "c" },
  { label: "Workbench", path: "/workbench", icon: DraftingCompass, key: "w", also: ["/catalog", "/workflow-runs"] },
  { label: "Skills", path: "/skills", icon: BookOpenText, key: "k" },
  { label: "Inbox", path: "/inbox", icon: Inbox, key: "i" },
  { label: "Events", path: "/events", icon: ScrollText, key: "e" },
  { label: "Settings", path: "/settings", icon: Settings, key: "s" },
];
