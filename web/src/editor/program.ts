import { isolateHistory } from "@codemirror/commands";
import { type EditorState, type StateEffect, Text, type Transaction } from "@codemirror/state";
import { EditorView, type ViewUpdate } from "@codemirror/view";
import { batch, computed, effect, type ReadonlySignal, signal, untracked } from "@preact/signals";
import type { Edit, Span } from "relax-playground";
import { type Answer, Engine } from "../engine/engine";
import type { ReadSettings } from "../engine/session";
import { programAt, spanAt } from "../engine/spans";
import { type Editor, isEdit, openText, ownHistory } from "../state/editing";
import { showPane } from "../state/ui";
import { assistance } from "./assist";
import { codePane, draw, gutters } from "./base";
import { commands } from "./commands";
import { hints, showAnnotations, showPassedOver } from "./hints";
import { nativeInput } from "./native-input";
import { linked, markLayer, markSpans, showLinked } from "./marks";
import { problems, showProblems } from "./problems";
import { typing } from "./typing";
import { wrapping } from "./wrapping";

/** Each answer names the text that its offsets count in. */
export type Report = Answer<"check"> & { doc: Text };
type Inspection = Answer<"inspect"> & { doc: Text; offset: number };

const SYMBOL_COLOURS = 6;
/** A longer insertion is a paste, most of which will be out of sight. */
const MOST_TYPED = 10_000;
const uses = markLayer();

/** An editor, with a worker that checks its text. */
export class Program implements Editor {
  readonly engine = new Engine();
  readonly view: EditorView;
  readonly doc = signal(Text.empty);
  /** Counts the changes to the text or to how it is read. What a view then asks follows the check. */
  readonly revision = signal(0);
  readonly cursor = signal(0);
  readonly focusedAt = signal(0);
  readonly report = signal<Report | null>(null);
  readonly inspection = signal<Inspection | null>(null);
  /** Which of the text's programs the cursor is in. */
  readonly programAtCursor = computed(() => {
    const outline = this.report.value?.outline;
    return outline ? programAt(outline, this.cursor.value) : 0;
  });

  onEdit: Editor["onEdit"];

