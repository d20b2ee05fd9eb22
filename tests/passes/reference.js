/** Generates docs/pass-reference.md from the table of passes. Run it to rewrite the page. */
import { writeFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { load } from "relax-playground";
import { shorten } from "../operators/reference.js";

export const PAGE = new URL("../../docs/pass-reference.md", import.meta.url);

const INTRODUCTION = `# Reference of passes

Every pass, with its parameters in Python's order and an example. Each example shows the members that
the pass changes, and then its remarks; \`float32[n, 4]\` is short for \`R.Tensor((n, 4), dtype="float32")\`.
[Passes](passes.md) tells how to run them.

This page is generated: run \`./build.sh dev && node tests/passes/reference.js\` to rewrite it.
`;

const STYLE = { width: 160, dialect: "0.25" };

const link = (name) => `[${name}](#${name.toLowerCase()})`;
const table = (heads, rows) =>
  [heads, heads.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |\n`).join("");

/** The members of one side that differ, without the indentation of their class. */
function excerpt(diff, side) {
  const members = diff.members.filter((member) => member.status !== "same" && member[side]);
  const texts = members
    .map((member) => member[side])
    .sort((x, y) => x.from - y.from)
    .map(({ from, to }) => {
      const margin = diff[side].slice(diff[side].lastIndexOf("\n", from) + 1, from);
      return diff[side].slice(from, to).replaceAll(`\n${margin}`, "\n").trimEnd();
    });
  return `\`\`\`python\n${shorten(texts.join("\n\n"))}\n\`\`\`\n`;
}

function illustration(relax, { source, passes }) {
  const pipeline = relax.pipeline(source, [passes]);
  const [diff, remarks] = [pipeline.step().diff(STYLE), pipeline.step().remarks(STYLE)];
  const { pass } = pipeline.steps.at(-1);
  pipeline.close();
  const notes = remarks.map(
    ({ binding, member, message }) => `- \`${binding ?? member}\`: ${message}\n`,
  );
  return [
    "Before:\n",
    excerpt(diff, "a"),
    `After \`${pass}\`:\n`,
    excerpt(diff, "b"),
    notes.join(""),
  ];
}

function entry(relax, { name, summary, parameters, needs, example }) {
  const rows = parameters.map((parameter) => [
    `\`${parameter.name}\``,
    parameter.kind,
    parameter.default ? `\`${parameter.default}\`` : "Required",
    parameter.summary,
  ]);
  const after = needs.length ? ` It needs before it: ${needs.map(link).join(", ")}.` : "";
  return [
    `## ${name}\n`,
    `${summary}${after}\n`,
    ...(rows.length ? [table(["Parameter", "Takes", "Default", "Meaning"], rows)] : []),
    ...illustration(relax, example),
  ];
}

export function referencePage(relax) {
  const { passes, pipelines } = relax.passes();
  const lowering = new Set(pipelines.flatMap((pipeline) => pipeline.passes));
  const tidying = passes.map(({ name }) => name).filter((name) => !lowering.has(name));
  const rows = [
    ["Tidying, in any order", tidying.map(link).join(", ")],
    ...pipelines.map((pipeline) => [
      `The pipeline \`${pipeline.name}\``,
      pipeline.passes.map(link).join(", "),
    ]),
  ];
  const entries = passes.flatMap((pass) => entry(relax, pass));
  return [INTRODUCTION, table(["Group", "Passes"], rows), ...entries].join("\n");
}

if (process.argv[1] && import.meta.url === pathToFileURL(process.argv[1]).href)
  writeFileSync(PAGE, referencePage(await load()));
