#include "ops/calls/signature.h"

const rx_sinfo *rx_argument_sinfo(rx_context *cx, const rx_expr *argument) {
    return rx_expr_is_omitted(argument) ? rx_sinfo_poison(cx) : argument->sinfo;
}

const rx_kparam *rx_kernel_param(const rx_expr *callee, uint32_t index) {
    if (callee->kind != RX_X_GLOBAL || callee->global->kind != RX_G_KERNEL) return NULL;
    const rx_kernel *kernel = callee->global->kernel;
    return index < kernel->param_count ? &kernel->params[index] : NULL;
}

static const rx_var *function_param(const rx_expr *callee, uint32_t index) {
    callee = rx_expr_resolve(callee);
    const rx_function *function = callee->kind == RX_X_FUNCTION ? callee->function
                                  : callee->kind == RX_X_GLOBAL ? callee->global->function
                                                                : NULL;
    return function && index < function->param_count ? function->params[index] : NULL;
}

rx_basis rx_mismatch_basis(rx_context *cx, const rx_call_match *match, const rx_sinfo *signature,
                           const rx_sinfo *const *arguments) {
    if (match->match.fit < RX_FIT_NEEDS_VALUES) return RX_TVM_RULE;
    for (uint32_t i = match->rejected + 1; i < signature->count; i++) {
        if (rx_sinfo_match(cx, signature->fields[i], arguments[i]).fit < RX_FIT_NEEDS_VALUES) {
            return RX_TVM_RULE;
        }
    }
    return RX_BEYOND_TVM;
}

const char *rx_mismatch_text(rx_context *cx, const rx_expr *callee, uint32_t index,
                             const char *argument, const rx_clash *clash) {
    const rx_kparam *of_kernel = rx_kernel_param(callee, index);
    const rx_var *var = function_param(callee, index);
    const rx_name *name = of_kernel ? rx_k_param_name(of_kernel) : var ? var->name : NULL;
    const char *param =
        name ? rx_format(&cx->arena, "`%s`", name->text) : rx_format(&cx->arena, "%u", index + 1);
    return rx_format(&cx->arena, "%s does not fit parameter %s of %s: %s", argument, param,
                     rx_expr_label(cx, callee, "the function"),
                     rx_clash_text(cx, clash, "the parameter", argument));
}

void rx_relate_parameter(rx_context *cx, rx_diag *diag, const rx_expr *callee, uint32_t index,
                         const rx_expr *argument, const rx_clash *clash) {
    if (!diag) return;
    const rx_kparam *of_kernel = rx_kernel_param(callee, index);
    const rx_var *var = function_param(callee, index);
    if (of_kernel || var) {
        rx_diag_related(cx, diag, of_kernel ? of_kernel->span : var->span, "the parameter is %s",
                        rx_sinfo_text(cx, callee->sinfo->fields[index]));
    } else if (callee->kind == RX_X_GLOBAL || callee->kind == RX_X_VAR) {
        rx_span span = callee->kind == RX_X_VAR ? callee->var->span : callee->global->name_span;
        rx_diag_related(cx, diag, span, "%s is defined here", rx_expr_label(cx, callee, "it"));
    }
    if (argument && clash->part == RX_PART_DIMENSION && clash->found_dim) {
        rx_relate_dim(cx, diag, argument, clash->found_dim);
    }
}

bool rx_check_in_place_indices(rx_infer *in, uint32_t argument_count) {
    bool *is_taken = RX_NEW_ARRAY(&in->cx->scratch, bool, argument_count + 1), has_any = false;
    for (uint32_t i = 0; i < rx_attr_of(in, "inplace_indices")->count; i++) {
        int64_t index = rx_int_at(in, "inplace_indices", i);
        if (index == -1) continue;
        if (index < 0 || index >= argument_count) {
            rx_reject(in, rx_param_of(in, "inplace_indices"), RX_E_IN_PLACE,
                      "the in-place index %" PRId64 " is out of range for %s", index,
                      rx_counted(in, argument_count, "argument", "arguments"));
            rx_help(in, "an index counts arguments from 0, and -1 asks for a new tensor");
            return false;
        }
        if (is_taken[index]) {
            rx_reject(in, rx_param_of(in, "inplace_indices"), RX_E_IN_PLACE,
                      "two results cannot both overwrite argument %" PRId64, index);
            return false;
        }
        has_any = is_taken[index] = true;
    }
    if (!has_any) {
        rx_reject(in, rx_param_of(in, "inplace_indices"), RX_E_IN_PLACE,
                  "%s must overwrite an argument, but `inplace_indices` names none",
                  rx_callee_text(in));
    }
    return has_any;
}

const rx_sinfo *rx_declared_result(rx_infer *in) {
    const rx_call *call = in->call;
    if (call->sinfo_arg_count == 1) return call->sinfo_args[0];
    return rx_sinfo_tuple(in->cx, call->sinfo_args, call->sinfo_arg_count);
}

bool rx_check_outputs(rx_infer *in, rx_sinfo_kind kind) {
    for (uint32_t i = 0; i < in->call->sinfo_arg_count; i++) {
        const rx_sinfo *output = in->call->sinfo_args[i];
        if (output->kind == kind && output->dims) continue;
        rx_reject(in, rx_param_of(in, "out_sinfo"), RX_E_KERNEL_OUTPUT,
                  "%s allocates its outputs, so each must be a %s with its dimensions written out, "
                  "not %s",
                  rx_callee_text(in), kind == RX_S_TENSOR ? "Tensor" : "DTensor",
                  rx_sinfo_text(in->cx, output));
        if (output->kind == RX_S_TUPLE) rx_help(in, "write several outputs as a list: `[a, b]`");
        in->declares_wrongly = true;
        return false;
    }
    return true;
}
