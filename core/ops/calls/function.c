/* Calls of functions: `cls.f(x)`, `f(x)`. */
#include "ops/calls/signature.h"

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

static const rx_sinfo *match_operands(rx_context *cx, const rx_call *call) {
    const rx_sinfo *signature = call->callee->sinfo;
    const rx_sinfo **found = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        found[i] = rx_argument_sinfo(cx, call->operands[i]);
    }
    rx_call_match match = rx_sinfo_match_closure_call(cx, signature, found);
    if (match.result) return match.result;

    const rx_expr *operand = call->operands[match.rejected];
    const rx_clash *clash = &match.match.clash;
    const char *label = rx_expr_label(cx, operand, "the argument");
    rx_diag *diag = rx_report(cx, RX_E_CALL_ARGUMENT, operand->span, "%s",
                              rx_mismatch_text(cx, call->callee, match.rejected, label, clash));
    diag->basis =
        rx_tvm_accepts_arguments(cx, &match, signature, found) ? RX_BEYOND_TVM : RX_TVM_RULE;
    if (!match.match.impossible)
        rx_diag_help(cx, diag, "state what it is with `R.match_cast` first");
    rx_relate_parameter(cx, diag, call->callee, match.rejected, operand, clash);
    return NULL;
}

static const rx_sinfo *infer_call(rx_context *cx, const rx_call *call, const rx_call_site *site) {
    const rx_expr *callee = call->callee;
    const rx_sinfo *signature = callee->sinfo;
    if (signature->kind != RX_S_CALLABLE) {
        rx_diag *diag = rx_report(cx, RX_E_CALLEE, site->callee, "%s is %s, which cannot be called",
                                  rx_expr_label(cx, callee, "this"), rx_sinfo_kind_text(signature));
        if (signature->kind == RX_S_OBJECT) {
            rx_diag_help(cx, diag, "call a closure with `R.invoke_closure`");
        }
        return NULL;
    }
    if (signature->opaque) return signature->derived ? rx_sinfo_object(cx) : signature->result;
    if (signature->count == call->operand_count) return match_operands(cx, call);

    rx_diag *diag = rx_report(cx, RX_E_CALL_ARITY, site->callee,
                              "%s takes %u argument%s, but the call gives %u",
                              rx_expr_label(cx, callee, "the function"), signature->count,
                              signature->count == 1 ? "" : "s", call->operand_count);
    if (rx_kernel_param(callee, 0) && call->operand_count < signature->count) {
        rx_diag_help(cx, diag, "a kernel also takes its outputs; `R.call_tir` allocates them");
    }
    rx_relate_parameter(cx, diag, callee, UINT32_MAX, NULL, NULL);
    return NULL;
}

rx_expr *rx_apply_function(rx_context *cx, rx_expr *callee, const rx_call_site *site) {
    if (callee->kind == RX_X_EXTERN) return apply_extern(cx, callee, site);
    rx_call call = {.callee = rx_leaf(cx, callee)};
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo *result = read_operands(cx, site, &call) ? infer_call(cx, &call, site) : NULL;
    rx_arena_restore(&cx->scratch, mark);
    if (result && result->has_fault) {
        rx_report(cx, RX_E_CALL_ARGUMENT, site->callee,
                  "with these arguments a dimension of the result overflows or is divided by zero")
            ->basis = RX_BEYOND_TVM;
        result = NULL;
    }
    rx_expr *expr =
        result ? rx_expr_new(cx, RX_X_CALL, site->span, result) : rx_expr_poison(cx, site->span);
    expr->call = call;
    return expr;
}

rx_call_spelling rx_spell_function_call(rx_context *cx, const rx_expr *call, rx_dialect dialect) {
    (void)dialect;
    rx_call_spelling spelling = {0};
    for (uint32_t i = 0; i < call->call.operand_count; i++) {
        rx_expr *operand = call->call.operands[i];
        RX_PUSH(&cx->scratch, spelling.arguments,
                (rx_argument){.span = operand->span, .value = rx_expr_value(operand)});
    }
    return spelling;
}
