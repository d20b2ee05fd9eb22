/** The two choices of a TVM release: the one to read the text as, and the one to print for. */
import { type Signal, useComputed } from "@preact/signals";
import type { Dialect } from "relax-playground";
import { spanOf } from "../engine/spans";
import { dialect, main, release } from "../state/workspace";

const RELEASES: Dialect[] = ["0.25", "0.26", "0.27"];

interface PickerProps {
  label: string;
  choice: Signal<Dialect | "auto">;
  /** What Auto stands for at present, if that is known. */
  auto: string | undefined;
}

function Picker({ label, choice, auto }: PickerProps) {
  return (
    <label class="secondary">
      {label}{" "}
      <select
        value={choice.value}
        onChange={({ currentTarget }) => (choice.value = currentTarget.value as Dialect | "auto")}
      >
        <option value="auto">{auto ? `Auto (${auto})` : "Auto"}</option>
        {RELEASES.map((name) => (
          <option value={name}>TVM {name}</option>
        ))}
      </select>
    </label>
  );
}

export function DialectPicker() {
  const auto = useComputed(() => {
    const outline = main.report.value?.outline;
    return outline?.printsForAll ? "all" : outline?.dialect;
  }).value;
  return <Picker label="Dialect" choice={dialect} auto={auto} />;
}

export function ReleasePicker() {
  const found = main.report.value?.outline.programs.map((program) => program.release) ?? [];
  const detected = found.filter(({ reason }) => reason !== "chosen");
  const versions = [...new Set(detected.map(({ version }) => version))].sort();
  const evidence = detected.flatMap(({ evidence: range }) => (range ? [spanOf({ range })] : []));
  return (
    <span class="release">
      <Picker label="Read as" choice={release} auto={versions.join(", ")} />
      {evidence.length > 0 && (
        <button
          class="link aside secondary"
          title="Go to a spelling that tells the release"
          onClick={() => main.step(evidence)}
        >
          why
        </button>
      )}
    </span>
  );
}
