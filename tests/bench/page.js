/**
 * Times the built page in Chromium: node tests/bench/page.js TYPING_FILE EDITING_FILE
 * Each time runs from the key's own timestamp to the end of the frame that shows its effect.
 */
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { load } from "relax-playground";
import { build } from "vite";
import { App, fragmentOf } from "../browser/support/app.js";
import { example } from "../browser/support/programs.js";
import { launchChromium, serveSite } from "../browser/support/site.js";

const KEYS = 100;
const WARM_UP = 10;
const TWO_FRAMES = 1000 / 30;

/** Runs in the page: times the next key, until what `watched` names has changed and is painted. */
function timeNextKey(watched) {
  const docOf = (name) => document.querySelector(`[aria-label=${name}]`).cmTile.root.view.state.doc;
  const read = {
    source: () => docOf("Source"),
    output: () => docOf("Output"),
    step: () => docOf("Differences"),
    values: () => document.querySelector(".run-value").textContent,
    status: () => document.querySelector(".summary [role=status]").textContent,
  }[watched];
  const before = read();
  window.timed = new Promise((resolve) => {
    function onKey({ timeStamp }) {
      const afterPaint = new MessageChannel();
      afterPaint.port1.onmessage = () => resolve(performance.now() - timeStamp);
      const frame = () =>
        read() === before ? requestAnimationFrame(frame) : afterPaint.port2.postMessage(null);
      requestAnimationFrame(frame);
    }
    addEventListener("keydown", onKey, { once: true, capture: true });
  });
}

/** A fast typist's pace, uneven so that keys fall anywhere within a frame. */
const pause = (page, index) => page.waitForTimeout(100 + ((index * 7) % 17));

async function timeKeys(page, watched, keyAt) {
  const times = [];
  for (let index = 0; index < WARM_UP + KEYS; index++) {
    await page.evaluate(timeNextKey, watched);
    await pause(page, index);
    await page.keyboard.press(keyAt(index));
    times.push(await page.evaluate(() => window.timed));
  }
  const sorted = times.slice(WARM_UP).sort((a, b) => a - b);
  return { median: sorted[KEYS / 2], p95: sorted[Math.ceil(KEYS * 0.95) - 1] };
}

/** Each is a key that is typed and deleted in turn, after the first match past the text's middle. */
const EDITS = {
  breaking: { after: /^ +\w+.* = R\.[\w.]+\(\w+(?=[,)])/m, key: "q" },
  harmless: { after: /\w.*R\.const\(\d+\.\d+/, key: "1" },
};

/** Opens the text with the cursor in place for an edit, and with the settings of a link. */
async function openAt(url, text, { after }, settings) {
  const page = await chromium.newPage({ viewport: { width: 1280, height: 720 } });
  const app = new App(page);
  await page.goto(settings ? url + fragmentOf({ source: text, ...settings }) : url);
  await (settings ? app.sourceIs(text) : app.setSource(text));
  const [place] = after.exec(text.slice(text.length / 2)) ?? [];
  if (!place) throw new Error(`The second half of the file has nothing like ${after}.`);
  await app.cursorAt(`${place}|`);
  await page.waitForTimeout(3000);
  return app;
}

async function serveBareEditor(site) {
  const input = fileURLToPath(new URL("./bare-editor.js", import.meta.url));
  const options = { write: false, rolldownOptions: { input } };
  const { output } = await build({ configFile: false, logLevel: "error", build: options });
  const files = {
    "bare.html": '<!doctype html><body><script type="module" src="bare.js"></script>',
    "bare.js": output[0].code,
  };
  site.rewrite = (name, content) => files[name] ?? content;
}

/** A width at which one step down changes the output. */
async function sensitiveWidth(text) {
  const relax = await load();
  const at = (width) => relax.analyze(text, { width }).text;
  for (let width = 100; width > 20; width--) if (at(width) !== at(width - 1)) return width;
  throw new Error("The output is the same at every width.");
}

async function measure(url, text, edit, watched, settings) {
  const { page } = await openAt(url, text, edit, settings);
  const times = await timeKeys(page, watched, (index) => (index % 2 ? "Backspace" : edit.key));
  await page.close();
  return times;
}

async function measureSlider(url, text) {
  const { page, width } = await openAt(url, text, EDITS.breaking);
  await width.fill(String(await sensitiveWidth(text)));
  await page.waitForTimeout(1000);
  return timeKeys(page, "output", (index) => (index % 2 ? "ArrowRight" : "ArrowLeft"));
}

function report(what, { median, p95 }, target = "") {
  console.log(`| ${what} | ${median.toFixed(1)} | ${p95.toFixed(1)} | ${target} |`);
}

const files = process.argv.slice(2);
if (files.length !== 2) {
  console.error("Usage: node tests/bench/page.js TYPING_FILE EDITING_FILE");
  process.exit(2);
}
const [typing, editing] = files.map((file) => readFileSync(file, "utf8"));
const [typingName, editingName] = files.map((file) => basename(file));
const [chromium, site] = await Promise.all([launchChromium(), serveSite()]);
try {
  await serveBareEditor(site);
  console.log("| Measure | Median, ms | 95th percentile, ms | Target |\n| --- | --: | --: | --- |");
  const bare = await measure(`${site.url}bare.html`, typing, EDITS.breaking, "source");
  report(`Key to paint, ${typingName}, bare CodeMirror`, bare);
  const ours = await measure(site.url, typing, EDITS.breaking, "source");
  const ratios = ["median", "p95"].map((figure) => (ours[figure] / bare[figure]).toFixed(2));
  report(`Key to paint, ${typingName}`, ours, `1.5 times bare; is ${ratios.join(" and ")}`);
  const frames = `${TWO_FRAMES.toFixed(1)} ms`;
  const passes = { view: "passes", passes: ["cpu"] };
  for (const [what, ...how] of [
    [`diagnostics, ${editingName}`, editing, EDITS.breaking, "status"],
    [`printed output, ${editingName}`, editing, EDITS.harmless, "output"],
    [
      `the diff of FuseOps, ${editingName}`,
      editing,
      EDITS.harmless,
      "step",
      { ...passes, step: 4 },
    ],
    [`the last of twelve passes, ${editingName}`, editing, EDITS.harmless, "step", passes],
    [
      "the values of a run, attention",
      example("attention"),
      EDITS.harmless,
      "values",
      { view: "run" },
    ],
  ]) {
    report(`Key to ${what}`, await measure(site.url, ...how), frames);
  }
  report(`Slider step to output, ${editingName}`, await measureSlider(site.url, editing), frames);
} finally {
  await Promise.all([chromium.close(), site.close()]);
}
