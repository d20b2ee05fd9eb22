import { readArrays, writeNpy, writeNpz } from "relax-playground/arrays";
import { fieldsOf, fragmentOf } from "./support/app.js";
import { useBrowser } from "./support/page.js";

const browser = useBrowser();

const PICK = `@R.function
def main(x: R.Tensor(("n", 2), "float32"), rows: R.Tensor((2,), "int64")):
    picked = R.take(x, rows, axis=0)
    y = R.add(picked, picked)
    return y
`;
const TYPED = { x: "[[1, 2], [3, 4]]", rows: "[1, 0]" };

const SQUARE = `@R.function
def main(x: R.Tensor(("n", "n"), "float32")):
    y = R.matmul(x, x)
    return y
`;

const floats = (shape, ...data) => ({ dtype: "float32", shape, data: Float32Array.from(data) });

async function open(link, options) {
  const app = await browser.open({ link: { view: "run", ...link }, ...options });
  app.values = app.page.getByRole("region", { name: "Values", exact: true });
  app.field = (name) => app.page.getByLabel(name, { exact: true });
  app.cells = async () => (await app.values.locator("tbody td").allInnerTexts()).join(" ");
  app.cellsAre = (text) => app.until(app.cells, (found) => found === text);
  return app;
}

const drop = (target, name, bytes) =>
  target.evaluate(
    (element, [name, bytes]) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([Uint8Array.from(bytes)], name));
      element.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    },
    [name, [...bytes]],
  );

test("a small program runs as it is typed, follows the cursor, and travels in a link", async () => {
  const app = await open({ source: PICK });
  const madeUp = await app.until(app.cells, /\d/);
  await app.button("New seed").click();
  await app.until(app.cells, (found) => found !== madeUp);
  for (const [name, text] of Object.entries(TYPED)) await app.field(`Input ${name}`).fill(text);
  await app.cellsAre("6 8 2 4");
  await app.shows(app.values, /min 2\s+max 8\s+mean 5/);
  await app.cursorAt("|    picked =");
  await app.cellsAre("3 4 1 2");
  await app.cursorAt("x, |rows, axis");
  await app.cellsAre("1 0");
  await app.replace("R.|add", "multiply");
  await app.cellsAre("9 16 1 4");
  expect(await app.violations()).toEqual([]);

  const link = fieldsOf(await app.share());
  expect(link).toMatchObject({ view: "run", seed: 1, inputs: TYPED });
  const embed = await open(link, { suffix: "?embed" });
  await embed.cellsAre("9 16 1 4");
});

test("a fault of a run is a problem that depends on the inputs", async () => {
  const app = await open({ source: PICK, inputs: { rows: "[0, 7]", gone: "1" }, entry: "gone" });
  await app.shows(app.problems, /line 3 with these inputs: .*index 7/);
  await app.shows(app.status, "Well-formed, but the run fails");
  await app.page.locator('.sentence[data-text^="With these inputs"]').waitFor();
  await app.field("Variable").selectOption("rows");
  await app.cellsAre("0 7");
  await app.button("Make up rows").click();
  await app.shows(app.status, /^Well-formed$/);

  await app.field("Input rows").fill("[0, 7]");
  await app.shows(app.problems, "index 7");
  await app.showView("Normalized");
  await app.shows(app.problems, /^$/);
});

test("inputs come from files, which no link holds, and results are saved as files", async () => {
  const app = await open({ source: PICK, view: "canonical" });
  const rows = { dtype: "int64", shape: [2], data: BigInt64Array.of(0n, 0n) };
  await drop(app.source, "both.npz", writeNpz({ x: floats([1, 2], 5, 6), rows }));
  await app.cellsAre("10 12 10 12");
  await drop(app.page.locator("[data-input=x]"), "any.npy", writeNpy(floats([1, 2], 1, 2)));
  await app.cellsAre("2 4 2 4");
  await drop(app.source, "any.npy", writeNpy(floats([1, 2], 7, 8)));
  await app.shows(app.notices, "any.npy was not used: no input has its name");
  await drop(app.source, "x.npy", [1, 2, 3]);
  await app.shows(app.notices, "x.npy was not used: it is neither");

  const { bytes } = await app.download(() => app.button("Save as .npy").click());
  const saved = readArrays(bytes).arr_0;
  expect([saved.shape, [...saved.data]]).toEqual([
    [2, 2],
    [2, 4, 2, 4],
  ]);
  expect(fieldsOf(await app.share()).inputs).toBeUndefined();
  await app.shows(app.page.locator(".sharing"), "Inputs from files are not in the link");
});

