import { type Range, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import { type ComponentChild, render } from "preact";
import type { Span } from "relax-playground";

export type Marks = Range<Decoration>[];

interface LayerOptions {
  /** Its elements enclose those of other layers, and so are not cut up by them. */
  outer?: boolean;
  /** It is cleared when the cursor moves. */
  fleeting?: boolean;
}

/** Decorations that are replaced as a whole by `show`, and follow edits until then. */
export function markLayer({ outer, fleeting }: LayerOptions = {}) {
  const replace = StateEffect.define<DecorationSet>();
  const extension = StateField.define<DecorationSet>({
    create: () => Decoration.none,
    update: (marks, { effects, changes, selection }) =>
      effects.findLast((effect) => effect.is(replace))?.value ??
      (fleeting && selection ? Decoration.none : marks.map(changes)),
    provide: (field) => (outer ? EditorView.outerDecorations : EditorView.decorations).from(field),
  });
  return { extension, show: (marks: Marks) => replace.of(Decoration.set(marks, true)) };
}

export function markSpans(spans: readonly Span[], className: string, title?: string): Marks {
  const mark = Decoration.mark({ class: className, attributes: title ? { title } : undefined });
  return spans.filter(({ from, to }) => from < to).map(({ from, to }) => mark.range(from, to));
}

export function toElement(tag: string, className: string, content: ComponentChild): HTMLElement {
  const element = document.createElement(tag);
  element.className = className;
  render(content, element);
  return element;
}

/** A widget that is drawn again only when its key changes. */
export class KeyedWidget extends WidgetType {
  constructor(
    readonly key: string,
    readonly toDOM: () => HTMLElement,
  ) {
    super();
  }

  override eq(other: KeyedWidget): boolean {
    return other.key === this.key;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

/** The place that matches the cursor in another pane. */
export const linked = markLayer({ outer: true, fleeting: true });

/** Outlines a span. A long one, such as a function, is marked by its first line. */
export function showLinked(view: EditorView, span: Span | undefined): StateEffect<unknown> {
  if (!span) return linked.show([]);
  const { doc } = view.state;
  const first = doc.lineAt(span.from);
  const to = doc.lineAt(span.to).number - first.number > 30 ? first.to : span.to;
  return linked.show(markLines(view, { from: span.from, to }, "linked"));
}

/** Marks each line's part of a span, without its indentation. */
export function markLines(view: EditorView, span: Span, className: string): Marks {
  const parts: Span[] = [];
  for (let at = span.from; at < span.to;) {
    const line = view.state.doc.lineAt(at);
    const from = Math.max(at, line.from + line.text.search(/\S|$/));
    parts.push({ from, to: Math.min(line.to, span.to) });
    at = line.to + 1;
  }
  return markSpans(parts, className);
}
