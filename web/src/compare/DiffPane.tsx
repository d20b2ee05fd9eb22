/** Draws a Diff under its summary, and links its bindings with their sources. */
import { EditorView } from "@codemirror/view";
import { useEffect, useLayoutEffect, useMemo, useRef } from "preact/hooks";
import type { Span } from "relax-playground";
import { Mount } from "../components/Mount";
import { unfoldAround } from "../editor/base";
import { showLinked } from "../editor/marks";
import { shortestFirst, spanAt, touches } from "../engine/spans";
import { presenting } from "../state/ui";
import { count, formatCount } from "../words";
import { bindingsAt } from "./bindings";
import type { Diff, Side } from "./diff";
import { editDiff, openDiff } from "./editor";
import "./diff.css";

const MOST_NAMED = 100;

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
          {count(extent.removed, "line")} removed, {formatCount(extent.added)} added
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
    const { head } = view.state.selection.main;
    for (const [side, foreign] of [["a", diff.added] as const, ["b", diff.removed] as const]) {
      if (foreign.some((run) => touches(run, spanAt(head)))) continue;
      const found = bindingsAt(diff.bindings[side], "output", head).at(-1);
      if (found) onPick?.(side, found.source);
    }
  }

  const opened = useRef(subject);
  useLayoutEffect(() => {
    if (opened.current !== subject || !editDiff(view, diff)) openDiff(view, diff, pick);
    opened.current = subject;
  }, [diff]);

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
    const sides = cursor.side ? [cursor.side] : (["b", "a"] as const);
    const [found] = sides
      .flatMap((side) => bindingsAt(diff.bindings[side], "source", cursor.offset))
      .sort((x, y) => shortestFirst(x.source, y.source));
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
