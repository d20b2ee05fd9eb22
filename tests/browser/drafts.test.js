import { tour } from "../support/tour.js";
import { fragmentOf } from "./support/app.js";
import { useBrowser } from "./support/page.js";
import { example, LAYER, transformer, withBody } from "./support/programs.js";

const browser = useBrowser();
const named = (name) => withBody("return x").replace("main", name);

test("a reload keeps the text and the settings, even of a long text just typed", async () => {
  const app = await browser.open();
  await app.width.fill("77");
  await app.showView("Compact");
  await app.setSource(transformer(100));
  await app.page.reload();
  await app.sourceIs(transformer(100));
  expect(await app.width.inputValue()).toBe("77");
  await app.shows(app.form.locator(":checked"), "Compact");
});

test("each tab keeps its own draft, and a closed tab's draft is in the list", async () => {
  const one = await browser.open();
  await one.setSource(named("first"));
  const two = await browser.open({ beside: one });
  expect(await two.sourceText()).toBe(LAYER);
  await two.setSource(named("second"));
  await Promise.all([one.page.reload(), two.page.reload()]);
  await one.sourceIs(named("first"));
  await two.sourceIs(named("second"));
  await one.page.close();
  await two.choose("Drafts", /^first/);
  expect(await two.sourceText()).toBe(named("first"));
});

test("two tabs that edit one draft end with two drafts", async () => {
  const one = await browser.open();
  await one.setSource(named("common"));
  const two = await browser.open({ beside: one });
  await two.choose("Drafts", /^common/);
  await two.replace("common", "theirs");
  await one.replace("common", "ours");
  const three = await browser.open({ beside: one });
  await three.button("Drafts").click();
  await three.shows(three.page.locator(".draft"), /ours.*theirs/s);
});

test("examples lose no draft and add none, and a deletion can be undone", async () => {
  const app = await browser.open();
  await app.setSource(named("mine"));
  await app.choose("Examples", "Branches");
  await app.choose("Examples", "Calling a kernel");
  await app.page.reload();
  await app.sourceIs(example("kernel"));
  await app.button("Drafts").click();
  await app.shows(app.page.locator(".draft"), "mine");
  expect(await app.page.locator(".draft").count()).toBe(1);
  await app.button("Delete").dblclick();
  await app.shows(app.page.locator(".draft"), "Deleted");
  await app.button("Undo").click();
  await app.page.reload();
  await app.choose("Drafts", /^mine/);
  await app.page.keyboard.press("Escape");
  await app.source.press("ControlOrMeta+z");
  expect(await app.sourceText()).toBe(named("mine"));
});

test("pasting over the whole text leaves the old text in the drafts", async () => {
  const app = await browser.open();
  await app.setSource(named("older"));
  await app.setSource(named("newer"));
  await app.choose("Drafts", /^older/);
  expect(await app.sourceText()).toBe(named("older"));
});

test("a draft in the released format opens whole", async () => {
  const before = () =>
    localStorage.setItem(
      "relax-playground.draft.1-2",
      '{"version":1,"id":"1-2","savedAt":1798000000000,"own":true,"workspace":{"source":"def old():","width":33,"dialect":"0.26","view":"diff","sizes":{"n":2},"other":"def older():"}}',
    );
  const app = await browser.open({ before });
  await app.choose("Drafts", /^old/);
  expect(await app.sourceText()).toBe("def old():");
  expect(await app.textOf(app.page.getByLabel("Compared program"))).toBe("def older():");
  expect(await app.width.inputValue()).toBe("33");
});

test("a reload after Share keeps a second program that the link leaves out", async () => {
  const app = await browser.open({ link: { source: named("one"), other: named("two") } });
  await app.showView("Normalized");
  await app.share();
  await app.page.reload();
  await app.checked();
  await app.showView("Diff");
  expect(await app.textOf(app.page.getByLabel("Compared program"))).toBe(named("two"));
});

