import { PrintControls } from "../components/PrintControls";
import { settings } from "../state/workspace";

const { member, stepView } = settings;

export function StepControls({ members, chosen }: { members: string[]; chosen?: string }) {
  const names = [...new Set([...(chosen === undefined ? [] : [chosen]), ...members])];
  return (
    <PrintControls>
      <select
        aria-label="Show"
        value={stepView.value ?? "diff"}
        onChange={({ currentTarget }) =>
          (stepView.value = currentTarget.value === "text" ? "text" : undefined)
        }
      >
        <option value="diff">Changes</option>
        <option value="text">Whole text</option>
      </select>
      {(names.length > 1 || chosen !== undefined) && (
        <select
          class="member"
          aria-label="Function"
          value={chosen ?? ""}
          onChange={({ currentTarget }) => (member.value = currentTarget.value || undefined)}
        >
          <option value="">All functions</option>
          {names.map((name) => (
            <option value={name}>{name}</option>
          ))}
        </select>
      )}
    </PrintControls>
  );
}
