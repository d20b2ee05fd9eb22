/** The worker that runs dagre, which can take minutes on a large graph. */
import { Graph, layout } from "@dagrejs/dagre";

export interface Point {
  x: number;
  y: number;
}

/** By its top left corner. */
export interface Rectangle extends Point {
  width: number;
  height: number;
}

export interface Plan {
  /** Boxes with the same `block` share a frame, and within it so do those with the same `group`. */
  boxes: { width: number; height: number; block?: number; group?: number }[];
  /** `from` and `to` are indices of boxes, and `width` is that of the label. */
  arrows: { from: number; to: number; width: number }[];
}

/** Boxes and arrows are in the plan's order. */
export interface Layout {
  width: number;
  height: number;
  boxes: Rectangle[];
  blocks: Rectangle[];
  groups: Rectangle[];
  /** `label` is the label's centre. */
  arrows: { points: Point[]; label: Point }[];
}

const SPACING = { nodesep: 20, edgesep: 14, ranksep: 28, marginx: 16, marginy: 14 };
const LABEL = { height: 16, labelpos: "c" } as const;

function layOut(plan: Plan): Layout {
  const graph = new Graph({ compound: true }).setGraph({ ...SPACING });
  const frames = { block: new Set<string>(), group: new Set<string>() };
  // dagre puts what it gets first on the right, and first operands belong on the left.
  for (const [index, { width, height, ...within }] of [...plan.boxes.entries()].reverse()) {
    let child = `box ${index}`;
    graph.setNode(child, { width, height });
    for (const kind of ["group", "block"] as const) {
      if (within[kind] === undefined) continue;
      const frame = `${kind} ${within[kind]}`;
      frames[kind].add(frame);
      graph.setNode(frame, {}).setParent(child, frame);
      child = frame;
    }
  }
  for (const { from, to, width } of plan.arrows.toReversed()) {
    graph.setEdge(`box ${from}`, `box ${to}`, { ...LABEL, width });
  }
  layout(graph);

  function rectangle(name: string): Rectangle {
    const { x, y, width, height } = graph.node(name) as Rectangle;
    return { x: x - width / 2, y: y - height / 2, width, height };
  }
  const { width, height } = graph.graph() as Rectangle;
  return {
    width,
    height,
    boxes: plan.boxes.map((_, index) => rectangle(`box ${index}`)),
    blocks: [...frames.block].map(rectangle),
    groups: [...frames.group].map(rectangle),
    arrows: plan.arrows.map(({ from, to }) => {
      const edge = graph.edge(`box ${from}`, `box ${to}`) as Partial<Point> & { points: Point[] };
      return { points: edge.points, label: { x: edge.x ?? 0, y: edge.y ?? 0 } };
    }),
  };
}

onmessage = ({ data }: MessageEvent<Plan>) => postMessage(layOut(data));
