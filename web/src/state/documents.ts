/**
 * The documents of one tab. One is on the desk; the others are drafts. A document is written only
 * over its own draft, and one that storage refuses waits here, counted in `unsaved`, until it fits.
 */
import type { Transaction } from "@codemirror/state";
import { batch, effect, signal, untracked } from "@preact/signals";
import type { Desk, Workspace } from "./desk";
import { type Draft, type DraftStore, newDraftId, newestFirst } from "./drafts";
import { type Editor, isUndoOrRedo, overwrites } from "./editing";

interface Document extends Omit<Draft, "version" | "savedAt"> {
  changedAt: number;
  /** The `savedAt` of its draft when this tab last saw that; 0 if it has had none. */
  storedAt: number;
  /** Text was typed or pasted into it, as against opened or brought back by undo. */
  written: boolean;
}

export interface Listed extends Draft {
  status: "saved" | "unsaved" | "deleted";
}

export interface Origin {
  /** It joins the drafts even if it is never edited. */
  own?: boolean;
  name?: string;
}

/** A text of this length is saved at every key. Storage blocks, so a longer one waits for a pause. */
const SHORT_TEXT = 30_000;
const PAUSE_MILLISECONDS = 500;
const LONGEST_WAIT_MILLISECONDS = 15_000;

const sameWork = (a: Workspace, b: Workspace) =>
  a.source === b.source &&
  JSON.stringify({ ...a, source: "" }) === JSON.stringify({ ...b, source: "" });

/** These settings are written, as a text is, and take as long to write again. */
const writingOf = ({ passes, inputs }: Workspace) => JSON.stringify([passes, inputs]);
const sameWriting = (a: Workspace, b: Workspace) => writingOf(a) === writingOf(b);

const holdsWork = ({ own, workspace }: Document) => own && !!(workspace.source || workspace.other);

function toDraft({ id, own, name, workspace }: Document, savedAt: number): Draft {
  return { version: 1, id, savedAt, own, name, workspace };
}

function fromDraft({ id, own, name, workspace, savedAt }: Draft): Document {
  return { id, own, name, workspace, changedAt: savedAt, storedAt: savedAt, written: false };
}

export class Documents {
  /** How many documents hold work that storage has refused. */
  readonly unsaved = signal(0);
  /** Changes whenever another document takes the desk. */
  readonly opened = signal<{ name?: string }>({});
  /** Whether this tab has written a draft. */
  readonly hasStored = signal(false);

  readonly #desk: Desk;
  readonly #store: DraftStore;
  readonly #inLesson: () => boolean;
  readonly #refused = new Set<Document>();
  /** They can be brought back for as long as the page lasts. */
  readonly #deleted = new Map<string, Draft>();
  #current: Document;
  #lastTime = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #waitingSince = 0;

  /** `inLesson` tells whether a text that is pasted over a lesson's is meant for that lesson. */
  constructor(desk: Desk, store: DraftStore, inLesson: () => boolean) {
    this.#desk = desk;
    this.#store = store;
    this.#inLesson = inLesson;
    this.#current = this.#create({});
  }

  get currentId(): string {
    return this.#current.id;
  }

