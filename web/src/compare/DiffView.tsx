/** The verdict on two programs, and a diff of their canonical forms. */
import type { Comparison, Difference, Range, Span } from "relax-playground";
import { Jump } from "../components/Jump";
import { OutOfDate } from "../components/OutOfDate";
import { PrintControls } from "../components/PrintControls";
import { Prose } from "../components/Prose";
import { useAnswer } from "../components/use-answer";
import type { Program } from "../editor/program";
import { spanOf } from "../engine/spans";
import { CompareValues } from "../run/CompareValues";
import { activeProgram, main, other, printStyle, release } from "../state/workspace";
import type { Side } from "./diff";
import { DiffPane } from "./DiffPane";

const VERDICTS = {
  equal: "Structurally equal",
  different: "Different",
  undecided: "Undecided",
  errors: "Cannot be compared",
};
const MOST_LISTED = 50;

function Place({ program, at }: { program: Program; at: { range: Range } }) {
  return (
    <Jump program={program} to={spanOf(at)}>
      {program === main ? "first" : "second"}, line {at.range.start.line}
    </Jump>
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

export default function DiffView() {
  const options = printStyle.value;
  const programs = { a: main, b: other };
  const docs = { a: main.doc.value, b: other.doc.value };
  const found = useAnswer(async () => {
    const answer = await main.engine.ask("diff", docs.b.toString(), options);
    return answer && { ...answer, docs };
  }, [docs.a, docs.b, options, release.value]);
  if (!found) return <p class="placeholder">Comparing…</p>;

  const isFresh = found.docs.a === docs.a && found.docs.b === docs.b;
  const side: Side = activeProgram.value === main ? "a" : "b";
  const cursor = isFresh ? { side, offset: programs[side].cursor.value } : undefined;
  const reveal = (picked: Side, span: Span) =>
    isFresh && programs[picked].reveal(span, { focus: false });
  return (
    <div class="diff" aria-busy={!isFresh}>
      <Verdict {...found.comparison} />
      {found.comparison.verdict !== "errors" && <CompareValues />}
      <DiffPane diff={found.diff} cursor={cursor} onPick={reveal} />
      {main.engine.failure.value && <OutOfDate />}
      <PrintControls />
    </div>
  );
}
