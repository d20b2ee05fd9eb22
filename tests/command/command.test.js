import { readFileSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { join } from "node:path";
import { load } from "relax-playground";
import { decodeLink } from "relax-playground/link";
import { FAULTY, relaxFunction, VALID, WAYS_TO_GROW } from "../support/programs.js";
import { COMMAND, ROOT, run, scratchFolder } from "../support/run.js";
import { whileServing } from "../support/serve.js";

const relax = await load();
const folder = scratchFolder();
const command = (line, options) =>
  run(process.execPath, [COMMAND, ...line.split(" ").filter(Boolean)], { cwd: folder, ...options });
const withEpsilon = (epsilon) =>
  relaxFunction(
    `return R.nn.rms_norm(x, w, epsilon=${epsilon})`,
    'x: R.Tensor((2, 8), "float32"), w: R.Tensor((8,), "float32")',
  );

const FILES = {
  "valid.py": VALID,
  "renamed.py": VALID.replaceAll("y", "z"),
  "faulty.py": FAULTY,
  "windows.py": `\ufeff${FAULTY.replaceAll("\n", "\r\n")}`,
  "guide.md": `# Guide\n\nSome prose.\n\n\`\`\`python\n${FAULTY}\`\`\`\n`,
  "prose.md": "# Nothing here\n",
  "utf16.py": Buffer.from(`\ufeff${VALID}`, "utf16le"),
  "utf16be.py": Buffer.from(`\ufeff${VALID}`, "utf16le").swap16(),
  "latin1.py": Buffer.from(`# caf\xe9\n${VALID}`, "latin1"),
  "small.py": withEpsilon("1e-12"),
  "smaller.py": withEpsilon("1e-13"),
  "big.py": WAYS_TO_GROW.bindings(20_000),
};
for (const [name, text] of Object.entries(FILES)) writeFileSync(join(folder, name), text);

describe("check", () => {
  test.each(["valid.py", "utf16.py", "utf16be.py"])("passes %s", (name) => {
    const stdout = "Checked 1 file as TVM 0.25: 0 errors, 0 warnings.\n";
    expect(command(`check ${name}`)).toEqual({ status: 0, stdout, stderr: "" });
  });

  test("shows the line, with carets under the place, and the related places", () => {
    const [{ range, code, related }] = relax.analyze(FAULTY).diagnostics;
    const { status, stdout } = command("check faulty.py");
    const [heading, excerpt, carets] = stdout.split("\n");
    expect(status).toBe(1);
    expect(heading).toMatch(
      new RegExp(`^faulty.py:3:${range.start.column}: error: .*\\[${code}\\]$`),
    );
    expect(excerpt).toBe("     3 |     y = R.matmul(x, x2)");
    expect(excerpt.slice(carets.indexOf("^"), carets.length)).toBe(
      FAULTY.slice(range.start.offset, range.end.offset),
    );
    expect(stdout).toContain(`note: ${related[0].message}`);
  });

  test("shows a window on a long line, and counts wide characters twice", () => {
    const input = relaxFunction(
      `return (${"x, ".repeat(999)}R.str("語"), missing${", x".repeat(999)})`,
    );
    const [, excerpt, carets] = command("check -", { input }).stdout.split("\n");
    expect(excerpt).toMatch(/^ +3 \| ….{60}missing.{53}…$/);
    expect(carets.indexOf("^")).toBe(excerpt.indexOf("missing") + 1);
  });

  test("reads a file from Windows alike", () => {
    expect(command("check windows.py").stdout.replaceAll("windows", "faulty")).toBe(
      command("check faulty.py").stdout,
    );
  });

  test("keeps the lines of a Markdown file", () => {
    expect(command("check guide.md").stdout).toMatch(/^guide.md:8:\d+: error/);
  });

  test("fails a file with no program, unless that is allowed", () => {
    expect(command("check prose.md").status).toBe(1);
    expect(command("check --allow-empty prose.md").status).toBe(0);
    expect(command("check --allow-empty prose.md guide.md").status).toBe(1);
  });

  test("writes JSON, and goes on past a file that it cannot read", () => {
    const { status, stdout, stderr } = command("check --format json valid.py absent.py -", {
      input: FAULTY,
    });
    expect([status, stderr]).toEqual([2, expect.stringContaining("absent.py: no such file")]);
    expect(JSON.parse(stdout)).toEqual([
      { file: "valid.py", ok: true, release: "0.25", diagnostics: [], unchecked: [] },
      {
        file: "<stdin>",
        ok: false,
        release: "0.25",
        diagnostics: relax.analyze(FAULTY).diagnostics,
        unchecked: [],
      },
    ]);
  });

  test("says what it did not check", () => {
    const wait = '    T.tvm_storage_sync("shared")\r\n';
    const input = `@T.prim_func\r\ndef wait():\r\n${wait}${wait}`;
    expect(command("check -", { input })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining("<stdin>: not checked: T.tvm_storage_sync (line 3)\n"),
    });
    const [{ unchecked }] = JSON.parse(command("check --format json -", { input }).stdout);
    expect(unchecked).toMatchObject([3, 4].map((line) => ({ what: "T.tvm_storage_sync", line })));
  });

  test("refuses a file past the limit, wherever that cuts it", () => {
    const input = "語".repeat(relax.limits().sourceBytes / 2);
    expect(command("check -", { input })).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("limit-exceeded"),
    });
  });

  test.each([
    [{}, false],
    [{ FORCE_COLOR: "1" }, true],
    [{ FORCE_COLOR: "1", NO_COLOR: "1" }, false],
  ])("with %j in a pipe, colour is %s", (env, coloured) => {
    expect(command("check faulty.py", { env }).stdout.includes("\x1b[")).toBe(coloured);
  });
});

