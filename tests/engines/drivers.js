/**
 * Three browsers behind one small interface: `goto`, `evaluate`, `click`, `type`, `press` and
 * `close`. None has background networking, so each speaks only to the test's own server.
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import puppeteer from "puppeteer-core";
import { PATIENCE, until } from "../browser/support/app.js";
import { launchChromium } from "../browser/support/site.js";

const WINDOW = { width: 1280, height: 800 };

/** Playwright and Puppeteer agree on these. */
function drive(browser, page) {
  page.setDefaultTimeout(PATIENCE);
  return {
    goto: (url) => page.goto(url),
    evaluate: (action, argument) => page.evaluate(action, argument),
    click: (selector) => page.click(selector),
    type: (text) => page.keyboard.type(text),
    press: (key) => page.keyboard.press(key),
    close: () => browser.close(),
  };
}

async function chromium() {
  const browser = await launchChromium();
  return drive(browser, await browser.newPage({ viewport: WINDOW }));
}

async function firefox() {
  const browser = await puppeteer.launch({
    browser: "firefox",
    executablePath: process.env.FIREFOX,
    defaultViewport: WINDOW,
    timeout: PATIENCE,
    // Puppeteer's own profile switches off updates, telemetry and safe browsing.
    extraPrefsFirefox: {
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "dom.push.connection.enabled": false,
      "media.gmp-manager.updateEnabled": false,
    },
  });
  return drive(browser, await browser.newPage());
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** WebDriver's codes for the keys that are no characters. */
const KEYS = { Enter: "\ue007", Escape: "\ue00c", Home: "\ue011", Backspace: "\ue003" };

/** WebKitGTK has no headless mode, and no client but plain WebDriver. */
async function webkit() {
  const port = await freePort();
  const flags = ["--host=127.0.0.1", `--port=${port}`];
  const screen = `--server-args=-screen 0 ${WINDOW.width}x${WINDOW.height + 100}x24`;
  const server = spawn("xvfb-run", ["-a", screen, "WebKitWebDriver", ...flags], {
    detached: true,
    stdio: "ignore",
  });
  await once(server, "spawn");
  const stop = () => process.kill(-server.pid);

  async function send(path, body, method = "POST") {
    const request = { method, body: body && JSON.stringify(body) };
    const response = await fetch(`http://127.0.0.1:${port}${path}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`WebDriver refused ${path}: ${value.error} ${value.message}`);
    return value;
  }

  async function openSession() {
    await until(() => send("/status", undefined, "GET").catch(() => undefined), Boolean);
    const options = { binary: process.env.MINIBROWSER, args: ["--automation"] };
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": options } };
    const path = `/session/${(await send("/session", { capabilities })).sessionId}`;
    await send(`${path}/window/rect`, WINDOW);
    return path;
  }

  const session = await openSession().catch((error) => {
    stop();
    throw error;
  });
  const strike = (keys) => {
    const actions = keys.flatMap((value) => ["keyDown", "keyUp"].map((type) => ({ type, value })));
    return send(`${session}/actions`, { actions: [{ type: "key", id: "keyboard", actions }] });
  };
  return {
    goto: (url) => send(`${session}/url`, { url }),
    evaluate: (action, argument = null) =>
      send(`${session}/execute/sync`, {
        script: `return (${action})(arguments[0])`,
        args: [argument],
      }),
    async click(value) {
      const found = await send(`${session}/element`, { using: "css selector", value });
      await send(`${session}/element/${Object.values(found)[0]}/click`, {});
    },
    type: (text) => strike([...text]),
    press: (key) => strike([KEYS[key]]),
    close: () => send(session, undefined, "DELETE").finally(stop),
  };
}

export const ENGINES = { Chromium: chromium, Firefox: firefox, WebKit: webkit };
