/** Diagnostics as text, with an excerpt of the source and carets under the place. */
import type { Diagnostic, Range } from "../types.js";
import type { Input } from "./input.js";
import { escapeLine, type Paint, type Style } from "./terminal.js";

/** TVM prints lines of thousands of characters, so an excerpt is a window around the place. */
const WINDOW = { width: 120, lead: 60 };

const WIDE =
  /[\p{sc=Han}\p{sc=Hangul}\u3000-\u30ff\uff01-\uff60\uffe0-\uffe6\p{Emoji_Presentation}]/gu;

function columnsOf(text: string): number {
  return [...text.replace(/[\p{Mn}\p{Cf}]/gu, "").replace(WIDE, "  ")].length;
}

/** The first line of `range`, in three parts that are safe to show. */
function windowOn(text: string, { start, end }: Range): [string, string, string] {
  const [rest = ""] = text.slice(start.offset, start.offset + WINDOW.width + 1).split(/[\r\n]/, 1);
  const fits = start.column - 1 + rest.length <= WINDOW.width;
  const lead = Math.min(start.column - 1, fits ? WINDOW.width : WINDOW.lead);
  const stop = WINDOW.width - lead;
  const marked = Math.min(end.offset - start.offset, stop);
  return [
    (lead < start.column - 1 ? "…" : "") +
      escapeLine(text.slice(start.offset - lead, start.offset)),
    escapeLine(rest.slice(0, marked)),
    escapeLine(rest.slice(marked, stop)) + (rest.length > stop ? "…" : ""),
  ];
}

export interface Remark {
  /** As in `error` or `note`. */
  label: string;
  style: Style;
  message: string;
  range: Range;
}

export function formatRemark(input: Input, remark: Remark, paint: Paint): string {
  const { label, style, message, range } = remark;
  const { line, column } = range.start;
  const [before, marked, after] = windowOn(input.text, range);
  const place = paint("strong", `${escapeLine(input.name)}:${line}:${column}:`);
  const gutter = (number: string) => paint("frame", `${number.padStart(6)} |`);
  const carets = paint(style, "^".repeat(Math.max(1, columnsOf(marked))));
  return [
    `${place} ${paint(style, `${label}:`)} ${escapeLine(message)}\n`,
    `${gutter(String(line))} ${before}${marked}${after}\n`,
    `${gutter("")} ${" ".repeat(columnsOf(before))}${carets}\n`,
  ].join("");
}

function formatDiagnostic(input: Input, diagnostic: Diagnostic, paint: Paint): string {
  const {
    severity,
    code,
    message,
    range,
    help,
    fix,
    beyondTvm,
    fromRun,
    related = [],
  } = diagnostic;
  const aside = (label: string, text?: string | false) =>
    text ? `${paint("frame", `       = ${label}:`)} ${escapeLine(text)}\n` : "";
  const main = { label: severity, style: severity, message: `${message} [${code}]`, range };
  return [
    formatRemark(input, main, paint),
    aside("help", help),
    aside("fix", fix?.title),
    aside("note", beyondTvm && "TVM 0.25 accepts this"),
    aside("note", fromRun && severity === "error" && "this happened in a run, with its inputs"),
    ...related.map((note) => formatRemark(input, { label: "note", style: "info", ...note }, paint)),
    "\n",
  ].join("");
}

export function formatDiagnostics(input: Input, diagnostics: Diagnostic[], paint: Paint): string {
  return diagnostics.map((diagnostic) => formatDiagnostic(input, diagnostic, paint)).join("");
}
