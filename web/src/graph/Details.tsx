import { type DrawnNode, isOpen } from "./groups";

/** The call that is selected, by its whole name, and the way to what it calls. */
export function Details({ node, follow }: { node: DrawnNode; follow: () => void }) {
  const { callee } = node;
  if (!callee) return null;
  const toggle = isOpen(node) ? "Close the group" : "Open the group";
  return (
    <p class="graph-details">
      <code>{callee.name}</code>
      <button class="link" onClick={follow}>
        {node.arguments ? toggle : `Go to ${callee.kind === "kernel" ? "the kernel" : "it"}`}
      </button>
    </p>
  );
}
