import type { Problem } from "../engine/requests/checking";
import { spanOf } from "../engine/spans";
import { codeShown } from "../state/ui";
import { type About, FixButton, Jump } from "./Jump";
import { Prose } from "./Prose";

export function ProblemCard({ problem, program, doc }: About & { problem: Problem }) {
  const { severity, code, message, help, related, fix, range, beyondTvm, fromSizes } = problem;
  return (
    <div class={`problem ${severity}`}>
      <button class="headline" onClick={() => program.reveal(spanOf(problem))}>
        <span class="place">
          {severity} on line {range.start.line}
          {fromSizes && " with these sizes"}
          {problem.fromRun && " with these inputs"}:
        </span>{" "}
        <Prose text={message} />
      </button>
      {help && (
        <p class="help">
          <Prose text={help} />
        </p>
      )}
      <p class="details">
        {fix && <FixButton fix={fix} program={program} doc={doc} />}
        {related?.map((place) => (
          <Jump program={program} to={spanOf(place)}>
            line {place.range.start.line}: <Prose text={place.message} />
          </Jump>
        ))}
        {beyondTvm && !fromSizes && !problem.fromRun && (
          <span class="badge">TVM 0.25 accepts this</span>
        )}
        <button class="link" aria-haspopup="dialog" onClick={() => (codeShown.value = code)}>
          About <code>{code}</code>
        </button>
      </p>
    </div>
  );
}
