import { fieldsOf } from "./support/app.js";
import { useBrowser } from "./support/page.js";
import { LAYER } from "./support/programs.js";

const NEWER = "@R.function\ndef main(x: R.Any):\n    return x\n";
const browser = useBrowser();
const autoOf = (app, label) => app.page.getByLabel(label).locator("option[value=auto]");

test("the release is shown, and a chosen one is checked, fixed for and shared", async () => {
  const app = await browser.open({ link: { source: NEWER } });
  await app.shows(autoOf(app, "Read as"), "Auto (0.26)");
  await app.page.getByLabel("Read as").selectOption("0.25");
  await app.shows(app.problems, /TVM 0.25 does not read R.Any/);
  expect(fieldsOf(await app.share())).toMatchObject({ source: NEWER, release: "0.25" });
  await app.page.keyboard.press("Escape");
  await app.problems.getByRole("button", { name: /Write/ }).click();
  await app.sourceIs(NEWER.replace("Any", "Object"));
  await app.shows(app.status, "Well-formed");
});

test("a link restores the choice", async () => {
  const app = await browser.open({ link: { source: NEWER, release: "0.25" } });
  await app.shows(app.status, "1 error");
  expect(await app.page.getByLabel("Read as").inputValue()).toBe("0.25");
});

test("a text that tells nothing is printed for all releases", async () => {
  const app = await browser.open({ link: { source: LAYER } });
  await app.shows(autoOf(app, "Dialect"), "Auto (all)");
  await app.shows(app.output, "out_dtype=None");
});