describe("print", () => {
  test("writes what the package prints, and leaves the file alone", () => {
    const { text } = relax.analyze(VALID, { width: 30, dialect: "0.26", view: "compact" });
    const result = command("print valid.py --width 30 --dialect 0.26 --view compact");
    expect(result).toEqual({ status: 0, stdout: text, stderr: "" });
    expect(readFileSync(join(folder, "valid.py"), "utf8")).toBe(VALID);
  });

  test("keeps diagnostics out of standard output", () => {
    const stderr = expect.stringContaining("faulty.py:3:");
    expect(command("print faulty.py")).toEqual({
      status: 1,
      stdout: relax.analyze(FAULTY).text,
      stderr,
    });
  });

  test("takes a closed pipe quietly", () => {
    const pipe = [
      "-o",
      "pipefail",
      "-c",
      '"$0" "$1" print big.py | head -c 1',
      process.execPath,
      COMMAND,
    ];
    expect(run("bash", pipe, { cwd: folder })).toMatchObject({ status: 0, stderr: "" });
  });
});

describe("compare", () => {
  test.each([
    ["valid.py renamed.py", 0, "equal"],
    ["small.py smaller.py", 0, "equal"],
    ["small.py smaller.py --tolerance 0", 1, "different"],
    ["valid.py faulty.py", 1, "errors"],
  ])("%s exits with %d", (line, status, verdict) => {
    const json = JSON.parse(command(`compare ${line} --format json`).stdout);
    expect(json.verdict).toBe(verdict);
    expect(command(`compare ${line}`)).toMatchObject({
      status,
      stdout: expect.stringContaining(json.message),
    });
  });

  test("shows what only the tolerance made equal", () => {
    expect(command("compare small.py smaller.py").stdout).toMatch(
      /smaller.py:3:\d+: within tolerance: .*1e-13/,
    );
  });
});

test("link holds the file and the options, after the base", async () => {
  const { stdout } = command("link valid.py --width 60 --base https://example.org/play/#old");
  expect(stdout).toMatch(/^https:\/\/example.org\/play\/#v1=[\w-]+\n$/);
  expect(await decodeLink(stdout)).toEqual({ source: VALID, width: 60 });
});

test("serve gives the page and nothing else, on loopback, with the file in the address", () =>
  whileServing([join(folder, "valid.py")], async (url) => {
    const { hostname, port } = new URL(url);
    const statusOf = (path) =>
      new Promise((done) =>
        get({ hostname, port, path }, (reply) => done(reply.resume().statusCode)),
      );
    expect(hostname).toBe("127.0.0.1");
    expect(await decodeLink(url)).toEqual({ source: VALID });
    expect(await (await fetch(url)).text()).toContain("<title>");
    expect(await Promise.all(["/?embed", "/../../package.json", "/%"].map(statusOf))).toEqual([
      200, 404, 404,
    ]);
    expect(command(`serve --port ${port}`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("in use"),
    });
  }));

test.each([
  "check -",
  "check - --format json",
  "print -",
  "print - --view tree",
  "compare - valid.py",
  "check \x1b[2J.py",
])("%j writes no control character raw", (line) => {
  const controls = "\x1b]0;title\x07\x08\x7f\x9b\u202e";
  const input = relaxFunction(
    `# ${controls}\ns = R.str("${controls}")\nreturn R.nope(s, "${controls}")  # ${controls}`,
  );
  const { stdout, stderr } = command(line, { input });
  expect(stdout + stderr).toMatch(/^[^\p{Cc}\u202e]+(\n+[^\p{Cc}\u202e]*)+$/u);
});

test("--help and --version succeed", () => {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  expect(command("--version")).toEqual({ status: 0, stdout: `${version}\n`, stderr: "" });
  expect(command("print --help")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("Usage:"),
  });
});

test.each([
  ["", "Usage:"],
  ["format valid.py", '"format" is not one of'],
  ["check", "at least one file"],
  ["check --wide valid.py", "--wide"],
  ["check --format xml valid.py", "text, json"],
  ["check .", "directory"],
  ["check latin1.py", "not UTF-8"],
  ["print valid.py faulty.py", "one file"],
  ["print valid.py --width 1e2", "--width"],
  ["print valid.py --dialect 0.9", "0.25"],
  ["compare - -", "only once"],
  ["compare valid.py valid.py --tolerance x", "--tolerance"],
  ["link valid.py --base example.org", "--base"],
  ["serve --port 70000", "--port"],
])("%j is wrong use", (line, complaint) => {
  expect(command(line)).toEqual({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(complaint),
  });
});
