/** The verdict on two programs, and a diff of their canonical forms. */
import { diff, unifiedMergeView } from "@codemirror/merge";
import { EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { useEffect, useMemo } from "preact/hooks";
import type { Comparison, Difference, Range } from "relax-playground";
import { Mount } from "../components/Mount";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import { codePane, readOnly } from "../editor/base";
import type { Program } from "../editor/program";
import { spanOf } from "../engine/spans";
import { dialect, main, other, width } from "../state/workspace";
import "./diff.css";

const VERDICTS = {
  equal: "Structurally equal",
  different: "Different",
  undecided: "Undecided",
  errors: "Cannot be compared",
};
const MOST_LISTED = 50;

function Place({ program, at }: { program: Program; at: { range: Range } }) {
  return (
    <button class="link" onClick={() => program.reveal(spanOf(at))}>
      {program === main ? "first" : "second"}, line {at.range.start.line}
    </button>
  );
}

function Places({ a, b }: Difference) {
  return (
    <>
      <Place program={main} at={a} /> and <Place program={other} at={b} />
    </>
  );
}

function Verdict({ verdict, message, difference, tolerated, errors }: Comparison) {
  const faults = [
    ...errors.a.map((fault) => ({ fault, program: main })),
    ...errors.b.map((fault) => ({ fault, program: other })),
  ];
  const unlisted = tolerated.length - MOST_LISTED;
  return (
    <div class={`verdict ${verdict}`} role="status" tabIndex={0}>
      <p>
        <strong>{VERDICTS[verdict]}.</strong> <Prose text={message} />{" "}
        {difference && <Places {...difference} />}
      </p>
      {faults.slice(0, MOST_LISTED).map(({ fault, program }) => (
        <p>
          <Place program={program} at={fault} /> <Prose text={fault.message} />
        </p>
      ))}
      {tolerated.slice(0, MOST_LISTED).map((pair) => (
        <p>
          Equal only within the tolerance: <Prose text={pair.message} /> <Places {...pair} />
        </p>
      ))}
      {unlisted > 0 && <p>And {unlisted} more pairs.</p>}
    </div>
  );
}

const diffConfig = { scanLimit: 20_000, timeout: 100 };
/** Removed lines are all drawn, whether in sight or not, so there is a limit to them. */
const MOST_REMOVED = 40_000;

/** Both texts up to the point where too much has been removed. */
function shorten(a: string, b: string) {
  let room = MOST_REMOVED;
  for (const { fromA, toA, fromB, toB } of a.length > room ? diff(a, b, diffConfig) : []) {
    if (toA - fromA > room) {
      return { a: a.slice(0, fromA + room), b: b.slice(0, Math.min(toB, fromB + room)), cut: true };
    }
    room -= toA - fromA;
  }
  return { a, b, cut: false };
}

function diffState(a: string, b: string): EditorState {
  const merge = unifiedMergeView({
    original: a,
    mergeControls: false,
    syntaxHighlightDeletions: false,
    collapseUnchanged: a === b ? undefined : { margin: 4, minSize: 12 },
    diffConfig,
  });
  return EditorState.create({ doc: b, extensions: [codePane("Differences"), readOnly, merge] });
}

export default function DiffView() {
  const view = useMemo(() => new EditorView(), []);
  const options = { width: width.value, dialect: dialect.value };
  const found = useAnswer(
    () => main.engine.ask("diff", other.doc.value.toString(), options),
    [main.report.value, other.doc.value, options.width, options.dialect],
  );
  const whole = found?.aligned ?? { a: "", b: "" };
  const { a, b, cut } = useMemo(() => shorten(whole.a, whole.b), [whole.a, whole.b]);
  useEffect(() => view.setState(diffState(a, b)), [a, b]);
  useEffect(() => () => view.destroy(), []);
  return (
    <div class="diff">
      {found && <Verdict {...found.comparison} />}
      <Mount view={view} />
      {cut && <p class="banner">The diff is long, so only its beginning is shown.</p>}
    </div>
  );
}
