/** The page benchmark's yardstick: CodeMirror with its usual keys and line numbers, and no more. */
import { defaultKeymap, history } from "@codemirror/commands";
import { EditorView, keymap, lineNumbers } from "@codemirror/view";

new EditorView({
  parent: document.body,
  extensions: [
    history(),
    lineNumbers(),
    keymap.of(defaultKeymap),
    EditorView.contentAttributes.of({ "aria-label": "Source" }),
    EditorView.theme({ "&": { height: "90vh", fontSize: "16px" } }),
  ],
});
