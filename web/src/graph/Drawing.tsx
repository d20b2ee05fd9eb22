/** The graph as SVG. It knows nothing of the cursor, so it is drawn once and exported as it is. */
import { curveBasis, line } from "d3-shape";
import type { GraphNode, LabelPart } from "relax-playground";
import { colouredRuns } from "../components/Label";
import { main } from "../state/workspace";
import {
  type Box,
  cellWidth,
  chipWidth,
  headHeight,
  METRICS,
  shorten,
  shortLabel,
  textOf,
  wrap,
} from "./diagram";
import { type DrawnNode, isOpen } from "./groups";
import type { Point, Rectangle } from "./layout";
import type { Scene } from "./use-layout";

/** From an operation to the number of its colour. */
export type Tints = Map<string, number>;

const { row, padding, flag, handle } = METRICS;
const RADIUS = 5;
/** Of the word on a dataflow block. */
const TITLE_LENGTH = 53;
/** From the middle of a line of text to its baseline. */
const BASELINE = 4.3;

export const curve = line<Point>(
  ({ x }) => x,
  ({ y }) => y,
).curve(curveBasis);

export const optionId = ({ id }: GraphNode) => `graph-node-${id}`;

export function describe(node: DrawnNode): string {
  const { kind, name, operation, label, error } = node;
  const group = node.arguments ? `, ${isOpen(node) ? "an open" : "a closed"} fused group` : "";
  const what = {
    parameter: `Parameter ${name}`,
    binding: `${name} = ${operation}`,
    result: "Return",
  };
  return `${what[kind]}${label.length > 0 ? `: ${textOf(label)}` : ""}${group}${error ? ", has an error" : ""}`;
}

const option = (node: GraphNode) => ({
  id: optionId(node),
  role: "option" as const,
  "data-node": node.id,
});

export const rowTop = (node: GraphNode, index: number) => headHeight(node) + 3 + index * row;

/** Text in a node's head, on as many lines as it needs. */
function Lines({
  text,
  x,
  head,
  className,
}: {
  text: string;
  x: number;
  head: number;
  className: string;
}) {
  const lines = wrap(text);
  const top = (head - (lines.length - 1) * METRICS.line) / 2 + BASELINE;
  return lines.map((part, index) => (
    <text class={className} x={x} y={top + index * METRICS.line}>
      {part}
    </text>
  ));
}

function Shape({ label }: { label: LabelPart[] }) {
  return colouredRuns(label, main).map(({ text, className }) =>
    className ? <tspan class={className}>{text}</tspan> : text,
  );
}

function Chip({ x, y, label }: Point & { label: LabelPart[] }) {
  const width = chipWidth(label);
  return (
    <>
      <rect class="plate" x={x - width / 2} y={y - 8} width={width} height={16} rx={8} />
      <text class="shape" x={x} y={y + BASELINE} text-anchor="middle">
        <Shape label={label} />
      </text>
    </>
  );
}

/** The operation's compartment, rounded where it meets the node's own corners. */
function tabPath(width: number, head: number, hasRows: boolean): string {
  const arc = `a${RADIUS} ${RADIUS} 0 0 0`;
  const corner = hasRows ? `V${head}` : `V${head - RADIUS}${arc} ${RADIUS} ${RADIUS}`;
  return `M${width} 0H${RADIUS}${arc} ${-RADIUS} ${RADIUS}${corner}H${width}z`;
}

const SIGNS = { open: "M-4 0H4M0 -4V4", close: "M-4 0H4", follow: "M-4 0H4M0.5 -3.5L4 0L0.5 3.5" };

/** What opens or closes a group, or leads to the member that a node calls. */
function Handle({ node, x, y }: Point & { node: DrawnNode }) {
  const sign = !node.arguments ? "follow" : isOpen(node) ? "close" : "open";
  return (
    <g class="handle" transform={`translate(${x} ${y})`}>
      <circle r={9} />
      <path d={SIGNS[sign]} />
    </g>
  );
}

function ErrorFlag({ x, y }: Point) {
  return (
    <g class="flag" transform={`translate(${x} ${y})`}>
      <path class="sign" d="M0 -7.5L8 6.5H-8z" />
      <path class="mark" d="M0 -2.8V1.6M0 4.1V4.2" />
    </g>
  );
}

interface NodeProps extends Box {
  node: DrawnNode;
  tints: Tints;
  /** From each row to the first node that shows it. That one has its id. */
  owners: Map<GraphNode, GraphNode | undefined>;
}

