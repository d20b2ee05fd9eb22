/**
 * As much of Python as an editor needs. It works line by line on what is visible, so it costs the
 * same in any size of file, and an open quote in pasted prose cannot spoil what follows.
 */
import { foldService, indentUnit } from "@codemirror/language";
import { countColumn, EditorState, type Line } from "@codemirror/state";
import { Decoration, MatchDecorator, ViewPlugin } from "@codemirror/view";

const KEYWORDS =
  "and|as|assert|class|def|elif|else|for|from|if|import|in|is|lambda|not|or|pass|return|while|with";

const TOKENS = {
  comment: /#.*/,
  string: /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/,
  keyword: new RegExp(`@[A-Za-z_][\\w.]*|\\b(?:${KEYWORDS})\\b`),
  literal: /\b(?:True|False|None|\d+\.?\d*(?:[eE][-+]?\d+)?)\b/,
  call: /\b[A-Za-z_][\w.]{0,80}(?=\()/,
};
const CLASSES = Object.keys(TOKENS).map((kind) => `token-${kind}`);

/** A match has one group set, which `tokenClass` names. */
export const tokenPattern = () =>
  new RegExp(
    Object.values(TOKENS)
      .map(({ source }) => `(${source})`)
      .join("|"),
    "g",
  );

export const tokenClass = (match: RegExpMatchArray) =>
  CLASSES.find((_, index) => match[index + 1] !== undefined);

const MARKS = new Map<string | undefined, Decoration>(
  CLASSES.map((name) => [name, Decoration.mark({ class: name })]),
);

const matcher = new MatchDecorator({
  regexp: tokenPattern(),
  decoration: (match) => MARKS.get(tokenClass(match)) ?? null,
});

const highlighting = ViewPlugin.define(
  (view) => ({
    marks: matcher.createDeco(view),
    update(update) {
      this.marks = matcher.updateDeco(update, this.marks);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

export const withoutComment = (line: string) =>
  line.replace(tokenPattern(), (token) => (token.startsWith("#") ? "" : token));

/** In columns; undefined for a blank line. */
export function indentOf(text: string): number | undefined {
  const first = text.search(/\S/);
  return first < 0 ? undefined : countColumn(text, 4, first);
}

/** The end of the lines below `line` that are indented further. */
function blockEnd(state: EditorState, line: Line): number {
  const indent = indentOf(line.text) ?? Infinity;
  let end = line.to;
  let reached = line.to;
  if (line.number === state.doc.lines) return end;
  for (const text of state.doc.iterLines(line.number + 1)) {
    reached += text.length + 1;
    const inner = indentOf(text);
    if (inner === undefined) continue;
    // The `):` that ends a broken signature belongs to the block that it opens.
    if (inner < indent || (inner === indent && !/^\s*\).*[:(]$/.test(text))) break;
    end = reached;
  }
  return end;
}

const folding = foldService.of((state, start, from) => {
  const to = blockEnd(state, state.doc.lineAt(start));
  return to > from ? { from, to } : null;
});

export const python = [
  highlighting,
  folding,
  indentUnit.of("    "),
  EditorState.languageData.of(() => [{ commentTokens: { line: "#" } }]),
];
