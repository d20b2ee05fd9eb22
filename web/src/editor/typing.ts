import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { EditorView, highlightActiveLineGutter, keymap, placeholder } from "@codemirror/view";

const UNTIL_THE_NEXT_KEY = 2 ** 30;

/** Someone who tabs into the editor tabs out again; Tab indents once they have begun to work. */
const tabThrough = EditorView.domEventHandlers({
  focus: (_, view) => view.setTabFocusMode(UNTIL_THE_NEXT_KEY),
  mouseup: (_, view) => view.setTabFocusMode(false),
  // A file is opened by the page; the editor would insert it.
  drop: (event) => Boolean(event.dataTransfer?.files.length),
});

export const typing = [
  history(),
  closeBrackets(),
  bracketMatching(),
  highlightActiveLineGutter(),
  placeholder("Type or paste a Relax program, or drop a file here."),
  tabThrough,
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
  EditorView.contentAttributes.of({ "aria-describedby": "tab-help" }),
];
