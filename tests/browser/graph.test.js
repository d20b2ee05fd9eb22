import { FUSED } from "../support/programs.js";
import { useBrowser } from "./support/page.js";

const browser = useBrowser();

const LAYER = `@R.function
def main(x: R.Tensor(("n", 4), "float32"), w: R.Tensor((4, 8), "float32")):
    with R.dataflow():
        h = R.matmul(x, w)
        y = R.nn.relu(h)
        R.output(y)
    return y
`;
const steps = Array.from({ length: 500 }, (_, at) => `    v${at + 1} = R.exp(v${at})\n`);
const LONG = `@R.function\ndef main(v0: R.Tensor(("n",), "float32")):\n${steps.join("")}    return v500\n`;

async function openGraph(source, options) {
  const app = await browser.open({ link: { source, view: "graph" }, ...options });
  const { page } = app;
  const canvas = page.getByLabel("Nodes of the graph");
  const node = (name) => canvas.getByRole("option", { name });
  const active = () =>
    canvas.evaluate((svg) => svg.ariaActiveDescendantElement?.firstChild.textContent ?? "");
  const camera = () => page.locator(".stage").getAttribute("transform");
  return { app, page, canvas, node, active, camera };
}

test("it shows shapes, blocks and errors, and is linked with the cursor", async () => {
  const { app, page, canvas, node, active } = await openGraph(LAYER);
  await node("h = matmul: (n, 8) float32").click();
  expect(await app.cursor()).toBe(LAYER.indexOf("h = "));
  expect(await canvas.locator(".block").count()).toBe(1);
  const colour = (locator, name) =>
    locator.first().evaluate((element, key) => getComputedStyle(element)[key], name);
  expect(await colour(canvas.locator(".symbol"), "fill")).toBe(
    await colour(page.locator(".program .symbol"), "color"),
  );
  await app.cursorAt("relu");
  await app.until(active, "y = nn.relu");
  await app.replace("(4, 8)", "(5, 8)");
  await node(/^h = .*has an error/)
    .locator(".flag")
    .waitFor();
  expect(await app.violations()).toEqual([]);
  await app.replace("relu(h)", "relu(h");
  await page.locator(".graph-view .banner").waitFor();
  expect(await node(/^y = nn.relu/).count()).toBe(1);
});

test("the keyboard walks, zooms, pans, fits and edits, on a dark phone", async () => {
  const options = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
  const { app, page, canvas, active, camera } = await openGraph(LAYER, options);
  await app.showView("Result");
  await canvas.press("End");
  await app.until(active, "Return");
  await canvas.press("ArrowUp");
  await app.until(active, "y = nn.relu");
  // The strip takes its room from the canvas once it describes the binding.
  await app.shows(app.inspector, /^y\b/);
  await canvas.press("0");
  const fitted = await camera();
  for (const key of ["+", "-", "Shift+ArrowDown"]) {
    await canvas.press(key);
    expect(await camera()).not.toBe(fitted);
    await canvas.press("0");
    expect(await camera()).toBe(fitted);
  }
  expect(await app.violations()).toEqual([]);
  await canvas.press("Enter");
  await page.locator(".program .cm-focused").waitFor();
  expect(await app.cursor()).toBe(LAYER.indexOf("y = "));
});

test("the export stands alone, and markup in a program stays text", async () => {
  const call = 'R.call_pure_packed("<b>&", h, sinfo_args=R.Tensor((2,), "int8"))';
  const { app, node } = await openGraph(LAYER.replace("R.nn.relu(h)", call));
  await node("<b>&").waitFor();
  const { text: svg } = await app.download(() => app.button("Export SVG").click());
  expect(svg).toMatch(/^<svg xmlns=/);
  expect(svg).toMatch(/<text [^>]*fill="rgb[^>]*>matmul<\/text>/);
  expect(svg).toContain("&lt;b&gt;&amp;");
  expect(svg).not.toMatch(/class=|var\(|href|<b>/);
});

test("a long function is shown in part, which holds still until the cursor leaves it", async () => {
  const { app, page, node, active, camera } = await openGraph(LONG);
  await app.cursorAt("v300 =");
  await app.until(active, "v300 =");
  await app.shows(page.locator(".graph-title"), "120 of 502 nodes");
  await app.button("Fit").click();
  const picture = async () => [await camera(), await page.locator(".drawing").textContent()];
  const before = await picture();
  await app.cursorAt("v320 =");
  await app.until(active, "v320 =");
  expect(await picture()).toEqual(before);
  await app.replace("v320 = R.|exp", "log");
  await app.until(active, "v320 = log");
  expect(await camera()).toBe(before[0]);
  await app.button("Later").click();
  await node("v400 =").waitFor({ state: "attached" });
  await page.getByLabel("Find a node").fill("v49");
  await app.until(active, "v49 =");
  await page.getByLabel("Find a node").press("Enter");
  await app.until(active, "v490 =");
  await app.shows(page.locator(".graph-tools"), "2 of 11");
});

test("groups open and close, a call leads to its kernel, and the list to any member", async () => {
  const { app, page, canvas, node, active } = await openGraph(FUSED);
  await node(/^first = .*a closed fused group/)
    .locator(".handle")
    .click();
  await node("gap = subtract").click();
  await app.until(active, "gap = subtract");
  expect(await app.cursor()).toBe(FUSED.indexOf("gap = "));
  expect(await app.violations()).toEqual([]);
  await node(/^first = .*an open fused group/).click();
  await canvas.press("Space");
  await node("gap = subtract").waitFor({ state: "detached" });

  await node("half = call_tir halve").click();
  await app.button("Go to the kernel").click();
  expect(await app.cursor()).toBe(FUSED.indexOf("@T.prim_func"));
  await app.until(active, "half = ");

  await app.button("3 members").click();
  await app.button("fused_subtract_exp 2 calls").waitFor();
  expect(await app.violations()).toEqual([]);
  await app.button("main not called").click();
  expect(await app.cursor()).toBe(FUSED.lastIndexOf("@R.function"));
  // The line of `half` gives its `out_sinfo`, which a chip would only repeat.
  const chipsOf = (text) => page.locator(".program .cm-line", { hasText: text }).locator(".chip");
  await chipsOf("first = ").waitFor();
  expect(await chipsOf("half = ").count()).toBe(0);
});

test("drawing all of it asks first, and can be cancelled", async () => {
  const { app, page, node } = await openGraph(LONG);
  await node("v1 =").waitFor();
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    // The first large layout never ends.
    Worker.prototype.postMessage = function (message) {
      if (message.boxes?.length > 400) Worker.prototype.postMessage = post;
      else post.call(this, message);
    };
  });
  await app.button("Show all").click();
  await app.button("Draw them all").click();
  await app.button("Cancel").click();
  await app.button("Show all").click();
  expect(await node("v500 =").count()).toBe(0);
  await app.button("Draw them all").click();
  await node("v500 =").waitFor({ state: "attached" });
});

test("many parameters become rows of the nodes that read them", async () => {
  const names = [..."abcdefghi"];
  const parameters = names.map((name) => `${name}: R.Tensor((4,), "int8")`).join(", ");
  const source = `@R.function\ndef main(${parameters}):\n    return ${names.join(" + ")} + a\n`;
  const { app, canvas, node, active } = await openGraph(source);
  await node("Parameter c: (4,) int8").click();
  await app.until(active, "Parameter c");
  expect(await app.cursor()).toBe(source.indexOf("c: "));
  expect(await canvas.locator(".weight").count()).toBe(names.length + 1);
  expect(await app.violations()).toEqual([]);
});
