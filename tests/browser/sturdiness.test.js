import { useBrowser } from "./support/page.js";
import { LAYER, transformer, withBody } from "./support/programs.js";

const browser = useBrowser();

/** Serves a worker that runs `mishap` when the core is handed a text that holds "MISHAP". */
function sabotageWorker(mishap) {
  const prelude = `{
    const { encodeInto } = TextEncoder.prototype;
    TextEncoder.prototype.encodeInto = function (text, bytes) {
      if (text.includes("MISHAP")) { ${mishap} }
      return encodeInto.call(this, text, bytes);
    };
  }`;
  browser.site.rewrite = (name, content) => (/\/worker-/.test(name) ? prelude + content : content);
}

const workersStarted = () =>
  browser.site.served.filter(({ name }) => /\/worker-/.test(name)).length;
const TROUBLE = `${LAYER}# MISHAP\n`;

async function recovers(app) {
  expect(await app.sourceText()).toBe(TROUBLE);
  await app.replace("MISHAP", "calm");
  await app.replace("R.add", "R.subtract");
  await app.shows(app.status, "Well-formed");
  await app.shows(app.output, "R.subtract");
  expect((await app.textOf(app.output)).match(/def layer/g)).toHaveLength(1);
}

test("a hang restarts the worker, with no retry until the text changes", async () => {
  sabotageWorker("for (;;);");
  const app = await browser.open();
  await app.page.clock.install();
  await app.setSource(TROUBLE);
  await app.until(async () => {
    await app.page.clock.fastForward(20_000);
    return app.status.innerText();
  }, "The checker stopped");
  await app.cursorAt("matmul");
  await app.width.fill("50");
  expect(workersStarted()).toBe(1);
  await recovers(app);
  expect(workersStarted()).toBe(2);
});

test("a worker that throws is replaced, and the draft that caused it still opens", async () => {
  sabotageWorker('throw new Error("Sabotage.");');
  const app = await browser.open();
  await app.setSource(TROUBLE);
  await app.shows(app.status, "The checker stopped");
  await app.page.reload();
  await app.shows(app.status, "The checker stopped");
  await recovers(app);
});

test("a trap in the core is an error, and the next text is checked", async () => {
  sabotageWorker('throw new WebAssembly.RuntimeError("unreachable");');
  const app = await browser.open();
  await app.setSource(TROUBLE);
  await app.shows(app.problems, "The engine failed on this program: unreachable");
  await recovers(app);
});

test("a core that does not load is reported, and the text can be edited", async () => {
  browser.site.rewrite = (name, content) => (name.endsWith(".wasm") ? undefined : content);
  const app = await browser.open();
  await app.shows(app.status, /stopped.*404/);
  browser.site.rewrite = undefined;
  await app.replace("R.add", "R.subtract");
  await app.shows(app.output, "R.subtract");
});

test("the limits hold in the worker, whose stack is small", async () => {
  const nested = (depth) =>
    withBody(`y = ${"R.exp(".repeat(depth)}x${")".repeat(depth)}`, "return y");
  const chain = (length) => withBody(`y = x${" + x".repeat(length)}`, "return y");
  const app = await browser.open();
  for (const [source, verdict] of [
    [nested(200), /^Well-formed/],
    [nested(5000), /limit-exceeded/],
    [chain(900), /^Well-formed/],
    [chain(100_000), /^Well-formed|limit-exceeded/],
  ]) {
    await app.setSource(source);
    await app.checked();
    await app.shows(app.page.locator(".problems"), verdict);
  }
});

test("an editor that is out of sight draws only a screenful of a long text", async () => {
  const app = await browser.open({ viewport: { width: 360, height: 640 } });
  await app.setSource(transformer(100));
  await app.until(() => app.textOf(app.output), "h100");
  expect(await app.output.locator(".cm-line").count()).toBeLessThan(300);
  await app.showView("Result");
  await app.shows(app.output, /./);
});

test("a diff of two long programs that share nothing is whole, and drawn only in sight", async () => {
  const app = await browser.open({ link: { source: transformer(300), other: LAYER } });
  await app.shows(app.page.locator(".diff"), /Different.*lines removed/s);
  expect(await app.textOf(app.page.getByLabel("Differences"))).toMatch(/h300.*R\.nn\.relu/s);
  expect(await app.page.locator(".diff .removed").count()).toBeLessThan(300);
});

test("the policy allows no inline code, no eval and no other host", async () => {
  const app = await browser.open();
  const policy = await app.page
    .locator("meta[http-equiv=Content-Security-Policy]")
    .getAttribute("content");
  expect(policy).toContain("default-src 'none'");
  expect(policy).not.toMatch(/'unsafe-|https?:|\*/);
  const followsPolicy = await app.page.evaluate(() => {
    const before = document.querySelector("meta[http-equiv]").previousElementSibling;
    return before === null || before.matches("meta[charset]");
  });
  expect(followsPolicy).toBe(true);
});

describe("the service worker", () => {
  async function visit() {
    const app = await browser.open({ serviceWorkers: "allow" });
    await app.page.waitForFunction(() => navigator.serviceWorker.controller);
    return app;
  }

  test("after one visit the page works offline, with the parts that load on demand", async () => {
    const app = await visit();
    browser.site.rewrite = () => undefined;
    await app.page.context().setOffline(true);
    await app.page.reload();
    await app.shows(app.output, "R.matmul");
    await app.showView("Diff");
    await app.shows(app.page.locator(".verdict"), "Structurally equal");
  });

  test("offline, Update says that the site is out of reach, and can be tried again", async () => {
    const app = await visit();
    browser.site.rewrite = () => undefined;
    await app.page.evaluate(() => (location.hash = "#v2=later"));
    await app.button("Update").click();
    await app.shows(app.notices, "could not be reached");
    browser.site.rewrite = undefined;
    await app.button("Update").click();
    await app.shows(app.notices, "No newer version");
  });

  test("an update waits for its prompt, keeps the draft and spares other tabs", async () => {
    const app = await visit();
    const other = await browser.open({ beside: app });
    await app.setSource(TROUBLE);
    browser.site.rewrite = (name, content) => {
      if (name === "index.html") return String(content).replace("<title>", "<title>Next ");
      if (name.includes("LessonPanel")) return undefined;
      if (name !== "sw.js") return content;
      const withoutLessons = String(content).replace(/\{[^{}]*LessonPanel[^{}]*\},/g, "");
      return withoutLessons.replace(/(index\.html.,\s*.?revision.?:\s*.)/, "$1next");
    };
    await app.page.evaluate(async () => void (await navigator.serviceWorker.ready).update());
    await app.shows(app.notices, "A new version");
    expect(await app.page.title()).toBe("Relax Playground");
    await Promise.all([app.page.waitForEvent("load"), app.button("Update").click()]);
    expect(await app.page.title()).toBe("Next Relax Playground");
    await app.sourceIs(TROUBLE);
    await other.button("Lessons").click();
    await other.button("Start the tour").waitFor();
  });
});
