/** What a first visit downloads, gzipped. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launchChromium } from "../support/chromium.js";
import { ROOT } from "../support/run.js";
import { whileServing } from "../support/serve.js";
import { printTable } from "./measure.js";

const kilobytes = (path) => gzipSync(readFileSync(join(ROOT, path))).length / 1000;

/** The service worker is kept out: it fetches the rest later, for offline use. */
async function firstScreen(url) {
  const browser = await launchChromium();
  try {
    const context = await browser.newContext({ serviceWorkers: "block" });
    const paths = new Set();
    context.on("request", (request) => paths.add(request.url().replace(url, "") || "index.html"));
    const page = await context.newPage();
    await page.goto(url, { waitUntil: "networkidle" });
    await page.getByLabel("Output", { exact: true }).getByText("def").first().waitFor();
    return [...paths].filter((path) => !/^(data|blob):/.test(path));
  } finally {
    await browser.close();
  }
}

export async function sizes() {
  const loaded = await whileServing([], firstScreen);
  const parts = loaded.map((path) => [`- ${path}`, kilobytes(`web/dist/${path}`)]);
  const rows = [
    ["The core", kilobytes("wasm/dist/relax.wasm")],
    ["Ruff", kilobytes("node_modules/@astral-sh/ruff-wasm-nodejs/ruff_wasm_bg.wasm")],
    ["The first screen", parts.reduce((sum, [, size]) => sum + size, 0)],
    ...parts,
  ];
  printTable(
    "Sizes",
    rows.map(([Part, size]) => ({ Part, "Gzipped, kB": size })),
  );
}
