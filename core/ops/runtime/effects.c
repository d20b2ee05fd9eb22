/* Printing, assertions, devices, and marks for the compiler. */
#include "ops/rule.h"

/* The format is the last operand of both print and assert_op. */
static const rx_sinfo *infer_formatted(rx_infer *in) {
    rx_require_literal(in, in->op->param_count - 1, RX_X_STRING, "a string");
    return rx_sinfo_tuple(in->cx, NULL, 0);
}

enum { CONDITION };

static const rx_sinfo *infer_assert(rx_infer *in) {
    const rx_sinfo *condition = rx_arg(in, CONDITION);
    bool is_scalar =
        condition->kind == RX_S_PRIM || (condition->kind == RX_S_TENSOR && condition->rank <= 0);
    if (is_scalar && (condition->dtype == RX_BOOL || condition->dtype == RX_VOID)) {
        return infer_formatted(in);
    }
    return rx_reject(in, CONDITION, RX_E_ARGUMENT_KIND,
                     "the condition must be a bool scalar, but %s is %s", rx_label(in, CONDITION),
                     rx_sinfo_text(in->cx, condition));
}

enum { DATA };

static const rx_sinfo *infer_to_vdevice(rx_infer *in) {
    in->vdevice = rx_attr_of(in, "dst_vdevice")->vdevice;
    return rx_result_like(in, rx_arg(in, DATA), rx_arg(in, DATA)->dtype);
}

static const rx_sinfo *infer_null(rx_infer *in) { return rx_sinfo_object(in->cx); }

#define FORMAT_STRING RX_PARAM(STRING_EXPR, "format", .flags = RX_KEYWORD_ONLY, .fallback = "\"\"")

static const rx_param print[] = {RX_PARAM(VALUE, "values", .flags = RX_VARIADIC), FORMAT_STRING};
static const rx_param assert_op[] = {
    RX_PARAM(VALUE, "condition"), RX_PARAM(VALUE, "values", .flags = RX_VARIADIC),
    RX_PARAM(CUSTOM, "format_args", .flags = RX_OBSOLETE | RX_KEYWORD_ONLY, .fallback = "None"),
    FORMAT_STRING};
static const rx_param to_vdevice[] = {RX_TENSOR("data"), RX_PARAM(VDEVICE, "dst_vdevice")};
static const rx_param hint[] = {RX_TENSOR("data"),
                                RX_PARAM(CUSTOM, "dst_vdevice", .words = "device"),
                                RX_OPTIONAL(STRING, "memory_scope", "\"global\"")};
static const rx_param stop_lift[] = {RX_UNNAMED("x")};

static const rx_op ops[] = {
    RX_OP("print", "Prints values when the program runs.", print, infer_formatted,
          .traits = RX_HAS_EFFECTS, .python = &rx_print_form, .packed = "relax.run.print"),
    RX_OP("assert_op", "Stops the program with a message unless the condition holds.", assert_op,
          infer_assert, .traits = RX_HAS_EFFECTS, .python = &rx_assert_form,
          .packed = "relax.run.assert_op"),
    RX_OP("to_vdevice", "Copies a tensor to one of the module's virtual devices.", to_vdevice,
          infer_to_vdevice),
    RX_OP("hint_on_device", "Tells the compiler on which device a tensor lives.", hint,
          rx_infer_same, .python = &rx_hint_form, .traits = RX_ALIASES),
    RX_OP("builtin.stop_lift_params", "The input; what uses it is not lifted out with the weights.",
          stop_lift, rx_infer_same, .sharding = RX_SHARDING_BY_RULE, .traits = RX_ALIASES),
    RX_OP("stop_lift_params", "Short for `R.builtin.stop_lift_params`.", stop_lift, NULL,
          .python = &rx_stop_lift_params_form),
    {.name = "null_value",
     .name_length = sizeof "null_value" - 1,
     .summary = "The null object.",
     .rule = infer_null},
};
RX_DEFINE_FAMILY(effect, "Effects and devices", ops);
