import { useComputed } from "@preact/signals";
import { renamedSymbol } from "../editor/commands";
import { main, sizes } from "../state/workspace";

const MOST_SYMBOLS = 64;

const sizeOf = (name: string) => (Object.hasOwn(sizes.value, name) ? sizes.value[name] : undefined);

// The old name keeps its size too, for an undo, or another function that has it.
renamedSymbol.subscribe((renamed) => {
  const size = renamed && sizeOf(renamed.from);
  if (renamed && size !== undefined) sizes.value = { ...sizes.value, [renamed.to]: size };
});

function setSize(name: string, input: HTMLInputElement): void {
  const others = Object.entries(sizes.value).filter(([other]) => other !== name);
  const usable = input.value !== "" && input.validity.valid;
  sizes.value = Object.fromEntries(usable ? [...others, [name, input.valueAsNumber]] : others);
}

function Size({ name }: { name: string }) {
  const value = sizeOf(name);
  // What is being typed may not be a size yet, and must not be wiped for that.
  function show(input: HTMLInputElement | null) {
    if (input && document.activeElement !== input) input.value = String(value ?? "");
  }
  return (
    <label class="size">
      <code class={main.symbolClass(name)}>{name}</code> ={" "}
      <input
        ref={show}
        type="number"
        min={0}
        max={Number.MAX_SAFE_INTEGER}
        placeholder="any"
        onInput={({ currentTarget }) => setSize(name, currentTarget)}
      />
    </label>
  );
}

/** Values for the symbolic dimensions. */
export function Sizes() {
  // A string, so that a keystroke that leaves the symbols alone draws nothing here.
  const names = useComputed(() => main.report.value?.outline.symbols.slice(0, MOST_SYMBOLS).join());
  if (!names.value) return <span class="help">No symbolic dimensions</span>;
  return (
    <div class="sizes" role="group" aria-label="Sizes">
      <span aria-hidden="true">Sizes</span>
      {names.value.split(",").map((name) => (
        <Size key={name} name={name} />
      ))}
    </div>
  );
}
