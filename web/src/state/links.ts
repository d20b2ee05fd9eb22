/** Only Share writes the fragment, and the first change after that clears it. */
import { effect, signal, untracked } from "@preact/signals";
import { decodeLink, encodeLink, LinkError, type Shared } from "relax-playground/link";
import { listNames } from "../words";
import { documents, open } from "./keeping";
import { notify } from "./notices";
import { update } from "./offline";
import { embedded, showPane } from "./ui";
import { desk, snapshot, view, WIDTHS, type Workspace } from "./workspace";

const lessonStart = async (name: string) =>
  (await import("../lessons/tour")).findLesson(name)?.start;

/** The link that Share made, while it is still true. */
export const sharedLink = signal<string | null>(null);
let changes = 0;

export const pageAddress = () => location.origin + location.pathname;

/** The history entry notes which document its link stands for. An embed's address never changes. */
function setFragment(fragment: string): void {
  if (embedded) return;
  const state = fragment ? { linkOf: documents.currentId } : null;
  history.replaceState(state, "", location.pathname + location.search + fragment);
}

const showsOwnLink = () =>
  embedded || (history.state as { linkOf?: string } | null)?.linkOf === documents.currentId;

const isEmpty = (value: unknown) =>
  typeof value === "object" && value !== null && Object.keys(value).length === 0;

/** An input stays when its parameter goes, but is out of sight, and so is left out of a link. */
function inputsInUse({ source, inputs }: Workspace): Workspace["inputs"] {
  const words = new Set(isEmpty(inputs) ? [] : source.match(/\p{ID_Continue}+/gu));
  return Object.fromEntries(Object.entries(inputs).filter(([name]) => words.has(name)));
}

async function toShared(workspace: Workspace): Promise<Shared> {
  const { source, lesson, other, ...rest } = { ...workspace, inputs: inputsInUse(workspace) };
  const start = lesson ? await lessonStart(lesson) : undefined;
  const unedited = start?.source === source;
  // A link without a text takes what it leaves out from the lesson.
  const isNeeded = ([name, value]: [string, unknown]) =>
    !isEmpty(value) || (unedited && name in start);
  const settings = {
    ...Object.fromEntries(Object.entries(rest).filter(isNeeded)),
    // A second program that is out of sight must not be given away unawares.
    other: rest.view === "diff" ? (other ?? "") : undefined,
  };
  return lesson && unedited ? { lesson, ...settings } : { source, lesson, ...settings };
}

export const currentFragment = async () => encodeLink(await toShared(snapshot()));

function complain(error: unknown): void {
  const newer = error instanceof LinkError && error.reason === "unknown-version";
  notify({
    topic: "link",
    urgent: true,
    text: (error as Error).message + (embedded ? "" : " Your text is as you left it."),
    action: newer ? { title: "Update", run: () => void update() } : undefined,
  });
}

/** Puts the link in the address bar, and returns whether it could. */
export async function share(): Promise<boolean> {
  const before = changes;
  try {
    const fragment = await currentFragment();
    if (changes !== before) return share();
    setFragment(fragment);
    sharedLink.value = pageAddress() + fragment;
    return true;
  } catch (error) {
    complain(error);
    return false;
  }
}

async function toWorkspace(shared: Shared): Promise<Partial<Workspace>> {
  if (shared.source !== undefined) return { width: WIDTHS.usual, ...shared };
  const start = await lessonStart(shared.lesson);
  if (!start) throw new Error("This link names a lesson that this page does not have.");
  return { ...start, ...shared };
}

async function openLink(): Promise<void> {
  const fragment = location.hash;
  try {
    const shared = await decodeLink(fragment);
    if (!shared) return;
    const workspace = await toWorkspace(shared);
    if (location.hash !== fragment) return;
    open(workspace, { own: shared.source !== undefined && !embedded });
    // A phone shows one pane, and a link that names a view is about that view.
    if (view.value !== "canonical" && !workspace.lesson) showPane("result");
    setFragment(fragment);
    const { width = WIDTHS.usual, ignored = [] } = shared;
    const unusable = width < WIDTHS.least || width > WIDTHS.most ? [...ignored, "width"] : ignored;
    if (unusable.length === 0) return;
    notify({
      topic: "link",
      lasting: true,
      text: `The program is here, but this page cannot follow the link's ${listNames(unusable)}.`,
    });
  } catch (error) {
    complain(error);
  }
}

/** `resumed` tells that the tab goes on with a document that it held before a reload. */
export function followLinks({ resumed }: { resumed: boolean }): void {
  effect(() => {
    desk.parts();
    if (changes++ > 0 && location.hash) setFragment("");
    untracked(() => (sharedLink.value = null));
  });
  addEventListener("hashchange", () => void openLink());
  // A document holds more than its link does: its name, and a second program that is out of sight.
  if (!(resumed && showsOwnLink())) void openLink();
}
