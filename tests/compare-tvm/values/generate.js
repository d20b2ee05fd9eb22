/** Random programs with their inputs: mostly one call, and now and then a whole model. */
import { smallModel } from "../pipelines/generate.js";
import { randomSource } from "../random.js";
import { python, randomCall } from "./calls.js";

const ONE_MODEL_IN = 25;

function tensor(random, { shape, dtype, range: [low, high] }) {
  const element = () =>
    dtype.includes("float")
      ? low + (random.below(256) / 256) * (high - low)
      : low + random.below(high - low + 1);
  return { dtype, shape, data: Array.from({ length: shape.reduce((a, b) => a * b, 1) }, element) };
}

/** `{ source, inputs, operator }`. */
export function runnableProgram(seed, index) {
  const random = randomSource(seed, index);
  if (index % ONE_MODEL_IN === 0) return { ...smallModel(random), operator: "a model" };
  const { call, operands } = randomCall(random);
  const symbolic = random.chance(0.3) ? [2, 3, 4, 5, 6].filter(() => random.chance(0.5)) : [];
  const parameters = operands.map(({ shape, dtype, isFixed }, at) => {
    const dims = shape.map((size) => (!isFixed && symbolic.includes(size) ? `n${size}` : size));
    return `${"abcd"[at]}: R.Tensor(${python(dims)}, "${dtype}")`;
  });
  return {
    source: `@R.function\ndef main(${parameters.join(", ")}):\n    y = ${call}\n    return y\n`,
    inputs: operands.map((each) => tensor(random, each)),
    operator: call.slice(0, call.indexOf("(")),
  };
}
