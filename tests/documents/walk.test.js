/**
 * Random walks that hold one rule: every text that the user left can be found again, or the page is
 * saying, right then, that it is not saved.
 */
import { EXAMPLE, memory, openTab, stored } from "./tab.js";

const WALKS = 60;
const STEPS = 80;

function seeded(seed) {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}

class Walk {
  local = memory();
  /** The texts that the user left, and has neither edited, deleted nor knowingly given up since. */
  left = new Set();
  links = [];
  texts = 0;

  constructor(seed) {
    this.random = seeded(seed);
    this.tabs = [this.arrive(openTab(this.local))];
  }

  pick = (choices) => choices[this.random(choices.length)];
  newText = () => `<${this.texts++}>${"x".repeat(this.pick([0, 10, 200]))}`;
  isStored = (text) => stored(this.local).some(({ source }) => source === text);

  /** `seen` is all that undo and redo may show. */
  arrive(tab) {
    return Object.assign(tab, { seen: new Set([tab.main.text]) });
  }

  isWork = ({ main: { text } }) => text !== "" && text !== EXAMPLE;

  leave(tab) {
    if (this.isWork(tab)) this.left.add(tab.main.text);
  }

  switchTo(tab, source, open) {
    this.leave(tab);
    open();
    expect(tab.main.text).toBe(source);
    this.arrive(tab);
  }

  openLink(tab, source) {
    this.switchTo(tab, source, () => tab.documents.open({ source }, { own: true }));
  }

  edit(tab, change) {
    const before = tab.main.text;
    change();
    if (tab.main.text !== before) this.left.delete(before);
  }

  travel(tab, move) {
    this.edit(tab, move);
    expect([...tab.seen]).toContain(tab.main.text);
  }

  /** The page asks before it goes while anything is unsaved, and this user goes anyway. */
  unload(tab) {
    this.leave(tab);
    for (const { status, workspace } of tab.documents.list()) {
      if (status === "unsaved") this.left.delete(workspace.source);
    }
  }

  ACTIONS = {
    type: (tab) => {
      this.edit(tab, () => tab.main.type(this.newText()));
      tab.seen.add(tab.main.text);
    },
    paste: (tab) => {
      this.leave(tab);
      tab.main.pasteOver(this.pick(["", this.newText(), this.newText()]));
      tab.seen.add(tab.main.text);
    },
    undo: (tab) => this.travel(tab, tab.main.undo),
    redo: (tab) => this.travel(tab, tab.main.redo),
    resize: (tab) => (tab.settings.width.value = 20 + this.random(100)),
    example: (tab) => this.switchTo(tab, EXAMPLE, () => tab.documents.open({ source: EXAMPLE })),
    link: (tab) => {
      this.links.push(this.newText());
      this.openLink(tab, this.links.at(-1));
    },
    back: (tab) => this.links.length && this.openLink(tab, this.pick(this.links)),
    draft: (tab) => {
      const draft = this.pick(tab.documents.list().filter(({ status }) => status !== "deleted"));
      if (draft) this.switchTo(tab, draft.workspace.source, () => tab.documents.resume(draft));
    },
    deleteOrUndo: (tab) => {
      const draft = this.pick(tab.documents.list());
      if (!draft) return;
      if (draft.status === "deleted") {
        tab.documents.undelete(draft.id);
        this.left.add(draft.workspace.source);
      } else {
        tab.documents.delete(draft.id);
        this.left.delete(draft.workspace.source);
      }
    },
    reload: (tab) => {
      this.unload(tab);
      const next = this.arrive(tab.reload());
      if (!tab.session.limits.blocked) expect(next.main.text).toBe(tab.main.text);
      this.tabs[this.tabs.indexOf(tab)] = next;
    },
    secondTab: (tab) => {
      if (this.tabs.length === 1) return this.tabs.push(this.arrive(openTab(this.local)));
      this.unload(tab);
      this.tabs = this.tabs.filter((other) => other !== tab);
    },
    storage: (tab) => {
      this.local.limits.room = this.pick([0, 600, 2000, Infinity]);
      this.local.limits.blocked = tab.session.limits.blocked = this.random(5) === 0;
    },
  };

  step() {
    const tab = this.pick(this.tabs);
    const name = this.pick(["type", "undo", ...Object.keys(this.ACTIONS)]);
    this.ACTIONS[name](tab);
    this.tellOthers(tab);
    this.check(name);
  }

  /** As the storage event does. */
  tellOthers(writer) {
    for (const tab of this.tabs.filter((each) => each !== writer)) {
      const before = JSON.stringify(this.local.items);
      tab.documents.save();
      if (JSON.stringify(this.local.items) !== before) this.tellOthers(tab);
    }
  }

  check(after) {
    const warning = this.tabs.filter((tab) => tab.documents.unsaved.value > 0);
    const present = this.tabs.filter(this.isWork).map((tab) => tab.main.text);
    const missing = [...this.left, ...present].filter((text) => !this.isStored(text));
    if (missing.length === 0) return;
    const offered = warning.flatMap((tab) => tab.documents.list());
    const lost = missing.filter((text) => !offered.some((each) => each.workspace.source === text));
    expect({ after, lost }).toEqual({ after, lost: [] });
  }
}

test.each(Array.from({ length: WALKS }, (_, seed) => seed))("walk %i loses nothing", (seed) => {
  const walk = new Walk(seed);
  for (let step = 0; step < STEPS; step++) walk.step();

  Object.assign(walk.local.limits, { room: Infinity, blocked: false });
  for (const tab of walk.tabs) tab.documents.save();
  expect(walk.tabs.map((tab) => tab.documents.unsaved.value)).toEqual(walk.tabs.map(() => 0));
  expect([...walk.left].filter((text) => !walk.isStored(text))).toEqual([]);
});
