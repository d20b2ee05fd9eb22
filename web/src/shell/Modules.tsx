import { compareWithNext } from "../compare/pair";
import { isSurelyLog, titleOf } from "../passes/logs";
import { showPane } from "../state/ui";
import { main, showView, view } from "../state/workspace";

function stepThrough(): void {
  showView("passes");
  showPane("result");
}

/** Jumps between the programs of one paste, and offers to compare two or to step through a log. */
export function Modules() {
  const outline = main.report.value?.outline;
  const current = main.programAtCursor.value;
  if (!outline) return null;
  const { programs, log } = outline;
  const first = Math.min(current, programs.length - 2);
  const listed = [...programs.keys()].filter(
    (index) => index === 0 || index === current || (log?.[index]?.changed ?? true),
  );
  function jump(index: number) {
    const program = programs[index];
    if (program) main.revealStart(program);
  }
  return (
    <div class="modules">
      <label>
        Module{" "}
        <select value={current} onChange={({ currentTarget }) => jump(Number(currentTarget.value))}>
          {listed.map((index) => (
            <option key={index} value={index}>
              {index + 1}. {titleOf(outline, index)}
            </option>
          ))}
        </select>
      </label>
      {isSurelyLog(outline) ? (
        view.value !== "passes" && <button onClick={stepThrough}>Step through</button>
      ) : (
        <button onClick={() => compareWithNext(first)}>
          Compare {first + 1} with {first + 2}
        </button>
      )}
    </div>
  );
}
