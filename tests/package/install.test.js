/** The package as others get it: installed outside the checkout, from a tarball and from git. */
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { load } from "relax-playground";
import { launchChromium } from "../browser/support/site.js";
import { VALID } from "../support/programs.js";
import { ROOT, scratchFolder, succeed } from "../support/run.js";
import { whileServing } from "../support/serve.js";

const BUILD_MS = 900_000;
const scratch = scratchFolder();
const checkout = join(scratch, "checkout");
const expected = (await load()).analyze(VALID).text;
const tool = (name) => join(ROOT, "node_modules/.bin", name);
const copy = (path) => cpSync(join(ROOT, path), join(checkout, path), { recursive: true });

/** A repository of the working tree's sources, with nothing built. */
beforeAll(() => {
  const paths = succeed("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"]);
  paths
    .split("\0")
    .filter((path) => path && existsSync(join(ROOT, path)))
    .forEach(copy);
  const settings = ["user.name=test", "user.email=test@example.org", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "--no-verify", "-m", "Snapshot"]]) {
    succeed("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], { cwd: checkout });
  }
});

function tarball() {
  ["wasm/dist", "web/dist"].forEach(copy);
  const pack = ["pack", "--ignore-scripts", "--pack-destination", scratch];
  return join(scratch, succeed("npm", pack, { cwd: checkout }).trim().split("\n").at(-1));
}

function install(project, specifier) {
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), '{ "type": "module" }');
  succeed("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", specifier], {
    cwd: project,
  });
}

const usage = (from) => `import { load } from "${from}";
console.log((await load()).analyze(${JSON.stringify(VALID)}).text);`;

describe.each([
  ["tarball", tarball],
  ["git", () => `git+${pathToFileURL(checkout)}`],
])("installed from %s", (name, specifier) => {
  const cwd = join(scratch, name);
  const command = join(cwd, "node_modules/.bin/relax-playground");
  beforeAll(() => install(cwd, specifier()), BUILD_MS);

  test("it brings only the zip library", () => {
    const installed = readdirSync(join(cwd, "node_modules")).filter((entry) => entry[0] !== ".");
    expect(installed).toEqual(["fflate", "relax-playground"]);
  });

  test("the library and the command run", () => {
    writeFileSync(join(cwd, "main.js"), usage("relax-playground"));
    expect(succeed(process.execPath, ["main.js"], { cwd })).toBe(`${expected}\n`);
    expect(succeed(command, ["print", "-"], { cwd, input: VALID })).toBe(expected);
  });

  test("the page is served", async () => {
    const html = await whileServing([], async (url) => (await fetch(url)).text(), command);
    expect(html).toContain("<title>");
  });
});

describe("a project that has installed it", () => {
  const cwd = join(scratch, "project");
  beforeAll(() => install(cwd, tarball()), BUILD_MS);

  /** What the page in `folder` logs. Its files are handed to the browser with no server. */
  async function logOf(folder) {
    const browser = await launchChromium();
    try {
      const page = await browser.newPage();
      await page.route("**/*", (route) => {
        const path = join(folder, new URL(route.request().url()).pathname);
        return route.fulfill(existsSync(path) ? { path } : { status: 404 });
      });
      const logged = page.waitForEvent("console", (message) => message.type() === "log");
      await page.goto("http://localhost/index.html");
      return (await logged).text();
    } finally {
      await browser.close();
    }
  }

  const writePage = (from) =>
    writeFileSync(join(cwd, "index.html"), `<script type="module">${usage(from)}</script>`);

  test("can load it from a plain module script", async () => {
    writePage("./node_modules/relax-playground/wasm/dist/index.js");
    expect(await logOf(cwd)).toBe(expected);
  });

  test("can bundle it", async () => {
    writePage("relax-playground");
    succeed(tool("vite"), ["build"], { cwd });
    expect(await logOf(join(cwd, "dist"))).toBe(expected);
  });

  test("gets its types", () => {
    writeFileSync(
      join(cwd, "typed.ts"),
      `import { load, type Diagnostic } from "relax-playground";
       import { encodeLink } from "relax-playground/link";
       const found: Diagnostic[] = (await load()).analyze("").diagnostics;
       // @ts-expect-error: there is no such view
       await encodeLink({ source: found[0].message, view: "wide" });`,
    );
    const flags = ["--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"];
    expect(succeed(tool("tsc"), [...flags, "typed.ts"], { cwd })).toBe("");
  });
});

test("the lock file names no registry", () => {
  expect(readFileSync(join(ROOT, "package-lock.json"), "utf8")).not.toContain('"resolved"');
});
