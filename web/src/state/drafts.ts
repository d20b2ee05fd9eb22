/** How drafts are stored. docs/links.md has the format; every later release must read it. */
import { completeWorkspace, type Workspace } from "./desk";
import type { StorageArea } from "./storage-area";

export interface Draft {
  version: 1;
  id: string;
  /** Milliseconds since 1970. */
  savedAt: number;
  /** False for an example or a lesson that nobody has edited. */
  own: boolean;
  /** The file that it was opened from. */
  name?: string;
  workspace: Workspace;
}

const TAB_KEY = "relax-playground.draft";
/** One key for each draft, so that two tabs never rewrite one list. */
const keyOf = (id: string) => `${TAB_KEY}.${id}`;

function asDraft(value: unknown): Draft | undefined {
  const draft = value as Partial<Draft> | null | undefined;
  if (draft?.version !== 1 || typeof draft.workspace?.source !== "string") return undefined;
  return { ...(draft as Draft), workspace: completeWorkspace(draft.workspace) };
}

/** Twice what browsers allow a site. Offering them more only blocks the page. */
const mayFit = ({ workspace: { source, other = "" } }: Draft) =>
  source.length + other.length < 10 << 20;

export const newDraftId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
export const newestFirst = (a: Draft, b: Draft) => b.savedAt - a.savedAt;

/** Each write returns whether the draft was stored. */
export class DraftStore {
  constructor(readonly storage: { local: StorageArea; tab: StorageArea }) {}

  read(id: string): Draft | undefined {
    return asDraft(this.storage.local.read(keyOf(id)));
  }

  write(draft: Draft): boolean {
    return mayFit(draft) && this.storage.local.write(keyOf(draft.id), draft);
  }

  remove(id: string): void {
    this.storage.local.remove(keyOf(id));
  }

  list(): Draft[] {
    const { local } = this.storage;
    const keys = local.keys().filter((key) => key.startsWith(keyOf("")));
    return keys.flatMap((key) => asDraft(local.read(key)) ?? []).sort(newestFirst);
  }

  /** What a reload of this tab opens. */
  readTab(): Draft | undefined {
    return asDraft(this.storage.tab.read(TAB_KEY));
  }

  /** If that is refused, a reload must not pass an older text off as the present one. */
  writeTab(draft: Draft): void {
    const { tab } = this.storage;
    if (!(mayFit(draft) && tab.write(TAB_KEY, draft))) tab.remove(TAB_KEY);
  }
}
