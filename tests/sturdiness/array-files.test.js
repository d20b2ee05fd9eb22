/** Damaged .npy and .npz files. */
import { zipSync } from "fflate";
import { readArrays, writeNpy, writeNpz } from "relax-playground/arrays";
import { Random } from "../support/random.js";

const X = { dtype: "float32", shape: [2, 3], data: Float32Array.of(1, 2, 3, 4, 5, 6) };
const Y = { dtype: "int8", shape: [], data: Int8Array.of(7) };

function damaged(file, random) {
  const bytes = file.slice();
  const at = random.below(bytes.length);
  return random.oneOf(
    1,
    () => bytes.fill(random.below(256), at, at + 1),
    () => bytes.fill(random.pick([0, 255, 57]), at, at + 1 + random.below(8)),
    () => bytes.slice(0, at),
  );
}

test.each([
  [".npy", writeNpy(X)],
  [".npz", writeNpz({ x: X, y: Y })],
  ["compressed .npz", zipSync({ "x.npy": writeNpy(X), "y.npy": writeNpy(Y) })],
])("a damaged %s is refused as such, or gives whole tensors", (_, file) => {
  const random = new Random(1);
  const outcomes = new Set();
  for (let round = 0; round < 3000; round++) {
    try {
      const tensors = Object.values(readArrays(damaged(file, random), 1e6));
      const isWhole = ({ shape, data }) => data.length === shape.reduce((a, b) => a * b, 1);
      outcomes.add(tensors.every(isWhole) ? "whole" : "torn");
    } catch (error) {
      outcomes.add(error.name);
    }
  }
  expect(outcomes).toEqual(new Set(["whole", "ArrayFileError"]));
});
