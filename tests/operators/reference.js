/** Generates docs/operators.md from the table of operators. Run it to rewrite the page. */
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { load } from "relax-playground";
import { exampleFor } from "./examples.js";

export const PAGE = new URL("../../docs/operators.md", import.meta.url);

const INTRODUCTION = `# Operators

Every operator and Python helper that the playground reads, with its parameters in Python's order.
Each example shows a call and the StructInfo that is inferred for it; \`float32[n, 4]\` is short for
\`R.Tensor((n, 4), dtype="float32")\`. The page's reference opens each as a whole program.

Unless a rule needs them, an unknown dtype, rank or shape is no error, and makes that part of the
result unknown. An axis may count from the end, as -1 does.

This page is generated: run \`./build.sh dev && node tests/operators/reference.js\` to rewrite it.
`;

export const shorten = (text) =>
  text.replace(
    /R\.Tensor\(\((.*?),?\), (?:dtype=)?"(\w+)"\)/g,
    (_, shape, dtype) => `${dtype}[${shape.replaceAll('"', "")}]`,
  );

/** A call with its inputs and its result if the example is that simple, else the whole program. */
function illustration(relax, name) {
  const source = exampleFor(name);
  const simple =
    /^@R\.function.*\ndef main\((.*)\):\n(?: +\w+ = T\.int64\(\)\n)* +y = (.*)\n +return y\n$/.exec(
      source,
    );
  if (!simple) return source.trim();
  const [, parameters, call] = simple;
  const { text } = relax.analyze(source, { width: 1000, dialect: "0.25" });
  const result = /^def main.*\) -> (.*):$/m.exec(text)[1];
  return `${parameters && `# ${shorten(parameters)}\n`}${call}  # ${shorten(result)}`;
}

function entry(relax, { name, summary, parameters }) {
  const list = parameters.map((each) => {
    const written = `${each.variadic ? "*" : ""}${each.name}${each.default ? `=${each.default}` : ""}`;
    return `\`${written}\` (${each.kind})`;
  });
  const takes = list.length ? `Takes ${list.join(", ")}.` : "Takes no arguments.";
  return `### ${name}\n\n${summary} ${takes}\n\n\`\`\`python\n${illustration(relax, name)}\n\`\`\`\n`;
}

export function referencePage(relax) {
  const families = new Map();
  for (const operator of relax.operators())
    families.set(operator.family, [...(families.get(operator.family) ?? []), operator]);
  const link = (name, text = name) =>
    `[${text}](#${name
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-")})`;
  const rows = [...families].map(
    ([family, operators]) =>
      `| ${link(family)} | ${operators.map(({ name }) => link(name, name.replace(/^R\./, ""))).join(" ")} |\n`,
  );
  const sections = [...families].flatMap(([family, operators]) => [
    `## ${family}\n`,
    ...operators.map((operator) => entry(relax, operator)),
  ]);
  return [INTRODUCTION, `| Family | Operators |\n|---|---|\n${rows.join("")}`, ...sections].join(
    "\n",
  );
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href)
  writeFileSync(PAGE, referencePage(await load()));
