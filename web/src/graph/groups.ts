/** Fused groups: the nodes of an open one are drawn in front of its call. */
import type { Graph, GraphNode } from "relax-playground";
import { spanAt, touches } from "../engine/spans";

export interface DrawnNode extends GraphNode {
  /** The id of the call whose frame it stands in. That call stands in the frame too. */
  group?: number;
  /** Its text is in the group's function. */
  isInner?: boolean;
}

/** The calls that are open, each by its `groupKey`. */
export type OpenGroups = ReadonlySet<string>;

/** Names outlast an edit, as ids do not. */
export const groupKey = ({ name, operation }: GraphNode) => `${name} ${operation}`;

export const isOpen = ({ id, group }: DrawnNode) => group === id;

export const isInOpenGroup = ({ nodes }: Graph, open: OpenGroups, offset: number) =>
  nodes.some(
    (node) => node.callee && open.has(groupKey(node)) && touches(node.callee, spanAt(offset)),
  );

/** The graph's nodes, and those of its open groups with ids that no other node has. */
export function spliceGroups({ nodes, groups, total }: Graph, open: OpenGroups): DrawnNode[] {
  const byName = new Map(groups.map((group) => [group.function, group]));
  let unusedId = total;
  return nodes.flatMap((call): DrawnNode[] => {
    const group = open.has(groupKey(call)) && byName.get(call.callee?.name ?? "");
    if (!group) return [call];
    const firstId = unusedId;
    unusedId += group.total;
    const outer = (id: number) =>
      id < group.parameters ? (call.arguments?.[id] ?? []) : [firstId + id];
    return group.nodes.slice(group.parameters).map((node) => {
      const inputs = [...new Set(node.inputs.flatMap(outer))];
      const placed = { inputs, block: call.block, group: call.id };
      if (node.kind === "result") return { ...call, ...placed };
      return { ...node, ...placed, id: firstId + node.id, arguments: undefined, isInner: true };
    });
  });
}
