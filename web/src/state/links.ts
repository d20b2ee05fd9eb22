/** Only Share writes the fragment, and the first change after that clears it. */
import { effect, signal, untracked } from "@preact/signals";
import { decodeLink, encodeLink, LinkError, type Shared } from "relax-playground/link";
import { open } from "./keeping";
import { dismissTopic, notify } from "./notices";
import { update } from "./offline";
import { embedded } from "./ui";
import { parts, snapshot, WIDTHS, type Workspace } from "./workspace";

const lessonStart = async (name: string) => (await import("../lessons/start")).lessonStart(name);

/** The link that Share made, while it is still true. */
export const sharedLink = signal<string | null>(null);
let changes = 0;

export const pageAddress = () => location.origin + location.pathname;

function setFragment(fragment: string): void {
  history.replaceState(null, "", location.pathname + location.search + fragment);
}

async function toShared({ source, lesson, sizes, other, ...rest }: Workspace): Promise<Shared> {
  const settings = {
    ...rest,
    sizes: Object.keys(sizes).length > 0 ? sizes : undefined,
    // A second program that is out of sight must not be given away unawares.
    other: rest.view === "diff" ? (other ?? "") : undefined,
  };
  const unedited = lesson && (await lessonStart(lesson))?.source === source;
  return unedited ? { lesson, ...settings } : { source, lesson, ...settings };
}

export const currentFragment = async () => encodeLink(await toShared(snapshot()));

function complain(error: unknown): void {
  const newer = error instanceof LinkError && error.reason === "unknown-version";
  notify({
    topic: "link",
    urgent: true,
    text: `${(error as Error).message} Your text is as you left it.`,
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
    open(workspace, { own: shared.source !== undefined });
    setFragment(fragment);
    const { width = WIDTHS.usual, ignored = [] } = shared;
    const unusable = width < WIDTHS.least || width > WIDTHS.most ? [...ignored, "width"] : ignored;
    if (unusable.length === 0) return dismissTopic("link");
    const names = unusable.slice(0, 5).map((name) => `\`${name.slice(0, 40)}\``);
    notify({
      topic: "link",
      text: `The program is here, but this page cannot follow the link's ${names.join(", ")}.`,
    });
  } catch (error) {
    complain(error);
  }
}

export function followLinks(): void {
  effect(() => {
    parts();
    // An embed keeps no draft, so its link is all that a reload has to go by.
    if (changes++ > 0 && location.hash && !embedded) setFragment("");
    untracked(() => (sharedLink.value = null));
  });
  addEventListener("hashchange", () => void openLink());
  void openLink();
}
