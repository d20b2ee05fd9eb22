/** What is drawn for a graph, and how large each piece is. `layout.ts` finds their places. */
import type { GraphNode, LabelPart } from "relax-playground";
import type { DrawnNode } from "./groups";
import type { Plan } from "./layout";

/** In pixels. The font is monospaced, so text needs no measuring. */
export const METRICS = {
  column: 7.8,
  smallColumn: 7.2,
  head: 26,
  line: 16,
  row: 19,
  padding: 9,
  flag: 22,
  handle: 24,
};

/** With more parameters than this, weights become rows of the nodes that read them. */
const FEW_PARAMETERS = 8;
const MOST_ROWS = 6;
const LONGEST = { line: 30, row: 48, label: 44 };
const MOST_LINES = 5;
const WIDE_CHARACTERS = /[\u1100-\u115f\u2e80-\ua4cf\uac00-\ud7a3\uf900-\ufaff\uff00-\uff60]/g;

export interface Box {
  key: string;
  /** A box without one is the loose end of an edge. */
  node?: DrawnNode;
  /** The parameters that are drawn inside it. */
  rows: GraphNode[];
  /** It stands for a value that is computed outside the part on show. */
  elided?: boolean;
  block?: number;
  group?: number;
  width: number;
  height: number;
}

interface Arrow {
  from: string;
  to: string;
  label: LabelPart[];
  elided?: boolean;
}

export interface Diagram {
  nodes: DrawnNode[];
  boxes: Box[];
  arrows: Arrow[];
}

export const textOf = (label: LabelPart[]) => label.map(({ text }) => text).join("");
const columns = (text: string) => text.replace(WIDE_CHARACTERS, "..").length;

/** Cuts the middle, since long names tend to differ at their ends. */
export function shorten(text: string, most = LONGEST.row): string {
  const characters = [...text];
  if (characters.length <= most) return text;
  const half = Math.floor((most - 1) / 2);
  return [...characters.slice(0, most - 1 - half), "…", ...characters.slice(-half)].join("");
}

/** As much as fits on a line: the rest, or up to a break between words, or else any characters. */
const LINE = new RegExp(
  `.{1,${LONGEST.line}}$|.{1,${LONGEST.line - 1}}[_. ]|.{${LONGEST.line}}`,
  "gsu",
);

export function wrap(text: string): string[] {
  const lines: string[] = text.match(LINE) ?? [];
  const rest = lines.splice(MOST_LINES - 1).join("");
  return rest ? [...lines, shorten(rest, LONGEST.line)] : lines;
}

export function shortLabel(label: LabelPart[]): LabelPart[] {
  let room = LONGEST.label;
  const kept = label.filter(({ text }) => (room -= text.length) >= 0);
  if (kept.length === label.length) return label;
  const cut = label[kept.length]?.text ?? "";
  return [...kept, { text: `${[...cut].slice(0, LONGEST.label - textOf(kept).length).join("")}…` }];
}

/** The width of one compartment of a node's head. */
export const cellWidth = (text: string) =>
  Math.ceil(Math.max(0, ...wrap(text).map(columns)) * METRICS.column) + 2 * METRICS.padding;

export const headHeight = ({ name, operation }: GraphNode) =>
  METRICS.head + (Math.max(wrap(name).length, wrap(operation).length) - 1) * METRICS.line;

const smallWidth = (text: string) => Math.ceil(columns(text) * METRICS.smallColumn);

export const chipWidth = (label: LabelPart[]) =>
  label.length > 0 ? smallWidth(textOf(label)) + 10 : 0;

function boxOf(node: DrawnNode, rows: GraphNode[]): Box {
  const cells = {
    parameter: [node.name],
    result: ["return"],
    binding: [node.operation, node.name],
  };
  const head = cells[node.kind].reduce((sum, text) => sum + cellWidth(text), 0);
  const rowWidths = rows.map(
    ({ name, label }) =>
      smallWidth(`${shorten(name)}  ${textOf(shortLabel(label))}`) + 2 * METRICS.padding,
  );
  return {
    key: `${node.id}`,
    node,
    rows,
    block: node.block,
    group: node.group,
    width: Math.max(
      head + (node.error ? METRICS.flag : 0) + (node.callee ? METRICS.handle : 0),
      ...rowWidths,
    ),
    height: headHeight(node) + (rows.length > 0 ? rows.length * METRICS.row + 6 : 0),
  };
}

export function diagramOf(nodes: DrawnNode[]): Diagram {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const read = new Set(nodes.flatMap(({ inputs }) => inputs));

  const isCrowded = nodes.filter(({ kind }) => kind === "parameter").length > FEW_PARAMETERS;
  const hasRoom = ({ kind, inputs }: GraphNode) => kind === "binding" && inputs.length <= MOST_ROWS;
  const needsEdge = new Set(nodes.filter((node) => !hasRoom(node)).flatMap(({ inputs }) => inputs));
  const isWeight = (node?: GraphNode): node is GraphNode =>
    isCrowded && node?.kind === "parameter" && !node.error && !needsEdge.has(node.id);
  const rowsOf = ({ inputs }: GraphNode) => inputs.map((id) => byId.get(id)).filter(isWeight);
  const folded = new Set(nodes.flatMap(rowsOf).map(({ id }) => id));

  const boxes: Box[] = [];
  const arrows: Arrow[] = [];
  for (const node of nodes.filter(({ id }) => !folded.has(id))) {
    const { id, block, inputs, label } = node;
    const key = `${id}`;
    boxes.push(boxOf(node, rowsOf(node)));
    for (const input of inputs.filter((input) => !folded.has(input))) {
      const from = byId.get(input);
      if (from) arrows.push({ from: `${input}`, to: key, label: shortLabel(from.label) });
    }
    if (inputs.some((input) => !byId.has(input))) {
      boxes.push({ key: `${id}-in`, rows: [], elided: true, block, width: 30, height: 16 });
      arrows.push({ from: `${id}-in`, to: key, label: [], elided: true });
    }
    // A value that nothing here reads still shows its shape.
    if (node.kind !== "result" && !read.has(id) && label.length > 0) {
      boxes.push({ key: `${id}-out`, rows: [], block, width: 6, height: 6 });
      arrows.push({ from: key, to: `${id}-out`, label: shortLabel(label) });
    }
  }
  return { nodes, boxes, arrows };
}

/** Only sizes and connections, so that most edits give the same plan and need no new layout. */
export function planOf({ boxes, arrows }: Diagram): Plan {
  const indexOf = new Map(boxes.map(({ key }, index) => [key, index]));
  return {
    boxes: boxes.map(({ width, height, block, group }) => ({ width, height, block, group })),
    arrows: arrows.map(({ from, to, label }) => ({
      from: indexOf.get(from) ?? 0,
      to: indexOf.get(to) ?? 0,
      width: chipWidth(label),
    })),
  };
}
