/** A matrix product, beside ONNX Runtime Web on one thread: npm install --no-save onnxruntime-web */
import { load } from "relax-playground";
import { edited, median, printTable, timeOnce } from "./measure.js";

const [SIDE, ROUNDS] = [256, 300];
const MATRIX = `R.Tensor((${SIDE}, ${SIDE}), "float32")`;
const SOURCE = `@R.function\ndef main(a: ${MATRIX}, b: ${MATRIX}):\n    return R.matmul(a, b)\n`;

/** Protocol buffers, as far as one small model needs them: every length is below 128. */
const number = (field, value) => [field << 3, value];
const message = (field, ...parts) => [(field << 3) | 2, parts.flat().length, ...parts.flat()];
const text = (field, value) => message(field, [...Buffer.from(value)]);

function onnxModel() {
  const floats = (field, name) =>
    message(field, text(1, name), message(2, message(1, number(1, 1))));
  const node = message(1, text(1, "a"), text(1, "b"), text(2, "c"), text(4, "MatMul"));
  const graph = message(7, node, text(2, "g"), floats(11, "a"), floats(11, "b"), floats(12, "c"));
  return new Uint8Array([...number(1, 8), ...graph, ...message(8, number(2, 17))]);
}

export async function product() {
  const ort = await import("onnxruntime-web").catch(() => undefined);
  if (!ort) return console.log("\nFor a matrix product: npm install --no-save onnxruntime-web");
  ort.env.wasm.numThreads = 1;
  const [relax, session] = await Promise.all([load(), ort.InferenceSession.create(onnxModel())]);
  const shape = [SIDE, SIDE];
  const data = Float32Array.from({ length: SIDE * SIDE }, (_, i) => Math.sin(i));
  const [tensor, theirs] = [{ dtype: "float32", shape, data }, new ort.Tensor(data, shape)];
  const times = { ours: [], theirs: [] };
  for (let round = 0; round < ROUNDS; round++) {
    const source = edited(SOURCE);
    times.ours.push(timeOnce(() => relax.run(source, { inputs: [tensor, tensor] })));
    const start = performance.now();
    await session.run({ a: theirs, b: theirs });
    times.theirs.push(performance.now() - start);
  }
  const [ours, onnx] = [median(times.ours), median(times.theirs)];
  printTable(`A ${SIDE} by ${SIDE} product, beside ONNX Runtime Web ${ort.env.versions.web}`, [
    { "Ours, ms": ours, "ONNX Runtime, ms": onnx, "Ours / that": ours / onnx },
  ]);
}
