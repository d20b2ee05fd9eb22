/* Calls of external functions and of closures, whose result is what the call declares. */
#include "ops/calls/signature.h"

enum { CALLEE, ARGUMENTS, RESULTS };

static const rx_sinfo *declared_or_object(rx_infer *in, int param) {
    return rx_declared_count(in, param) ? rx_declared_result(in, param) : rx_sinfo_object(in->cx);
}

static bool check_extern(rx_infer *in) {
    return rx_require_literal(in, CALLEE, RX_X_EXTERN, "the function's name in quotes");
}

static bool check_tuple(rx_infer *in) {
    return rx_require_literal(in, ARGUMENTS, RX_X_TUPLE, "a tuple such as `(t[0], t[1])`");
}

static const rx_sinfo *infer_pure_packed(rx_infer *in) {
    return check_extern(in) ? declared_or_object(in, RESULTS) : NULL;
}

enum { ATTRS_TYPE = RESULTS + 1, KEYWORDS };

static const rx_sinfo *infer_packed(rx_infer *in) {
    if (in->args[KEYWORDS].count && !rx_given(in, ATTRS_TYPE)) {
        in->args[ATTRS_TYPE] =
            (rx_value){.kind = RX_V_STRING, .string = rx_intern(in->cx, "ir.DictAttrs")};
    }
    return infer_pure_packed(in);
}

/* `attrs_type_key` is written only beside other keywords. */
static void spell_packed(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                         rx_call_spelling *out) {
    (void)cx, (void)dialect;
    rx_argument *type = &out->arguments.items[call->call.operand_count];
    if (type->value.kind != RX_V_NONE) return;
    if (call->call.sinfo_arg_count) *type = RX_LAST(out->arguments);
    out->arguments.count--;
}

/* TVM leaves an empty `sinfo_args` out, but then cannot read the call. */
static void spell_required_results(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                                   rx_call_spelling *out) {
    if (call->call.sinfo_arg_count) return;
    RX_PUSH(&cx->scratch, out->arguments,
            (rx_argument){.keyword = rx_dialect_keyword("sinfo_args", dialect),
                          .value.kind = RX_V_TUPLE});
}

static const rx_sinfo *infer_in_place_packed(rx_infer *in) {
    enum { INDICES = 2, DECLARED };
    const rx_value *arguments = &in->args[ARGUMENTS];
    if (!check_extern(in) || !rx_check_in_place_indices(in, INDICES, arguments->count)) return NULL;
    const rx_sinfo *result = declared_or_object(in, DECLARED);
    uint32_t count = in->args[INDICES].count;
    for (uint32_t i = 0; i < count; i++) {
        int64_t index = rx_int_at(in, INDICES, i);
        if (index < 0) continue;
        if (count > 1 && (result->kind != RX_S_TUPLE || i >= result->count)) {
            return rx_reject(in, INDICES, RX_E_IN_PLACE,
                             "there are %u in-place indices, but the result is %s", count,
                             rx_sinfo_text(in->cx, result));
        }
        const rx_expr *argument = arguments->items[index].expr;
        rx_match match = rx_sinfo_match(in->cx, count > 1 ? result->fields[i] : result,
                                        rx_argument_sinfo(in->cx, argument));
        if (match.fit == RX_FIT_ALWAYS) continue;
        const char *label = rx_expr_label(in->cx, argument, "the argument");
        rx_reject(in, DECLARED, RX_E_IN_PLACE, "result %u overwrites %s, but %s", i, label,
                  rx_clash_text(in->cx, &match.clash, "the result", label));
        rx_poison_argument(in, DECLARED);
        return NULL;
    }
    return result;
}

static const rx_sinfo *infer_builtin(rx_infer *in) {
    uint32_t count = rx_declared_count(in, RESULTS);
    if (count <= 1) return check_tuple(in) ? rx_declared_result(in, RESULTS) : NULL;
    rx_reject(in, RESULTS, RX_E_ARGUMENT_VALUE, "%s has one result, but the call declares %u",
              rx_callee_text(in), count);
    rx_help(in, "declare them as one `R.Tuple(...)`");
    return NULL;
}

/* TVM prints `R.call_py_func(name, (a, b), sinfo_args=(result,))`, which it does not read. */
static void prepare_python(rx_infer *in) {
    rx_value *arguments = &in->args[ARGUMENTS], printed = in->args[RESULTS + 1];
    if (printed.kind == RX_V_NONE) return;
    if (arguments->count == 1 && rx_value_is_sequence(arguments->items)) {
        *arguments = arguments->items[0];
    }
    if (rx_value_is_sequence(&printed) && printed.count == 1) printed = printed.items[0];
    if (printed.kind == RX_V_SINFO && printed.sinfo->kind == RX_S_TUPLE) {
        const rx_sinfo *tuple = printed.sinfo;
        rx_value *fields = RX_NEW_ARRAY(&in->cx->arena, rx_value, tuple->count);
        for (uint32_t i = 0; i < tuple->count; i++) {
            fields[i] = (rx_value){RX_V_SINFO, printed.span, .sinfo = tuple->fields[i]};
        }
        printed = (rx_value){RX_V_LIST, printed.span, tuple->count, .items = fields};
    }
    in->args[RESULTS] = printed;
}

