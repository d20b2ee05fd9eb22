/**
 * The differences that we mean. Each `reason` is a heading of docs/differences-from-tvm.md. A row
 * applies to a verdict of its kind whose parts match all of its patterns.
 */
const rows = (reason, kind, ...patterns) => patterns.map((where) => ({ reason, kind, where }));

export const DELIBERATE = [
  ...rows("Wrong programs that TVM accepts", "proved wrong", {}),
  ...rows(
    "Results that TVM gets wrong",
    "prints differ",
    { operator: /R\.(arange|strided_slice)/ },
    { operator: /R\.(cumsum|cumprod|einsum|stack|ccl\.allgather)/, ours: /ndim=\d|R\.stack/ },
    { operator: /R\.meshgrid/, ours: /"xy"/ },
    { operator: /R\.squeeze/ },
    { operator: /R\.layout_transform/, ours: /(\/\/|%) -/ },
  ),
  ...rows("Results that TVM gets wrong", "only we reject", { calls: /^R\.cum(sum|prod) / }),
  ...rows(
    "Valid programs that TVM rejects",
    "only TVM rejects",
    { calls: /inspect/, theirs: /not well-formed/ },
    { theirs: /^error: Stack expects all input tensors to have same ndim. Found (-1|\d and -1)/ },
    { theirs: /name=relax\.stack/ },
    { theirs: /_output_size.size\(\) == 3 \(2 vs. 3\)/ },
    { theirs: /given input is relax\.DTensorStructInfo/ },
    { theirs: /dist\.FInferStructInfo.*(print|packed|call_tir_local_view)/ },
  ),
  ...rows("Programs that crash or hang TVM", "TVM crashes", {}),
  ...rows(
    "Output that TVM can read back",
    "prints differ",
    { theirs: /R\.(inspect\.|call_py_func|grad\.take_backward|nn\.attention_var_len)/ },
    { ours: /call_tir_with_grad.*tir_vars/ },
  ),
  ...rows("Spellings of other releases", "only TVM rejects", {
    theirs:
      /has no attribute '(masked_fill|reverse_sequence)'|keyword argument '(align_corners|apply_softmax)'/,
  }),
  ...rows(
    "Limits of the mark",
    "wrongly marked beyond TVM",
    { ours: /^negative-extent: an extent cannot be negative/ },
    { operator: /call_tir/, ours: /^call-argument/ },
    { calls: /inspect|reverse_sequence|masked_fill/ },
  ),
];
