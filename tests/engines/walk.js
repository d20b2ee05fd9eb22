/** The main walk through the page, in each engine. `./build.sh test-browsers` runs it. */
import { load } from "relax-playground";
import { fieldsOf, until } from "../browser/support/app.js";
import { serveSite } from "../browser/support/site.js";
import { ENGINES } from "./drivers.js";

const relax = await load();
const SOURCE = "[aria-label=Source]";

/** What a user does and sees, in terms of a driver. */
function user(driver) {
  const ask = (action, argument, wanted) => until(() => driver.evaluate(action, argument), wanted);
  const textsOf = (selector) =>
    [...document.querySelectorAll(selector)].map((element) => element.textContent).join("\n");
  const wholeText = (selector) =>
    document.querySelector(selector)?.cmTile.root.view.state.doc.toString();
  return {
    ask,
    sees: (selector, wanted) => ask(textsOf, selector, wanted),
    reads: (name, wanted) => ask(wholeText, `[aria-label=${name}]`, (text) => text && wanted(text)),
    async clicks(title) {
      const mark = (wanted) => {
        document.querySelector("[data-target]")?.removeAttribute("data-target");
        const found = [...document.querySelectorAll("button")].find(
          (button) => button.offsetParent && button.textContent.trim().startsWith(wanted),
        );
        found?.setAttribute("data-target", "");
        return Boolean(found);
      };
      await ask(mark, title, Boolean);
      await driver.click("[data-target]");
    },
    async selects(needle) {
      await driver.click(SOURCE);
      await driver.evaluate(
        ([selector, text]) => {
          const { view } = document.querySelector(selector).cmTile.root;
          const anchor = view.state.doc.toString().indexOf(text);
          view.dispatch({ selection: { anchor, head: anchor + text.length } });
        },
        [SOURCE, needle],
      );
    },
  };
}

async function walk(driver, site) {
  const { ask, sees, reads, clicks, selects } = user(driver);
  await driver.goto(site.url);
  await sees(".summary", "Well-formed");
  await driver.evaluate(() => {
    window.faults = [];
    addEventListener("error", ({ message }) => window.faults.push(message));
    addEventListener("unhandledrejection", ({ reason }) => window.faults.push(String(reason)));
  });

  // Typing, an error, and its fix.
  await selects("relu");
  await driver.type("gellu");
  await sees(".problems", "gellu");
  await driver.press("Escape");
  const underlineOf = (selector) => {
    const element = document.querySelector(selector);
    const style = element && getComputedStyle(element);
    return `${style?.textDecorationLine} ${style?.textDecorationStyle}`;
  };
  await ask(underlineOf, ".cm-lintRange-error", "underline wavy");
  await ask(underlineOf, ".problems button.link", "underline");
  await clicks("Fix");
  const source = await reads("Source", (text) => text.includes("R.nn.gelu("));
  await sees(".summary", "Well-formed");

  // The width.
  await driver.evaluate(() => document.getElementById("width").focus());
  await driver.press("Home");
  await reads("Output", (text) => text === relax.analyze(source, { width: 20 }).text);

  // Sharing.
  await clicks("Share");
  const link = await ask(() => location.href, undefined, "#v1=");
  expect(fieldsOf(link)).toMatchObject({ source, width: 20 });
  const heightOfPanel = () => document.querySelector(":popover-open:has(input)")?.offsetHeight;
  expect(await ask(heightOfPanel, undefined, Boolean)).toBeLessThan(400);
  await driver.press("Escape");

  // The passes, with a run at each step.
  await clicks("Passes");
  await clicks("cpu");
  // The list moves until the steps have run, and WebKit cannot click a row that is half in sight.
  await sees(".step-head", "The values are the same");
  await clicks("StaticPlanBlockMemory");
  await sees(".memory", "1 tensor in 1 storage");
  await sees(".step-head", "The values are the same");

  // The graph, and a lesson.
  await clicks("Graph");
  await sees(".drawing", "nn.gelu");
  await clicks("Lessons");
  await clicks("Start the tour");
  await reads("Source", (text) => text !== source);
  await sees(".lessons h3", /^1 /);
  expect(await driver.evaluate(() => window.faults)).toEqual([]);

  // With the server gone, the link still opens, and so does a part that loads on demand.
  await ask(
    () => navigator.serviceWorker.controller?.state,
    undefined,
    (state) => state === "activated",
  );
  await site.close();
  await driver.goto(link.replace("#", "?again#"));
  await reads("Source", (text) => text === source);
  await sees(".summary", "Well-formed");
  await clicks("Diff");
  await sees(".verdict", "Structurally equal");
}

test.each(Object.keys(ENGINES))(
  "%s: type, error, width, share, passes, graph, lesson, offline",
  async (name) => {
    const site = await serveSite();
    let driver;
    try {
      driver = await ENGINES[name]();
      await walk(driver, site);
    } finally {
      await Promise.all([driver?.close(), site.close()]);
    }
  },
  600_000,
);
