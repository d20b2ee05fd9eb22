/** How our module stands to TVM's after a list of passes. */
import { differenceOf, firstError } from "../values/difference.js";

/** `4 * n * 4` is `n * 16`. */
function product(text) {
  const factors = text.split(" * ");
  const number = factors.filter(Number).reduce((a, b) => a * b, 1);
  return [...factors.filter((factor) => !Number(factor)).sort(), number].join(" * ");
}

/** A kernel keeps its buffers, loops, blocks and attributes. How arithmetic is spelled is free. */
const withoutArithmetic = (text) =>
  text
    .replace(/(?<=alloc_storage\(R\.shape\(\[)[\w *]+(?=\])/g, product)
    .replaceAll("T.axis.spatial(1, ", "T.axis.spatial(T.int64(1), ")
    .replace(/^ +T\.(reads|writes)\(.*\n/gm, "")
    .replace(/^( +)\w+\[.*\] = .*/gm, "$1T.evaluate(0)");

/** Why the text does not give the value, if it does not. */
function faultOf(relax, text, inputs, value) {
  const ran = relax.run(text, { inputs });
  return firstError(ran) ?? (differenceOf(ran.value, value) && "other values");
}

export function verdictOf(relax, { source, inputs, passes }, tvm) {
  const { value } = relax.run(source, { inputs });
  const result = relax.transform(source, passes, { width: 100000, dialect: "0.25" });
  const verdict = (kind, operator, ours, theirs) => ({ kind, operator, ours, theirs });

  const ourFault = firstError(result) ?? faultOf(relax, result.text, inputs, value);
  if (ourFault) return verdict("we break it", ourFault.split(":")[0], ourFault, "not judged");
  const theirFault = tvm.crash ?? tvm.error ?? faultOf(relax, tvm.text, inputs, value);
  if (theirFault) return verdict("TVM breaks it", theirFault.slice(0, 40), "right", theirFault);

  const { equal, difference, message } = relax.compare(
    ...[result.text, tvm.text].map(withoutArithmetic),
  );
  if (equal) return verdict("same module");
  const what = (difference?.path ?? message).replace(/^\w+, |\d+/g, "");
  return verdict("modules differ", what, message, difference?.b.value);
}
