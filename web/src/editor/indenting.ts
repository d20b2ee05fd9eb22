/** Python's indentation as it is typed, judged from the lines above. */
import { getIndentUnit, indentOnInput, indentService, matchBrackets } from "@codemirror/language";
import { EditorState, type Line, Prec, type Text } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { indentOf, withoutComment } from "./python";

const NEXT_BRANCH = /^\s*(?:else\s*:|elif\b)/;

/** That of the nearest open `if` that the line can belong to; null if there is none. */
function indentOfBranch(doc: Text, line: Line): number | null {
  let limit = indentOf(line.text) ?? 0;
  for (let number = line.number - 1; number > 0 && limit >= 0; number--) {
    const code = withoutComment(doc.line(number).text);
    const indent = indentOf(code);
    if (indent === undefined || indent > limit) continue;
    if (/^\s*(?:el)?if\b/.test(code)) return indent;
    // The `):` of a broken condition is level with its `if`.
    limit = /^\s*\)/.test(code) ? indent : indent - 1;
  }
  return null;
}

const indentation = indentService.of(({ state, simulatedBreak }, position) => {
  const line = state.doc.lineAt(position);
  if (simulatedBreak === null) {
    return NEXT_BRANCH.test(line.text) ? indentOfBranch(state.doc, line) : null;
  }
  const before = line.text.slice(0, position - line.from);
  const opens = /[:([{]\s*$/.test(withoutComment(before));
  return (indentOf(`${before}.`) ?? 0) + (opens ? getIndentUnit(state) : 0);
});

/** Enter between two brackets moves the closing one down a line. Typing it steps over it there. */
const closeAcrossLines = EditorView.inputHandler.of((view, from, to, typed) => {
  const { state } = view;
  const line = state.doc.lineAt(from);
  if (!/^[)\]}]$/.test(typed) || from !== to || line.number === state.doc.lines) return false;
  const before = line.text.slice(0, from - line.from);
  const next = state.doc.line(line.number + 1);
  const isAtEnd = !state.sliceDoc(from, line.to).trim() && withoutComment(before) === before;
  if (!isAtEnd || next.text.trim() !== typed) return false;
  const closer = next.from + next.text.indexOf(typed);
  const opener = matchBrackets(state, closer + 1, -1)?.end;
  if (!opener || indentOf(state.doc.lineAt(opener.from).text) !== indentOf(next.text)) return false;
  const changes = state.changes(
    before.trim() ? { from, to: closer } : { from: line.from, to: next.from },
  );
  view.dispatch({
    changes,
    selection: { anchor: changes.mapPos(closer + 1) },
    scrollIntoView: true,
    userEvent: "input.type",
  });
  return true;
});

export const indenting = [
  indentation,
  indentOnInput(),
  EditorState.languageData.of(() => [{ indentOnInput: /^\s*(?:else\s*:|elif\s)$/ }]),
  Prec.high(closeAcrossLines),
];
