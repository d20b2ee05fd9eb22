/** How our answer to a program stands to TVM's. */
import { statementsOf } from "./meaning.js";

/** `{ kind, operator, ours, theirs }`, where the last two are the lines or errors that differ. */
export function verdictOf(relax, { source, operators }, tvm) {
  const { diagnostics, text } = relax.analyze(source, { width: 100000, dialect: "0.25" });
  const errors = diagnostics.filter(({ severity }) => severity === "error");
  const error = errors.find(({ beyondTvm }) => !beyondTvm) ?? errors[0];
  const operatorIn = (line) => operators[/^ *y(\d)/.exec(line)?.[1] ?? 0];
  const found = {
    calls: operators.join(" "),
    operator: error
      ? operatorIn(source.split("\n")[error.range.start.line - 1])
      : operators.join(" "),
    ours: error ? `${error.code}: ${error.message}` : "accepted",
    theirs: tvm.crash ?? tvm.error ?? "accepted",
  };
  if (tvm.crash) return { ...found, kind: "TVM crashes" };
  if (tvm.error) {
    if (!error) return { ...found, kind: "only TVM rejects" };
    // TVM may get past the call that we prove wrong, and stop at a later one.
    const isMarkTrue = !error.beyondTvm || tvm.line > error.range.start.line;
    return { ...found, kind: isMarkTrue ? "both reject" : "wrongly marked beyond TVM" };
  }
  if (error) return { ...found, kind: error.beyondTvm ? "proved wrong" : "only we reject" };

  const [ours, theirs] = [text, tvm.text].map(statementsOf);
  const at = theirs.findIndex(({ meaning }, index) => meaning !== ours[index]?.meaning);
  if (at < 0) return { ...found, kind: "both accept" };
  return {
    ...found,
    kind: "prints differ",
    operator: operatorIn(theirs[at].line),
    ours: ours[at]?.line,
    theirs: theirs[at].line,
  };
}
