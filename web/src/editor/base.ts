/** What every pane of code shares. */
import { standardKeymap } from "@codemirror/commands";
import { codeFolding, foldGutter, foldKeymap } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { python } from "./python";

function foldMarker(open: boolean): HTMLElement {
  const marker = document.createElement("span");
  marker.className = open ? "fold-marker open" : "fold-marker";
  marker.title = open ? "Fold" : "Unfold";
  return marker;
}

export function codePane(name: string): Extension {
  return [
    python,
    lineNumbers(),
    codeFolding(),
    foldGutter({ markerDOM: foldMarker }),
    highlightSpecialChars(),
    search({ top: true }),
    keymap.of([...searchKeymap, ...foldKeymap]),
    EditorView.contentAttributes.of({ "aria-label": name, tabindex: "0" }),
  ];
}

/** It still has a cursor, so that the keyboard reaches all that the mouse does. */
export const readOnly = [
  EditorState.readOnly.of(true),
  EditorView.contentAttributes.of({ inputmode: "none" }),
  keymap.of(standardKeymap),
];
