/** Joins the documents to the page: what it says and shows as they switch, and when they are saved. */
import { effect } from "@preact/signals";
import { type Example, EXAMPLES } from "../../examples";
import { Documents, type Origin } from "./documents";
import { type Draft, DraftStore } from "./drafts";
import { dismissAboutDocument, notify } from "./notices";
import { askForPersistence, storage } from "./storage";
import { caption, embedded, showPane, showSidePanel, sidePanel } from "./ui";
import { desk, lesson, main, WIDTHS, type Workspace } from "./workspace";

const RETRY_MILLISECONDS = 5000;
/** Another tab that is being typed in writes at every key. */
const SETTLE_MILLISECONDS = 300;

export const documents = new Documents(
  desk,
  new DraftStore(storage),
  () => sidePanel.peek() === "lessons",
);

function showLesson(): void {
  if (lesson.peek() && !embedded) showSidePanel("lessons");
}

export function restore(draft: Draft): void {
  documents.resume(draft);
  showLesson();
}

/** Opens a new document, and says where the last one went. */
export function open(workspace: Partial<Workspace>, origin?: Origin): void {
  // A lesson's width was chosen to fit beside its panel, and not by the user.
  const width = lesson.peek() && !sidePanel.peek() ? { width: fittingWidth() } : {};
  const kept = documents.open({ ...width, ...workspace }, origin);
  showLesson();
  if (!kept) return;
  notify({
    topic: "replaced",
    text: "What you had before is kept under Drafts.",
    action: { title: "Restore", run: () => restore(kept) },
  });
}

export function openExample({ source, invitation, settings }: Example): void {
  open({ ...settings, source });
  caption.value = invitation;
  showPane("program");
  // On a touch screen, focus would raise the keyboard over the example.
  if (matchMedia("(pointer: fine)").matches) main.view.focus();
}

/** The first output fills its pane, so that the ruler is in sight. */
function fittingWidth(): number {
  const room = innerWidth < 700 ? innerWidth : innerWidth / 2;
  const paneColumns = innerWidth < 860 ? (room - 50) / 8.4 : (room - 64) / 9.6;
  return Math.min(Math.floor(paneColumns / 5) * 5, WIDTHS.usual);
}

function saveAtEveryChance(): void {
  const save = () => documents.save();
  addEventListener("pagehide", save);
  document.addEventListener("visibilitychange", save);
  if (embedded) return;
  addEventListener("beforeunload", (event) => {
    save();
    if (documents.unsaved.value > 0) event.preventDefault();
  });
  let settling: ReturnType<typeof setTimeout> | undefined;
  addEventListener("storage", () => {
    clearTimeout(settling);
    settling = setTimeout(save, SETTLE_MILLISECONDS);
  });
  effect(() => {
    if (documents.unsaved.value === 0) return;
    const retrying = setInterval(save, RETRY_MILLISECONDS);
    return () => clearInterval(retrying);
  });
  documents.hasStored.subscribe((stored) => void (stored && askForPersistence()));
}

/** Returns whether the tab goes on with a text that it held before. */
export function keepDrafts(): boolean {
  documents.opened.subscribe(({ name = "" }) => {
    caption.value = name;
    dismissAboutDocument();
  });
  // An embed shows its link's program or none, so that a reader takes no other for it.
  const first = embedded && location.hash ? "" : EXAMPLES[0].source;
  const resumed = documents.start({ source: first, width: fittingWidth() });
  showLesson();
  const source = main.doc.value.toString();
  const example = EXAMPLES.find((candidate) => candidate.source === source);
  caption.value ||= example?.invitation ?? "";
  // With the cursor on its first binding, the first screen shows the link and Explain at work.
  if (example === EXAMPLES[0])
    main.view.dispatch({ selection: { anchor: source.search(/\w+ = /) } });
  saveAtEveryChance();
  return resumed && source !== "";
}
