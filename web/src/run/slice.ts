/** Two axes of a tensor, at an index on each of the others. */
import type { Tensor } from "relax-playground";
import { formatElement } from "../../../wasm/src/run/format";

/** What the user has chosen. It outlives a tensor, and is fitted to the next. */
export interface Choice {
  /** The axes of the rows and of the columns, counted from the end. By default the last two. */
  axes?: [number, number];
  /** By axis. On the two that are shown, it is where a table starts. */
  index: number[];
}

export class Slice {
  /** Negative for an axis that the tensor lacks, which has the extent 1. */
  readonly rowAxis: number;
  readonly columnAxis: number;
  readonly index: number[];
  readonly #strides: number[];
  readonly #base: number;

  constructor(
    readonly tensor: Tensor,
    { axes, index }: Choice,
    /** The first element that nothing has written. */
    readonly unwrittenFrom = Infinity,
  ) {
    const { shape } = tensor;
    const [row, column] = axes?.every((axis) => -axis <= shape.length) ? axes : [-2, -1];
    [this.rowAxis, this.columnAxis] = [shape.length + row, shape.length + column];
    this.index = shape.map((extent, axis) => Math.min(index[axis] ?? 0, extent - 1));
    let stride = tensor.data.length;
    this.#strides = shape.map((extent) => (stride /= extent));
    const origin = this.indexOf(0, 0);
    this.#base = origin.reduce((sum, at, axis) => sum + at * this.#strides[axis]!, 0);
  }

  get rows(): number {
    return this.tensor.shape[this.rowAxis] ?? 1;
  }

  get columns(): number {
    return this.tensor.shape[this.columnAxis] ?? 1;
  }

  indexOf(row: number, column: number): number[] {
    return this.index.map((at, axis) =>
      axis === this.rowAxis ? row : axis === this.columnAxis ? column : at,
    );
  }

  /** Undefined for an element that may be unwritten. */
  at(row: number, column: number): number | bigint | undefined {
    const down = row * (this.#strides[this.rowAxis] ?? 0);
    const offset = this.#base + down + column * (this.#strides[this.columnAxis] ?? 0);
    return offset < this.unwrittenFrom ? this.tensor.data[offset] : undefined;
  }

  textAt(row: number, column: number): string {
    const element = this.at(row, column);
    return element === undefined ? "?" : formatElement(element, this.tensor.dtype);
  }
}
