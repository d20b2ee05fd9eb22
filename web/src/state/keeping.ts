/** Saves the workspace as it changes, and before anything replaces it. */
import { batch, effect, signal, untracked } from "@preact/signals";
import { EXAMPLES } from "../../examples";
import * as drafts from "./drafts";
import { dismissTopic, notify } from "./notices";
import { caption, embedded, pane, showSidePanel, sidePanel } from "./ui";
import {
  main,
  other,
  parts,
  replaceWorkspace,
  snapshot,
  WIDTHS,
  type Workspace,
} from "./workspace";

/** A text of this length is saved at every key. Storage blocks, so a longer one waits for a pause. */
const SHORT_TEXT = 30_000;
const PAUSE_MILLISECONDS = 500;
const LONGEST_WAIT_MILLISECONDS = 15_000;

type Identity = Pick<drafts.Draft, "id" | "savedAt" | "own">;

const newIdentity = (own = false): Identity => ({ id: drafts.newDraftId(), savedAt: 0, own });

let identity = newIdentity();
/** The texts as they were opened or last saved. */
let settledTexts = parts().texts;
let timer: ReturnType<typeof setTimeout> | undefined;
let waitingSince = 0;

/** Storage refused the last save. */
export const unsaved = signal(false);
export const currentDraftId = () => identity.id;

/** Another tab has written to this draft, so this one goes on under a new name. */
function forkIfShared(): void {
  const stored = drafts.readDraft(identity.id);
  if (stored && stored.savedAt !== identity.savedAt) identity.id = drafts.newDraftId();
}

function save(): void {
  clearTimeout(timer);
  timer = undefined;
  const workspace = snapshot();
  // An empty editor is not worth a place in the list, and must not take that of its last text.
  if (!workspace.source && !workspace.other) identity = newIdentity();
  if (identity.own) forkIfShared();
  identity.savedAt = Date.now();
  const draft: drafts.Draft = { version: 1, ...identity, workspace };
  const inTab = drafts.writeTabDraft(draft);
  unsaved.value = draft.own && !(drafts.writeDraft(draft) && inTab) && !embedded;
}

export function savePending(): void {
  if (timer !== undefined) save();
}

function noteChange(): void {
  const { texts } = parts();
  untracked(() => {
    if (texts.some((text, index) => text !== settledTexts[index])) identity.own = true;
    settledTexts = texts;
    if (timer === undefined) waitingSince = performance.now();
    const overdue = performance.now() - waitingSince > LONGEST_WAIT_MILLISECONDS;
    if (overdue || main.doc.value.length + other.doc.value.length <= SHORT_TEXT) return save();
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MILLISECONDS);
  });
}

/** What replaces a whole text is a new draft, so the old one stays in the list. */
function startAnother(): void {
  savePending();
  identity = newIdentity();
  caption.value = "";
}

function load(workspace: Partial<Workspace>, next: Identity): void {
  savePending();
  batch(() => {
    identity = { id: next.id, savedAt: next.savedAt, own: next.own };
    replaceWorkspace(workspace);
    settledTexts = parts().texts;
    caption.value = "";
    if (workspace.lesson && !embedded) showSidePanel("lessons");
  });
}

export function restore(draft: drafts.Draft): void {
  dismissTopic("replaced");
  load(draft.workspace, draft);
}

/** Replaces the workspace. With `own`, the new one joins the drafts even if it is never edited. */
export function open(workspace: Partial<Workspace>, { own = false } = {}): void {
  savePending();
  const previous = identity.own ? drafts.readDraft(identity.id) : undefined;
  const sameTexts = (draft: drafts.Draft) =>
    draft.workspace.source === workspace.source && draft.workspace.other === workspace.other;
  const twin = own ? drafts.listDrafts().find(sameTexts) : undefined;
  load(workspace, twin ?? newIdentity(own));
  if (!previous || previous.id === twin?.id) return;
  notify({
    topic: "replaced",
    text: "What you had before is kept under Drafts.",
    brief: sidePanel.peek() !== null,
    action: { title: "Restore", run: () => restore(previous) },
  });
}

export function openExample({ source, invitation }: (typeof EXAMPLES)[number]): void {
  open({ source });
  caption.value = invitation;
  pane.value = "program";
  // On a touch screen, focus would raise the keyboard over the example.
  if (matchMedia("(pointer: fine)").matches) main.view.focus();
}

/** The first output fills its pane, so that the ruler is in sight. */
function fittingWidth(): number {
  const room = innerWidth < 700 ? innerWidth : innerWidth / 2;
  const paneColumns = innerWidth < 860 ? (room - 50) / 8.4 : (room - 64) / 9.6;
  return Math.min(Math.floor(paneColumns / 5) * 5, WIDTHS.usual);
}

export function keepDrafts(): void {
  const draft = drafts.readTabDraft();
  if (draft) restore(draft);
  else open({ source: EXAMPLES[0].source, width: fittingWidth() });
  effect(noteChange);
  main.onOverwrite = other.onOverwrite = startAnother;
  const { source } = snapshot();
  const example = EXAMPLES.find((candidate) => candidate.source === source);
  caption.value = example?.invitation ?? "";
  // With the cursor on its first binding, the first screen shows the link and Explain at work.
  if (example === EXAMPLES[0])
    main.view.dispatch({ selection: { anchor: source.search(/\w+ = /) } });

  addEventListener("pagehide", savePending);
  document.addEventListener("visibilitychange", savePending);
  addEventListener("beforeunload", (event) => {
    savePending();
    if (!embedded && (unsaved.value || drafts.hasUnstoredDrafts())) event.preventDefault();
  });
}
