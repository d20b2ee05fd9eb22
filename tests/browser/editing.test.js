import { useBrowser } from "./support/page.js";
import { example, LAYER, transformer, withBody } from "./support/programs.js";

const browser = useBrowser();
const open = (source = LAYER) => browser.open({ link: { source } });

test("hover shows StructInfo, the operator and Explain, and so does the cursor", async () => {
  const app = await open();
  const operator = /R\.matmul\(x1, x2.*product/is;
  await app.shows(await app.hover("matmul"), operator);
  await app.shows(await app.hover("h = "), /h: R\.Tensor\(\(n, 128\).*Explain/s);
  await app.cursorAt("mat|mul");
  await app.shows(app.inspector, operator);
  await app.cursorAt("h = ");
  await app.shows(
    app.inspector,
    /h: R\.Tensor\(\(n, 128\).*Explain.*w is R\.Tensor\(\(784, 128\)/s,
  );
  await app.page.keyboard.press("ControlOrMeta+i");
  await app.page.keyboard.press("Tab");
  await app.page.keyboard.press("Enter");
  expect(await app.cursor()).not.toBe(LAYER.indexOf("h = "));
});

test("Explain says where a shape was lost, and offers the match_cast", async () => {
  const app = await open(withBody("found = R.unique(x)", "vague = R.exp(found)", "return vague"));
  await app.cursorAt("vague");
  await app.shows(app.inspector, "Lost at found");
  await app.inspector.getByRole("button", { name: /^Fix/ }).click();
  await app.until(() => app.sourceText(), "R.match_cast");
  await app.checked();
  await app.shows(app.status, "Well-formed");
});

test("completion offers operators and variables, and signature help follows the argument", async () => {
  const app = await open(withBody("hidden = R.exp(x)", "y = ?", "return y"));
  const { keyboard } = app.page;
  async function complete(typed, wanted) {
    await keyboard.type(typed);
    const option = app.page.getByRole("option", { name: wanted }).first();
    await option.click();
  }
  await app.cursorAt("?", { select: true });
  await complete("R.nn.softm", /softmax/);
  await keyboard.type("(");
  await app.shows(app.page.locator(".signature mark"), "data");
  await complete("hid", /hidden/);
  await keyboard.type(", ");
  await app.shows(app.page.locator(".signature mark"), "axis");
  await keyboard.type("1)");
  await app.page.locator(".signature").waitFor({ state: "detached" });
  expect(await app.sourceText()).toContain("y = R.nn.softmax(hidden, 1)\n");
});

test("Enter after a name that is typed out starts a new line", async () => {
  const app = await open(withBody("y = ?", "return y"));
  await app.cursorAt("?", { select: true });
  await app.page.keyboard.type("x");
  await app.page.getByRole("option", { selected: true, name: /^x/ }).waitFor();
  await app.page.keyboard.press("Enter");
  expect(await app.sourceText()).toContain("y = x\n    \n    return y");
});

test("uses are highlighted, and keys go to the definition and the next use", async () => {
  const app = await open();
  await app.cursorAt("return |y");
  await app.shows(app.source.locator(".use"), /^y\ny\ny$/);
  await app.page.keyboard.press("F12");
  await app.until(
    () => app.cursor(),
    (at) => at === LAYER.indexOf("y = "),
  );
  await app.page.keyboard.press("Shift+F12");
  await app.until(
    () => app.cursor(),
    (at) => at === LAYER.indexOf("y)\n"),
  );
});

test("rename changes every use, and refuses a name that is taken", async () => {
  const app = await open();
  async function rename(name) {
    await app.cursorAt("h = ");
    await app.page.keyboard.press("F2");
    await app.page.getByLabel("Rename h to").fill(name);
    await app.page.keyboard.press("Enter");
  }
  await rename("b");
  await app.shows(app.notices, /\bb\b/);
  expect(await app.sourceText()).toBe(LAYER);
  await rename("hidden");
  await app.sourceIs(LAYER.replace("h = ", "hidden = ").replace("(h, b)", "(hidden, b)"));
});

test("F8 goes from problem to problem, and a key applies the fix", async () => {
  const app = await open(example("faults"));
  await app.cursorAt("@R");
  await app.page.keyboard.press("F8");
  await app.page.keyboard.press("ControlOrMeta+.");
  await app.shows(app.status, "2 errors");
  expect(await app.sourceText()).toContain("R.nn.relu(x)");
});

test("blocks fold, and the text can be searched", async () => {
  const app = await open();
  await app.cursorAt("with R");
  await app.page.keyboard.press("F9");
  expect(await app.shows(app.source, (text) => !text.includes("matmul"))).toContain("return y");
  await app.page.keyboard.press("F9");
  await app.page.keyboard.press("ControlOrMeta+f");
  await app.page.keyboard.type("relu");
  await app.page.keyboard.press("Enter");
  expect(await app.cursor()).toBe(LAYER.indexOf("relu") + 4);
});

test("Enter keeps the indentation, and deepens it after a colon", async () => {
  const app = await open();
  await app.cursorAt("dataflow():|");
  await app.page.keyboard.press("Enter");
  await app.page.keyboard.type("# 1");
  await app.page.keyboard.press("Enter");
  await app.page.keyboard.type("# 2");
  expect(await app.sourceText()).toContain("dataflow():\n        # 1\n        # 2\n");
});

test("the list of keys runs each command too", async () => {
  const app = await open();
  await app.cursorAt("add(|h");
  await app.choose("Keys", "Go to definition F12");
  await app.until(
    () => app.cursor(),
    (at) => at === LAYER.indexOf("h = "),
  );
});

test("the cursor outlines its binding in the output, however far down", async () => {
  const app = await open(transformer(100));
  await app.cursorAt("g80:");
  await app.shows(app.output.locator(".linked"), /^g80:/);
  await app.cursorAt(" |q3:", { editor: app.output });
  await app.shows(app.source.locator(".linked"), /^q3:/);
});

test("a binding that normalization made points to its sub-expression", async () => {
  const app = await open();
  await app.shows(app.output.locator(".generated"), /\w/);
  await app.cursorAt("R.add(", { editor: app.output });
  expect(await app.shows(app.source.locator(".linked"), /./)).toBe("R.add(h, b)");
});

test("the page jumps between the modules of a paste", async () => {
  const source = `${transformer(10)}\n${transformer(10).replace("class Module", "class After")}`;
  const app = await open(source);
  await app.page.getByLabel("Module").selectOption({ label: "2. After" });
  await app.shows(app.source, "class After");
  await app.shows(app.output, "class After");
});
