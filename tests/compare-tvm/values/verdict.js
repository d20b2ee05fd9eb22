/** How our run of a program stands to that of TVM's CPU build. */
import { differenceOf, firstError } from "./difference.js";

export function verdictOf(relax, { source, inputs, operator }, tvm) {
  const ran = relax.run(source, { inputs });
  const found = {
    operator,
    ours: firstError(ran) ?? "a value",
    theirs: tvm.crash ?? tvm.error ?? "a value",
  };
  if (!ran.ok) return { ...found, kind: tvm.value ? "only we fail" : "both reject" };
  if (!tvm.value) return { ...found, kind: "only TVM fails" };
  const precision = source.includes("float16") ? "float16" : undefined;
  const difference = differenceOf(ran.value, tvm.value, precision);
  return { ...found, ...difference, kind: difference ? "values differ" : "same values" };
}
