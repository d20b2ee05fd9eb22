/** The models and passes of the passes' property test, cut down to what TVM reads, and reads soon. */
import { randomModel, randomPasses } from "../../passes/generate.js";
import { randomSource } from "../random.js";

const MOST_CALLS = 14;
const CALL = /R\.(?!Tensor|const|output|dataflow|function)[\w.]+\(/g;

/** `{ source, inputs }`. */
export function smallModel(random) {
  for (;;) {
    const { source, inputs } = randomModel(random.below(2 ** 31));
    if ((source.match(CALL) ?? []).length > MOST_CALLS) continue;
    // TVM rejects a local function that uses the outer `n`.
    const isStatic = / def f\d/.test(source) || random.chance(0.4);
    const rows = inputs[0].shape[0];
    return { source: isStatic ? source.replace(/\("?n"?,/g, `(${rows},`) : source, inputs };
  }
}

/** `{ source, inputs, passes }`. */
export function modelWithPasses(seed, index, catalogue) {
  const random = randomSource(seed, index);
  const model = smallModel(random);
  const fits = (pass) => !pass.startsWith("BindSymbolicVars") || model.source.includes('"n"');
  return { ...model, passes: randomPasses(random.below(2 ** 31), catalogue).filter(fits) };
}
