import { load } from "relax-playground";
import { useBrowser } from "./support/page.js";
import { example, LAYER, transformer, withBody } from "./support/programs.js";

const browser = useBrowser();
const relax = await load();
const printed = (source, options) => relax.analyze(source, options).text;

test("the slider runs from 20 to 200, and moves the ruler to that column", async () => {
  const app = await browser.open({ link: { source: LAYER } });
  expect([await app.width.getAttribute("min"), await app.width.getAttribute("max")]).toEqual([
    "20",
    "200",
  ]);
  await app.width.fill("41");
  await app.width.press("ArrowLeft");
  await app.outputIs(printed(LAYER, { width: 40 }));
  const word = await app.output.getByText("@R.function").boundingBox();
  const ruler = await app.page.locator(".ruler").boundingBox();
  expect((ruler.x + ruler.width - word.x) / (word.width / "@R.function".length)).toBeCloseTo(40, 0);
});

test("a reflow keeps the place in a long output", async () => {
  const source = transformer(100);
  const app = await browser.open({ link: { source, width: 200 } });
  await app.cursorAt("g80:");
  await app.shows(app.output, "g80:");
  for (const width of [40, 41, 120, 20, 200]) {
    await app.width.fill(String(width));
    await app.outputIs(printed(source, { width }));
    await app.shows(app.output, /\b[a-z](78|79|80):/);
    await app.shows(app.output.locator(".symbol"), "batch");
  }
});

test("the output follows edits far apart, and the dialect", async () => {
  const source = transformer(20) + example("kernel");
  const app = await browser.open({ link: { source } });
  await app.replace("R.tanh(r19)", "R.exp(r19)");
  await app.replace("R.tanh(r0)", "R.abs(r0)");
  await app.page.getByLabel("Dialect").selectOption("0.26");
  const expected = printed(await app.sourceText(), { dialect: "0.26" });
  expect(expected).toContain("out_ty=");
  await app.outputIs(expected);
});

test("Compact and Tree show the package's views, and the tree folds", async () => {
  const app = await browser.open({ link: { source: LAYER } });
  await app.showView("Compact");
  await app.outputIs(printed(LAYER, { view: "compact" }));
  await app.showView("Tree");
  await app.outputIs(printed(LAYER, { view: "tree" }));
  await app.shows(app.output, "VarBinding");
  await app.button("Fold all").click();
  await app.shows(app.output, (text) => !text.includes("VarBinding"));
  await app.showView("Normalized");
  await app.shows(app.output, "R.matmul");
});

test("Layout shows which groups broke, and why", async () => {
  const app = await browser.open({ link: { source: LAYER, view: "layout", width: 60 } });
  await app.shows(app.output.locator(".reason"), /needs \d+, has \d+/);
  await app.cursorAt("x, |w, ", { editor: app.output });
  await app.shows(app.page.locator(".banner"), /needs \d+ columns and has \d+/);
  expect(await app.output.locator(".group.flat").count()).toBeGreaterThan(0);
  await app.width.fill("200");
  await app.until(
    () => app.output.locator(".group.broken").count(),
    (count) => count === 0,
  );
});

describe("Compare", () => {
  const changes = (app) => app.page.locator(".diff :is(.added, .removed)");
  const verdict = (app) => app.page.locator(".verdict");

  test("renaming shows no change, and a real difference is named and shown", async () => {
    const app = await browser.open({ link: { source: LAYER } });
    await app.button("Compare").click();
    const second = app.page.getByLabel("Compared program");
    await app.setSource(LAYER.replace(/\bh\b/g, "hidden").replace('"n"', '"rows"'), second);
    await app.shows(second.locator(".chip"), "(rows, 128) float32");
    await app.shows(verdict(app), "Structurally equal");
    expect(await changes(app).count()).toBe(0);

    await app.replace("R.add", "R.subtract", second);
    await app.shows(verdict(app), /Different.*add.*subtract/s);
    await app.shows(changes(app), /R\.add.*R\.subtract/s);
    await app.button("second, line 9").click();
    await app.shows(second.locator(".linked"), "subtract");

    await app.replace("hidden, b", "hidden, c", second);
    await app.shows(verdict(app), /Cannot be compared.*second, line 9/s);
  });

  test("floats that are equal only by the tolerance are listed", async () => {
    const leaky = (alpha) => withBody(`y = R.nn.leakyrelu(x, alpha=${alpha})`, "return y");
    const app = await browser.open({ link: { source: leaky("1e-12"), other: leaky("1e-10") } });
    const text = await app.shows(verdict(app), "only within the tolerance");
    expect(text).toMatch(/1e-12.*1e-10/);
  });

  test("a paste with two modules is compared in one click, and shared by link", async () => {
    const source = `WIDE = 8\n\n${example("passes").replaceAll(", 8)", ", WIDE)")}`;
    const app = await browser.open({ link: { source } });
    await app.button("Compare 1 with 2").click();
    await app.shows(verdict(app), /Different.*axis/s);
    expect(await app.sourceText()).not.toContain("Expected");

    const visitor = await browser.open({ suffix: new URL(await app.share()).hash });
    await visitor.shows(verdict(visitor), /Different.*axis/s);
    await app.page.keyboard.press("Escape");
    await app.button("Restore").click();
    await app.sourceIs(source);
  });
});

describe("files", () => {
  const pick = (app, name, buffer) =>
    app.page.locator("input[type=file]").setInputFiles({ name, mimeType: "text/plain", buffer });

  test("one is opened, with its byte order mark and CR LF, and the output is saved", async () => {
    const source = example("branches");
    const app = await browser.open({ link: { source: LAYER } });
    await pick(app, "model.py", Buffer.from(`\ufeff${source.replaceAll("\n", "\r\n")}`));
    await app.sourceIs(source);
    await app.outputIs(printed(source));
    const { text } = await app.download(() => app.choose("File", "Save the output"));
    expect(text).toBe(printed(source));
  });

  test("one that is dropped on the editor is opened, not inserted", async () => {
    const source = example("branches");
    const app = await browser.open();
    const dataTransfer = await app.page.evaluateHandle((text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], "dropped.py"));
      return transfer;
    }, source);
    await app.source.dispatchEvent("drop", { dataTransfer });
    await app.shows(app.page.locator(".caption"), "dropped.py");
    expect(await app.sourceText()).toBe(source);
  });

  test("one that is not UTF-8 is refused by name, and nothing is lost", async () => {
    const app = await browser.open();
    await pick(app, "log.txt", Buffer.from("# caf\xe9", "latin1"));
    await app.shows(app.notices, "log.txt was not opened: it is not UTF-8 text");
    expect(await app.sourceText()).toBe(LAYER);
  });
});
