/** Which node the cursor means, where it is drawn, and where each key leads from it. */
import type { GraphNode } from "relax-playground";
import { shortestFirst, spanAt, touches } from "../engine/spans";
import { METRICS } from "./diagram";
import { rowTop } from "./Drawing";
import type { DrawnNode } from "./groups";
import type { Rectangle } from "./layout";
import type { Scene } from "./use-layout";

export const calls = ({ callee }: GraphNode, cursor: number) =>
  !!callee && touches(callee, spanAt(cursor));

/** The innermost node at the cursor, or else one on its line, or one that calls what it is in. */
export function nodeAt({ nodes, part: { doc } }: Scene, cursor: number): DrawnNode | undefined {
  const line = doc.lineAt(Math.min(cursor, doc.length));
  const around = nodes.filter((node) => touches(node, spanAt(cursor)));
  const [innermost] = around.sort(shortestFirst);
  return (
    innermost ??
    nodes.findLast((node) => node.kind !== "parameter" && touches(node, line)) ??
    nodes.find((node) => calls(node, cursor))
  );
}

export function placeOf({ boxes, layout }: Scene, node: GraphNode): Rectangle | undefined {
  const index = boxes.findIndex((box) => box.node === node || box.rows.includes(node));
  const place = layout.boxes[index];
  const { node: owner, rows = [] } = boxes[index] ?? {};
  const row = rows.indexOf(node);
  if (!place || !owner || row < 0) return place;
  return {
    x: place.x + 5,
    y: place.y + rowTop(owner, row) + 3,
    width: place.width - 10,
    height: METRICS.row - 6,
  };
}

export function nodeForKey(nodes: GraphNode[], at: GraphNode | undefined, key: string) {
  const index = at ? nodes.indexOf(at) : -1;
  const moves: Record<string, () => GraphNode | undefined> = {
    ArrowUp: () => nodes.findLast(({ id }) => at?.inputs.includes(id)),
    ArrowDown: () => nodes.find(({ inputs }) => at && inputs.includes(at.id)),
    ArrowLeft: () => nodes[index - 1],
    ArrowRight: () => nodes[index + 1],
    Home: () => nodes[0],
    End: () => nodes.at(-1),
  };
  const move = moves[key];
  return move && (move() ?? at ?? nodes[0]);
}
