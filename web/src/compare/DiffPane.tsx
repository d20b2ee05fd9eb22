/** Draws a Diff: its summary, and its lines with the unchanged stretches folded. */
import { codeFolding, foldEffect } from "@codemirror/language";
import { EditorState, type Text } from "@codemirror/state";
import { Decoration, EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Span } from "relax-playground";
import { Mount } from "../components/Mount";
import { count, Prose } from "../components/Prose";
import { codePane, readOnly, unfoldAround } from "../editor/base";
import { KeyedWidget, linked, type Marks, markSpans, showLinked, toElement } from "../editor/marks";
import { wrapping } from "../editor/wrapping";
import { touches } from "../engine/spans";
import { presenting } from "../state/ui";
import type { Diff, Side } from "./diff";
import "./diff.css";

/** Unchanged lines that stay in sight beside a change, and the fewest that are worth folding. */
const CONTEXT = 3;
const FEWEST_FOLDED = 8;
const MOST_NAMED = 100;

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

function markEachLine(doc: Text, runs: Span[], className: string): Marks {
  const mark = Decoration.line({ class: className });
  const marks: Marks = [];
  for (const { from, to } of runs) {
    for (let at = from; at <= to; at = doc.lineAt(at).to + 1) marks.push(mark.range(at));
  }
  return marks;
}

function markNotes({ notes }: Diff): Marks {
  return notes.map(({ kind, text, offset }) => {
    const draw = () => toElement("div", `remark ${kind}`, <Prose text={text} />);
    const widget = new KeyedWidget(kind + text, draw);
    return Decoration.widget({ widget, block: true, side: -1 }).range(offset);
  });
}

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

function stateOf(diff: Diff, onCursor: (view: EditorView) => void): EditorState {
  const doc = EditorState.create({ doc: diff.text }).doc;
  const marks = [
    ...markEachLine(doc, diff.removed, "removed"),
    ...markEachLine(doc, diff.added, "added"),
    ...markSpans(diff.words, "changed"),
    ...markNotes(diff),
  ];
  const extensions = [
    codePane("Differences"),
    readOnly,
    wrapping,
    unchangedLines,
    scrollWithin,
    linked.extension,
    EditorView.decorations.of(Decoration.set(marks, true)),
    EditorView.updateListener.of(({ transactions, view }) => {
      if (transactions.some((each) => each.isUserEvent("select"))) onCursor(view);
    }),
  ];
  const effects = foldsOf(doc, diff).map((span) => foldEffect.of(span));
  return EditorState.create({ doc, extensions }).update({ effects }).state;
}

function Summary({ diff: { summary, extent, members }, view }: { diff: Diff; view: EditorView }) {
  const go = (anchor: number) =>
    view.dispatch({
      selection: { anchor },
      effects: EditorView.scrollIntoView(anchor, { y: "start", x: "end" }),
    });
  return (
    <details class="diff-summary">
      <summary>
        {summary}{" "}
        <span class="help">
          {count(extent.removed, "line")} removed, {extent.added.toLocaleString("en")} added
        </span>
      </summary>
      {(["changed", "removed", "added"] as const).map((wanted) => {
        const all = members.filter(({ status }) => status === wanted);
        if (all.length === 0) return null;
        return (
          <p>
            <span class="run-in">{wanted}:</span>{" "}
            {all.slice(0, MOST_NAMED).map(({ name, offset }) => (
              <button class="link" onClick={() => go(offset)}>
                <code>{name}</code>
              </button>
            ))}
            {all.length > MOST_NAMED && `and ${all.length - MOST_NAMED} more`}
          </p>
        );
      })}
    </details>
  );
}

interface Props {
  diff: Diff;
  /** What is compared. When it changes, the pane opens anew; otherwise it keeps its place. */
  subject?: string;
  /** A place in one of the sources, or in either. Its binding is outlined and brought into sight. */
  cursor?: { side?: Side; offset: number };
  /** The user has picked a binding, which has this span in that side's source. */
  onPick?: (side: Side, source: Span) => void;
}

export function DiffPane({ diff, subject, cursor, onPick }: Props) {
  const view = useMemo(() => new EditorView(), []);
  const latest = useRef({ diff, onPick });
  latest.current = { diff, onPick };

  function pick(): void {
    const { diff, onPick } = latest.current;
    const at = { from: view.state.selection.main.head, to: view.state.selection.main.head };
    for (const [side, foreign] of [["a", diff.added] as const, ["b", diff.removed] as const]) {
      if (foreign.some((run) => touches(run, at))) continue;
      const found = diff.bindings[side].findLast(({ output }) => touches(output, at));
      if (found) onPick?.(side, found.source);
    }
  }

  const marks = useMemo(() => JSON.stringify([diff.added, diff.removed, diff.notes]), [diff]);
  useLayoutEffect(() => {
    const { scrollTop } = view.scrollDOM;
    view.setState(stateOf(diff, pick));
    view.scrollDOM.scrollTop = scrollTop;
  }, [diff.text, marks]);

  const isAlike = diff.added.length + diff.removed.length === 0;
  useLayoutEffect(() => {
    const { doc } = view.state;
    const lineBefore = doc.line(Math.max(doc.lineAt(diff.start).number - 1, 1));
    view.dispatch({
      selection: { anchor: diff.start },
      effects: EditorView.scrollIntoView(lineBefore.from, { y: "start", yMargin: 0 }),
    });
  }, [subject, isAlike, presenting.value]);

  useLayoutEffect(() => {
    if (!cursor) return;
    const length = ({ source }: { source: Span }) => source.to - source.from;
    const sides = cursor.side ? [cursor.side] : (["b", "a"] as const);
    const [found] = sides
      .flatMap((side) => diff.bindings[side])
      .filter(({ source }) => touches(source, { from: cursor.offset, to: cursor.offset }))
      .sort((x, y) => length(x) - length(y));
    const effects = [showLinked(view, found?.output)];
    if (found && !view.hasFocus) {
      const scroll = EditorView.scrollIntoView(found.output.from, { yMargin: 100, xMargin: 200 });
      effects.push(...unfoldAround(view.state, found.output.from), scroll);
    }
    view.dispatch({ effects });
  }, [diff, cursor?.side, cursor?.offset, presenting.value]);

  useEffect(() => () => view.destroy(), []);
  return (
    <>
      {diff.summary && <Summary diff={diff} view={view} />}
      <Mount view={view} />
    </>
  );
}
