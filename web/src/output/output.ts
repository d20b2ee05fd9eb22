/** The printed text. The worker sends only the part that changed, and marks for what is visible. */
import { foldAll, toggleFold, unfoldAll } from "@codemirror/language";
import { Prec, type StateEffect } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import type { LayoutGroup, Mapping, PrintOptions, Span } from "relax-playground";
import { codePane, draw, gutters, readOnly, unfoldAround } from "../editor/base";
import { markSymbols } from "../editor/hints";
import { linked, markLayer, markLines, markSpans, showLinked } from "../editor/marks";
import { showUnspelled } from "../editor/problems";
import type { Answer } from "../engine/engine";
import { contains, spanAt, touches } from "../engine/spans";
import { generation, main, printStyle, view, width } from "../state/workspace";
import { isForm } from "./forms";
import { markGroups } from "./layout";
import { ruler } from "./ruler";
import type { Sight } from "./worker/shown";

const symbols = markLayer();
const groupMarks = markLayer({ outer: true });

const printOptions = computed<PrintOptions | null>(() => {
  if (!isForm(view.value)) return null;
  const printed = view.value === "layout" ? "canonical" : view.value;
  return { ...printStyle.value, view: printed };
});

class Output {
  readonly view: EditorView;
  /** The source does not parse, and the last good output stays. */
  readonly stale = signal(false);
  /** The program has errors, which the output may mend or leave out. */
  readonly hasErrors = signal(false);
  readonly #groups = signal<LayoutGroup[]>([]);
  readonly #cursor = signal(0);
  readonly groupAtCursor = computed(() =>
    this.#groups.value.findLast((group) => touches(group, spanAt(this.#cursor.value))),
  );

  #printing = false;
  #printAgain = false;
  /** The workspace that the text on show came from; none if that text is not to be kept. */
  #generation: number | undefined;
  /** The cursor has moved since the output last scrolled to it. */
  #lagging = false;
  /** The parts of the text that have their marks. */
  #covered: Span[] = [];

