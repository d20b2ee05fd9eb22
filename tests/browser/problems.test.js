import { load } from "relax-playground";
import { useBrowser } from "./support/page.js";
import { BROKEN_LAYER, LAYER, withBody } from "./support/programs.js";

const browser = useBrowser();

test("an error has an underline, an icon, a sentence with both values and related places", async () => {
  const app = await browser.open({ link: { source: BROKEN_LAYER } });
  await app.shows(app.problems, /line 8:.*784.*512/s);
  const line = app.source.locator(".cm-line", { hasText: "R.matmul" });
  expect(await line.locator(".cm-lintRange-error").count()).toBeGreaterThan(0);
  expect(await app.page.locator(".cm-lint-marker-error").count()).toBe(1);
  expect(await app.page.locator(".sentence").getAttribute("data-text")).toMatch(/784.*512/);
  expect(await app.source.locator(".related").count()).toBeGreaterThan(0);
  await app.shows(await app.hover("w)"), /784.*512/);
  const colourOf = (part) => part.evaluate((node) => getComputedStyle(node).color);
  expect(await colourOf(app.status.locator(".bad"))).toBe(
    await colourOf(app.problems.locator(".place")),
  );

  await app.problems.getByRole("button", { name: /^line 4/ }).click();
  expect(BROKEN_LAYER.slice(0, await app.cursor()).split("\n")).toHaveLength(4);
  await app.problems.getByRole("button", { name: /on line 8/ }).click();
  expect(BROKEN_LAYER.slice(0, await app.cursor()).split("\n")).toHaveLength(8);
});

test("a fix is a button, and one step of undo", async () => {
  const broken = LAYER.replace("relu", "rellu");
  const app = await browser.open({ link: { source: broken } });
  await app.problems.getByRole("button", { name: /^Fix/ }).click();
  await app.sourceIs(LAYER);
  await app.shows(app.status, "Well-formed");
  await app.page.keyboard.press("ControlOrMeta+z");
  expect(await app.sourceText()).toBe(broken);
});

test("the manual's entry for a code loads when it is asked for", async () => {
  const app = await browser.open({ link: { source: withBody("return z") } });
  const loaded = () => browser.site.served.some(({ name }) => name.includes("ErrorEntry"));
  expect(loaded()).toBe(false);
  await app.button("About undefined-name").click();
  await app.shows(app.page.getByRole("dialog"), /undefined-name.*@R\.function.*Repaired:/s);
  expect(loaded()).toBe(true);
  expect(await app.violations()).toEqual([]);
  await app.page.keyboard.press("Escape");
  await app.page.getByRole("dialog").waitFor({ state: "detached" });
});

test("an error that TVM lets through says so", async () => {
  const source = withBody("return x").replace(")):", ')) -> R.Tensor(("n", 5), "float32"):');
  const app = await browser.open({ link: { source } });
  await app.shows(app.problems, "TVM 0.25 accepts this");
  await app.setSource(BROKEN_LAYER);
  expect(await app.shows(app.problems, "512")).not.toContain("accepts this");
});

test("an unused binding is dimmed, and is no problem", async () => {
  const app = await browser.open({ link: { source: withBody("idle = R.exp(x)", "return x") } });
  await app.shows(app.source.locator(".unused"), "idle");
  expect(await app.status.innerText()).toBe("Well-formed");
  expect(await app.problems.getByRole("listitem").count()).toBe(0);
});

test("skipped text and unchecked constructs are noted, for the cursor too", async () => {
  const kernel = '@T.prim_func\ndef wait():\n    T.tvm_storage_sync("shared")\n';
  const source = `Why won't this work?\n\n\`\`\`python\n${kernel}\`\`\`\n`;
  const app = await browser.open({ link: { source } });
  await app.shows(app.source.locator(".skipped"), "Why won't this work?");
  await app.shows(app.source.locator(".chip.note"), "not checked");
  await app.shows(app.status, "Well-formed");
  await app.cursorAt("won't");
  await app.shows(app.inspector, "skipped");
  await app.button("1 part not checked").click();
  await app.shows(app.inspector, "only the names in it are checked");
});

test("while the text does not parse, the last good output stays, labelled", async () => {
  const app = await browser.open({ link: { source: LAYER } });
  const good = await app.outputIs((await load()).analyze(LAYER).text);
  await app.replace("R.nn.relu(R.add(h, b))", "R.tanh(h +");
  await app.shows(app.page.locator(".banner"), "Out of date");
  expect(await app.textOf(app.output)).toBe(good);
  await app.shows(app.source.locator(".chip"), "(n, 128) float32");

  await app.width.fill("40");
  expect(
    await app.until(
      () => app.textOf(app.output),
      (text) => text !== good,
    ),
  ).toContain("R.nn.relu");
  await app.button("Show what can be read").click();
  await app.until(
    () => app.textOf(app.output),
    (text) => !text.includes("R.nn.relu"),
  );
  await app.shows(app.page.locator(".banner"), /^The program has errors[^\n]*$/);
});

test("underlines, hovers and fixes land rightly after é, 形 and an emoji", async () => {
  const source = withBody("é形 = R.exp(x)  # 🙂🙂", "y = R.add(é形, R.nn.rellu(x))", "return y");
  const app = await browser.open({ link: { source } });
  const underlined = await app.source.locator(".cm-lintRange-error").allInnerTexts();
  expect(underlined.join("")).toMatch(/^(R\.nn\.)?rellu$/);
  await app.shows(await app.hover("é形, "), /é形: R\.Tensor\(\(n, 4\)/);
  await app.problems.getByRole("button", { name: /^Fix/ }).click();
  await app.sourceIs(source.replace("rellu", "relu"));
});

test("a paste with CR LF has its error on the right text", async () => {
  const app = await browser.open();
  await app.setSource(withBody("y = R.exp(x)", "return missing").replaceAll("\n", "\r\n"));
  expect(await app.shows(app.source.locator(".cm-lintRange-error"), /./)).toBe("missing");
});

test("thousands of errors are counted, and the first are listed", async () => {
  const lines = Array.from({ length: 3000 }, (_, i) => `y${i} = R.exp(missing${i})`);
  const app = await browser.open({ link: { source: withBody(...lines, "return x") } });
  await app.shows(app.status, "3,000 errors");
  await app.shows(app.problems.getByRole("listitem").last(), /And [\d,]+ more problems/);
});

test("sizes make hints concrete, and values that break the program are pointed out", async () => {
  const source = withBody(
    'y = R.match_cast(x, R.Tensor((128, 4), "float32"))',
    "z = R.exp(x)",
    "return (y, z)",
  );
  const app = await browser.open({ link: { source } });
  const size = app.page.getByRole("group", { name: "Sizes" }).getByRole("spinbutton");
  await size.fill("128");
  await app.shows(app.source.locator(".cm-line", { hasText: "R.exp" }), "(128, 4) float32 · 2 KiB");
  await size.fill("3");
  await app.shows(app.problems, /line 3 with these sizes/);
  await app.shows(app.status, "Well-formed, but not for these sizes");
  await size.fill("-1");
  await app.shows(app.status, /^Well-formed$/);
  expect(await size.inputValue()).toBe("-1");
});
