/* Calls of functions, as they are written: `cls.f(x)`, `f(x)`. */
#include "ops/python/form.h"

/* `R.ExternFunc("f")(x)` is `R.call_packed("f", x)`. */
static rx_expr *apply_extern(rx_context *cx, rx_expr *callee, const rx_call_site *site) {
    rx_argument *arguments = RX_NEW_ARRAY(&cx->arena, rx_argument, site->argument_count + 1);
    arguments[0] = (rx_argument){.span = callee->span, .value = rx_expr_value(callee)};
    for (uint32_t i = 0; i < site->argument_count; i++) arguments[i + 1] = site->arguments[i];
    rx_call_site packed = *site;
    packed.arguments = arguments;
    packed.argument_count++;
    return rx_apply_op(cx, rx_op_find("call_packed"), &packed);
}

/* Returns whether all are sound. Only the first that is not is reported. */
static bool read_operands(rx_context *cx, const rx_call_site *site, rx_call *call) {
    bool is_sound = !rx_sinfo_is_poison(call->callee->sinfo);
    call->operands = RX_NEW_ARRAY(&cx->arena, rx_expr *, site->argument_count);
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const rx_argument *argument = &site->arguments[i];
        if (!is_sound && argument->value.kind != RX_V_EXPR) continue;
        rx_expr *operand = rx_leaf(cx, rx_value_to_expr(cx, &argument->value));
        call->operands[call->operand_count++] = operand;
        is_sound &= !rx_sinfo_is_poison(operand->sinfo);
        if (is_sound && argument->keyword) {
            rx_report(cx, RX_E_UNKNOWN_KEYWORD, argument->span,
                      "%s takes its arguments by position, so `%s=` cannot be used",
                      rx_expr_label(cx, call->callee, "a function"), argument->keyword);
            is_sound = false;
        }
    }
    return is_sound;
}

rx_expr *rx_apply_function(rx_context *cx, rx_expr *callee, const rx_call_site *site) {
    if (callee->kind == RX_X_EXTERN) return apply_extern(cx, callee, site);
    rx_call call = {.callee = rx_leaf(cx, callee)};
    const rx_sinfo *result = read_operands(cx, site, &call) ? rx_infer_call(cx, &call, site->callee)
                                                            : rx_sinfo_poison(cx);
    return rx_inferred_call(cx, site->span, &call, result);
}
