import { useBrowser } from "./support/page.js";
import { BROKEN_LAYER, example, LAYER } from "./support/programs.js";

const browser = useBrowser();
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };
const style = (locator, name) => locator.evaluate((node, key) => getComputedStyle(node)[key], name);

describe.each(["light", "dark"])("axe-core finds nothing in the %s theme", (colorScheme) => {
  test("in any view", async () => {
    const source = `See this:\n${example("kernel")}`;
    const app = await browser.open({
      link: { source, width: 50, other: source.replaceAll("8", "9") },
      colorScheme,
    });
    await app.cursorAt("y = ");
    const signs = {
      Diff: ".diff .added",
      Normalized: ".linked",
      Compact: ".cm-line",
      Tree: ".banner",
      Layout: ".group",
    };
    for (const [view, sign] of Object.entries(signs)) {
      await app.showView(view);
      await app.page.locator(`.view ${sign}`).first().waitFor();
      expect([view, await app.violations()]).toEqual([view, []]);
    }
  });

  test("with errors, a tooltip, a notice or a menu", async () => {
    const app = await browser.open({ link: { source: example("faults"), odd: 1 }, colorScheme });
    await app.hover("w)");
    expect(await app.violations()).toEqual([]);
    for (const menu of ["Examples", "Keys", "Share"]) {
      await app.button(menu).click();
      await app.page.locator(":popover-open button").first().waitFor();
      expect([menu, await app.violations()]).toEqual([menu, []]);
    }
  });
});

test("at 360 px the panes are tabs, editing works, and nothing overflows", async () => {
  const app = await browser.open(PHONE);
  const overflow = () => app.page.evaluate(() => document.documentElement.scrollWidth - 360);
  expect(await app.output.isVisible()).toBe(false);
  await app.source.tap();
  await app.replace("(784, 128)", "(512, 128)");
  await app.shows(app.problems, "512");
  expect([await overflow(), await app.violations()]).toEqual([0, []]);

  await app.showView("Result");
  await app.shows(app.output, "def layer");
  expect([await overflow(), await app.violations()]).toEqual([0, []]);
  await app.problems.getByRole("button", { name: /on line 8/ }).tap();
  await app.source.waitFor();

  await app.share();
  const panel = await app.page.locator(".sharing").boundingBox();
  expect(panel.x).toBeGreaterThanOrEqual(0);
  expect(panel.x + panel.width).toBeLessThanOrEqual(360);
});

test("the keyboard alone goes round the page, edits, and is never trapped", async () => {
  const app = await browser.open({ link: { source: BROKEN_LAYER } });
  const { keyboard } = app.page;
  async function tabTo(locator) {
    for (let presses = 0; presses < 60; presses++) {
      await keyboard.press("Tab");
      if (await locator.evaluate((node) => node === document.activeElement)) return;
    }
    throw new Error(`Tab never reaches ${locator}`);
  }
  for (const stop of [app.source, app.output, app.width, app.inspector]) await tabTo(stop);
  expect(await app.sourceText()).toBe(BROKEN_LAYER);

  await tabTo(app.source);
  await keyboard.type("#");
  await keyboard.press("Tab");
  expect(await app.sourceText()).toBe(`    #${BROKEN_LAYER}`);
  await keyboard.press("Escape");
  await tabTo(app.button("Share"));
  await keyboard.press("Enter");
  await app.until(() => app.page.url(), "#v1=");
  await tabTo(app.button("Copy link"));
});

test("Present is light and large, hides what is secondary, and stacks long lines", async () => {
  const app = await browser.open({ link: { source: LAYER }, colorScheme: "dark" });
  const paper = () => style(app.page.locator("body"), "backgroundColor");
  expect([await paper(), await style(app.source, "fontSize")]).toEqual(["rgb(22, 24, 29)", "16px"]);
  await app.button("Present").click();
  await app.until(paper, "rgb(252, 251, 248)");
  expect(await style(app.source, "fontSize")).toBe("24px");
  expect(await app.page.getByLabel("Dialect").isVisible()).toBe(false);
  const [left, right] = [await app.source.boundingBox(), await app.output.boundingBox()];
  expect(right.y).toBeGreaterThan(left.y + 100);
  await app.cursorAt("h = ");
  await app.shows(app.source.locator(".use"), "h");
  await app.page.keyboard.press("ControlOrMeta+i");
  await app.shows(app.page.locator(".cm-tooltip-hover"), "Explain");
  expect(await app.violations()).toEqual([]);
});

test("the rule between the panes moves by mouse and by key", async () => {
  const app = await browser.open();
  const room = async () => (await app.page.locator(".program").boundingBox()).width;
  await app.page.mouse.move(640, 300);
  await app.page.mouse.down();
  await app.page.mouse.move(896, 300);
  await app.page.mouse.up();
  await app.until(room, (pixels) => pixels === 896);
  await app.page.getByRole("separator", { name: "Room for the program" }).press("ArrowLeft");
  await app.until(room, (pixels) => pixels === 832);
});

test("a pane is maximized, stacked panes and the strip are resized, and an idle strip is slim", async () => {
  const app = await browser.open({ link: { source: LAYER } });
  const box = (selector) => app.page.locator(selector).boundingBox();
  await app.button("Maximize the result").click();
  expect([await app.source.isVisible(), (await box(".result")).width]).toEqual([false, 1280]);
  await app.button("Show both panes").click();
  await app.source.waitFor();

  const rule = (name) => app.page.getByRole("separator", { name });
  const idle = await app.until(
    async () => (await box(".strip")).height,
    (height) => height < 60,
  );
  await rule("Room above the strip").press("ArrowUp");
  expect((await box(".strip")).height).toBeGreaterThan(idle + 20);
  await rule("Room above the strip").press("Enter");
  expect((await box(".strip")).height).toBe(idle);

  await app.button("Maximize the result").click();
  await app.choose("Examples", "A dense layer");
  await app.source.waitFor();

  await app.button("Present").click();
  await app.page.locator(".stacked").waitFor();
  const half = (await box(".program")).height;
  await rule("Room for the program").press("ArrowDown");
  expect((await box(".program")).height).toBeGreaterThan(half + 20);
});

test("an embed is clean too", async () => {
  const app = await browser.open({ suffix: "?embed", link: { source: LAYER } });
  expect(await app.button("Share").count()).toBe(0);
  expect(await app.violations()).toEqual([]);
});
