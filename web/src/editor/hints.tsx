/** StructInfo chips, the colours of symbols, and text that is unused, skipped or unchecked. */
import { Prec, type StateEffect } from "@codemirror/state";
import { Decoration, type EditorView } from "@codemirror/view";
import type { Hint, Outline, Span } from "relax-playground";
import { colouredRuns, Label } from "../components/Label";
import type { Answer } from "../engine/engine";
import { contains } from "../engine/spans";
import { spellBytes } from "../words";
import { KeyedWidget, markLayer, type Marks, markSpans, toElement } from "./marks";
import type { Program } from "./program";

const visible = markLayer();
const passedOver = markLayer();

// The highest precedence makes the innermost element, whose colour is the one that shows.
export const hints = [Prec.highest(visible.extension), passedOver.extension];

export function chip(key: string, draw: () => HTMLElement): Decoration {
  const widget = new KeyedWidget(key, () => Object.assign(draw(), { ariaHidden: "true" }));
  return Decoration.widget({ widget, side: 1 });
}

/** Whether its line says the same already. A size for one of its symbols makes the label news. */
function repeats({ stated }: Hint, sizedSymbols: Span[]): boolean {
  return !!stated && !sizedSymbols.some((symbol) => contains(stated, symbol));
}

function hintChip(program: Program, { label, bytes }: Hint, sized: string[]): Decoration {
  // A size does not reach into a function that is called, since a call may pass any other.
  const runs = colouredRuns(label, program);
  const unsized = sized.filter((name) => runs.some((run) => run.className && run.text === name));
  const size = sized.length > 0 && bytes ? spellBytes(bytes) : "";
  const note = unsized.length > 0 ? `each call sets ${unsized.join(", ")}` : size;
  const parts = [...label, { text: note && label.length > 0 ? ` · ${note}` : note }];
  return chip(JSON.stringify([colouredRuns(parts, program), bytes]), () => {
    const element = toElement("span", "chip", <Label parts={parts} program={program} />);
    if (bytes) element.title = `${BigInt(bytes).toLocaleString("en")} bytes`;
    return element;
  });
}

export function markSymbols(program: Program, view: EditorView, spans: Span[]): Marks {
  return spans.flatMap((span) =>
    markSpans([span], program.symbolClass(view.state.sliceDoc(span.from, span.to))),
  );
}

export function showAnnotations(program: Program, found: Answer<"annotate">): StateEffect<unknown> {
  const { doc } = program.view.state;
  // A statement that spans two visible ranges is reported for both.
  const distinct = new Map(found.hints.map((hint) => [`${hint.offset}:${hint.name}`, hint]));
  const sizedSymbols = found.symbols.filter(({ from, to }) =>
    found.sized.includes(doc.sliceString(from, to)),
  );
  const news = [...distinct.values()]
    .map((hint) => (repeats(hint, sizedSymbols) ? { ...hint, label: [] } : hint))
    .filter(({ label, bytes }) => label.length > 0 || (bytes && found.sized.length > 0));
  return visible.show([
    ...news.map((hint) => hintChip(program, hint, found.sized).range(doc.lineAt(hint.offset).to)),
    ...markSymbols(program, program.view, found.symbols),
    ...markSpans(found.unused, "unused", "Never used"),
  ]);
}

export function showPassedOver(view: EditorView, outline: Outline): StateEffect<unknown> {
  const byLine = new Map(
    outline.unchecked.map(({ from, reason }) => [view.state.doc.lineAt(from).to, reason]),
  );
  const notes = [...byLine].map(([lineEnd, reason]) =>
    chip(reason, () =>
      Object.assign(toElement("span", "chip note", "not checked"), { title: reason }),
    ).range(lineEnd),
  );
  const skipped = markSpans(outline.skipped, "skipped", "Skipped: this is no part of a program");
  return passedOver.show([...skipped, ...notes]);
}
