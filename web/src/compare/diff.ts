/** One text with the lines of two aligned programs, and what to mark in it. It runs in the worker. */
import type { Aligned, AlignedMember, Span } from "relax-playground";
import { commonItems } from "../../../wasm/src/common-items";
import { type Bindings, pack } from "./bindings";

export type Side = "a" | "b";

/** A sentence about a line, which starts at these offsets of the aligned texts. */
export interface Note extends Partial<Record<Side, number>> {
  kind: "applied" | "declined";
  text: string;
}

interface DiffOptions {
  /** The only one to show. */
  member?: string;
  notes?: Note[];
}

/** A few removed lines, and from `middle` on those that took their place. */
export interface Replacement extends Span {
  middle: number;
}

export interface Diff {
  text: string;
  summary: string;
  /** Runs of whole lines, each without its last line break. */
  removed: Span[];
  added: Span[];
  kept: Span[];
  /** In lines. */
  extent: { removed: number; added: number };
  replacements: Replacement[];
  /** The members that are not the same, each with its start in `text`. */
  members: (Pick<AlignedMember, "name" | "status"> & { offset: number })[];
  bindings: Record<Side, Bindings>;
  /** Each with the start of its line in `text`. */
  notes: (Pick<Note, "kind" | "text"> & { offset: number })[];
  /** Where to open: the first change or note in a Relax function of both sides, or else the first. */
  start: number;
}

interface Line {
  text: string;
  /** In its own program, and in the diff. */
  from: number;
  shownAt: number;
  /** The index of its member, or -1. */
  member: number;
}

/** Marks on words would be noise in a longer stretch of changed lines. */
const MOST_MARKED_LINES = 12;

/** The index of the line that holds an offset of its own program. */
function lineAt(lines: Line[], offset: number): number {
  let [low, high] = [0, lines.length - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (lines[middle]!.from <= offset) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** Without the comments at the top, which list imports and so say nothing of the program. */
function linesOf(aligned: Aligned, side: Side, only: string | undefined): Line[] {
  let next = 0;
  const lines = aligned[side].split("\n").map((text) => {
    const from = next;
    next += text.length + 1;
    return { text, from, shownAt: 0, member: -1 };
  });
  if (lines.at(-1)?.text === "") lines.pop();
  aligned.members.forEach(({ [side]: span }, member) => {
    if (!span) return;
    const own = lines.slice(lineAt(lines, span.from), lineAt(lines, span.to - 1) + 1);
    for (const line of own) line.member = member;
  });
  if (only !== undefined)
    return lines.filter(({ member }) => aligned.members[member]?.name === only);
  return lines.slice(lines.findIndex(({ text }) => !/^(#|$)/.test(text)));
}

function replacementOf(removed: Line[], added: Line[]): Replacement | undefined {
  const [first, middle, last] = [removed[0], added[0], added.at(-1)];
  if (!first || !middle || !last || removed.length + added.length > MOST_MARKED_LINES) return;
  if ([...removed, ...added].some(({ member }) => member !== first.member)) return;
  return { from: first.shownAt, middle: middle.shownAt, to: last.shownAt + last.text.length };
}

export function diffOf(aligned: Aligned, { member: only, notes = [] }: DiffOptions = {}): Diff {
  const lines = { a: linesOf(aligned, "a", only), b: linesOf(aligned, "b", only) };
  const notable: Line[] = [];
  const runs = { removed: [] as Span[], added: [] as Span[], kept: [] as Span[] };
  const replacements: Replacement[] = [];
  let text = "";

  function show(line: Line, kind: Span[]): void {
    line.shownAt = text.length;
    text += `${line.text}\n`;
    const last = kind.at(-1);
    if (last?.to === line.shownAt - 1) last.to = text.length - 1;
    else kind.push({ from: line.shownAt, to: text.length - 1 });
  }

  // A line can match only one of the same member.
  const keys = (side: Side) => lines[side].map((line) => `${line.member} ${line.text}`);
  let [i, j, keptLines] = [0, 0, 0];
  for (const [nextI, nextJ] of commonItems(keys("a"), keys("b"))) {
    const [removed, added] = [lines.a.slice(i, nextI), lines.b.slice(j, nextJ)];
    for (const line of removed) show(line, runs.removed);
    for (const line of added) show(line, runs.added);
    for (const line of [...removed, ...added]) notable.push(line);
    const replacement = replacementOf(removed, added);
    if (replacement) replacements.push(replacement);
    const [kept, twin] = [lines.a[nextI], lines.b[nextJ]];
    if (kept && twin) {
      show(kept, runs.kept);
      twin.shownAt = kept.shownAt;
      keptLines++;
    }
    [i, j] = [nextI + 1, nextJ + 1];
  }

  function lineOf(side: Side, offset = -1): Line | undefined {
    const line = lines[side][lineAt(lines[side], offset)];
    return line && line.from <= offset && offset <= line.from + line.text.length + 1
      ? line
      : undefined;
  }
  function shownAt(side: Side, offset: number): number {
    const line = lineOf(side, offset);
    return line ? line.shownAt + Math.min(offset - line.from, line.text.length) : 0;
  }
  const bindingsOf = (side: Side) =>
    aligned.bindings[side]
      .filter(({ output }) => lineOf(side, output.from))
      .map(({ source, output }) => ({
        source,
        output: { from: shownAt(side, output.from), to: shownAt(side, output.to) },
      }));
  const members = aligned.members
    .filter(({ name, status }) => status !== "same" && (only === undefined || name === only))
    .map(({ name, status, a, b }) => ({
      name,
      status,
      offset: b ? shownAt("b", b.from) : shownAt("a", a?.from ?? 0),
    }));
  const placed = notes.flatMap(({ kind, text, a, b }) => {
    const line = lineOf("b", b) ?? lineOf("a", a);
    if (line) notable.push(line);
    return line ? { kind, text, offset: line.shownAt } : [];
  });
  const inFunction = notable.find(({ member }) => {
    const { kind, status } = aligned.members[member] ?? {};
    return kind === "function" && status !== "added" && status !== "removed";
  });
  const start = (inFunction ?? notable[0])?.shownAt ?? 0;
  const counted = (side: Side) => lines[side].length - keptLines;
  const extent = { removed: counted("a"), added: counted("b") };
  const bindings = { a: pack(bindingsOf("a")), b: pack(bindingsOf("b")) };
  const summary = only === undefined ? aligned.summary : "";
  return { text, summary, ...runs, extent, replacements, members, bindings, notes: placed, start };
}
