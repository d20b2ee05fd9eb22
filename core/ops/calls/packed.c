/* Calls of external functions and of closures, whose result is what the call declares. */
#include "ops/calls/signature.h"

enum { CALLEE, ARGUMENTS };

static const rx_sinfo *declared_or_object(rx_infer *in) {
    return in->call->sinfo_arg_count ? rx_declared_result(in) : rx_sinfo_object(in->cx);
}

static bool check_extern(rx_infer *in) {
    return rx_require_literal(in, CALLEE, RX_X_EXTERN, "the function's name in quotes");
}

static bool check_tuple(rx_infer *in) {
    return rx_require_literal(in, ARGUMENTS, RX_X_TUPLE, "a tuple such as `(t[0], t[1])`");
}

static const rx_sinfo *infer_packed(rx_infer *in) {
    return check_extern(in) ? declared_or_object(in) : NULL;
}

static const rx_sinfo *infer_in_place_packed(rx_infer *in) {
    rx_expr *const *arguments = in->call->operands + ARGUMENTS;
    if (!check_extern(in) || !rx_check_in_place_indices(in, in->call->operand_count - ARGUMENTS))
        return NULL;
    const rx_sinfo *result = declared_or_object(in);
    uint32_t count = rx_attr_of(in, "inplace_indices")->count;
    for (uint32_t i = 0; i < count; i++) {
        int64_t index = rx_int_at(in, "inplace_indices", i);
        if (index < 0) continue;
        if (count > 1 && (result->kind != RX_S_TUPLE || i >= result->count)) {
            return rx_reject(in, rx_param_of(in, "inplace_indices"), RX_E_IN_PLACE,
                             "there are %u in-place indices, but the result is %s", count,
                             rx_sinfo_text(in->cx, result));
        }
        const rx_expr *argument = arguments[index];
        rx_match match = rx_sinfo_match(in->cx, count > 1 ? result->fields[i] : result,
                                        rx_argument_sinfo(in->cx, argument));
        if (match.fit == RX_FIT_ALWAYS) continue;
        const char *label = rx_expr_label(in->cx, argument, "the argument");
        rx_reject(in, rx_param_of(in, "sinfo_args"), RX_E_IN_PLACE,
                  "result %u overwrites %s, but %s", i, label,
                  rx_clash_text(in->cx, &match.clash, "the result", label));
        in->declares_wrongly = true;
        return NULL;
    }
    return result;
}

static const rx_sinfo *infer_builtin(rx_infer *in) {
    uint32_t count = in->call->sinfo_arg_count;
    if (count <= 1) return check_tuple(in) ? rx_declared_result(in) : NULL;
    rx_reject(in, rx_param_of(in, "sinfo_args"), RX_E_ARGUMENT_VALUE,
              "%s has one result, but the call declares %u", rx_callee_text(in), count);
    rx_help(in, "declare them as one `R.Tuple(...)`");
    return NULL;
}

static const rx_sinfo *infer_python(rx_infer *in) {
    if (!rx_require_literal(in, CALLEE, RX_X_STRING, "the function's name in quotes") ||
        !rx_check_outputs(in, RX_S_TENSOR)) {
        return NULL;
    }
    return rx_declared_result(in);
}

static const rx_sinfo *infer_make_closure(rx_infer *in) {
    return check_tuple(in) ? rx_sinfo_object(in->cx) : NULL;
}

static const rx_sinfo *infer_invoke_closure(rx_infer *in) {
    return check_tuple(in) ? declared_or_object(in) : NULL;
}

#define PACKED RX_PARAM(FUNCTION, "func"), RX_PARAM(VALUE, "args", .flags = RX_VARIADIC)
#define KEYWORD(kind, text) RX_PARAM(kind, text, .flags = RX_KEYWORD_ONLY, .fallback = "None")

static const rx_param packed[] = {
    PACKED, KEYWORD(SINFOS, "sinfo_args"), KEYWORD(STRING, "attrs_type_key"),
    RX_PARAM(CUSTOM, "kwargs", .flags = RX_OTHER_KEYWORDS, .words = "attributes")};
static const rx_param pure_packed[] = {PACKED, KEYWORD(SINFOS, "sinfo_args")};
static const rx_param in_place_packed[] = {
    PACKED, RX_PARAM(INTS, "inplace_indices", .flags = RX_KEYWORD_ONLY),
    KEYWORD(SINFOS, "sinfo_args")};
static const rx_param builtin[] = {RX_PARAM(FUNCTION, "func"), RX_PARAM(ARGUMENTS, "args"),
                                   KEYWORD(SINFOS, "sinfo_args")};
static const rx_param python[] = {
    RX_PARAM(STRING_EXPR, "py_func_name"), RX_PARAM(VALUE, "args", .flags = RX_VARIADIC),
    KEYWORD(SINFOS, "out_sinfo"),
    RX_PARAM(CUSTOM, "sinfo_args", .flags = RX_KEYWORD_ONLY | RX_OBSOLETE, .fallback = "None")};
static const rx_param make_closure[] = {RX_PARAM(EXPR, "func", .words = "function"),
                                        RX_PARAM(ARGUMENTS, "args")};
static const rx_param invoke_closure[] = {RX_PARAM(EXPR, "closure"), RX_PARAM(ARGUMENTS, "args"),
                                          RX_OPTIONAL(SINFOS, "sinfo_args", "None")};

static const rx_op ops[] = {
    RX_OP("call_packed", "Calls an external function, which may have effects.", packed,
          infer_packed, .traits = RX_CALLS | RX_HAS_EFFECTS, .sharding = RX_SHARDING_BY_RULE,
          .python = &rx_call_packed_form),
    RX_OP("call_pure_packed", "Calls an external function that is known to have no effects.",
          pure_packed, infer_packed, .python = &rx_declaring_call_form, .traits = RX_CALLS),
    RX_OP("call_inplace_packed",
          "Calls an external function that writes results over its arguments.", in_place_packed,
          infer_in_place_packed, .python = &rx_strict_call_form,
          .traits = RX_CALLS | RX_WRITES_IN_PLACE),
    RX_OP("call_builtin_with_ctx",
          "Calls a built-in function of the virtual machine, with its context.", builtin,
          infer_builtin, .traits = RX_CALLS | RX_HAS_EFFECTS, .python = &rx_declaring_call_form),
    RX_OP("call_py_func", "Calls a Python function of the module by name.", python, infer_python,
          .sharding = RX_SHARDING_BY_RULE, .python = &rx_call_py_func_form, .traits = RX_CALLS),
    RX_OP("make_closure", "Bundles a function with the values that it captures.", make_closure,
          infer_make_closure),
    RX_OP("invoke_closure", "Calls a closure, which may have effects.", invoke_closure,
          infer_invoke_closure, .traits = RX_CALLS | RX_HAS_EFFECTS,
          .python = &rx_declaring_call_form),
    RX_OP("invoke_pure_closure", "Calls a closure that is known to have no effects.",
          invoke_closure, infer_invoke_closure, .python = &rx_strict_call_form, .traits = RX_CALLS),
};
RX_DEFINE_FAMILY(packed_call, "External functions and closures", ops);
