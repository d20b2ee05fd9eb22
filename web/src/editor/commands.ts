/** The editor's commands. One table gives the keymap and the list that users see. */
import { startCompletion } from "@codemirror/autocomplete";
import { toggleComment } from "@codemirror/commands";
import { foldAll, toggleFold, unfoldAll } from "@codemirror/language";
import { gotoLine, openSearchPanel } from "@codemirror/search";
import type { Extension, StateEffect } from "@codemirror/state";
import { activateHover, type Command, EditorView, keymap, showDialog } from "@codemirror/view";
import { signal } from "@preact/signals";
import type { Span } from "relax-playground";
import { spanAt, spanOf, touches } from "../engine/spans";
import { notify } from "../state/notices";
import { showSignature } from "./assist";
import { applyFix } from "./fixes";
import { problemsOf } from "./problems";
import type { Program } from "./program";
import { toggleWrapping } from "./wrapping";

export interface EditorCommand {
  title: string;
  key: string;
  run: (program: Program) => unknown;
}

const remark = (text: string) => notify({ topic: "command", text });

async function referencesAtCursor(program: Program) {
  const found = await program.engine.ask("references", program.cursor.peek());
  if (found === null) remark("The cursor is not on a variable, a symbol or a function.");
  return found;
}

function stepProblem(program: Program, backwards: boolean): void {
  const report = program.freshReport();
  const found = report && problemsOf(report);
  if (found?.length === 0) remark("There is no problem to go to.");
  else if (found) program.step(found.map(spanOf), backwards);
}

async function goToDefinition(program: Program): Promise<void> {
  const found = await referencesAtCursor(program);
  if (found) program.reveal(found.definition);
}

async function goToNextUse(program: Program): Promise<void> {
  const found = await referencesAtCursor(program);
  if (found) program.step(found.occurrences);
}

export const renamedSymbol = signal<{ from: string; to: string } | undefined>(undefined);

/** What closes the Rename box that an editor showed last. */
const renameBoxes = new WeakMap<Program, StateEffect<unknown>>();

async function rename(program: Program): Promise<void> {
  const found = await referencesAtCursor(program);
  if (!found) return;
  const { doc } = program.view.state;
  program.view.dispatch({ effects: renameBoxes.get(program) });
  const box = showDialog(program.view, {
    label: `Rename ${found.name} to`,
    input: { name: "name", value: found.name, autocomplete: "off", spellcheck: "false" },
    submitLabel: "Rename",
    focus: true,
    top: true,
  });
  renameBoxes.set(program, box.close);
  const form = await box.result;
  if (!form) return;
  if (doc !== program.doc.peek()) return remark("The text has changed, so nothing was renamed.");
  const name = (form.elements.namedItem("name") as HTMLInputElement).value.trim();
  const renaming = await program.engine.ask("rename", found.definition.from, name);
  if (!renaming) return;
  if ("refusal" in renaming) return notify({ topic: "command", text: renaming.refusal });
  if (program.isSymbol(found.name)) renamedSymbol.value = { from: found.name, to: name };
  program.apply(renaming.edits, doc);
}

function quickFix(program: Program): void {
  const report = program.freshReport();
  if (!report) return;
  const at = program.cursor.peek();
  const fixAround = (span: Span) =>
    report.diagnostics.find((problem) => problem.fix && touches(spanOf(problem), span))?.fix;
  const inspection = program.inspection.peek();
  const isInspected = inspection?.doc === report.doc && inspection.offset === at;
  const fix =
    fixAround(spanAt(at)) ??
    fixAround(report.doc.lineAt(at)) ??
    (isInspected ? inspection.explanation?.lost?.fix : undefined);
  if (!fix) remark("There is no fix on this line.");
  else if (applyFix(program, fix, report.doc)) remark(`Applied: ${fix.title}`);
}

function explain({ view }: Program): void {
  const inspector = document.getElementById("inspector");
  // A presentation has no room for the inspector, so there the tooltip stands in.
  if (inspector?.offsetParent) inspector.focus();
  else activateHover(view, view.state.selection.main.head, 1);
}

const inView = (command: Command) => (program: Program) => command(program.view);

export const COMMANDS: EditorCommand[] = [
  { title: "Complete", key: "Ctrl-Space", run: inView(startCompletion) },
  { title: "Show the signature", key: "Mod-Shift-Space", run: showSignature },
  { title: "Explain", key: "Mod-i", run: explain },
  { title: "Go to definition", key: "F12", run: goToDefinition },
  { title: "Go to the next use", key: "Shift-F12", run: goToNextUse },
  { title: "Rename", key: "F2", run: rename },
  { title: "Next problem", key: "F8", run: (program) => stepProblem(program, false) },
  { title: "Previous problem", key: "Shift-F8", run: (program) => stepProblem(program, true) },
  { title: "Quick fix", key: "Mod-.", run: quickFix },
  { title: "Find and replace", key: "Mod-f", run: inView(openSearchPanel) },
  { title: "Go to line", key: "Mod-Alt-g", run: inView(gotoLine) },
  { title: "Comment or uncomment", key: "Mod-/", run: inView(toggleComment) },
  { title: "Fold or unfold", key: "F9", run: inView(toggleFold) },
  { title: "Fold all", key: "Ctrl-Alt-[", run: inView(foldAll) },
  { title: "Unfold all", key: "Ctrl-Alt-]", run: inView(unfoldAll) },
  { title: "Wrap long lines, or not", key: "Shift-F9", run: inView(toggleWrapping) },
];

export function commands(program: Program): Extension {
  const bindings = COMMANDS.map(({ key, run }) => ({
    key,
    run: () => {
      run(program);
      return true;
    },
  }));
  return [
    keymap.of(bindings),
    EditorView.domEventHandlers({
      click(event) {
        if (event.ctrlKey || event.metaKey) void goToDefinition(program);
      },
    }),
  ];
}
