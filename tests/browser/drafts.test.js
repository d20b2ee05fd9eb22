import { useBrowser } from "./support/page.js";
import { example, LAYER, transformer, withBody } from "./support/programs.js";

const browser = useBrowser();
const named = (name) => withBody("return x").replace("main", name);

test("a reload keeps the text and the settings, even of a long text just typed", async () => {
  const app = await browser.open();
  await app.width.fill("77");
  await app.showView("Tree");
  await app.setSource(transformer(100));
  await app.page.reload();
  await app.sourceIs(transformer(100));
  expect(await app.width.inputValue()).toBe("77");
  await app.shows(app.page.getByRole("tab", { selected: true }), "Tree");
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

test("picking examples loses no draft, and adds none", async () => {
  const app = await browser.open();
  await app.setSource(named("mine"));
  await app.choose("Examples", "Branches");
  await app.choose("Examples", "Calling a kernel");
  await app.page.reload();
  await app.sourceIs(example("kernel"));
  await app.button("Drafts").click();
  await app.shows(app.page.locator(".draft"), "mine");
  expect(await app.page.locator(".draft").count()).toBe(1);
  await app.button("Delete").click();
  await app.button("Delete for good?").click();
  await app.shows(app.page.locator(":popover-open"), "no other draft");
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
  await app.choose("Drafts", /^mine/);
  expect(await app.sourceText()).toBe(named("mine"));

  const question = app.page.waitForEvent("dialog");
  await app.page.close({ runBeforeUnload: true });
  expect((await question).type()).toBe("beforeunload");
  await (await question).accept();
});
