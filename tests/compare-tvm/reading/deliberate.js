import { rows } from "../reasons.js";

export const DELIBERATE = [
  ...rows("Wrong programs that TVM accepts", "proved wrong", {}),
  ...rows(
    "Results that TVM gets wrong",
    "prints differ",
    { operator: /R\.(arange|strided_slice)/ },
    { operator: /R\.(cumsum|cumprod|einsum|stack|ccl\.allgather)/, ours: /ndim=\d|R\.stack/ },
    { operator: /R\.meshgrid/, ours: /"xy"/ },
    { operator: /R\.(squeeze|median)/ },
    { operator: /R\.layout_transform/, ours: /(\/\/|%) -|\/\/ ([2-9]), i, j % (?!\2|1)/ },
  ),
  ...rows("Results that TVM gets wrong", "only we reject", { calls: /^R\.cum(sum|prod) / }),
  ...rows(
    "Valid programs that TVM rejects",
    "only TVM rejects",
    { calls: /inspect/, theirs: /not well-formed/ },
    { theirs: /^error: Stack expects all input tensors to have same ndim. Found (-1|\d and -1)/ },
    { theirs: /name="relax\.stack"/, source: /R\.Tensor\((dtype="\w+")?\)/ },
    { calls: /tensor_to_shape/, theirs: /Downcast from relax\.expr\.Var/ },
    { source: /R\.DTensor\(.*"bfloat16"/, theirs: /^error: ir\.Op\(/ },
    { calls: /builtin\.alloc_tensor/, source: /vdevice[^]*, -\d\)/ },
    { theirs: /Views into an array/, source: /memory\.view\(.*\b[a-z] \+ \d/ },
    { theirs: /broadcast_to expects.* is n while .* is n \* T\.int64\(2\) \+/ },
    { theirs: /is_zero\(range->min\)/ },
    { theirs: /_output_size.size\(\) == 3 \(2 vs. 3\)/ },
    { theirs: /given input is relax\.DTensorStructInfo/ },
    { theirs: /dist\.FInferStructInfo.*(print|packed|call_tir_local_view)/ },
  ),
  ...rows("Programs that only TVM reads", "only we reject", { ours: /`(mesh|S)\[-\d\]`/ }),
  ...rows("Programs that crash or hang TVM", "TVM crashes", {}),
  ...rows(
    "Output that TVM can read back",
    "prints differ",
    { theirs: /R\.(inspect\.|call_py_func|grad\.take_backward|nn\.attention_var_len)/ },
    { ours: /call_tir_with_grad.*tir_vars/ },
    { ours: /R\.reshape\(.*-1/, theirs: /R\.shape\(\[(.*, )?0/ },
    { ours: /index_map.*(\/\/|%) 1\b/ },
  ),
  ...rows(
    "Spellings of other releases",
    "only TVM rejects",
    {
      theirs:
        /has no attribute '(masked_fill|reverse_sequence)'|keyword argument '(align_corners|apply_softmax)'/,
    },
    { theirs: /AffineGrid expects the target size to be a 2-dim shape, .* ndim 3/ },
  ),
  ...rows(
    "Limits of the mark",
    "wrongly marked beyond TVM",
    { ours: /^negative-extent: an extent cannot be negative/ },
    { operator: /call_tir/, ours: /^call-argument/ },
    { ours: /^operand-dtype/, theirs: /Invalid broadcast/ },
    { calls: /inspect|reverse_sequence|masked_fill/ },
    { theirs: /unexpected keyword argument '(align_corners|apply_softmax)'/ },
  ),
  ...rows(
    "Limits of the mark",
    "only we reject",
    {
      ours: /^(view-out-of-bounds|reshape-mismatch): .*(\) \* \(|\/\/ \d+ \*)/,
    },
    { ours: /^view-out-of-bounds: the view needs 0 - / },
  ),
];
