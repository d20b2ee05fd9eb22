import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join, relative, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { PASSES_FLAG, PRINT_FLAGS, printOptionsOf } from "./flags.js";
import { reasonFor } from "./input.js";
import { fragmentFor } from "./link.js";
import { DEFAULT_PORT, EXIT, parse, Trouble, wholeNumber } from "./usage.js";

const SITE = fileURLToPath(new URL("../../../web/dist", import.meta.url));
const LOOPBACK = "127.0.0.1";

const MEDIA_TYPES: Record<string, string> = {
  ".css": "text/css; charset=utf-8",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
  ".woff2": "font/woff2",
};

/** The site by URL path. It is read once, so no request can name any other file. */
function readSite(): Map<string, Buffer> {
  if (!existsSync(SITE)) throw new Trouble("the page is not built; run ./build.sh");
  const files = readdirSync(SITE, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));
  const urlOf = (file: string) => encodeURI(`/${relative(SITE, file).replaceAll(sep, "/")}`);
  return new Map(files.map((file) => [urlOf(file), readFileSync(file)]));
}

function serverOf(site: Map<string, Buffer>): Server {
  return createServer(({ method, url = "/" }, response) => {
    const path = url.replace(/\?.*/, "").replace(/^\/$/, "/index.html");
    const body = site.get(path);
    if (method !== "GET" && method !== "HEAD") {
      response.writeHead(405, { Allow: "GET, HEAD" }).end();
    } else if (!body) {
      response.writeHead(404, { "Content-Type": "text/plain" }).end("Not found\n");
    } else {
      response.writeHead(200, {
        "Content-Type": MEDIA_TYPES[extname(path)] ?? "application/octet-stream",
        "Content-Length": body.length,
        "Cache-Control": "no-cache",
        "X-Content-Type-Options": "nosniff",
      });
      response.end(body);
    }
  });
}

async function listen(server: Server, port: number): Promise<void> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
  } catch (error) {
    throw new Trouble(`cannot listen on port ${port}: ${reasonFor(error as Error)}`);
  }
}

export async function run(args: string[]): Promise<number> {
  const { values, paths } = parse(
    args,
    { ...PRINT_FLAGS, ...PASSES_FLAG, port: { type: "string" } },
    { least: 0, most: 1, wanted: "at most one file" },
  );
  const options = printOptionsOf(values);
  const fragment =
    paths[0] === undefined ? "" : await fragmentFor(paths[0], options, values.passes);
  const server = serverOf(readSite());
  // A browser keeps drafts by origin, so the same port is used whenever it is free.
  if (values.port === undefined) await listen(server, DEFAULT_PORT).catch(() => listen(server, 0));
  else await listen(server, wholeNumber("port", values.port, 0, 65535));
  const { port } = server.address() as AddressInfo;
  process.stdout.write(`Relax Playground is at http://${LOOPBACK}:${port}/${fragment}\n`);
  process.stderr.write("Press Ctrl+C to stop.\n");
  return EXIT.fine;
}
