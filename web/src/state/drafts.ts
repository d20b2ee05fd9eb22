/** How drafts are stored. docs/links.md has the format; every later release must read it. */
import { storage } from "./storage";
import type { Workspace } from "./workspace";

export interface Draft {
  version: 1;
  id: string;
  /** Milliseconds since 1970. */
  savedAt: number;
  /** False for an example or a lesson that nobody has edited. */
  own: boolean;
  workspace: Workspace;
}

const TAB_KEY = "relax-playground.draft";
/** One key for each draft, so that two tabs never rewrite one list. */
const keyOf = (id: string) => `${TAB_KEY}.${id}`;

/** Drafts that storage refused. They last as long as the page. */
const unstored = new Map<string, Draft>();

function asDraft(value: unknown): Draft | undefined {
  const draft = value as Partial<Draft> | null | undefined;
  const readable = draft?.version === 1 && typeof draft.workspace?.source === "string";
  return readable ? (draft as Draft) : undefined;
}

/** Twice what browsers allow a site. Offering them more only blocks the page. */
const mayFit = ({ workspace: { source, other = "" } }: Draft) =>
  source.length + other.length < 10 << 20;

export const newDraftId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const readTabDraft = () => asDraft(storage.session.read(TAB_KEY));
export const writeTabDraft = (draft: Draft) =>
  mayFit(draft) && storage.session.write(TAB_KEY, draft);
export const readDraft = (id: string) => unstored.get(id) ?? asDraft(storage.local.read(keyOf(id)));
export const hasUnstoredDrafts = () => unstored.size > 0;

export function writeDraft(draft: Draft): boolean {
  const stored = mayFit(draft) && storage.local.write(keyOf(draft.id), draft);
  if (stored) unstored.delete(draft.id);
  else unstored.set(draft.id, draft);
  return stored;
}

export function deleteDraft(id: string): void {
  unstored.delete(id);
  storage.local.remove(keyOf(id));
}

/** The newest first. */
export function listDrafts(): Draft[] {
  const prefix = keyOf("");
  const keys = storage.local.keys().filter((key) => key.startsWith(prefix));
  const ids = new Set([...keys.map((key) => key.slice(prefix.length)), ...unstored.keys()]);
  return [...ids].flatMap((id) => readDraft(id) ?? []).sort((a, b) => b.savedAt - a.savedAt);
}
