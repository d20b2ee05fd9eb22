/** Writes the fuzzer's seeds, from our tests, docs and lessons, and its dictionary, from the core. */
import { mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { extname, join } from "node:path";
import { randomModel } from "../passes/generate.js";
import { codeBlocks } from "../support/markdown.js";
import { relaxFunction, WAYS_TO_GROW } from "../support/programs.js";
import { ROOT } from "../support/run.js";

function filesIn(folder, pattern) {
  return readdirSync(join(ROOT, folder), { recursive: true })
    .filter((path) => pattern.test(path) && !/^(dist|node_modules)\//.test(path))
    .sort()
    .map((path) => ({ type: extname(path), text: readFileSync(join(ROOT, folder, path), "utf8") }));
}

const matches = (text, pattern) => Array.from(text.matchAll(pattern), (match) => match[1]);

const PARAMETERS = [..."xyzwab"].map((name) => `${name}: R.Tensor(("n", 4), "float32")`).join(", ");

/** Tests often hold only a call or a body, which they wrap themselves. */
function programsInScript(script) {
  const quoted = [/`((?:[^`\\]|\\[^])*)`/g, /'(R\..*?)'/g, /"(R\.[^"]*)"/g];
  return quoted
    .flatMap((pattern) => matches(script, pattern))
    .filter((text) => /\b[RT]\./.test(text))
    .map((text) => text.replaceAll("\\n", "\n").replace(/\$\{.*?\}/g, "x"))
    .map((text) => {
      if (/\bdef /.test(text)) return text;
      return relaxFunction(/\breturn\b/.test(text) ? text : `return ${text}`, PARAMETERS);
    });
}

function programsIn({ type, text }) {
  if (type === ".py") return [text];
  if (type === ".md") return codeBlocks(text).map(({ code }) => code);
  return programsInScript(text);
}

const [output] = process.argv.slice(2);
const seeds = new Set([
  ...["tests", "docs", "web"]
    .flatMap((folder) => filesIn(folder, /\.(py|md|js|ts)$/))
    .flatMap(programsIn),
  ...Object.values(WAYS_TO_GROW).map((grow) => grow(3)),
  ...Array.from({ length: 40 }, (_, seed) => randomModel(seed).source),
]);
rmSync(join(output, "seeds"), { recursive: true, force: true });
mkdirSync(join(output, "seeds"), { recursive: true });
[...seeds].forEach((seed, i) => writeFileSync(join(output, "seeds", `${i}.py`), seed));

const words = new Set([
  ...filesIn("core", /\.(c|h|def)$/).flatMap(({ text }) => matches(text, /"([\w.]{2,40})"/g)),
  ...["9223372036854775807", "-9223372036854775808", "4294967296", "1000000000", "1e308", " // 0"],
]);
writeFileSync(join(output, "words.dict"), [...words].map((word) => `"${word}"\n`).join(""));
