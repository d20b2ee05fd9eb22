/** Chooses the part of the program to draw, and keeps to it while the cursor stays inside. */
import { StateEffect, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useRef, useState } from "preact/hooks";
import type { Graph, Member, Span } from "relax-playground";
import { programAt, spanAt, touches } from "../engine/spans";
import type { Report } from "../editor/program";
import { generation, main } from "../state/workspace";
import { isInOpenGroup, type OpenGroups } from "./groups";

export interface Part {
  graph: Graph;
  /** The text that its offsets count in. */
  doc: Text;
  /** The same for every part of one function. */
  subject: string;
}

/** Nodes on show, unless the user asks for all. */
export const PART_SIZE = 120;

/** The offset that the part is centred on. It moves with the text around it. */
let anchor = 0;
main.view.dispatch({
  effects: StateEffect.appendConfig.of(
    // A hidden editor takes a long text without an update, which can leave the anchor past its end.
    EditorView.updateListener.of(
      ({ changes }) => (anchor = changes.mapPos(Math.min(anchor, changes.length))),
    ),
  ),
});

export const isWhole = ({ nodes, total }: Graph) => nodes.length === total;

/** The first and the last node of a part, where the function goes on beyond them. */
export function rimOf(graph: Graph) {
  const body = graph.nodes.filter(({ kind }) => kind !== "parameter");
  const [first, last] = [body[0], body.at(-1)];
  return {
    first: first?.id === graph.parameters ? undefined : first,
    last: last?.kind === "result" ? undefined : last,
  };
}

function functionAt({ outline }: Report, offset: number): Span | undefined {
  const functions = outline.programs.flatMap((program) => program.functions);
  const isDrawn = ({ kind }: Member) => kind === "function" || kind === "group";
  return functions.find((member) => isDrawn(member) && touches(member, spanAt(offset)));
}

const programOf = ({ outline }: Report, { nodes }: Graph) =>
  programAt(outline, nodes[0]?.from ?? 0);

function covers({ graph }: Part, report: Report, cursor: number): boolean {
  const around = functionAt(report, cursor);
  if (!around) return programOf(report, graph) === programAt(report.outline, cursor);
  if (!graph.nodes.some((node) => touches(node, around))) return false;
  if (isWhole(graph)) return true;
  const { first, last } = rimOf(graph);
  const body = graph.nodes.find(({ kind }) => kind !== "parameter");
  const inside = {
    from: first ? first.to + 1 : (body?.from ?? 0),
    to: (last?.from ?? Infinity) - 1,
  };
  const parameters = graph.nodes.filter(({ kind }) => kind === "parameter");
  return [inside, ...parameters].some((span) => touches(span, spanAt(cursor)));
}

/** The same nodes as those of `part`, as the program has them without its trial sizes. */
export async function withoutSizes(part: Part): Promise<Part | undefined> {
  const graph = await main.engine.ask("graphWithoutSizes", anchor, part.graph.nodes.length);
  return graph ? { ...part, graph } : undefined;
}

export const wholeOf = ({ graph }: Part) => main.engine.run("graph", anchor, graph.total);

/**
 * Null if the module at the cursor has no function. While the text does not parse, the last part stays.
 * `whole` names the one function of which more than a part is wanted.
 */
export function usePart(whole: { subject: string; limit: number } | undefined, open: OpenGroups) {
  const [part, setPart] = useState<Part | null>();
  const asked = useRef<{ report?: Report; whole?: typeof whole; generation?: number }>({});
  const report = main.freshReport();
  const cursor = main.cursor.value;
  const isNew = asked.current.generation !== generation.value;
  const isStale = !!part && !isNew && !!main.report.value?.outline.hasSyntaxErrors;

  async function ask(report: Report, limit: number): Promise<Part | null | undefined> {
    const graph = await main.engine.ask("graph", anchor, limit);
    if (!graph) return graph;
    const program = programOf(report, graph);
    if (program !== programAt(report.outline, anchor)) return null;
    const subject = `${generation.peek()} ${program} ${graph.function}`;
    // Leave to draw all of one function is no leave for another.
    if (limit > PART_SIZE && subject !== whole?.subject) return ask(report, PART_SIZE);
    return { graph, doc: report.doc, subject };
  }

  useEffect(() => {
    // An effect runs late, perhaps after the next key.
    if (!report || isStale || report.doc !== main.doc.peek()) return;
    let isWanted = true;
    void (async () => {
      const limit = whole?.limit ?? PART_SIZE;
      const isCurrent = asked.current.report === report && asked.current.whole === whole;
      const isInGroup = (shown: Part) => isInOpenGroup(shown.graph, open, cursor);
      const follows = part && isWhole(part.graph) && functionAt(report, cursor) && !isInGroup(part);
      if (isNew || !part || follows) anchor = cursor;
      let next = isCurrent && part ? part : await ask(report, limit);
      if (report.doc !== main.doc.peek()) return;
      if (isWanted && next && !isInGroup(next) && !covers(next, report, cursor)) {
        anchor = cursor;
        next = await ask(report, limit);
      }
      if (!isWanted || next === undefined) return;
      asked.current = { report, whole, generation: generation.peek() };
      setPart(next);
    })();
    return () => void (isWanted = false);
  }, [report, cursor, whole]);

  return { part, isStale };
}
