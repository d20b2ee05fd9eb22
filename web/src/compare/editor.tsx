/** An editor that shows a Diff: its marks, its notes, and its unchanged stretches folded. */
import { codeFolding, foldedRanges, foldEffect, unfoldEffect } from "@codemirror/language";
import { EditorState, StateEffect, StateField, type Text } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, ViewPlugin } from "@codemirror/view";
import type { Span } from "relax-playground";
import { Prose } from "../components/Prose";
import { codePane, readOnly } from "../editor/base";
import { KeyedWidget, linked, type Marks, markSpans, toElement } from "../editor/marks";
import { wrapping } from "../editor/wrapping";
import { touches } from "../engine/spans";
import { count } from "../words";
import type { Diff } from "./diff";
import { editsKeeping } from "./redraw";
import { changedWords } from "./words";

/** Unchanged lines that stay in sight beside a change, and the fewest that are worth folding. */
const CONTEXT = 3;
const FEWEST_FOLDED = 8;

const show = StateEffect.define<Diff>();

const shown = StateField.define<Diff | undefined>({
  create: () => undefined,
  update: (old, { effects }) => effects.find((effect) => effect.is(show))?.value ?? old,
});

const unchangedLines = codeFolding({
  preparePlaceholder: ({ doc }, { from, to }) =>
    doc.lineAt(to).number - doc.lineAt(from).number + 1,
  placeholderDOM: (_, onclick, lines: number) =>
    Object.assign(toElement("span", "unchanged", `… ${count(lines, "line")} …`), {
      onclick,
      title: "Unfold",
    }),
});

/** Scrolls the editor alone. By itself it would scroll what is around it too, away from the user. */
const scrollWithin = EditorView.scrollHandler.of((view, { head }, { y, yMargin }) => {
  if (view.hasFocus) return false;
  const { scrollDOM, documentPadding } = view;
  const line = view.lineBlockAt(head);
  const margin = Math.min(yMargin, scrollDOM.clientHeight / 4);
  const latest = documentPadding.top + line.top - margin;
  const earliest = documentPadding.top + line.bottom + margin - scrollDOM.clientHeight;
  scrollDOM.scrollTop = Math.min(
    latest,
    y === "start" ? latest : Math.max(earliest, scrollDOM.scrollTop),
  );
  return true;
});

function markChanges({ state, viewport }: EditorView): DecorationSet {
  const diff = state.field(shown)!;
  const inSight = <T extends Span>(spans: T[]) => spans.filter((span) => touches(span, viewport));
  const words = inSight(diff.replacements).flatMap((lines) => changedWords(diff.text, lines));
  const marks: Marks = markSpans(words, "changed");
  for (const kind of ["removed", "added"] as const) {
    const mark = Decoration.line({ class: kind });
    for (const { from, to } of inSight(diff[kind])) {
      let at = Math.max(from, viewport.from);
      for (; at <= Math.min(to, viewport.to); at = state.doc.lineAt(at).to + 1) {
        marks.push(mark.range(at));
      }
    }
  }
  return Decoration.set(marks, true);
}

const changes = ViewPlugin.define(
  (view) => ({
    marks: markChanges(view),
    update({ viewportChanged, state, startState }) {
      const isNew = state.field(shown) !== startState.field(shown);
      if (isNew || viewportChanged) this.marks = markChanges(view);
    },
  }),
  { decorations: (plugin) => plugin.marks },
);

const notes = EditorView.decorations.compute([shown], (state) => {
  const marks = state.field(shown)!.notes.map(({ kind, text, offset }) => {
    const draw = () => toElement("div", `remark ${kind}`, <Prose text={text} />);
    const widget = new KeyedWidget(kind + text, draw);
    return Decoration.widget({ widget, block: true, side: -1 }).range(offset);
  });
  return Decoration.set(marks, true);
});

/** The unchanged lines, apart from those near a change or a note. */
function foldsOf(doc: Text, { kept, added, removed, notes }: Diff): Span[] {
  if (added.length + removed.length === 0) return [];
  const lineAt = (offset: number) => doc.lineAt(offset).number;
  const noted = new Set(notes.map(({ offset }) => lineAt(offset)));
  const folds: Span[] = [];
  for (const { from, to } of kept) {
    let first = lineAt(from) + (from > 0 ? CONTEXT : 0);
    const foldUpTo = (last: number) =>
      last - first + 1 >= FEWEST_FOLDED &&
      folds.push({ from: doc.line(first).from, to: doc.line(last).to });
    const end = lineAt(to);
    for (let line = lineAt(from); line <= end; line++) {
      if (!noted.has(line)) continue;
      foldUpTo(line - 1 - CONTEXT);
      first = line + 1 + CONTEXT;
    }
    foldUpTo(end - (to < doc.length - 1 ? CONTEXT : 0));
  }
  return folds;
}

/** `onCursor` is called when the user moves the cursor. */
export function openDiff(view: EditorView, diff: Diff, onCursor: () => void): void {
  const doc = view.state.toText(diff.text);
  const extensions = [
    codePane("Differences"),
    readOnly,
    wrapping,
    unchangedLines,
    scrollWithin,
    linked.extension,
    shown.init(() => diff),
    changes,
    notes,
    EditorView.updateListener.of(({ transactions }) => {
      if (transactions.some((each) => each.isUserEvent("select"))) onCursor();
    }),
  ];
  const effects = foldsOf(doc, diff).map((span) => foldEffect.of(span));
  const { scrollTop } = view.scrollDOM;
  view.setState(EditorState.create({ doc, extensions }).update({ effects }).state);
  view.scrollDOM.scrollTop = scrollTop;
}

/** Goes on to another diff and redraws only the lines that differ. False if most in sight do. */
export function editDiff(view: EditorView, diff: Diff): boolean {
  const { state } = view;
  const doc = state.toText(diff.text);
  const edits = state.field(shown, false) && editsKeeping(state.doc, doc, view.visibleRanges);
  if (!edits) return false;
  const changes = state.changes(edits);
  const effects: StateEffect<unknown>[] = [show.of(diff)];
  foldedRanges(state)
    .map(changes)
    .between(0, doc.length, (from, to) => void effects.push(unfoldEffect.of({ from, to })));
  effects.push(...foldsOf(doc, diff).map((span) => foldEffect.of(span)));
  view.dispatch({ changes, effects });
  return true;
}
