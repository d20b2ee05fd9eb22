import { deflateSync } from "node:zlib";
import { fieldsOf, fragmentOf } from "./support/app.js";
import { useBrowser } from "./support/page.js";
import { BROKEN_LAYER, LAYER, transformer, withBody } from "./support/programs.js";

/** Links as released. They must open in every later release, so never change them. */
const FROZEN = {
  plain:
    "#v1=eJwlyLEKwjAUBdBfubwpgZJBOwUEvyE4vqW0L1DQG0kTSBH_3cEzno8cpdfVJMo9hdy5tr1QuVnGa9npRkQKD-NRqnMqVJkw-wkq-VmWdr2oeB-VAHDihhRsvN3w_6nWeiVOpXx_MY8g-g",
  full: "#v1=eJytzrEKwjAUBdBfedyphVC0FpGA4DcUxyyxfaEBfZEkta2l_-7g6uh6prMihTF2DI1LW7lRuuyDGOnZ0cN6KWZNbXVlSSEWhYEYKGpKRQbuHmw-1AZlqY0QES10prbi-VnM5Vci5zEKLUagMPk-D9BNo9B7e-cuQ2NX1UcovDxP0Oi9c1BI_s0JeoVA7-vTphDywPGPSXtLv5LbBz_rUfY",
};
const EXP = withBody("y = R.exp(x)", "return y");

const browser = useBrowser();
const withClipboard = { permissions: ["clipboard-read", "clipboard-write"] };
const clipboard = (app) => app.page.evaluate(() => navigator.clipboard.readText());
const follow = (app, fragment) => app.page.evaluate((hash) => (location.hash = hash), fragment);

test("a frozen link with only a program opens at the usual settings", async () => {
  const app = await browser.open({ suffix: FROZEN.plain });
  await app.sourceIs(EXP);
  expect(await app.width.inputValue()).toBe("100");
  expect(app.page.url()).toContain(FROZEN.plain);
});

test("a frozen link restores every setting, and Share writes the same again", async () => {
  const app = await browser.open({ suffix: FROZEN.full });
  await app.sourceIs(EXP);
  await app.shows(app.page.locator(".verdict"), /Different.*exp.*abs/s);
  await app.shows(app.source.locator(".chip"), "(128, 4)");
  expect(await app.page.getByLabel("Dialect").inputValue()).toBe("0.26");
  await app.width.fill("45");
  expect(fieldsOf(await app.share())).toEqual({
    ...fieldsOf(FROZEN.full),
    width: 45,
    release: "auto",
  });
});

test("a second program that is out of sight stays out of the link", async () => {
  const app = await browser.open({ link: { source: EXP, other: LAYER } });
  await app.showView("Normalized");
  expect(fieldsOf(await app.share()).other).toBeUndefined();
});

test("only Share writes a fragment, and the first edit clears it", async () => {
  const app = await browser.open({ link: { source: EXP } });
  const entries = await app.page.evaluate(() => history.length);
  await app.cursorAt("return y|");
  await app.page.keyboard.type("  # mine");
  await app.page.waitForURL(browser.site.url);
  await app.page.reload();
  await app.until(() => app.sourceText(), "# mine");
  expect(fieldsOf(await app.share()).source).toContain("# mine");
  expect(await app.page.evaluate(() => history.length)).toBe(entries);
});

test("a link wins on hashchange, and the draft can be restored", async () => {
  const app = await browser.open();
  await app.setSource(BROKEN_LAYER);
  await follow(app, FROZEN.plain);
  await app.sourceIs(EXP);
  await app.button("Restore").click();
  expect(await app.sourceText()).toBe(BROKEN_LAYER);
});

test("a bad link says what is wrong with it, and loses nothing", async () => {
  const app = await browser.open();
  await app.setSource(BROKEN_LAYER);
  const bomb = deflateSync(Buffer.alloc(200 << 20, " ")).toString("base64url");
  const cases = [
    [FROZEN.plain.slice(0, -9), "damaged"],
    [`${FROZEN.plain}AAAA`, "damaged"],
    [fragmentOf({ source: 7 }), "damaged"],
    [`#v1=${bomb}`, "at most 64 MiB"],
    [fragmentOf({ lesson: "no-such-lesson" }), "lesson that this page does not have"],
    ["#v9=abc", /newer version.*Update/s],
  ];
  for (const [fragment, message] of cases) {
    await follow(app, fragment);
    await app.shows(app.notices, message);
    expect(await app.sourceText()).toBe(BROKEN_LAYER);
    await app.button("Dismiss").click();
  }
  await app.page.reload();
  await app.shows(app.notices, "newer version");
  expect(await app.sourceText()).toBe(BROKEN_LAYER);
});

test("an option that is not known gets a message, and the program opens", async () => {
  const app = await browser.open({ link: { source: EXP, dialect: "9.9", width: 5000 } });
  await app.shows(app.notices, /dialect, width/);
  expect(await app.width.inputValue()).toBe("200");
});

test("the link is shown with its length, and copied", async () => {
  const app = await browser.open(withClipboard);
  const link = await app.share();
  expect(await app.page.getByLabel("Link").inputValue()).toBe(link);
  const panel = await app.shows(app.page.locator(".sharing"), `${link.length} characters`);
  expect(panel).not.toContain("may cut");
  await app.button("Copy link").click();
  await app.shows(app.page.locator(".sharing"), "Copied the link");
  expect(await clipboard(app)).toBe(link);
});