  constructor() {
    this.view = new EditorView({
      dispatchTransactions: draw,
      extensions: [
        gutters,
        codePane("Output"),
        readOnly,
        ruler(width),
        Prec.highest(symbols.extension),
        groupMarks.extension,
        linked.extension,
        keymap.of([{ key: "F9", run: toggleFold }]),
        EditorView.updateListener.of((update) => this.#follow(update)),
      ],
    });
    effect(() => {
      if (printOptions.value && main.revision.value > 0) untracked(() => void this.#print());
      else untracked(() => showUnspelled(main, [], main.doc.peek()));
    });
    main.cursor.subscribe(() => this.followCursor());
  }

  /** Brings the binding at the source's cursor into sight. */
  followCursor(): void {
    this.#lagging = true;
    if (main.freshReport()) void this.#locate();
  }

  readonly foldAll = () => foldAll(this.view);
  readonly unfoldAll = () => unfoldAll(this.view);

  /** Gives up the last good output for what can be read of the present text. */
  readonly showPartial = () => {
    this.#generation = undefined;
    void this.#print();
  };

  /** Each answer builds on the last, so one is asked for at a time, and none is dropped. */
  async #print(): Promise<void> {
    const options = printOptions.value;
    this.#printAgain = this.#printing;
    if (this.#printing || !options) return;
    this.#printing = true;
    const keepLastGood = this.#generation === generation.value;
    this.#generation = generation.value;
    const [cursor, doc] = [main.cursor.value, main.doc.value];
    const printed = await main.engine.run("print", options, this.#sight(), cursor, keepLastGood);
    if (printed) this.#show(printed);
    if (printed && printOptions.value) showUnspelled(main, printed.diagnostics, doc);
    this.#printing = false;
    if (this.#printAgain) return this.#print();
    void this.#mark();
    if (cursor !== main.cursor.value) this.followCursor();
  }

  #sight(): Sight {
    return { visible: this.view.visibleRanges, withGroups: view.value === "layout" };
  }

  #show(printed: Answer<"print">): void {
    const { edits, fromScratch, reflowed, marks, located, stale, hasErrors } = printed;
    const { state } = this.view;
    const changes = state.changes([fromScratch ? { from: 0, to: state.doc.length } : [], edits]);
    const place = reflowed ? (this.view.scrollSnapshot().map(changes) ?? []) : [];
    if (!changes.empty) this.view.dispatch({ changes, effects: place });
    this.#lagging ||= !changes.empty && !reflowed;
    // The place is given again, since the editor clips it to the length of the text before.
    const effects = [place, this.#showMarks(marks), this.#showLocated(located)].flat();
    this.view.dispatch({ effects });
    this.stale.value = stale;
    this.hasErrors.value = hasErrors;
  }

  #showMarks(marks: Answer<"print">["marks"]): StateEffect<unknown>[] {
    this.#covered = marks.covered;
    this.#groups.value = marks.groups;
    const names = marks.generated.flatMap(({ from }) => this.view.state.wordAt(from) ?? []);
    return [
      groupMarks.show(markGroups(this.view, marks.groups)),
      symbols.show([
        ...markSymbols(main, this.view, marks.symbols),
        ...markSpans(names, "generated", "Normalization made this binding"),
        ...marks.faulty.flatMap((span) => markLines(this.view, span, "mended")),
      ]),
    ];
  }

  #showLocated(found: Mapping | null): StateEffect<unknown>[] {
    const effects = [showLinked(this.view, found?.kind === "binding" ? found.output : undefined)];
    if (!found) return effects;
    if (this.#lagging && this.#isWorthScrollingTo(found)) {
      effects.push(...unfoldAround(this.view.state, found.output.from));
      effects.push(EditorView.scrollIntoView(found.output.from, { yMargin: 100, xMargin: 200 }));
    }
    this.#lagging = false;
    return effects;
  }

  #follow(update: ViewUpdate): void {
    this.#cursor.value = update.state.selection.main.head;
    if (update.viewportMoved) void this.#mark();
    if (update.transactions.some((transaction) => transaction.isUserEvent("select"))) {
      void this.#trace();
    }
  }

  /** Offsets in the output are true only while no print is under way. */
  async #whileSettled<T>(ask: () => Promise<T | undefined>): Promise<T | undefined> {
    if (this.#printing || !printOptions.peek()) return undefined;
    const { doc } = this.view.state;
    const answer = await ask();
    return doc === this.view.state.doc ? answer : undefined;
  }

  async #mark(): Promise<void> {
    const isMarked = (range: Span) => this.#covered.some((span) => contains(span, range));
    if (this.view.visibleRanges.every(isMarked)) return;
    const marks = await this.#whileSettled(() => main.engine.ask("markOutput", this.#sight()));
    if (marks) this.view.dispatch({ effects: this.#showMarks(marks) });
  }

  async #locate(): Promise<void> {
    if (this.view.hasFocus) return;
    const found = await this.#whileSettled(() => main.engine.ask("locate", main.cursor.peek()));
    if (found !== undefined) this.view.dispatch({ effects: this.#showLocated(found) });
  }

  /** Between two bindings the cursor is only "in the function", which is no reason to leave them. */
  #isWorthScrollingTo({ kind, source, output }: Mapping): boolean {
    const { doc } = main.view.state;
    // The answer may be about a longer text than the present one.
    const start = doc.lineAt(Math.min(source.from, doc.length));
    const linesIn = doc.lineAt(main.cursor.peek()).number - start.number;
    return kind === "binding" || linesIn < 3 || !touches(output, this.view.viewport);
  }

  async #trace(): Promise<void> {
    const found = await this.#whileSettled(() => main.engine.ask("trace", this.#cursor.peek()));
    if (!found) return;
    const isBinding = found.kind === "binding";
    main.reveal(isBinding ? found.source : spanAt(found.source.from), { focus: false });
    this.#lagging = false;
    this.view.dispatch({ effects: showLinked(this.view, isBinding ? found.output : undefined) });
  }
}

export const output = new Output();
