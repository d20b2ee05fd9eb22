/* Calls of functions: `cls.f(x)`, `f(x)`. */
#include "ops/calls/signature.h"
#include "ops/infer.h"

static const rx_sinfo *match_operands(rx_context *cx, const rx_call *call) {
    const rx_sinfo *signature = call->callee->sinfo;
    const rx_sinfo **found = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, signature->count);
    for (uint32_t i = 0; i < signature->count; i++) {
        found[i] = rx_argument_sinfo(cx, call->operands[i]);
    }
    /* The layers of a model repeat a few calls. The keys for `R.call_tir` are the pure ones. */
    const rx_sinfo *key = rx_sinfo_callable(cx, found, signature->count, signature, false);
    const rx_sinfo *known = rx_map_get(&cx->matched_calls, key);
    if (known) return known;
    rx_call_match match = rx_sinfo_match_closure_call(cx, signature, found);
    if (match.result) {
        rx_map_put(&cx->arena, &cx->matched_calls, key, match.result);
        return match.result;
    }

    const rx_expr *operand = call->operands[match.rejected];
    const rx_clash *clash = &match.match.clash;
    const char *label = rx_expr_label(cx, operand, "the argument");
    rx_diag *diag = rx_report(cx, RX_E_CALL_ARGUMENT, operand->span, "%s",
                              rx_mismatch_text(cx, call->callee, match.rejected, label, clash));
    diag->basis = rx_mismatch_basis(cx, &match, signature, found);
    if (!match.match.impossible)
        rx_diag_help(cx, diag, "state what it is with `R.match_cast` first");
    rx_relate_parameter(cx, diag, call->callee, match.rejected, operand, clash);
    return NULL;
}

static const rx_sinfo *infer_call(rx_context *cx, const rx_call *call, rx_span span) {
    const rx_expr *callee = call->callee;
    const rx_sinfo *signature = callee->sinfo;
    if (rx_sinfo_is_poison(signature)) return NULL;
    if (signature->kind != RX_S_CALLABLE) {
        rx_diag *diag = rx_report(cx, RX_E_CALLEE, span, "%s is %s, which cannot be called",
                                  rx_expr_label(cx, callee, "this"), rx_sinfo_kind_text(signature));
        if (signature->kind == RX_S_OBJECT) {
            rx_diag_help(cx, diag, "call a closure with `R.invoke_closure`");
        }
        return NULL;
    }
    if (signature->opaque) return signature->derived ? rx_sinfo_object(cx) : signature->result;
    if (signature->count == call->operand_count) return match_operands(cx, call);

    rx_diag *diag =
        rx_report(cx, RX_E_CALL_ARITY, span, "%s takes %u argument%s, but the call gives %u",
                  rx_expr_label(cx, callee, "the function"), signature->count,
                  signature->count == 1 ? "" : "s", call->operand_count);
    if (rx_kernel_param(callee, 0) && call->operand_count < signature->count) {
        rx_diag_help(cx, diag, "a kernel also takes its outputs; `R.call_tir` allocates them");
    }
    rx_relate_parameter(cx, diag, callee, UINT32_MAX, NULL, NULL);
    return NULL;
}

const rx_sinfo *rx_infer_function_call(rx_context *cx, const rx_call *call, rx_span callee) {
    const rx_sinfo *result = infer_call(cx, call, callee);
    if (!result || !result->has_fault) return result;
    rx_report(cx, RX_E_CALL_ARGUMENT, callee,
              "with these arguments a dimension of the result overflows or is divided by zero")
        ->basis = RX_BEYOND_TVM;
    return NULL;
}
