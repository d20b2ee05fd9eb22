import { useLayoutEffect, useRef } from "preact/hooks";
import { scrollToShow } from "../components/scrolling";
import type { StepValues } from "../engine/requests/stepping";
import type { ListEditor } from "./editing";
import { isOff, switchedOn } from "./list";
import type { Row } from "./worker/sequence";

interface Props {
  rows: Row[];
  /** The indices of the rows that no filter hides. */
  shown: number[];
  selected: number;
  values: (StepValues | undefined)[];
  changes: (row: Row) => boolean;
  onSelect: (row: number) => void;
  /** Absent for a log. */
  editor?: ListEditor;
}

const KEYS = "Alt+ArrowUp Alt+ArrowDown Space Delete";

function sumUp(row: Row, index: number, isChanged: boolean): string {
  if (row.problem) return "cannot be run";
  if (!row.ran) return isOff(row.text) ? "off" : "not run";
  if (index === 0) return row.facts[0] ?? "the first module";
  return isChanged ? (row.facts[0] ?? "changed") : "no change";
}

/** A long name breaks between its words. */
const breakable = (name: string) =>
  name.split(/(?<=[a-z.])(?=[A-Z(])/).flatMap((word, index) => (index ? [<wbr />, word] : word));

export function StepList({ rows, shown, selected, values, changes, onSelect, editor }: Props) {
  const list = useRef<HTMLOListElement>(null);
  const isKeyed = useRef(false);

  function press(event: KeyboardEvent) {
    const go = (row: number | undefined) => () => row !== undefined && onSelect(row);
    const actions: Record<string, (() => unknown) | undefined> = event.altKey
      ? { ArrowUp: () => editor?.move(selected, -1), ArrowDown: () => editor?.move(selected, 1) }
      : {
          ArrowUp: go(shown.findLast((row) => row < selected)),
          ArrowDown: go(shown.find((row) => row > selected)),
          Home: go(shown[0]),
          End: go(shown.at(-1)),
          " ": () => editor?.toggle(selected),
          Delete: () => editor?.remove(selected),
          Backspace: () => editor?.remove(selected),
        };
    const action = actions[event.key];
    if (!action || (event.key === " " && event.target instanceof HTMLInputElement)) return;
    event.preventDefault();
    isKeyed.current = true;
    action();
  }

  useLayoutEffect(() => {
    const box = list.current;
    const button = box?.querySelector<HTMLElement>("[aria-current]");
    if (!box || !button) return;
    if (isKeyed.current) button.focus({ preventScroll: true });
    isKeyed.current = false;
    // It is called once at the start too.
    const sizes = new ResizeObserver(() => scrollToShow(box, button));
    sizes.observe(box);
    return () => sizes.disconnect();
  }, [selected, rows.length, shown.length]);

  return (
    <ol class="steps" aria-label="Passes" ref={list} onKeyDown={press}>
      {shown.map((index) => {
        const row = rows[index]!;
        const [name, isChanged] = [switchedOn(row.text), changes(row)];
        const differs = row.changed && values[index]?.verdict === "different";
        const mood = row.problem || differs ? "bad" : isChanged ? "changed" : "idle";
        return (
          <li key={index} class={isOff(row.text) ? "off" : mood}>
            {editor && index > 0 && (
              <input
                type="checkbox"
                aria-label={`Apply ${name}`}
                tabIndex={-1}
                checked={!isOff(row.text)}
                onChange={() => editor.toggle(index)}
              />
            )}
            <button
              aria-current={index === selected ? "step" : undefined}
              aria-keyshortcuts={editor && KEYS}
              tabIndex={index === selected ? 0 : -1}
              onClick={() => onSelect(index)}
            >
              <span class="name">
                {!editor && <span class="help">{index + 1}. </span>}
                {breakable(name)}
              </span>{" "}
              <span class="fact">{differs ? "other values" : sumUp(row, index, isChanged)}</span>
            </button>
          </li>
        );
      })}
    </ol>
  );
}
