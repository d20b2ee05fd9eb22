/** The built page on loopback, under a sub-path, and a Chromium to visit it. */
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname } from "node:path";
import { execFileSync } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const DIST = new URL("../../../web/dist/", import.meta.url);
const BASE = "/courses/relax/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Without a graphics card, emulating one costs far more than painting in software. */
export function launchChromium() {
  const lookUp = "command -v chromium || command -v chromium-browser || command -v google-chrome";
  const executablePath =
    process.env.CHROMIUM || execFileSync("sh", ["-c", lookUp], { encoding: "utf8" }).trim();
  return chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-background-networking"],
  });
}

/** `site.rewrite(name, content)` may be set to change what is served; `site.served` is a log. */
export async function serveSite(lag = 0) {
  const site = { served: [], rewrite: undefined };
  const server = createServer(async (request, response) => {
    await sleep(lag);
    const { pathname } = new URL(request.url, site.url);
    const name = pathname.slice(BASE.length) || "index.html";
    const stored = await readFile(new URL(`./${name}`, DIST)).catch(() => undefined);
    const content = site.rewrite ? site.rewrite(name, stored) : stored;
    if (!pathname.startsWith(BASE) || content === undefined) return response.writeHead(404).end();
    site.served.push({ name, content });
    const type = TYPES[extname(name)] ?? "application/octet-stream";
    response.writeHead(200, { "content-type": type }).end(content);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  site.url = `http://127.0.0.1:${server.address().port}${BASE}`;
  site.close = () => {
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  return site;
}
