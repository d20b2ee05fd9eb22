/** Hover, completion and signature help. */
import {
  autocompletion,
  closeCompletion,
  type CompletionSource,
  selectedCompletion,
} from "@codemirror/autocomplete";
import { type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { EditorView, hoverTooltip, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { SignatureHelp } from "relax-playground";
import { HoverCard, Signature } from "../components/HoverCard";
import { toElement } from "./marks";
import type { Program } from "./program";

function hover(program: Program): Extension {
  return hoverTooltip(
    async (view, offset, side) => {
      const { doc } = view.state;
      const found = await program.engine.ask("hover", Math.max(0, side < 0 ? offset - 1 : offset));
      if (!found) return null;
      const card = <HoverCard hover={found} program={program} doc={doc} />;
      return {
        pos: found.from,
        end: found.to,
        create: () => ({ dom: toElement("div", "card", card) }),
      };
    },
    { hideOnChange: true },
  );
}

/** With the whole word typed there is nothing to accept, and Enter starts a line. */
function closeIfTypedOut(view: EditorView): boolean {
  const { head } = view.state.selection.main;
  const typed = view.state.sliceDoc(view.state.wordAt(head)?.from ?? head, head);
  if (selectedCompletion(view.state)?.label === typed) closeCompletion(view);
  return false;
}

function completion(program: Program): Extension {
  const source: CompletionSource = async (context) => {
    if (!context.explicit && !context.matchBefore(/[\p{L}_][\p{L}\d_.]*/u)) return null;
    const found = await program.engine.ask("complete", context.pos);
    if (!found) return null;
    const options = found.items.map(({ label, kind, detail, summary }) => ({
      label,
      detail,
      info: summary,
      boost: kind === "variable" || kind === "keyword" ? 1 : 0,
    }));
    return { from: found.from, options, validFor: /^[\p{L}\d_]*$/u };
  };
  return [
    Prec.highest(keymap.of([{ key: "Enter", run: closeIfTypedOut }])),
    // After the key's frame, and well before the next key. The usual 100 ms would collide with that.
    autocompletion({ override: [source], icons: false, activateOnTypingDelay: 20 }),
  ];
}

const setSignature = StateEffect.define<Tooltip | null>();

const signature = StateField.define<Tooltip | null>({
  create: () => null,
  update(tooltip, transaction) {
    const set = transaction.effects.findLast((effect) => effect.is(setSignature));
    if (set) return set.value;
    if (!tooltip || transaction.isUserEvent("select.pointer")) return null;
    return { ...tooltip, pos: transaction.changes.mapPos(tooltip.pos) };
  },
  provide: (field) => showTooltip.from(field),
});

function signatureTooltip(pos: number, help: SignatureHelp): Tooltip {
  const create = () => ({ dom: toElement("div", "card signature", <Signature {...help} />) });
  return { pos, above: true, create };
}

export async function showSignature({ view, engine }: Program): Promise<void> {
  const { head } = view.state.selection.main;
  const help = await engine.ask("signature", head);
  if (help === undefined) return;
  view.dispatch({ effects: setSignature.of(help && signatureTooltip(head, help)) });
}

function hideSignature(view: EditorView): boolean {
  if (view.state.field(signature)) view.dispatch({ effects: setSignature.of(null) });
  // Escape also lets Tab leave the editor, so the key goes on.
  return false;
}

function signatureHelp(program: Program): Extension {
  return [
    signature,
    keymap.of([{ key: "Escape", run: hideSignature }]),
    EditorView.domEventHandlers({ blur: (_, view) => hideSignature(view) }),
    EditorView.updateListener.of(({ state, transactions, selectionSet, docChanged }) => {
      const { head } = state.selection.main;
      const opensArgument =
        transactions.some((transaction) => transaction.isUserEvent("input.type")) &&
        /[(,]/.test(state.sliceDoc(head - 1, head));
      const follows = state.field(signature) && (selectionSet || docChanged);
      if (opensArgument || follows) void showSignature(program);
    }),
  ];
}

export const assistance = (program: Program): Extension => [
  hover(program),
  completion(program),
  signatureHelp(program),
];