static const rx_sinfo *infer_python(rx_infer *in) {
    if (rx_span_is_empty(in->args[RESULTS].span)) {
        return rx_reject(in, RX_CALLEE, RX_E_ARGUMENT_COUNT, "%s needs the argument `out_sinfo`",
                         rx_callee_text(in));
    }
    if (!rx_require_literal(in, CALLEE, RX_X_STRING, "the function's name in quotes") ||
        !rx_check_outputs(in, RESULTS, RX_S_TENSOR)) {
        return NULL;
    }
    return rx_declared_result(in, RESULTS);
}

static const rx_sinfo *infer_make_closure(rx_infer *in) {
    return check_tuple(in) ? rx_sinfo_object(in->cx) : NULL;
}

static const rx_sinfo *infer_invoke_closure(rx_infer *in) {
    return check_tuple(in) ? declared_or_object(in, RESULTS) : NULL;
}

#define PACKED RX_PARAM(FUNCTION, "func"), RX_PARAM(VALUE, "args", .flags = RX_VARIADIC)
#define KEYWORD(kind, text) RX_PARAM(kind, text, .flags = RX_KEYWORD_ONLY, .fallback = "None")

static const rx_param packed[] = {
    PACKED, KEYWORD(SINFOS, "sinfo_args"), KEYWORD(STRING, "attrs_type_key"),
    RX_PARAM(RAW, "kwargs", .flags = RX_OTHER_KEYWORDS, .words = "attributes")};
static const rx_param pure_packed[] = {PACKED, KEYWORD(SINFOS, "sinfo_args")};
static const rx_param in_place_packed[] = {
    PACKED, RX_PARAM(INTS, "inplace_indices", .flags = RX_KEYWORD_ONLY),
    KEYWORD(SINFOS, "sinfo_args")};
static const rx_param builtin[] = {RX_PARAM(FUNCTION, "func"), RX_PARAM(ARGUMENTS, "args"),
                                   KEYWORD(SINFOS, "sinfo_args")};
static const rx_param python[] = {
    RX_PARAM(STRING_EXPR, "py_func_name"), RX_PARAM(VALUE, "args", .flags = RX_VARIADIC),
    KEYWORD(SINFOS, "out_sinfo"),
    RX_PARAM(RAW, "sinfo_args", .flags = RX_KEYWORD_ONLY | RX_OBSOLETE, .fallback = "None")};
static const rx_param make_closure[] = {RX_PARAM(EXPR, "func", .words = "function"),
                                        RX_PARAM(ARGUMENTS, "args")};
static const rx_param invoke_closure[] = {RX_PARAM(EXPR, "closure"), RX_PARAM(ARGUMENTS, "args"),
                                          RX_OPTIONAL(SINFOS, "sinfo_args", "None")};

static const rx_op_hooks hooks = {.spell = spell_required_results};

static const rx_op ops[] = {
    RX_OP("call_packed", "Calls an external function, which may have effects.", packed,
          infer_packed, .flags = RX_OP_IMPURE | RX_OP_ANY_PLACEMENT,
          RX_HOOKS(.spell = spell_packed)),
    RX_OP("call_pure_packed", "Calls an external function that is known to have no effects.",
          pure_packed, infer_pure_packed, .hooks = &hooks),
    RX_OP("call_inplace_packed",
          "Calls an external function that writes results over its arguments.", in_place_packed,
          infer_in_place_packed, .hooks = &hooks),
    RX_OP("call_builtin_with_ctx",
          "Calls a built-in function of the virtual machine, with its context.", builtin,
          infer_builtin, .flags = RX_OP_IMPURE, .hooks = &hooks),
    RX_OP("call_py_func", "Calls a Python function of the module by name.", python, infer_python,
          .flags = RX_OP_ANY_PLACEMENT,
          RX_HOOKS(.prepare = prepare_python, .spell = rx_spell_outputs)),
    RX_OP("make_closure", "Bundles a function with the values that it captures.", make_closure,
          infer_make_closure),
    RX_OP("invoke_closure", "Calls a closure, which may have effects.", invoke_closure,
          infer_invoke_closure, .flags = RX_OP_IMPURE, .hooks = &hooks),
    RX_OP("invoke_pure_closure", "Calls a closure that is known to have no effects.",
          invoke_closure, infer_invoke_closure, .hooks = &hooks),
};
RX_DEFINE_FAMILY(packed_call, "External functions and closures", ops);
