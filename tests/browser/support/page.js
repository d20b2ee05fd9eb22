import { App, fragmentOf, PATIENCE } from "./app.js";
import { launchChromium, serveSite } from "./site.js";

/** Milliseconds by which files and the workers come late. It shows a test that does not wait. */
const LAG = Number(process.env.BROWSER_LAG ?? 0);

/** Runs in the page. */
function slowWorkers(lag) {
  const { postMessage } = Worker.prototype;
  const later = setTimeout;
  Worker.prototype.postMessage = function (message) {
    later(() => postMessage.call(this, message), lag);
  };
}

/**
 * One Chromium and one server for a file of tests, and a fresh profile for each `open`. A test
 * fails on any uncaught error, breach of the page's policy or request to another host.
 */
export function useBrowser() {
  let chromium;
  let faults = [];

  function watch(context) {
    context.setDefaultTimeout(PATIENCE);
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("console", (message) => {
      const isFault = /Content.Security.Policy|CodeMirror|^\w*Error/.test(message.text());
      if (isFault) faults.push(message.text());
    });
    context.on("request", (request) => {
      const url = request.url();
      if (/^http/.test(url) && !url.startsWith(browser.site.url)) faults.push(`Asked for ${url}`);
    });
  }

  const browser = {
    site: undefined,

    /**
     * `link` is the fields of a share link, `suffix` any other end for the address, `beside` an app
     * whose profile is shared, and `before` a function that runs in the page before all else. The
     * rest are Playwright's options for a context.
     */
    async open({ link, suffix = "", beside, before, wait = true, ...options } = {}) {
      const defaults = { viewport: { width: 1280, height: 720 }, serviceWorkers: "block" };
      const context =
        beside?.page.context() ?? (await chromium.newContext({ ...defaults, ...options }));
      if (!beside) watch(context);
      const app = new App(await context.newPage());
      if (LAG) await app.page.addInitScript(slowWorkers, LAG);
      if (before) await app.page.addInitScript(before);
      await app.page.goto(browser.site.url + suffix + (link ? fragmentOf(link) : ""));
      if (!wait) return app;
      // Until its link is read, the page shows the first example.
      if (link && !suffix.includes("embed")) {
        await app.page.waitForFunction(() => history.state?.linkOf || !location.hash);
      }
      if (link?.source !== undefined) await app.sourceIs(link.source);
      await app.checked();
      await app.page.evaluate(() => document.fonts.ready);
      return app;
    },
  };

  beforeAll(async () => {
    [chromium, browser.site] = await Promise.all([launchChromium(), serveSite(LAG)]);
  });

  afterEach(async () => {
    await Promise.all(chromium.contexts().map((context) => context.close()));
    Object.assign(browser.site, { served: [], rewrite: undefined });
    const found = faults;
    faults = [];
    expect(found).toEqual([]);
  });

  afterAll(() => Promise.all([chromium?.close(), browser.site?.close()]));

  return browser;
}