  /** Opens what the tab held before a reload, or else `first`. Returns whether it held anything. */
  start(first: Partial<Workspace>): boolean {
    const held = this.#store.readTab();
    if (held) this.#show(fromDraft(held), held.workspace);
    else this.#show(this.#create({}), first);
    for (const editor of [this.#desk.main, this.#desk.other]) {
      editor.onEdit = (edit) => this.#noteEdit(editor, edit);
    }
    effect(() => {
      this.#desk.parts();
      untracked(() => this.#saveSoon());
    });
    return held !== undefined;
  }

  /** Opens a new document. Returns the draft that holds the one before, if storage has it. */
  open(workspace: Partial<Workspace>, origin: Origin = {}): Draft | undefined {
    const kept = this.#saveCurrent();
    this.#show(this.#create(origin), workspace);
    return kept;
  }

  /** Goes on with a draft, as it is now. */
  resume(draft: Draft): void {
    this.#saveCurrent();
    const document = this.#refusedWith(draft.id) ?? fromDraft(this.#store.read(draft.id) ?? draft);
    this.#show(document, document.workspace);
  }

  /** Makes storage hold all that it should, whatever has happened to it since. */
  save(): void {
    for (const document of [...this.#refused]) {
      if (document !== this.#current) this.#keep(document);
    }
    this.#saveCurrent();
  }

  /** The newest first. */
  list(): Listed[] {
    this.save();
    const listed = new Map<string, Listed>();
    const add = (status: Listed["status"], drafts: Iterable<Draft>) => {
      for (const draft of drafts) listed.set(draft.id, { ...draft, status });
    };
    add("deleted", this.#deleted.values());
    add("saved", this.#store.list());
    add(
      "unsaved",
      [...this.#refused].map((document) => toDraft(document, document.changedAt)),
    );
    return [...listed.values()].sort(newestFirst);
  }

  delete(id: string): void {
    const refused = this.#refusedWith(id);
    const draft = refused ? toDraft(refused, refused.changedAt) : this.#store.read(id);
    if (draft) this.#deleted.set(id, draft);
    if (refused) this.#refused.delete(refused);
    this.#store.remove(id);
    this.save();
  }

  undelete(id: string): void {
    const draft = this.#deleted.get(id);
    this.#deleted.delete(id);
    if (draft) this.#keep({ ...fromDraft(draft), storedAt: 0, written: true });
  }

  /** No two changes share a time, so that drafts have one order. */
  #now(): number {
    return (this.#lastTime = Math.max(Date.now(), this.#lastTime + 1));
  }

  #create({ own = false, name }: Origin): Document {
    const workspace = this.#desk.snapshot();
    return fromDraft({ version: 1, id: newDraftId(), savedAt: 0, own, name, workspace });
  }

  #refusedWith(id: string): Document | undefined {
    return [...this.#refused].find((document) => document.id === id);
  }

  #show(document: Document, workspace: Partial<Workspace>): void {
    batch(() => {
      this.#desk.show(workspace);
      document.workspace = this.#desk.snapshot();
      this.#makeCurrent(document);
    });
  }

  #makeCurrent(document: Document): void {
    document.changedAt ||= this.#now();
    this.#current = document;
    this.opened.value = { name: document.name };
  }

  #noteEdit(editor: Editor, edit: Transaction): void {
    const desk = this.#desk;
    if (overwrites(edit)) {
      if (editor === desk.main) this.#startAnotherProgram();
      else if (!desk.otherIsCopy()) this.#branch({ name: this.#current.name });
    }
    this.#current.own = true;
    this.#current.written ||= !isUndoOrRedo(edit);
  }

  /** What replaces a whole text is a new document, so the old one stays among the drafts. */
  #branch(origin: Origin): void {
    this.#saveCurrent();
    this.#makeCurrent(this.#create(origin));
  }

  #startAnotherProgram(): void {
    const { lesson } = this.#desk.settings;
    this.#branch({});
    if (lesson.peek() && this.#inLesson()) return;
    lesson.value = undefined;
    this.#desk.dropUnseen();
  }

  #saveSoon(): void {
    const { main, other } = this.#desk;
    if (this.#timer === undefined) this.#waitingSince = performance.now();
    const overdue = performance.now() - this.#waitingSince > LONGEST_WAIT_MILLISECONDS;
    const isShort = main.doc.value.length + other.doc.value.length <= SHORT_TEXT;
    if (overdue || isShort) return void this.#saveCurrent();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#saveCurrent(), PAUSE_MILLISECONDS);
  }

  #saveCurrent(): Draft | undefined {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const document = this.#current;
    const workspace = this.#desk.snapshot();
    if (!sameWork(workspace, document.workspace)) {
      // A lesson's task may be to change any setting.
      if (workspace.lesson || !sameWriting(workspace, document.workspace)) document.own = true;
      document.workspace = workspace;
      document.changedAt = this.#now();
    }
    const kept = this.#keep(document);
    this.#store.writeTab(toDraft(document, document.storedAt));
    // Undo that brings a file's text back brings its name too.
    if (kept?.name && !document.name) this.opened.value = { name: (document.name = kept.name) };
    return kept;
  }

  /** Returns the stored draft that holds the document, and counts it as unsaved if none does. */
  #keep(document: Document): Draft | undefined {
    const kept = holdsWork(document) ? this.#write(document) : undefined;
    if (kept || !holdsWork(document)) this.#refused.delete(document);
    else this.#refused.add(document);
    this.unsaved.value = this.#refused.size;
    return kept;
  }

  #write(document: Document): Draft | undefined {
    const stored = this.#store.read(document.id);
    if (stored && sameWork(stored.workspace, document.workspace)) {
      document.storedAt = stored.savedAt;
      return stored;
    }
    // Another tab has written to this draft, so this one goes on under a new id.
    if (stored && stored.savedAt !== document.storedAt) {
      Object.assign(document, { id: newDraftId(), storedAt: 0 });
    }
    const isNew = !document.storedAt && !document.written && !this.#refused.has(document);
    const twin = isNew ? this.#twinOf(document) : undefined;
    if (twin) return twin;
    const draft = toDraft(document, Math.max(document.changedAt, document.storedAt + 1));
    if (!this.#store.write(draft)) return undefined;
    document.storedAt = draft.savedAt;
    this.hasStored.value = true;
    return draft;
  }

  /** A link or a file that is opened again needs no second draft until it is changed. */
  #twinOf({ name, workspace }: Document): Draft | undefined {
    const drafts = this.#store.list().filter((each) => each.workspace.lesson === workspace.lesson);
    // A lesson opens at its newest draft, so an older one cannot stand in.
    const candidates = workspace.lesson ? drafts.slice(0, 1) : drafts;
    // Nor can one whose edits are waiting to be written over it.
    return candidates
      .filter((draft) => !this.#refusedWith(draft.id) && (!name || draft.name === name))
      .find((draft) => sameWork(draft.workspace, workspace));
  }
}