test("a lesson comes back as it was left, and a model pasted later is no part of it", async () => {
  const [{ name, title, start, solution }, second] = tour;
  const app = await browser.open({ link: { lesson: name } });
  async function leaveAndReturn() {
    await app.button(/Next$/).click();
    await app.sourceIs(second.start.source);
    await app.button("Previous").click();
  }
  await app.sourceIs(start.source);
  await app.width.fill("61");
  await leaveAndReturn();
  expect(await app.width.inputValue()).toBe("61");
  await app.setSource(named("attempt"));
  await app.button("Start over").click();
  await leaveAndReturn();
  expect(await app.sourceText()).toBe(start.source);
  await app.page.locator("summary", { hasText: "Solution" }).click();
  await app.button("Use this solution").click();
  await app.button("Close").click();
  await app.shows(app.page.locator("button:focus"), "Lessons");
  await app.setSource(named("model"));
  await app.button("Lessons").click();
  await app.button(new RegExp(title)).click();
  expect(await app.sourceText()).toBe(solution.source);
});

test("an embed says that edits are not saved, and still has them after Back", async () => {
  const frames = [fragmentOf({ source: named("given") }), "#v1=eJwlyL"].map(
    (link) => `<iframe src="./?embed${link}" width="900" height="500"></iframe>`,
  );
  const pages = {
    "course.html": `<a href="next.html">Next</a>${frames.join("")}`,
    "next.html": "",
  };
  browser.site.rewrite = (name, content) => pages[name] ?? content;
  const reader = await browser.open({ suffix: "course.html", wait: false });
  const [good, damaged] = [0, 1].map((at) => reader.page.locator("iframe").nth(at).contentFrame());
  await reader.shows(damaged.getByRole("alert"), "damaged");
  expect(await reader.textOf(damaged.getByLabel("Source"))).toBe("");
  await reader.shows(good.getByLabel("Output"), "given");
  await reader.replace("given", "edited", good.getByLabel("Source"));
  await reader.shows(good.getByRole("alert"), "not saved");
  await reader.page.getByRole("link", { name: "Next" }).click();
  await reader.page.waitForURL(/next/);
  await reader.page.goBack();
  await reader.shows(good.getByLabel("Output"), "edited");
});

test("files keep their names, a broken program has no output, and all drafts can be saved", async () => {
  const before = () => (navigator.storage.persist = async () => (window.asked = true));
  const app = await browser.open({ before });
  const save = (menu, item) => app.download(() => app.choose(menu, item));
  const buffer = Buffer.from(`\ufeff${named("wide")}`, "utf16le");
  await app.page.locator("#file").setInputFiles({ name: "log.txt", mimeType: "", buffer });
  await app.shows(app.output, "def wide");
  expect(await app.page.evaluate(() => window.asked)).toBe(true);
  await app.page.reload();
  expect(await save("File", "Save the program")).toMatchObject({
    name: "log.txt",
    text: named("wide"),
  });
  expect((await save("File", "Save the output")).name).toBe("log.output.py");
  await app.replace("return x", "return R.exp(x");
  await app.choose("File", "Save the output");
  await app.shows(app.notices, "not saved: the program does not parse");
  await app.setSource(named("another"));
  const { text } = await save("Drafts", "Save all drafts");
  expect(text).toMatch(/def another.*#v1=.*## log\.txt.*def wide/s);
});

const REFUSALS = {
  full: () => {
    Storage.prototype.setItem = () => {
      throw new DOMException("Full.", "QuotaExceededError");
    };
  },
  "switched off": () => {
    for (const name of ["localStorage", "sessionStorage"]) {
      Object.defineProperty(window, name, {
        get() {
          throw new DOMException("Denied.", "SecurityError");
        },
      });
    }
  },
};

test.each(Object.keys(REFUSALS))("with storage %s, the page says so and goes on", async (kind) => {
  const app = await browser.open({ before: REFUSALS[kind] });
  await app.setSource(named("mine"));
  await app.shows(app.page.getByRole("alert"), "Draft not saved");
  await app.shows(app.output, "def mine");
  await app.choose("Examples", "Branches");
  expect(await app.shows(app.notices, "Draft not saved")).not.toContain("kept");
  await app.choose("Drafts", /^mine/);
  expect(await app.sourceText()).toBe(named("mine"));

  const question = app.page.waitForEvent("dialog");
  await app.page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
  await (await question).accept();
});
