/** The inputs of a run: each is made up, typed, or from a file. */
import { useState } from "preact/hooks";
import { IconButton } from "../components/Icon";
import type { Plan } from "../engine/requests/running";
import { presenting } from "../state/ui";
import { settings } from "../state/workspace";
import { spellInputs } from "./figures";
import { chooseFiles } from "./files";
import { fileInputs, MOST_SEED, setInput, typedInput } from "./inputs";
import { NumberField } from "./NumberField";

/** A longer list starts folded. */
const MOST_UNFOLDED = 6;

function Row({ name, sinfo }: Plan["inputs"][number]) {
  const file = fileInputs.value.get(name)?.file;
  const typed = typedInput(name);
  return (
    <li data-input={name}>
      <p class="input-name" title={`${name}: ${sinfo}`}>
        <code>{name}</code> <code class="help">{sinfo}</code>
      </p>
      {file === undefined ? (
        <input
          aria-label={`Input ${name}`}
          placeholder="made up"
          autocapitalize="off"
          autocomplete="off"
          spellcheck={false}
          value={typed ?? ""}
          onInput={({ currentTarget: { value } }) =>
            setInput(name, value.trim() ? value : undefined)
          }
        />
      ) : (
        <span class="input-file">{file}</span>
      )}
      {file === undefined && typed === undefined ? (
        <button class="quiet" aria-label={`File for ${name}`} onClick={() => chooseFiles(name)}>
          File
        </button>
      ) : (
        <IconButton icon="remove" label={`Make up ${name}`} onClick={() => setInput(name)} />
      )}
    </li>
  );
}

function Seed() {
  const seed = settings.seed.value ?? 0;
  const set = (next: number) => (settings.seed.value = next || undefined);
  return (
    <>
      <NumberField label="Seed" value={seed} most={MOST_SEED} onChange={set} />
      <button onClick={() => set((seed + 1) % (MOST_SEED + 1))}>New seed</button>
    </>
  );
}

function Entry({ entry, entries }: Plan) {
  return (
    <label class="run-field">
      Entry{" "}
      <select
        value={entry}
        onChange={({ currentTarget }) => (settings.entry.value = currentTarget.value)}
      >
        {entries.map((name) => (
          <option key={name}>{name}</option>
        ))}
      </select>
    </label>
  );
}

export function Inputs({ plan }: { plan: Plan }) {
  const [chosen, choose] = useState<boolean>();
  const isOpen = chosen ?? (plan.inputs.length <= MOST_UNFOLDED && !presenting.value);
  return (
    <details
      class="run-inputs"
      open={isOpen}
      onToggle={({ currentTarget: { open } }) => open !== isOpen && choose(open)}
    >
      <summary>
        <strong>Inputs</strong> of <code>{plan.entry}</code>{" "}
        <span class="help">{spellInputs(plan, settings.seed.value)}</span>
      </summary>
      {isOpen && (
        <>
          <div class="run-controls">
            {plan.entries.length > 1 && <Entry {...plan} />}
            <Seed />
            {plan.inputs.length > 1 && <button onClick={() => chooseFiles()}>Load files</button>}
          </div>
          <ul aria-label="Inputs">
            {plan.inputs.map((input) => (
              <Row key={input.name} {...input} />
            ))}
          </ul>
          {plan.inputs.length > 0 && (
            <p class="help secondary">
              Type a number or a list such as <code>[[1, 2], [3, 4]]</code>, or drop an .npy or .npz
              file.
            </p>
          )}
        </>
      )}
    </details>
  );
}
