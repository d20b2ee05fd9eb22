import { gzipSync } from "node:zlib";
import { load } from "relax-playground";
import manifest from "../../package.json" with { type: "json" };
import { useBrowser } from "./support/page.js";
import { LAYER, transformer } from "./support/programs.js";

const browser = useBrowser();
const relax = await load();

test("it opens on a working program, with its shapes, its output and the version", async () => {
  const app = await browser.open();
  expect(await app.sourceText()).toBe(LAYER);
  await app.shows(app.status, "Well-formed");
  await app.shows(app.source.locator(".chip"), "(n, 128) float32");
  await app.outputIs(relax.analyze(LAYER, { width: Number(await app.width.inputValue()) }).text);
  await app.shows(app.page.getByRole("heading", { level: 1 }), manifest.version);
  expect(await app.problems.isVisible()).toBe(true);
  expect(await app.problems.getByRole("listitem").count()).toBe(0);
});

test("all that the first screen loads is at most 700 kB gzipped", async () => {
  const app = await browser.open();
  await app.shows(app.output, "R.matmul");
  await app.page.evaluate(() => document.fonts.ready);
  const { served } = browser.site;
  expect(served.some(({ name }) => name.endsWith(".wasm"))).toBe(true);
  const bytes = served.reduce((sum, { content }) => sum + gzipSync(content).length, 0);
  expect(bytes).toBeLessThanOrEqual(700_000);
});

test("a transformer is pasted, reflowed, read, broken and shared", async () => {
  const model = transformer(100);
  const app = await browser.open();
  await app.setSource(model);
  for (const width of [100, 60]) {
    await app.width.fill(String(width));
    await app.outputIs(relax.analyze(model, { width }).text);
  }
  await app.cursorAt("s70:");
  await app.shows(app.inspector, "s70: R.Tensor((batch, seq, seq)");

  await app.replace("wo70: R.Tensor((|64", "48");
  const line = model.split("\n").findIndex((text) => text.includes("u70:")) + 1;
  await app.shows(app.problems, new RegExp(`line ${line}:.*64.*48`, "s"));
  expect(await app.problems.getByRole("listitem").count()).toBe(1);

  const visitor = await browser.open({ suffix: new URL(await app.share()).hash });
  await visitor.sourceIs(await app.sourceText());
  await visitor.shows(visitor.problems, `line ${line}:`);
  expect(await visitor.width.inputValue()).toBe("60");
});

test("the panes keep their size while the cursor goes from binding to binding", async () => {
  const app = await browser.open();
  const boxes = () =>
    Promise.all([".program", ".result"].map((pane) => app.page.locator(pane).boundingBox()));
  const before = await boxes();
  await app.cursorAt("w: ");
  await app.shows(app.inspector, /^w/);
  expect(await boxes()).toEqual(before);
});

test("a symbol has one colour in the source, its chips and the output, and no other has it", async () => {
  const flat = "flat = R.reshape(h0, (-1, 64))\n        with ";
  const app = await browser.open({ link: { source: transformer(1).replace("with ", flat) } });
  await app.shows(app.source.locator(".chip"), "batch * seq");
  await app.shows(app.output.locator(".symbol"), "seq");
  const colours = async (name) => {
    const symbols = app.page.locator(".cm-content .symbol", { hasText: name });
    return [
      ...new Set(await symbols.evaluateAll((all) => all.map((one) => getComputedStyle(one).color))),
    ];
  };
  const [batch, seq] = [await colours("batch"), await colours("seq")];
  expect(await app.source.locator(".chip .symbol").count()).toBeGreaterThan(0);
  expect([batch.length, seq.length]).toEqual([1, 1]);
  expect(batch).not.toEqual(seq);
});

test("every example is well-formed, but for the one about faults", async () => {
  const app = await browser.open();
  await app.button("Examples").click();
  const titles = await app.page.locator(":popover-open .item > :first-child").allInnerTexts();
  await app.page.keyboard.press("Escape");
  expect(titles.length).toBeGreaterThan(5);
  const seen = new Set();
  for (const title of titles) {
    await app.choose("Examples", title);
    await app.checked();
    seen.add(await app.sourceText());
    await app.shows(app.status, title === "Three faults" ? /^3 errors$/ : /^Well-formed$/);
  }
  expect(seen.size).toBe(titles.length);
});

test("the strip does not grow over the line of the cursor", async () => {
  const app = await browser.open({ link: { source: "\n".repeat(60) + LAYER } });
  await app.until(async () => (await app.inspector.boundingBox()).height < 60, Boolean);
  await app.cursorAt("h = ");
  await app.shows(app.inspector, "Explain");
  await app.until(async () => {
    const line = await app.source.locator(".cm-activeLine").boundingBox();
    const editor = await app.page.locator(".program .editor").boundingBox();
    return line.y + line.height / 2 < editor.y + editor.height;
  }, Boolean);
});
