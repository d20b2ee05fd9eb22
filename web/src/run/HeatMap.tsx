import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Summary } from "relax-playground";
import { formatNumber } from "../../../wasm/src/run/format";
import type { Slice } from "./slice";

/** Along a longer axis, one cell stands for several elements. */
const MOST_CELLS = 256;

/** The ends of the scale. It turns at zero if there are both signs. */
function scaleOf({ min, max }: Summary) {
  const reach = Math.max(-min, max);
  if (min < 0 && max > 0) return { kind: "both", low: -reach, high: reach, pale: 0, reach };
  const kind = min < 0 ? "negative" : "positive";
  return { kind, low: min, high: max, pale: min < 0 ? max : min, reach: max - min };
}

/** The element that stands out most in a cell, so that no outlier and no NaN is lost. */
function farthest(slice: Slice, pale: number, rows: number[], columns: number[]): number {
  let found = 0;
  for (let row = rows[0]!; row < rows[1]!; row++) {
    for (let column = columns[0]!; column < columns[1]!; column++) {
      const distance = Number(slice.at(row, column)) - pale;
      if (!Number.isFinite(distance)) return NaN;
      if (Math.abs(distance) > Math.abs(found)) found = distance;
    }
  }
  return found;
}

function paint(canvas: HTMLCanvasElement, slice: Slice, summary: Summary): void {
  const height = (canvas.height = Math.min(slice.rows, MOST_CELLS));
  const width = (canvas.width = Math.min(slice.columns, MOST_CELLS));
  const context = canvas.getContext("2d")!;
  const style = getComputedStyle(canvas);
  const [negative, positive, odd] = ["negative", "positive", "odd"].map((name) =>
    style.getPropertyValue(`--heat-${name}`),
  );
  const { pale, reach } = scaleOf(summary);
  const part = (cell: number, cells: number, extent: number) =>
    [cell, cell + 1].map((edge) => Math.floor((edge * extent) / cells));
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      const found = farthest(
        slice,
        pale,
        part(y, height, slice.rows),
        part(x, width, slice.columns),
      );
      context.fillStyle = (Number.isNaN(found) ? odd : found < 0 ? negative : positive)!;
      context.globalAlpha = Number.isNaN(found) ? 1 : Math.abs(found) / reach || 0;
      context.fillRect(x, y, 1, 1);
    }
  }
}

interface Props {
  slice: Slice;
  name: string;
  /** Of the whole tensor, so that its slices share a scale. */
  summary: Summary;
  onPick: (index: number[]) => void;
}

export function HeatMap({ slice, name, summary, onPick }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [pointed, setPointed] = useState<{ slice: Slice; cell: [number, number] }>();
  useLayoutEffect(() => paint(canvas.current!, slice, summary), [slice]);

  function cellAt({ offsetX, offsetY }: MouseEvent): [number, number] {
    const { clientWidth, clientHeight } = canvas.current!;
    const along = (share: number, extent: number) =>
      Math.max(0, Math.min(Math.floor(share * extent), extent - 1));
    return [along(offsetY / clientHeight, slice.rows), along(offsetX / clientWidth, slice.columns)];
  }

  const { kind, low, high } = scaleOf(summary);
  const cell = pointed?.slice === slice ? pointed.cell : undefined;
  return (
    <div class="heat-map">
      <div class="heat-frame">
        <canvas
          ref={canvas}
          role="img"
          aria-label={`Heat map of ${name}, ${slice.rows} by ${slice.columns}`}
          style={{ "--rows": slice.rows, "--columns": slice.columns }}
          onPointerMove={(event) => setPointed({ slice, cell: cellAt(event) })}
          onPointerLeave={() => setPointed(undefined)}
          onClick={(event) => onPick(slice.indexOf(...cellAt(event)))}
        />
      </div>
      <p class="heat-key">
        {low <= high && (
          <span>
            {formatNumber(low)} <span class={`heat-scale ${kind}`} /> {formatNumber(high)}
          </span>
        )}
        {summary.notFinite > 0 && (
          <span>
            <span class="heat-scale odd" /> not finite
          </span>
        )}
        {cell && (
          <code>
            [{slice.indexOf(...cell).join(", ")}] = {slice.textAt(...cell)}
          </code>
        )}
      </p>
    </div>
  );
}
