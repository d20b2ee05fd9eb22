/** What every pane of code shares. */
import { standardKeymap } from "@codemirror/commands";
import {
  codeFolding,
  foldedRanges,
  foldGutter,
  foldKeymap,
  unfoldEffect,
} from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, type StateEffect, type Transaction } from "@codemirror/state";
import { EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { python } from "./python";

function foldMarker(open: boolean): HTMLElement {
  const marker = document.createElement("span");
  marker.className = open ? "fold-marker open" : "fold-marker";
  marker.title = open ? "Fold" : "Unfold";
  return marker;
}

/** Opens every fold that hides an offset. */
export function unfoldAround(state: EditorState, offset: number): StateEffect<unknown>[] {
  const effects: StateEffect<unknown>[] = [];
  foldedRanges(state).between(offset, offset, (from, to) => {
    effects.push(unfoldEffect.of({ from, to }));
  });
  return effects;
}

const LONG_INSERTION = 20_000;

/** An editor that is out of sight would draw all of an insertion, so for a long one it starts anew. */
export function draw(transactions: readonly Transaction[], view: EditorView): void {
  let inserted = 0;
  for (const { changes } of transactions) {
    changes.iterChangedRanges((_from, _to, from, to) => (inserted += to - from));
  }
  const last = transactions.at(-1);
  if (last && !view.inView && inserted > LONG_INSERTION) view.setState(last.state);
  else view.update(transactions);
}

export const gutters = [lineNumbers(), foldGutter({ markerDOM: foldMarker })];

export function codePane(name: string): Extension {
  return [
    python,
    codeFolding(),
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
