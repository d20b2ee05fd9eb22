import { useComputed } from "@preact/signals";
import { compareWithNext } from "../compare/pair";
import { programAt } from "../engine/spans";
import { main } from "../state/workspace";

/** Jumps between the programs of one paste, and offers to compare two of them. */
export function Modules() {
  const programs = main.report.value?.outline.programs ?? [];
  const current = useComputed(() => {
    const outline = main.report.value?.outline;
    return outline ? programAt(outline, main.cursor.value) : 0;
  }).value;
  const first = Math.min(current, programs.length - 2);
  function jump(index: number) {
    const program = programs[index];
    if (program) main.reveal({ from: program.from, to: program.from }, { focus: false, top: true });
  }
  return (
    <div class="modules">
      <label>
        Module{" "}
        <select value={current} onChange={({ currentTarget }) => jump(currentTarget.selectedIndex)}>
          {programs.map(({ name }, index) => (
            <option value={index}>
              {index + 1}. {name}
            </option>
          ))}
        </select>
      </label>
      <button onClick={() => compareWithNext(first)}>
        Compare {first + 1} with {first + 2}
      </button>
    </div>
  );
}
