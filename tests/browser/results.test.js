/** The page shows nothing that is not so. */
import { lines, relaxFunction } from "../support/programs.js";
import { useBrowser } from "./support/page.js";
import { example, LAYER } from "./support/programs.js";

const browser = useBrowser();
const inModule = (...functions) =>
  `@I.ir_module\nclass M:\n${functions.join("").replace(/^(?=.)/gm, "    ")}`;

test("sizes reach no fix and no export, and follow a renamed dimension", async () => {
  const parameters = 'x: R.Tensor(("n", "k"), "float32"), z: R.Tensor(("n", "m"), "float32")';
  const source = relaxFunction("s = R.add(x, z)\nt = R.abs(x)\nreturn s, t", parameters);
  const app = await browser.open({ link: { source, sizes: { n: 8 }, view: "graph" } });
  await app.cursorAt("s = R.add");
  await app.inspector.getByRole("button", { name: "Fix" }).click();
  await app.until(() => app.sourceText(), "R.Tensor((n, d0)");

  await app.page.getByRole("option", { name: /match_cast: \(8, d0\)/ }).waitFor();
  const { text: svg } = await app.download(() => app.button("Export SVG").click());
  expect([svg.includes("(n, k)"), svg.includes("(8, k)")]).toEqual([true, false]);

  await app.cursorAt("(|n, d0)");
  const boxes = app.page.locator(".cm-dialog input");
  await app.page.keyboard.press("F2");
  await boxes.fill("stale");
  await app.source.press("F2");
  await app.until(() => boxes.evaluateAll((all) => all.map(({ value }) => value).join()), /^n$/);
  await boxes.fill("rows");
  await boxes.press("Enter");
  await app.shows(app.page.locator(".sizes"), "rows");
  await app.shows(app.source.locator(".chip").last(), "(8, k)");
});

test("a chip that a size does not reach says why", async () => {
  const source = inModule(
    relaxFunction("y = R.abs(x)\nreturn y", undefined, "inner"),
    relaxFunction("y = M.inner(x)\nreturn y"),
  );
  const app = await browser.open({ link: { source, sizes: { n: 2 } } });
  await app.shows(
    app.source.locator(".chip"),
    /\(n, 8\) .* each call sets n\n\(2, 8\) .* 64 bytes/,
  );
});

test("the graph follows the Module menu, and typing over the last line", async () => {
  const names = ["first", "second", "third"];
  const source = names
    .map((name) => inModule(relaxFunction("return x", undefined, name)))
    .join("\n");
  const app = await browser.open({ link: { source, view: "graph" } });
  const title = app.page.locator(".graph-title");
  for (const index of [1, 0, 2]) {
    await app.page.locator(".modules select").selectOption({ index });
    await app.shows(title, names[index]);
  }
  await app.source.press("ControlOrMeta+End");
  await app.page.keyboard.press("Backspace");
  await app.page.keyboard.press("Shift+Home");
  await app.page.keyboard.type("return R.abs(x)");
  await app.page.getByRole("option", { name: /= abs/ }).waitFor();
});

test("Earlier is off at the start of a graph, though not every parameter is drawn", async () => {
  const parameters = lines(200, (i) => `w${i}: R.Tensor((4,), "float32"),`);
  const source = relaxFunction(
    `${lines(200, (i) => `v${i} = R.abs(w${i})`)}\nreturn v0`,
    parameters,
  );
  const app = await browser.open({ link: { source, view: "graph" } });
  const isOff = () => app.button("Earlier").getAttribute("aria-disabled");
  await app.until(isOff, "true");
  await app.cursorAt("v150 =");
  await app.until(isOff, "false");
});

