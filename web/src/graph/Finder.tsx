import type { Signal } from "@preact/signals";
import { useRef, useState } from "preact/hooks";
import type { Graph, GraphNode } from "relax-playground";
import { main } from "../state/workspace";
import { isWhole, type Part, wholeOf } from "./use-part";

/** By variable or operation, with exact names first. A group is also found by what is in it. */
function matches({ nodes, groups }: Graph, query: string): GraphNode[] {
  const wanted = query.trim().toLowerCase();
  if (!wanted) return [];
  const holds = ({ name, operation }: GraphNode) =>
    `${name} ${operation}`.toLowerCase().includes(wanted);
  const holders = new Set(groups.filter(({ nodes }) => nodes.some(holds)).map((it) => it.function));
  const isExact = ({ name }: GraphNode) => Number(name.toLowerCase() === wanted);
  return nodes
    .filter((node) => holds(node) || holders.has(node.callee?.name ?? ""))
    .sort((a, b) => isExact(b) - isExact(a));
}

/** Finds a node anywhere in the function, and moves the cursor there. The graph follows. */
export function Finder({ part, picked }: { part: Part; picked: Signal<number | undefined> }) {
  const [found, setFound] = useState<{ index: number; count: number }>();
  const whole = useRef<{ doc: Part["doc"]; subject: string; graph: ReturnType<typeof wholeOf> }>(
    undefined,
  );

  function wholeGraph() {
    if (isWhole(part.graph)) return part.graph;
    if (whole.current?.doc !== part.doc || whole.current.subject !== part.subject) {
      whole.current = { doc: part.doc, subject: part.subject, graph: wholeOf(part) };
    }
    return whole.current.graph;
  }

  /** Goes `step` matches on from the present one, or with 0 to the first. */
  async function find(query: string, step: number) {
    const graph = await wholeGraph();
    if (!graph || part.doc !== main.doc.peek()) return;
    const nodes = matches(graph, query);
    const index = step && found ? (found.index + step + nodes.length) % nodes.length : 0;
    setFound(query.trim() ? { index, count: nodes.length } : undefined);
    const node = nodes[index];
    if (!node) return;
    picked.value = node.id;
    main.reveal(node, { focus: false });
  }

  return (
    <>
      <span class="help" role="status">
        {found && (found.count ? `${found.index + 1} of ${found.count}` : "No match")}
      </span>
      <input
        type="search"
        aria-label="Find a node"
        placeholder="Find a node"
        title="Enter goes to the next match, and with Shift to the one before"
        spellcheck={false}
        autocapitalize="off"
        onInput={({ currentTarget }) => void find(currentTarget.value, 0)}
        onKeyDown={({ key, shiftKey, currentTarget }) => {
          if (key === "Enter") void find(currentTarget.value, shiftKey ? -1 : 1);
        }}
      />
    </>
  );
}