test("the buttons load files, and a tuple is saved as an .npz", async () => {
  const app = await open({ source: PICK.replace("return y", "return (y, rows)") });
  async function choose(button, files) {
    const chooser = app.page.waitForEvent("filechooser");
    await app.button(button).click();
    const given = Object.entries(files).map(([name, bytes]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(bytes),
    }));
    await (await chooser).setFiles(given);
  }
  const rows = { dtype: "int64", shape: [2], data: BigInt64Array.of(1n, 1n) };
  await choose("Load files", {
    "rows.npy": writeNpy(rows),
    "more.npz": writeNpz({ x: floats([2, 2], 1, 2, 3, 4), spare: rows }),
  });
  await app.cellsAre("6 8 6 8");
  await app.shows(app.notices, "name no input were left out: spare");
  await app.shows(app.page.locator(".input-file"), "more.npz\nrows.npy");

  await app.button("Make up x").click();
  await choose("File for x", { "any.npy": writeNpy(floats([2, 2], 0, 0, 5, 6)) });
  await app.cellsAre("10 12 10 12");
  await choose("Load files", { "x.npy": writeNpy(floats([2, 2], 0, 0, 0, 0)), "rows.npy": [1] });
  await app.shows(app.notices, "rows.npy was not used");
  await app.shows(app.page.locator(".input-file"), "any.npy");

  const { name, bytes } = await app.download(() => app.button("Save as .npz").click());
  const saved = Object.values(readArrays(bytes));
  expect(name).toBe("result.npz");
  expect(saved.map(({ dtype, shape, data }) => [dtype, shape, [...data]])).toEqual([
    ["float32", [2, 2], [10, 12, 10, 12]],
    ["int64", [2], [1n, 1n]],
  ]);
});

test("a costly run waits for a click, and can be cancelled while checking goes on", async () => {
  const app = await open({ source: SQUARE, sizes: { n: 8000 } });
  await app.shows(app.values, /This takes 1 trillion operations/);
  await app.button("Run").click();
  await app.field("Progress").waitFor();
  await app.replace("return |y", "z");
  await app.shows(app.status, "1 error");
  await app.button("Cancel").click();
  await app.field("Progress").waitFor({ state: "detached" });

  await app.setSource(
    SQUARE.replace("R.matmul(x, x)", "R.max(x)").replace('"n", "n"', '"n", 4500'),
  );
  await app.field("Input x").fill("0.5");
  await app.shows(app.page.locator(".run-inputs"), "1 given");
  await app.button("Run").click();
  await app.cellsAre("0.5");
});

test("a picker chooses among further axes, in a table and a heat map, on a phone", async () => {
  const source = `@R.function
def main():
    return R.reshape(R.arange(0, 12, 1, "int32"), (3, 2, 2))
`;
  const app = await open({ source }, { viewport: { width: 360, height: 640 }, wait: false });
  await app.cellsAre("0 1 2 3");
  await app.field("Axis 0").fill("2");
  await app.cellsAre("8 9 10 11");
  await app.page.getByLabel("Rows").selectOption("axis 0");
  await app.cellsAre("0 1 4 5 8 9");
  await app.button("Heat map").click();
  await app.page
    .getByRole("img", { name: "Heat map of result, 3 by 2" })
    .hover({ position: { x: 3, y: 3 } });
  await app.shows(app.values, "[0, 0, 0] = 0");
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  expect(await app.violations()).toEqual([]);
});

test("Compare says whether two programs give the same values", async () => {
  const other = PICK.replace("R.add(picked, picked)", 'R.multiply(picked, R.const(2, "float32"))');
  const app = await open({ source: PICK, other, view: "diff", inputs: TYPED });
  const verdict = app.page.getByLabel("By values");
  await app.shows(verdict, "Same values");
  await app.replace("R.const(|2", "3", app.page.getByLabel("Compared program"));
  await app.shows(verdict, /Different values.*largest difference is 4/);
  await app.page.goto(browser.site.url + fragmentOf({ source: SQUARE, other: SQUARE }));
  await app.shows(verdict, "Same values");
});

test("a kernel runs as the entry, offline too", async () => {
  const source = `@T.prim_func(s_tir=True)
def double(a: T.Buffer((2,), "float32"), out: T.Buffer((2,), "float32")):
    for i in range(2):
        out[i] = a[i] * T.float32(2)
`;
  const link = { source, view: "canonical", inputs: { a: "[1, 2]" } };
  const app = await open(link, { serviceWorkers: "allow" });
  await app.page.evaluate(() => navigator.serviceWorker.ready);
  await app.page.context().setOffline(true);
  await app.page.reload();
  await app.showView("Run");
  await app.cellsAre("2 4");
  await app.field("Field").selectOption("a");
  await app.cellsAre("1 2");
});