function Node({ node, rows, width, height, tints, owners }: NodeProps) {
  const { kind, name, operation, error, generated } = node;
  const tab = kind === "binding" ? cellWidth(operation) : 0;
  const tint = tints.get(operation.split(" ")[0] ?? "") ?? "none";
  const head = headHeight(node);
  const end = width - (node.callee ? handle : 0);
  const rx = kind === "binding" ? RADIUS : METRICS.head / 2;
  return (
    <>
      <g {...option(node)} class={`node ${kind}${error ? " faulty" : ""}`}>
        <title>{describe(node)}</title>
        {node.arguments && !isOpen(node) && (
          <rect class="group" x={-5} y={-5} width={width + 10} height={height + 10} rx={9} />
        )}
        <rect class="body" width={width} height={height} rx={rx} />
        {tab > 0 && <path class={`tab tint-${tint}`} d={tabPath(tab, head, rows.length > 0)} />}
        {tab > 0 && <Lines className="operation" text={operation} x={padding} head={head} />}
        <Lines
          className={generated ? "name made" : "name"}
          text={kind === "result" ? "return" : name}
          x={tab + padding}
          head={head}
        />
        {rows.length > 0 && <path class="divider" d={`M0 ${head}H${width}`} />}
        {error && <ErrorFlag x={end - flag / 2 - 5} y={head / 2} />}
        {node.callee && <Handle node={node} x={width - handle / 2 - 3} y={head / 2} />}
        <rect class="outline" width={width} height={height} rx={rx} />
      </g>
      {rows.map((weight, index) => (
        <g
          {...option(weight)}
          id={owners.get(weight) === node ? optionId(weight) : undefined}
          class="weight"
          transform={`translate(0 ${rowTop(node, index)})`}
        >
          <title>{describe(weight)}</title>
          <rect x={2} width={width - 4} height={row} />
          <text x={padding} y={row / 2 + BASELINE}>
            {shorten(weight.name)}
          </text>
          <text class="shape" x={width - padding} y={row / 2 + BASELINE} text-anchor="end">
            <Shape label={shortLabel(weight.label)} />
          </text>
        </g>
      ))}
    </>
  );
}

function LooseEnd({ elided, width, height }: Box) {
  const dots = elided ? [-7, 0, 7] : [0];
  return (
    <g class="loose-end" aria-hidden="true">
      {dots.map((offset) => (
        <circle cx={width / 2 + offset} cy={height / 2} r={elided ? 1.7 : 2.5} />
      ))}
    </g>
  );
}

/** Its title runs down a strip on the left, where no edge can cross it. */
function Block({ x, y, width, height }: Rectangle) {
  return (
    <g class="block" transform={`translate(${x} ${y})`}>
      <rect width={width} height={height} rx={8} />
      <text
        transform={`translate(13 ${Math.min(8, (height - TITLE_LENGTH) / 2)}) rotate(-90)`}
        text-anchor="end"
      >
        dataflow
      </text>
    </g>
  );
}

export function Drawing({ scene, tints }: { scene: Scene; tints: Tints }) {
  const { boxes, arrows, layout } = scene;
  const owners = new Map(
    boxes.toReversed().flatMap(({ node, rows }) => rows.map((weight) => [weight, node])),
  );
  return (
    <g class="drawing">
      <g aria-hidden="true">
        <marker
          id="arrowhead"
          viewBox="0 0 10 10"
          refX={9}
          refY={5}
          markerWidth={9}
          markerHeight={9}
          markerUnits="userSpaceOnUse"
          orient="auto"
        >
          <path d="M0 1L10 5L0 9L2.5 5z" />
        </marker>
        {layout.blocks.map((block) => (
          <Block {...block} />
        ))}
        {layout.groups.map((frame) => (
          <rect class="group open" {...frame} rx={9} />
        ))}
        {layout.arrows.map(({ points }, index) => (
          <path
            class={arrows[index]?.elided ? "edge elided" : "edge"}
            d={curve(points) ?? ""}
            marker-end="url(#arrowhead)"
          />
        ))}
        {layout.arrows.map(({ label }, index) => (
          <Chip {...label} label={arrows[index]?.label ?? []} />
        ))}
      </g>
      {boxes.map((box, index) => (
        <g transform={`translate(${layout.boxes[index]?.x} ${layout.boxes[index]?.y})`}>
          {box.node ? (
            <Node {...box} node={box.node} tints={tints} owners={owners} />
          ) : (
            <LooseEnd {...box} />
          )}
        </g>
      ))}
    </g>
  );
}
