import { SETTINGS } from "relax-playground/link";
import { memory, openTab, stored } from "./tab.js";

const sources = (tab) => tab.documents.list().map(({ workspace }) => workspace.source);

test("a paste over a short text keeps it, and undoing the paste adds no draft", () => {
  const tab = openTab();
  tab.documents.open({ source: "x = 1" }, { own: true, name: "model.py" });
  tab.main.pasteOver("y");
  expect(tab.documents.opened.value.name).toBeUndefined();
  tab.main.undo();
  expect(tab.main.text).toBe("x = 1");
  expect(tab.documents.opened.value.name).toBe("model.py");
  expect(sources(tab)).toEqual(["y", "x = 1"]);
});

test("a link to the text of a draft adds none, and editing it leaves that draft alone", () => {
  const tab = openTab();
  tab.main.pasteOver("mine");
  tab.documents.open({ source: "mine" }, { own: true });
  expect(sources(tab)).toEqual(["mine"]);
  tab.main.type("!");
  expect(sources(tab)).toEqual(["mine!", "mine"]);
});

test("what storage refused is not called kept, and is saved when a draft makes room", () => {
  const tab = openTab();
  tab.main.pasteOver("big".repeat(200));
  tab.local.limits.room = 800;
  tab.main.pasteOver("mine");
  expect(tab.documents.open({ source: "an example" })).toBeUndefined();
  expect(tab.documents.unsaved.value).toBe(1);
  tab.documents.delete(tab.documents.list().at(-1).id);
  expect(tab.documents.unsaved.value).toBe(0);
  expect(stored(tab.local).map(({ source }) => source)).toEqual(["mine"]);
});

test.each([true, false])("a paste is a lesson's work only beside the lesson: %s", (shown) => {
  const tab = Object.assign(openTab(), { lessonsShown: shown });
  tab.documents.open({ source: "start", lesson: "tuples" });
  tab.main.pasteOver("a model");
  expect(stored(tab.local).map(({ lesson }) => lesson)).toEqual([shown ? "tuples" : undefined]);
});

test("a comparison starts from a copy, unless this program has a second one of its own", () => {
  const { desk, main, other, local } = openTab();
  const compareAgain = (between) => {
    desk.showView("canonical");
    between();
    desk.showView("diff");
    return other.text;
  };
  desk.showView("diff");
  expect(compareAgain(() => main.type("!"))).toBe(main.text);
  other.pasteOver("second");
  expect(compareAgain(() => main.type("!"))).toBe("second");
  expect(compareAgain(() => main.pasteOver("a new model"))).toBe("a new model");
  expect(stored(local).map((workspace) => workspace.other)).toContain("second");
});

test("every setting has a signal, and none reaches the next document but the width", () => {
  const tab = openTab();
  const given = { width: 33, dialect: "0.26", view: "tree", sizes: { n: 2 }, lesson: "tuples" };
  expect(Object.keys(tab.settings)).toEqual(Object.keys(SETTINGS));
  tab.documents.open({ source: "one", ...given }, { own: true });
  const next = tab.reload();
  expect(next.desk.snapshot()).toMatchObject(given);
  next.documents.open({ source: "two" });
  const usual = Object.entries(SETTINGS).map(([name, setting]) => [name, setting.usual]);
  expect(next.desk.snapshot()).toEqual({ ...Object.fromEntries(usual), source: "two", width: 33 });
});

test.each([{ passes: ["FuseOps"] }, { inputs: { x: "[1]" } }])(
  "an example with %j is kept, and one that was only looked at is not",
  (written) => {
    const { documents, settings, local } = openTab();
    settings.view.value = "passes";
    settings.step.value = 1;
    expect(documents.open({ source: "an example", passes: ["LegalizeOps"] })).toBeUndefined();
    for (const [name, value] of Object.entries(written)) settings[name].value = value;
    expect(documents.open({ source: "another" })).toBeDefined();
    expect(stored(local)).toMatchObject([{ source: "an example", ...written }]);
  },
);

test.each([
  [{ view: "graph" }, { passes: [], member: undefined, inputs: {} }],
  [{ view: "passes" }, { passes: ["FuseOps"], member: "f", inputs: {} }],
  [{ view: "run" }, { passes: [], member: undefined, inputs: { x: "1" } }],
  [{ lesson: "fusion" }, { passes: ["FuseOps"], member: "f", inputs: { x: "1" } }],
])("a paste with %j takes over only the settings in sight, or a lesson's", (shown, left) => {
  const tab = Object.assign(openTab(), { lessonsShown: true });
  const old = { source: "old", passes: ["FuseOps"], member: "f", inputs: { x: "1" }, ...shown };
  tab.documents.open(old, { own: true });
  tab.main.pasteOver("new");
  const { passes, member, inputs } = tab.desk.snapshot();
  expect({ passes, member, inputs }).toEqual(left);
  expect(stored(tab.local)[0]).toMatchObject(old);
});

/** As 0.1.0 wrote it. It must open in every later release, so never change it. */
const RELEASED =
  '{"version":1,"id":"1-2","savedAt":1798000000000,"own":true,"workspace":{"source":"def old():","width":33,"dialect":"0.26","view":"compact","sizes":{"n":2},"other":"def older():","lesson":"tuples"}}';

test.each(["the list", "the tab"])("a draft of 0.1.0 opens whole from %s, unchanged", (place) => {
  const [local, session] = [memory(), memory()];
  local.items["relax-playground.draft.1-2"] = RELEASED;
  if (place === "the tab") session.items["relax-playground.draft"] = RELEASED;
  const { documents, desk } = openTab(local, session);
  if (place === "the list") documents.resume(documents.list()[0]);
  expect(desk.snapshot()).toMatchObject(JSON.parse(RELEASED).workspace);
  expect(Object.values(local.items)).toEqual([RELEASED]);
});
