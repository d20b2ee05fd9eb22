/** A step as a unified diff of each member, with the remarks under their lines. */
import { commonItems } from "../common-items.js";
import type { Aligned, AlignedMember, Remark, Span } from "../types.js";
import { escapeLine, type Paint } from "./terminal.js";

/** Unchanged lines on either side of a change. */
const CONTEXT = 2;

interface Line {
  text: string;
  /** Past its line break, in the text of its side. */
  end: number;
  remarks: Remark[];
}

interface Row {
  sign: " " | "-" | "+";
  text: string;
  remarks: Remark[];
}

/** The whole lines that `span` touches. */
function linesOf(text: string, span: Span | undefined): Line[] {
  if (!span || span.from === span.to) return [];
  let end = text.lastIndexOf("\n", span.from) + 1;
  const whole = text.slice(end, text.indexOf("\n", span.to - 1));
  return whole
    .split("\n")
    .map((line) => ({ text: line, end: (end += line.length + 1), remarks: [] }));
}

/** A remark on a binding follows its last line; one on an `if` or a function, its first. */
function attach(lines: Line[], text: string, placed: [Span, Remark][]): void {
  const opensBlock = (span: Span) => /^(if |@)/.test(text.slice(span.from, span.from + 3));
  const anchors = placed.map(
    ([span, remark]) => [opensBlock(span) ? span.from : span.to - 1, remark] as const,
  );
  let index = 0;
  for (const [offset, remark] of anchors.sort(([x], [y]) => x - y)) {
    while (index < lines.length - 1 && lines[index]!.end <= offset) index++;
    lines[index]?.remarks.push(remark);
  }
}

function rowsOf(aligned: Aligned, member: AlignedMember, remarks: Remark[]): Row[] {
  const [a, b] = [linesOf(aligned.a, member.a), linesOf(aligned.b, member.b)];
  attach(
    a,
    aligned.a,
    remarks.flatMap((r) => (r.before && !r.after ? [[r.before, r] as [Span, Remark]] : [])),
  );
  attach(
    b,
    aligned.b,
    remarks.flatMap((r) => (r.after ? [[r.after, r] as [Span, Remark]] : [])),
  );
  const texts = (lines: Line[]) => lines.map(({ text }) => text);
  const rows: Row[] = [];
  let [i, j] = [0, 0];
  for (const [nextI, nextJ] of commonItems(texts(a), texts(b))) {
    for (const line of a.slice(i, nextI)) rows.push({ sign: "-", ...line });
    for (const line of b.slice(j, nextJ)) rows.push({ sign: "+", ...line });
    const [old, kept] = [a[nextI], b[nextJ]];
    if (old && kept) rows.push({ sign: " ", ...kept, remarks: [...old.remarks, ...kept.remarks] });
    [i, j] = [nextI + 1, nextJ + 1];
  }
  return rows;
}

function formatRemark({ outcome, binding, message, range }: Remark, paint: Paint): string {
  const subject = binding === undefined ? "" : ` ${binding}`;
  const label = `${outcome}${subject} (line ${range.start.line}):`;
  return `  ${paint(outcome === "applied" ? "info" : "warning", `> ${escapeLine(label)}`)} ${escapeLine(message)}\n`;
}

function formatRows(rows: Row[], paint: Paint): string {
  const matters = (row: Row) => row.sign !== " " || row.remarks.length > 0;
  const isShown = rows.map((_, at) =>
    rows.slice(Math.max(0, at - CONTEXT), at + CONTEXT + 1).some(matters),
  );
  const format = ({ sign, text, remarks }: Row, at: number) => {
    if (!isShown[at]) return isShown[at - 1] ? `${paint("frame", "  ...")}\n` : "";
    const line = `${sign} ${escapeLine(text)}`.trimEnd();
    const painted = sign === " " ? line : paint(sign === "+" ? "added" : "removed", line);
    return `${painted}\n${remarks.map((remark) => formatRemark(remark, paint)).join("")}`;
  };
  return rows.map(format).join("");
}

export function formatStepDiff(aligned: Aligned, remarks: Remark[], paint: Paint): string {
  const byMember = new Map<string | undefined, Remark[]>();
  for (const remark of remarks) {
    if (!byMember.has(remark.member)) byMember.set(remark.member, []);
    byMember.get(remark.member)!.push(remark);
  }
  const holds = (outer?: Span, inner?: Span) =>
    !!outer && !!inner && outer.from <= inner.from && inner.to <= outer.to;
  const shown = new Set<Remark>();
  const members = aligned.members.map((member) => {
    const own = (byMember.get(member.name) ?? []).filter(({ before, after }) =>
      after ? holds(member.b, after) : holds(member.a, before),
    );
    if (member.status === "same" && own.length === 0) return "";
    for (const remark of own) shown.add(remark);
    const heading = paint(
      "frame",
      `@@ ${member.kind} ${escapeLine(member.name)}, ${member.status}`,
    );
    const format = (remark: Remark) =>
      remark.binding === undefined ? formatRemark(remark, paint) : "";
    const rows = rowsOf(
      aligned,
      member,
      own.filter(({ binding }) => binding !== undefined),
    );
    return `${heading}\n${own.map(format).join("")}${formatRows(rows, paint)}`;
  });
  const others = remarks.filter((remark) => !shown.has(remark));
  return [...members, ...others.map((remark) => formatRemark(remark, paint))].join("");
}
