import { readFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "relax-playground";
import { FAULTY, relaxFunction, VALID } from "../support/programs.js";
import { ROOT } from "../support/run.js";

const relax = await load();

test("the defaults are width 100, the input's dialect and the canonical view", () => {
  const result = relax.analyze(VALID);
  expect(result).toMatchObject({ ok: true, diagnostics: [] });
  expect(result).toEqual(relax.analyze(VALID, { width: 100, dialect: "auto", view: "canonical" }));
});

test("each option reaches the core", () => {
  const options = [{}, { width: 20 }, { view: "compact" }, { view: "tree" }];
  expect(new Set(options.map((option) => relax.analyze(VALID, option).text)).size).toBe(4);
  expect(relax.analyze(VALID, { width: Infinity }).text).toBe(
    relax.analyze(VALID, { width: 999 }).text,
  );
  const sized = relax.open(VALID, { sizes: { m: 1, n: 2 ** 40 } });
  expect(sized.hints().at(-1).bytes).toBe(String(2 ** 40 * 8 * 4));
  sized.close();
});

test("the core can be loaded from bytes", async () => {
  const other = await load({ wasm: readFileSync(join(ROOT, "wasm/dist/relax.wasm")) });
  expect(other.analyze(FAULTY)).toEqual(relax.analyze(FAULTY));
});

test.each([
  ["accents", "é".repeat(50)],
  ["three-byte characters", "語".repeat(5000)],
  ["astral characters", "a😀".repeat(9)],
  ["lone surrogates", "\ud800 \udc00\ud83d"],
  ["NULs", "\0\0"],
])("offsets and columns count UTF-16 units after %s", (_, text) => {
  const line = `y = R.call_pure_packed("${text}", missing, sinfo_args=R.Object)`;
  const source = `\ufeff# ${text}\n${relaxFunction(`${line}\nreturn y`)}`;
  const { start, end } = relax
    .analyze(source)
    .diagnostics.find((d) => d.code === "undefined-name").range;
  expect(source.slice(start.offset, end.offset)).toBe("missing");
  expect(start).toMatchObject({ line: 4, column: 5 + line.indexOf("missing") });
});

test.each(["", "\0", "\ud800", "(", "😀".repeat(999)])("text %# gets an answer", (source) => {
  expect(relax.analyze(source).diagnostics.length).toBeGreaterThan(0);
  expect(relax.compare(source, VALID).equal).toBe(false);
});

test.each([
  [() => relax.analyze(), "TypeError", /source must be of type string, not undefined/],
  [() => relax.analyze(Buffer.from("x")), "TypeError", /source/],
  [() => relax.analyze("", 80), "TypeError", /options/],
  [() => relax.analyze("", null), "TypeError", /options/],
  [() => relax.analyze("", { width: "80" }), "TypeError", /width/],
  [() => relax.analyze("", { width: 0 }), "RangeError", /width/],
  [() => relax.analyze("", { width: NaN }), "RangeError", /width/],
  [() => relax.analyze("", { width: 1.5 }), "RangeError", /width/],
  [() => relax.analyze("", { dialect: 0.25 }), "TypeError", /dialect/],
  [() => relax.analyze("", { dialect: "0.9" }), "RangeError", /auto, 0.25, 0.26/],
  [() => relax.analyze("", { view: "wide" }), "RangeError", /canonical, compact, tree/],
  [() => relax.compare("", 1), "TypeError", /b must/],
  [() => relax.compare("", "", { tolerance: -1 }), "RangeError", /tolerance/],
  [() => relax.open("", { sizes: { n: -1 } }), "RangeError", /size of n/],
  [() => relax.open("", { sizes: { n: Infinity } }), "RangeError", /size of n/],
  [() => relax.open("", { sizes: { "n=1,m": 1 } }), "RangeError", /cannot name/],
  [() => relax.open("").hover(-1), "RangeError", /offset/],
  [() => relax.open("").hints({ from: 5, to: 2 }), "RangeError", /to must/],
])("%s is refused", (call, name, message) => {
  expect(call).toThrow(expect.objectContaining({ name, message: expect.stringMatching(message) }));
});

test("analyses that are open together keep apart", () => {
  const [valid, faulty] = [relax.open(VALID), relax.open(FAULTY)];
  const expected = relax.analyze(FAULTY);
  expect(valid.print().text).toBe(relax.analyze(VALID).text);
  valid.close();
  expect(expected).toMatchObject({
    ok: faulty.ok,
    diagnostics: faulty.diagnostics,
    text: faulty.print().text,
  });
  faulty.close();
});

test("a closed analysis says so, and may be closed again", () => {
  const analysis = relax.open(VALID);
  analysis.close();
  analysis.close();
  expect(() => analysis.print()).toThrow("closed");
  expect(() => analysis.hover(0)).toThrow("closed");
  expect(analysis.ok).toBe(true);
});

test("a new name that holds a NUL is refused, and not cut short", () => {
  const analysis = relax.open(VALID);
  const offset = VALID.indexOf("y =");
  expect(analysis.rename(offset, "z").edits).toHaveLength(2);
  expect(analysis.rename(offset, "z\0z")).toHaveProperty("refusal");
  analysis.close();
});
