/** A tab without a browser: the page's own documents, on CodeMirror's state and a storage in memory. */
import { history, redo, undo } from "@codemirror/commands";
import { EditorState } from "@codemirror/state";
import { batch, signal } from "@preact/signals";
import { importFromPage } from "../support/web-module.js";

const { createSettings, Desk } = await importFromPage("state/desk");
const { Documents } = await importFromPage("state/documents");
const { DraftStore } = await importFromPage("state/drafts");
const { isEdit, openText, ownHistory } = await importFromPage("state/editing");
const { storageArea } = await importFromPage("state/storage-area");

/** Web storage. `limits.room` is its quota in characters, and `limits.blocked` switches it off. */
export function memory() {
  const items = {};
  const limits = { room: Infinity, blocked: false };
  const raw = Object.setPrototypeOf(items, {
    getItem: (key) => items[key] ?? null,
    removeItem: (key) => delete items[key],
    setItem(key, value) {
      const size = Object.values({ ...items, [key]: value }).join("").length;
      if (size > limits.room) throw new Error("Full.");
      items[key] = value;
    },
  });
  const area = storageArea(() => {
    if (limits.blocked) throw new Error("Denied.");
    return raw;
  });
  return { items, limits, area };
}

class Editor {
  state = EditorState.create({ extensions: [history(), ownHistory] });
  doc = signal(this.state.doc);

  dispatch = (transaction) =>
    batch(() => {
      this.state = transaction.state;
      if (isEdit(transaction)) this.onEdit?.(transaction);
      this.doc.value = this.state.doc;
    });

  get text() {
    return this.state.doc.toString();
  }

  #update(spec) {
    this.dispatch(this.state.update(spec));
  }

  setText(text) {
    this.#update(openText(this.state, text));
  }

  type(insert) {
    this.#update({ changes: { from: this.text.length, insert }, userEvent: "input.type" });
  }

  pasteOver(text) {
    this.#update({ selection: { anchor: 0, head: this.text.length } });
    this.#update({ ...this.state.replaceSelection(text), userEvent: "input.paste" });
  }

  undo = () => undo(this);
  redo = () => redo(this);
}

export const EXAMPLE = "the first example";

export function openTab(local = memory(), session = memory()) {
  const [main, other, settings] = [new Editor(), new Editor(), createSettings()];
  const desk = new Desk(main, other, settings, signal(0));
  const store = new DraftStore({ local: local.area, tab: session.area });
  const tab = { main, other, settings, desk, local, session, lessonsShown: false };
  tab.documents = new Documents(desk, store, () => tab.lessonsShown);
  tab.documents.start({ source: EXAMPLE });
  tab.reload = () => {
    tab.documents.save();
    return openTab(local, session);
  };
  return tab;
}

/** The workspaces that storage really holds. */
export const stored = (local) =>
  Object.values(local.items).map((item) => JSON.parse(item).workspace);
