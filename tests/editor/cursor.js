import { load } from "relax-playground";

export const relax = await load();

/** A function with these parameters and body lines. */
export const main = (parameters, ...lines) =>
  `@R.function\ndef main(${parameters}):\n${lines.map((line) => `    ${line}\n`).join("")}`;

export const X = 'x: R.Tensor(("n", 4), "float32")';

/** Opens a text in which ‸ marks the cursor, and gives what `question` makes of it. */
export function at(marked, question, options) {
  const source = marked.replace("‸", "");
  const analysis = relax.open(source, options);
  try {
    const text = ({ from, to }) => source.slice(from, to);
    return question({ analysis, source, text, offset: Math.max(0, marked.indexOf("‸")) });
  } finally {
    analysis.close();
  }
}

export const ask = (query, marked, ...rest) =>
  at(marked, ({ analysis, offset }) => analysis[query](offset, ...rest));

export const applied = (source, edits) =>
  edits
    .toSorted((a, b) => b.from - a.from)
    .reduce((text, edit) => text.slice(0, edit.from) + edit.insert + text.slice(edit.to), source);

export const errorsOf = (source) =>
  relax
    .analyze(source)
    .diagnostics.filter(({ severity }) => severity === "error")
    .map(({ message }) => message);

export const labelText = (label) => label.map((part) => part.text).join("");

export const hintsOf = (source) =>
  at(source, ({ analysis }) => analysis.hints().map((h) => `${h.name}: ${labelText(h.label)}`));

/** The same program as it comes in pastes. Each keeps the cursor's mark in place. */
export const PASTES = [
  ["plain", (text) => text],
  ["after é, 形 and an emoji", (text) => `# é 形 😀\n${text}`],
  ["with CR LF", (text) => text.replaceAll("\n", "\r\n")],
  ["with tabs", (text) => text.replaceAll("    ", "\t")],
  [
    "quoted in Markdown",
    (text) => `Voilà 😀:\n\n${`\`\`\`python\n${text}\`\`\``.replace(/^/gm, "> ")}\n\nThanks.\n`,
  ],
];
