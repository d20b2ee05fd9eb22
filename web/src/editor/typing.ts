import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import {
  EditorView,
  highlightActiveLineGutter,
  keymap,
  placeholder,
  ViewPlugin,
} from "@codemirror/view";
import { indenting } from "./indenting";

const UNTIL_THE_NEXT_KEY = 2 ** 30;

/** Whether Tab is what moves the focus now. From outside the page, it is taken to be. */
let isTabbing = true;
addEventListener("keydown", ({ key }) => (isTabbing = key === "Tab"), true);
addEventListener("pointerdown", () => (isTabbing = false), true);
addEventListener("blur", () => (isTabbing = true));

/** Someone who tabs into the editor tabs out again; Tab indents once they have begun to work. */
const tabThrough = EditorView.domEventHandlers({
  focus: (_, view) => view.setTabFocusMode(isTabbing && UNTIL_THE_NEXT_KEY),
  mouseup: (_, view) => view.setTabFocusMode(false),
  // A file is opened by the page; the editor would insert it.
  drop: (event) => Boolean(event.dataTransfer?.files.length),
});

/** The strip below grows when it has something to say, and must not cover the cursor's line. */
const cursorInSight = ViewPlugin.define((view) => {
  const { scrollDOM } = view;
  let lastHeight = 0;
  const sizes = new ResizeObserver(() => {
    const lost = lastHeight - scrollDOM.clientHeight;
    lastHeight = scrollDOM.clientHeight;
    const cursor = view.hasFocus && lost > 0 && view.coordsAtPos(view.state.selection.main.head);
    if (!cursor) return;
    const edge = scrollDOM.getBoundingClientRect().top + lastHeight;
    const wasInSight = cursor.top < edge + lost;
    if (wasInSight && cursor.bottom > edge) scrollDOM.scrollTop += cursor.bottom - edge;
  });
  sizes.observe(scrollDOM);
  return { destroy: () => sizes.disconnect() };
});

export const typing = [
  history(),
  indenting,
  closeBrackets(),
  bracketMatching(),
  highlightActiveLineGutter(),
  placeholder("Type or paste a Relax program, or drop a file here."),
  tabThrough,
  cursorInSight,
  keymap.of([
    ...closeBracketsKeymap,
    ...defaultKeymap,
    ...historyKeymap,
    { key: "Tab", run: acceptCompletion },
    indentWithTab,
  ]),
  EditorView.contentAttributes.of({ "aria-describedby": "tab-help" }),
];