test("a long link gets a warning and the offer of a file", async () => {
  const app = await browser.open();
  await app.setSource(transformer(50));
  await app.share();
  await app.shows(app.page.locator(".sharing"), /2,000 characters.*Save as a file/s);
});

test("a copy that fails is not confirmed, and its text can be selected", async () => {
  const before = () => (navigator.clipboard.writeText = () => Promise.reject(new Error("No.")));
  const app = await browser.open({ before });
  await app.share();
  await app.button("Copy as Markdown").click();
  expect(await app.shows(app.page.locator(".sharing"), "refused")).not.toContain("Copied");
  expect(await app.page.getByLabel("Text to copy").inputValue()).toContain(LAYER);
});

test("Markdown holds the program, its diagnostics and the link, whatever fences it has", async () => {
  const source = `\`\`\`python\n${BROKEN_LAYER}\`\`\`\n`;
  const app = await browser.open({ link: { source }, ...withClipboard });
  await app.button("Share").click();
  await app.button("Copy as Markdown").click();
  await app.shows(app.page.locator(".sharing"), "Copied the Markdown");
  const markdown = await clipboard(app);
  expect(markdown).toContain(`\`\`\`\`python\n${source}\`\`\`\`\n`);
  expect(markdown).toMatch(/^9:\d+: error \[[a-z-]+\]: .*784.*512/m);
  expect(markdown).toContain(app.page.url());
});

test("the iframe snippet embeds the program, touches no draft and opens with its edits", async () => {
  const author = await browser.open({ link: { source: EXP } });
  await author.button("Share").click();
  const snippet = await author.page.getByLabel("Embed").inputValue();
  browser.site.rewrite = (name, content) => (name === "course.html" ? snippet : content);

  const reader = await browser.open({ suffix: "course.html", wait: false });
  const frame = reader.page.frameLocator("iframe");
  await reader.shows(frame.getByLabel("Output"), "R.exp");
  await reader.replace("R.exp", "R.abs", frame.getByLabel("Source"));
  const way = frame.getByRole("link", { name: "Open in the playground" });
  await reader.until(
    () => way.getAttribute("href"),
    (href) => fieldsOf(href).source.includes("R.abs"),
  );
  expect(await way.getAttribute("href")).not.toContain("embed");
  expect(await reader.page.evaluate(() => localStorage.length + sessionStorage.length)).toBe(0);
});

test("markup in a program, a link or a file's name stays text", async () => {
  const markup = "<img src=x onerror=document.title=1>";
  const source = withBody(`y = R.astype(x, "${markup}")`, "return y");
  const app = await browser.open({ link: { source, [markup]: 1 } });
  await app.shows(app.problems, "<img");
  await app.shows(app.notices, "<img");
  await app.shows(await app.hover("<img"), "<img");
  const file = { name: markup, mimeType: "text/plain", buffer: Buffer.from(EXP) };
  await app.page.locator("input[type=file]").setInputFiles(file);
  await app.shows(app.page.locator(".caption"), markup);
  expect(await app.page.locator("img[src]").count()).toBe(0);
});

test("a lesson's link does not bring back the passes that were taken away", async () => {
  const app = await browser.open({ link: { lesson: "fusion", passes: [] } });
  await app.shows(app.page.locator(".lessons h3"), "Fusion");
  const link = await app.share();
  expect(fieldsOf(link)).toMatchObject({ lesson: "fusion", passes: [] });
  expect(fieldsOf(link).source).toBeUndefined();
});

test("a link that names a view shows it, though the program was maximized", async () => {
  const app = await browser.open();
  await app.button("Maximize the program").click();
  await follow(app, fragmentOf({ source: EXP, view: "tree" }));
  await app.sourceIs(EXP);
  await app.output.waitFor();
  expect(await app.source.isVisible()).toBe(true);
});

test("a notice goes by itself, unless it is urgent or under the pointer", async () => {
  const app = await browser.open();
  const { clock, mouse } = app.page;
  await clock.install();
  await app.setSource(EXP);
  await app.choose("Examples", "Branches");
  await follow(app, "#v1=cut");
  await app.shows(app.notices, /kept under Drafts.*damaged/s);
  await app.button("Restore").hover();
  await clock.fastForward(25_000);
  expect(await app.notices.innerText()).toContain("kept under Drafts");
  await mouse.move(0, 0);
  await clock.fastForward(25_000);
  await app.shows(app.notices, (text) => !text.includes("kept under Drafts"));
  expect(await app.notices.innerText()).toContain("damaged");
});

test("a notice about one document does not stay for the next", async () => {
  const passes = ["LegalizeOps", "FuseOps"];
  const app = await browser.open({ link: { source: EXP, view: "passes", passes } });
  await app.choose("Pipeline", "None");
  await app.shows(app.notices, "was replaced");
  await app.choose("Examples", "Branches");
  expect(await app.shows(app.notices, "kept under Drafts")).not.toContain("was replaced");
});

test("an input whose parameter is gone stays out of the link", async () => {
  const inputs = { x: "[[1, 2, 3, 4]]", salaries: "[1]" };
  const app = await browser.open({ link: { source: EXP, inputs } });
  const link = await app.share();
  expect(fieldsOf(link).inputs).toEqual({ x: inputs.x });
});
