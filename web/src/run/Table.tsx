import type { Slice } from "./slice";

/** The most rows, and the most columns, that are drawn at once. */
export const WINDOW = 32;

function windowOf({ index }: Slice, axis: number, extent: number): number[] {
  const first = extent > WINDOW ? index[axis]! : 0;
  return Array.from({ length: Math.min(WINDOW, extent - first) }, (_, step) => first + step);
}

const fractionLength = (text: string) =>
  /[.e].*/.exec(/\d/.test(text) ? text : "")?.[0].length ?? 0;

export function Table({ slice, name }: { slice: Slice; name: string }) {
  const rows = windowOf(slice, slice.rowAxis, slice.rows);
  const columns = windowOf(slice, slice.columnAxis, slice.columns);
  const texts = rows.map((row) => columns.map((column) => slice.textAt(row, column)));
  // Padding on the right brings the decimal points of a column under one another.
  const longest = columns.map((_, at) => Math.max(...texts.map((row) => fractionLength(row[at]!))));
  const hasRows = slice.rowAxis >= 0;
  return (
    <div class="elements" role="group" aria-label="Elements" tabIndex={0}>
      <table aria-label={name}>
        {slice.columnAxis >= 0 && (
          <thead>
            <tr>
              {hasRows && <td />}
              {columns.map((column) => (
                <th scope="col">{column}</th>
              ))}
            </tr>
          </thead>
        )}
        <tbody>
          {rows.map((row, down) => (
            <tr>
              {hasRows && <th scope="row">{row}</th>}
              {texts[down]!.map((text, across) => (
                <td
                  class={Number.isFinite(Number(slice.at(row, columns[across]!))) ? "" : "odd"}
                  style={{ "--pad": longest[across]! - fractionLength(text) }}
                >
                  {text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
