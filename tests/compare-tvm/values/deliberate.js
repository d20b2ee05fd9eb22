import { rows } from "../reasons.js";

const REASON = "What operators compute";

export const DELIBERATE = [
  ...rows(
    REASON,
    "values differ",
    { operator: /adaptive_avg_pool/ },
    { operator: /strided_slice/, source: /"n\d"[^]*, \[(-\d(, )?)+\]\)/ },
  ),
  ...rows(
    REASON,
    "only TVM fails",
    { source: /"float16"/, theirs: /^unknown intrinsic/ },
    { operator: /negative|sign/, theirs: /^cannot make uint/ },
    { operator: /nn\.conv/, source: /"n\d"/, theirs: /^CodeGenVM cannot handle/ },
    { operator: /strided_slice/, source: /"n\d"/, theirs: /axis < src_tensor_dim \(-/ },
  ),
  ...rows("Programs that crash or hang TVM", "only TVM fails", {
    source: /if c:/,
    theirs: /SIGSEGV/,
  }),
];
