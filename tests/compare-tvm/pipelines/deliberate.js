import { rows } from "../reasons.js";

const REASON = "Differences from TVM";

export const DELIBERATE = [
  ...rows(
    REASON,
    "TVM breaks it",
    { passes: /CallTIRRewrite|KillAfterLastUse/, theirs: /^impure-(call|dataflow)/ },
    { passes: /StaticPlanBlockMemory/, source: /if c:/, theirs: /annotation without a value/ },
    { passes: /FuseOps/, source: /if c:| def f\d/, theirs: /obj2group_|group2func_/ },
    { passes: /FuseTIR/, source: /match_cast/, theirs: /Inconsistent buffers/ },
    { passes: /FuseOps.*InlinePrivateFunctions/, theirs: /^undefined-symbol/ },
    { passes: /LambdaLift/, source: /g\d+ = f/, theirs: /to have FuncStructInfo/ },
  ),
  ...rows(
    REASON,
    "modules differ",
    {
      passes: /KillAfterLastUse/,
      ours: /against R\.memory\.kill_tensor|in a dataflow block against/,
    },
    { passes: /CallTIRRewrite/, ours: /R\.call_tir\(.* against R\.builtin\.alloc_tensor/ },
    {
      passes: /LambdaLift/,
      source: /g\d+ = f/,
      ours: /make_closure|a match_cast against|main_f\d|outside any dataflow block against/,
    },
    { source: /match_cast\(R\./, ours: /a match_cast against a plain binding/ },
    {
      passes: /CanonicalizeBindings|InlinePrivateFunctions|KillAfterLastUse/,
      source: /match_cast\(R\..*\(\(n, /,
      ours: /a plain binding against a match_cast|a kernel against nothing/,
    },
  ),
];
