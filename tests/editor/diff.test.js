import { importFromPage } from "../support/web-module.js";
import { lines, relaxFunction } from "../support/programs.js";
import { relax } from "./cursor.js";

const { diffOf } = await importFromPage("compare/diff");
const { bindingsAt } = await importFromPage("compare/bindings");
const { changedWords } = await importFromPage("compare/words");
const cut = (text, spans) => spans.map(({ from, to }) => text.slice(from, to));
const withoutImports = (text) => text.replace(/^(#.*\n)+\n/, "");

/** Each side can be read back from the diff, so no change is left out. */
function completeDiff(first, second, options) {
  const aligned = relax.align(first, second, options);
  const diff = diffOf(aligned);
  const side = (own) =>
    cut(
      diff.text,
      [...diff.kept, ...own].toSorted((x, y) => x.from - y.from),
    ).join("\n");
  expect(`${side(diff.removed)}\n`).toBe(withoutImports(aligned.a));
  expect(`${side(diff.added)}\n`).toBe(withoutImports(aligned.b));
  return diff;
}

const layers = (activation) =>
  relaxFunction(
    `h = x\n${lines(320, (i) => `a${i} = R.nn.${activation}(h)\nb${i} = R.add(a${i}, h)\nh = R.abs(b${i})`)}\nreturn h`,
  );

test.each([100, 30])(
  "a change in each of 320 layers is shown, and no more, at width %i",
  (width) => {
    const diff = completeDiff(layers("silu"), layers("gelu"), { width });
    const { text, extent, removed, added, replacements } = diff;
    const words = replacements.flatMap((lines) => changedWords(text, lines));
    expect([removed.length, added.length]).toEqual([320, 320]);
    expect(extent).toEqual({ removed: 320, added: 320 });
    expect(cut(text, words)).toEqual(Array(320).fill(["silu", "gelu"]).flat());
  },
);

test("lines of different members never pair, however alike they are", () => {
  const module = (...names) =>
    `@I.ir_module\nclass M:\n${names
      .map((name) => relaxFunction("y = R.abs(x)\nreturn y", undefined, name))
      .join("")
      .replace(/^(?=.)/gm, "    ")}`;
  const { text, removed, added, members } = completeDiff(module("f", "main"), module("g", "main"));
  expect(cut(text, removed)).toEqual([expect.stringMatching(/@R.function.*def f.*return y$/s)]);
  expect(cut(text, added)).toEqual([expect.stringMatching(/@R.function.*def g.*return y$/s)]);
  expect(members.map(({ offset }) => text.slice(offset).match(/def (\w)/)[1])).toEqual(["f", "g"]);
});

test("a binding of either side has its place among the lines", () => {
  const [a, b] = ["abs", "exp"].map((name) => relaxFunction(`y = R.${name}(x)\nreturn y`));
  const { text, bindings } = completeDiff(a, b);
  const last = cut(
    text,
    ["a", "b"].map((side) => bindingsAt(bindings[side], "source", a.indexOf("y =")).at(-1).output),
  );
  expect(last.map((line) => line.replace(/:.* = /, " = "))).toEqual([
    "y = R.abs(x)",
    "y = R.exp(x)",
  ]);
});

test("an empty side is no obstacle", () => {
  const { summary, removed, added } = diffOf(relax.align("", relaxFunction("return x")));
  expect([summary, removed.length, added.length]).toEqual(["1 function added.", 0, 1]);
});

test("a function that moves into a class keeps its lines", () => {
  const lone = relaxFunction("y = R.abs(x)\nreturn y");
  const inClass = `@I.ir_module\nclass Module:\n${lone.replace(/^(?=.)/gm, "    ")}`;
  expect(diffOf(relax.align(lone, inClass)).extent).toEqual({ removed: 0, added: 2 });
  expect(diffOf(relax.align(inClass, lone)).extent).toEqual({ removed: 2, added: 0 });

  const pipeline = relax.pipeline(lone, ["LegalizeOps"]);
  const [aligned, [{ before }]] = [pipeline.step().diff(), pipeline.step().remarks()];
  pipeline.close();
  const { text, removed } = diffOf(aligned);
  expect(cut(text, removed)).toEqual([expect.stringMatching(/^ {8}y.*R\.abs\(x\)$/)]);
  expect(cut(aligned.a, [before])).toEqual([expect.stringMatching(/^y.*R\.abs\(x\)$/)]);
});
