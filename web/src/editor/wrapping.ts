/** Long lines wrap with a hanging indent, so that the chip at the end of each stays in sight. */
import { Compartment, RangeSetBuilder } from "@codemirror/state";
import {
  type Command,
  Decoration,
  type DecorationSet,
  EditorView,
  ViewPlugin,
} from "@codemirror/view";
import { indentOf } from "./python";

const DEEPEST_HANG = 24;
const HANGS = Array.from({ length: DEEPEST_HANG + 1 }, (_, indent) =>
  Decoration.line({ attributes: { style: `--hang: ${indent + 2}ch` } }),
);

function hangLines(view: EditorView): DecorationSet {
  const builder = new RangeSetBuilder<Decoration>();
  for (const { from } of view.viewportLineBlocks) {
    const line = view.state.doc.lineAt(from);
    const hang = HANGS[Math.min(indentOf(line.text) ?? 0, DEEPEST_HANG)];
    if (hang) builder.add(line.from, line.from, hang);
  }
  return builder.finish();
}

const hangingIndent = ViewPlugin.define(
  (view) => ({
    lines: hangLines(view),
    update(update) {
      if (update.docChanged || update.viewportChanged) this.lines = hangLines(update.view);
    },
  }),
  { decorations: (plugin) => plugin.lines },
);

const wrapped = [EditorView.lineWrapping, hangingIndent];
const choice = new Compartment();

export const wrapping = choice.of(wrapped);

export const toggleWrapping: Command = (view) => {
  view.dispatch({ effects: choice.reconfigure(choice.get(view.state) === wrapped ? [] : wrapped) });
  return true;
};
