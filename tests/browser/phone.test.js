import { useBrowser } from "./support/page.js";
import { LAYER } from "./support/programs.js";

const browser = useBrowser();
const PHONE = { viewport: { width: 320, height: 640 }, hasTouch: true };

test("a narrow phone opens a link at its view, and fits a long name and a notice", async () => {
  const link = { source: LAYER, view: "graph" };
  const app = await browser.open({ link, wait: false, ...PHONE });
  await app.page.locator("[data-pane=result]").waitFor();
  await app.showView("Program");
  const name = `${"model".repeat(40)}.py`;
  await app.page.locator("#file").setInputFiles({ name, mimeType: "", buffer: Buffer.from(LAYER) });
  await app.shows(app.notices, "kept under Drafts");
  expect(await app.page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  const notices = await app.notices.boundingBox();
  const strip = await app.page.locator(".strip").boundingBox();
  expect(notices.y + notices.height).toBeLessThanOrEqual(strip.y + 0.5);
});

test("Share closes at a second tap, by its button, and at a tap outside", async () => {
  const app = await browser.open(PHONE);
  for (const target of [app.button("Share"), app.button("Close"), app.page.locator("h1")]) {
    await app.button("Share").tap();
    await app.button("Copy link").waitFor();
    await target.tap();
    await app.page.locator(".sharing").waitFor({ state: "hidden" });
  }
});
