/** What a first visit downloads, gzipped. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { launchChromium, serveSite } from "../browser/support/site.js";
import { ROOT } from "../support/run.js";
import { printTable } from "./measure.js";

const kilobytes = (content) => gzipSync(content).length / 1000;
const sizeOf = (path) => kilobytes(readFileSync(join(ROOT, path)));

/** The service worker is kept out: it fetches the rest later, for offline use. */
async function firstScreen() {
  const [browser, site] = await Promise.all([launchChromium(), serveSite()]);
  try {
    const page = await browser.newPage({ serviceWorkers: "block" });
    await page.goto(site.url, { waitUntil: "networkidle" });
    await page.getByLabel("Output", { exact: true }).getByText("def").first().waitFor();
    return site.served;
  } finally {
    await Promise.all([browser.close(), site.close()]);
  }
}

export async function sizes() {
  const parts = (await firstScreen()).map(({ name, content }) => [`- ${name}`, kilobytes(content)]);
  const rows = [
    ["The core", sizeOf("wasm/dist/relax.wasm")],
    ["Ruff", sizeOf("node_modules/@astral-sh/ruff-wasm-nodejs/ruff_wasm_bg.wasm")],
    ["The first screen", parts.reduce((sum, [, size]) => sum + size, 0)],
    ...parts,
  ];
  printTable(
    "Sizes",
    rows.map(([Part, size]) => ({ Part, "Gzipped, kB": size })),
  );
}
