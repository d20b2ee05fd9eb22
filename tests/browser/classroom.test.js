import { tour } from "../support/tour.js";
import { useBrowser } from "./support/page.js";

const browser = useBrowser();
const PHONE = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };
const MINE = "# My own program\n";

const verdictOf = (app) => app.page.locator(".task [role=status]");
const overflows = (app) => app.page.evaluate(() => document.body.scrollWidth > innerWidth);

test("a learner goes through the whole tour", async () => {
  const app = await browser.open();
  await app.button("Lessons").click();
  await app.button("Start the tour").click();
  for (const { title, start, solution } of tour) {
    await app.shows(app.page.locator(".lessons h3"), title);
    await app.sourceIs(start.source);
    await app.shows(verdictOf(app), /of \d goals/);
    if (solution.source !== start.source) await app.setSource(solution.source);
    else {
      await app.page.locator("summary", { hasText: "Solution" }).click();
      await app.button("Use this solution").click();
    }
    await app.shows(verdictOf(app), "Solved");
    await app.button(/(Next|Finish)$/).click();
  }
  await app.shows(app.page.locator(".lessons"), `${tour.length} of ${tour.length} solved`);
  expect(await app.violations()).toEqual([]);

  await app.page.reload();
  await app.button("All lessons").click();
  await app.shows(app.page.locator(".lessons"), "You have solved every lesson");
  await app.button(new RegExp(tour[0].title)).click();
  await app.sourceIs(tour[0].solution.source);
  await app.button("Start over").click();
  await app.sourceIs(tour[0].start.source);
}, 600_000);

test("an example does not inherit the narrow output of a lesson", async () => {
  const app = await browser.open();
  const width = await app.width.inputValue();
  await app.button("Lessons").click();
  await app.button("Start the tour").click();
  await app.sourceIs(tour[0].start.source);
  await app.button("Close").click();
  await app.choose("Examples", "Branches");
  await app.until(() => app.width.inputValue(), width);
});

test("a linked lesson works by keyboard on a dark phone", async () => {
  const app = await browser.open({ link: { lesson: tour[0].name }, wait: false, ...PHONE });
  await app.page.locator("summary", { hasText: "Hint" }).press("Enter");
  await app.page.locator("summary", { hasText: "Solution" }).press("Enter");
  await app.button("Use this solution").press("Enter");
  await app.shows(verdictOf(app), "Solved");
  expect(await app.violations()).toEqual([]);
  expect(await overflows(app)).toBe(false);
  await app.button(/Next$/).press("Enter");
  await app.shows(app.page.locator("h3:focus"), tour[1].title);
});

test.each([{}, PHONE])("an operator's example opens and keeps the draft: %j", async (options) => {
  const app = await browser.open(options);
  await app.setSource(MINE);
  await app.button("Operators").press("Enter");
  const field = app.page.getByLabel("Search the operators");
  await field.fill("no such thing at all");
  await app.shows(app.page.locator(".reference"), "Nothing matches");
  await field.fill("conv2d");
  await field.press("Enter");
  await app.shows(app.page.locator(".operator-details"), /R\.nn\.conv2d\([^]*\(n, 8, 16, 16\)/);
  await app.shows(app.page.locator(".worked"), /x = \[[^]*y = \[/);
  await app.shows(app.page.locator(".operator-details details"), "T.sblock(");
  expect(await app.violations()).toEqual([]);
  expect(await overflows(app)).toBe(false);
  await app.button("Open in the editor").press("Enter");
  await app.until(() => app.sourceText(), "R.nn.conv2d(");
  await app.button("Restore").press("Enter");
  await app.sourceIs(MINE);
});

test("the graph, the lessons and the reference first open offline", async () => {
  const app = await browser.open({ serviceWorkers: "allow" });
  await app.until(() => app.page.evaluate(() => !!navigator.serviceWorker.controller), Boolean);
  browser.site.rewrite = () => undefined;
  await app.page.reload();
  await app.showView("Graph");
  await app.page.getByRole("option", { name: "= matmul" }).waitFor();
  await app.button("Lessons").click();
  await app.button("Start the tour").waitFor();
  await app.button("Operators").click();
  await app.button(/^R\.matmul/).waitFor();
});