test("a binding has a place in Compact, in a folded Tree and in the Diff, and leads back", async () => {
  const other = LAYER.replace("R.add", "R.subtract");
  const app = await browser.open({ link: { source: LAYER, view: "compact", other } });
  const outlined = (editor) => editor.locator(".linked");
  await app.cursorAt("h = R.matmul");
  await app.shows(outlined(app.output), /^R\.matmul\(x, w.*\)$/s);
  await app.cursorAt("R.a|dd", { editor: app.output });
  await app.shows(outlined(app.source), "R.add");
  await app.cursorAt("R.mat|mul", { editor: app.output });
  await app.shows(outlined(app.source), "h = R.matmul");

  await app.showView("Tree");
  await app.shows(app.output, "VarBinding");
  await app.button("Fold all").click();
  await app.cursorAt("relu");
  await app.shows(outlined(app.output), "relax.nn.relu");

  await app.showView("Diff");
  const diff = app.page.getByLabel("Differences");
  await app.cursorAt("matmul");
  await app.shows(outlined(diff), "R.matmul");
  await app.cursorAt("subtract", { editor: diff });
  await app.shows(outlined(app.page.getByLabel("Compared program")), "R.subtract");
});

test("the output of a program with errors says so, and makes no repair", async () => {
  const app = await browser.open({ link: { source: example("faults") } });
  await app.shows(app.page.locator(".banner"), "The program has errors");
  await app.shows(app.output, "R.output(hidden, logits)");
  await app.shows(app.output.locator(".mended"), /rellu.*matmul/s);
});

test("a warning of the dialect is underlined, and F8 goes to it", async () => {
  const source = relaxFunction("return p", "p: R.Prim(value=4)");
  const app = await browser.open({ link: { source, dialect: "0.26" } });
  await app.shows(app.source.locator(".cm-lintRange-warning"), "p");
  await app.source.press("F8");
  await app.until(
    () => app.cursor(),
    (at) => at === source.indexOf("p:"),
  );
});

test("the list follows F8 and starts anew for a new program; a far fix is shown", async () => {
  const faulty = (name) =>
    relaxFunction(`${lines(80, (i) => `v${i} = R.${i % 10 ? "abs" : name}(x)`)}\nreturn x`);
  const app = await browser.open({ link: { source: faulty("sigmoidd") } });
  const scrolled = () => app.page.locator(".problems").evaluate((box) => box.scrollTop);
  await app.source.press("Shift+F8");
  await app.shows(app.problems.locator("[aria-current=true]"), "line 73");
  await app.until(scrolled, (top) => top > 0);

  await app.button(/^Fix/).first().click();
  await app.shows(app.source.locator(".linked"), /sigmoid$/);
  await app.page.keyboard.press("Tab");
  await app.until(() => app.sourceText(), /^ {8}v0 = R.sigmoid\(/m);

  await app.checked();
  await app.source.press("Shift+F8");
  await app.until(scrolled, (top) => top > 0);
  await app.setSource(faulty("squaree"));
  await app.shows(app.problems, "squaree");
  await app.until(scrolled, (top) => top === 0);
});

test("Python is typed as in other editors, and a half-typed line keeps quiet", async () => {
  const app = await browser.open();
  await app.source.press("ControlOrMeta+a");
  await app.page.keyboard.press("Backspace");
  await app.shows(app.status, "Nothing to check yet");
  const typed = ["def f(", "c,", "):", "with x:  # note", "if c:", "y = 1", "else:", "y = 2 +", ""];
  for (const line of typed.slice(0, -1)) {
    await app.page.keyboard.type(line);
    await app.page.keyboard.press("Escape");
    await app.page.keyboard.press("Enter");
  }
  const indents = [0, 4, 0, 4, 8, 12, 8, 12, 12];
  await app.sourceIs(typed.map((line, at) => " ".repeat(indents[at]) + line).join("\n"));

  await app.setSource(relaxFunction("y = x +\nreturn x"));
  const sentence = () =>
    app.source.locator(".sentence").evaluate((line) => getComputedStyle(line, "::after").display);
  await app.cursorAt("y = x");
  await app.until(sentence, "none");
  await app.cursorAt("return");
  await app.until(sentence, "block");
});

test("a browser without popovers is told what it needs", async () => {
  const before = () => delete HTMLElement.prototype.popover;
  const app = await browser.open({ before, wait: false });
  await app.shows(app.page.locator("body"), /^Relax Playground cannot run.*Safari 17[^\n]*$/);
});