  readonly #shown: ReadonlySignal<boolean>;
  readonly #colours = computed(
    () =>
      new Map(this.report.value?.outline.symbols.map((name, at) => [name, at % SYMBOL_COLOURS])),
  );

  /** The worker starts when the editor is first shown. */
  constructor(
    name: string,
    settings: ReadonlySignal<ReadSettings>,
    shown: ReadonlySignal<boolean>,
  ) {
    this.#shown = shown;
    this.view = new EditorView({
      dispatchTransactions: (transactions) => this.#dispatch(transactions),
      extensions: [
        EditorView.updateListener.of((update) => this.#follow(update)),
        commands(this),
        problems,
        gutters,
        codePane(name),
        assistance(this),
        typing,
        ownHistory,
        nativeInput,
        wrapping,
        hints,
        uses.extension,
        linked.extension,
      ],
    });
    effect(() => {
      this.engine.readWith(settings.value);
      if (!shown.value) return;
      untracked(() => {
        void this.#check(this.view.state, this.view.visibleRanges);
        this.revision.value++;
      });
    });
    effect(() => {
      const offset = this.cursor.value;
      if (this.freshReport()) void this.#inspect(offset);
    });
  }

  /** The report, if it is about the present text. */
  freshReport(): Report | undefined {
    const report = this.report.value;
    return report?.doc === this.doc.value ? report : undefined;
  }

  isSymbol(name: string): boolean {
    return this.#colours.peek().has(name);
  }

  symbolClass(name: string): string {
    return `symbol symbol-${this.#colours.peek().get(name) ?? 0}`;
  }

  setText(text: string): void {
    this.view.dispatch(openText(this.view.state, text));
  }

  /** One step of undo. False if the text is no longer `doc`, in which the edits count offsets. */
  apply(edits: Edit[], doc: Text): boolean {
    if (doc !== this.view.state.doc) return false;
    this.view.dispatch({ changes: edits, annotations: isolateHistory.of("full") });
    this.view.focus();
    return true;
  }

  /** Moves the cursor to a span and outlines it. */
  reveal({ from, to }: Span, { focus = true, top = false } = {}): void {
    if (to > this.view.state.doc.length) return;
    const near = this.view.visibleRanges.some((range) => range.from <= from && from <= range.to);
    this.view.dispatch({
      selection: { anchor: from },
      effects: [
        showLinked(this.view, { from, to }),
        EditorView.scrollIntoView(
          from,
          top ? { y: "start" } : { y: near ? "nearest" : "center", yMargin: 60 },
        ),
      ],
    });
    if (!focus) return;
    showPane("program");
    // On a phone the editor shows only once the page has been drawn again.
    if (this.view.dom.offsetParent) this.view.focus();
    else requestAnimationFrame(() => this.view.focus());
  }

  /** Moves the cursor to where a member or a program starts, and scrolls that to the top. */
  revealStart({ from }: Span, { focus = false } = {}): void {
    this.reveal(spanAt(from), { focus, top: true });
  }

  /** Moves to the span that follows the cursor, or precedes it, going round at the end. */
  step(spans: Span[], backwards = false): void {
    const at = this.cursor.peek();
    const sorted = spans.toSorted((a, b) => a.from - b.from);
    const next = backwards
      ? (sorted.findLast(({ from }) => from < at) ?? sorted.at(-1))
      : (sorted.find(({ from }) => from > at) ?? sorted[0]);
    if (next) this.reveal(next);
  }

  /** The worker reads an edit while the editor draws it. */
  #send({ docChanged, changes, state }: Transaction): void {
    if (!docChanged) return;
    this.engine.edit(changes, state.doc);
    // If the edit moves what is visible, `#follow` asks again for the marks.
    const visible = this.view.visibleRanges.map(({ from, to }) => ({
      from: changes.mapPos(from, -1),
      to: Math.min(changes.mapPos(to, 1), changes.mapPos(from, -1) + to - from + MOST_TYPED),
    }));
    if (this.#shown.peek()) void this.#check(state, visible);
  }

  #dispatch(transactions: readonly Transaction[]): void {
    transactions.forEach((transaction) => this.#send(transaction));
    draw(transactions, this.view);
    batch(() => {
      for (const edit of transactions.filter(isEdit)) this.onEdit?.(edit);
      if (this.doc.peek() !== this.view.state.doc) this.revision.value = this.revision.peek() + 1;
      this.doc.value = this.view.state.doc;
      this.cursor.value = this.view.state.selection.main.head;
    });
  }

  #follow({ focusChanged, viewportMoved, transactions }: ViewUpdate): void {
    if (focusChanged && this.view.hasFocus) this.focusedAt.value = performance.now();
    if (viewportMoved) void this.#annotate(transactions.some((each) => each.scrollIntoView));
  }

  /** One request and one transaction for all that an edit changes, since each costs a layout. */
  async #check({ doc, selection }: EditorState, visible: readonly Span[]): Promise<void> {
    const offset = selection.main.head;
    const found = await this.engine.ask("check", visible, offset);
    if (!found) return;
    const report = { ...found, doc };
    batch(() => {
      this.report.value = report;
      this.view.dispatch(...showProblems(this, report), {
        effects: [
          showAnnotations(this, found.annotations),
          showPassedOver(this.view, found.outline),
          this.#showInspection({ ...found.inspection, doc, offset }),
        ],
      });
    });
  }

  /** Chips can make lines wrap, and so push a cursor that was just brought into sight out again. */
  async #annotate(scrollIntoView: boolean): Promise<void> {
    const found = await this.engine.ask("annotate", this.view.visibleRanges);
    if (found) this.view.dispatch({ effects: showAnnotations(this, found), scrollIntoView });
  }

  async #inspect(offset: number): Promise<void> {
    const { doc } = this.view.state;
    const known = this.inspection.peek();
    if (known?.doc === doc && known.offset === offset) return;
    const found = await this.engine.ask("inspect", offset);
    if (!found || offset !== this.cursor.peek()) return;
    this.view.dispatch({ effects: this.#showInspection({ ...found, doc, offset }) });
  }

  #showInspection(inspection: Inspection): StateEffect<unknown> {
    this.inspection.value = inspection;
    return uses.show(markSpans(inspection.uses?.occurrences ?? [], "use"));
  }
}
