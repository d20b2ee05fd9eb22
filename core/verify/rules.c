#include "verify/rules.h"

#include "ir/build.h"

/* A function that is not known to be pure may still be. */
static bool is_refuted(const rx_match *match) {
    return match->impossible && match->clash.part != RX_PART_PURITY;
}

static rx_judgement judge(bool tvm_rejects, const rx_match *match) {
    return (rx_judgement){.holds = !tvm_rejects && !is_refuted(match),
                          .basis = tvm_rejects ? RX_TVM_RULE : RX_BEYOND_TVM,
                          .clash = match->clash};
}

rx_judgement rx_judge_annotation(rx_context *cx, const rx_sinfo *annotation, const rx_sinfo *value,
                                 bool tvm_checks) {
    rx_match match = rx_sinfo_match(cx, annotation, value);
    return judge(tvm_checks && match.fit == RX_FIT_NEVER, &match);
}

rx_judgement rx_judge_cast(rx_context *cx, const rx_sinfo *pattern, const rx_sinfo *value) {
    rx_match match = rx_sinfo_match(cx, pattern, value);
    rx_match tvm = rx_sinfo_match(cx, value, pattern);
    rx_judgement judgement = judge(tvm.fit == RX_FIT_NEVER, &match);
    judgement.is_reversed = !match.impossible;
    if (judgement.is_reversed) judgement.clash = tvm.clash;
    return judgement;
}

rx_judgement rx_judge_result(rx_context *cx, const rx_sinfo *declared, const rx_sinfo *returned,
                             const rx_sinfo *erased) {
    rx_match match = rx_sinfo_match(cx, declared, erased);
    if (!match.impossible && erased != returned) match = rx_sinfo_match(cx, declared, returned);
    return judge(false, &match);
}

bool rx_may_be_condition(const rx_expr *condition) {
    const rx_sinfo *sinfo = condition->sinfo;
    if (sinfo->kind == RX_S_POISON || sinfo->kind == RX_S_OBJECT) return true;
    if (sinfo->kind != RX_S_TENSOR && sinfo->kind != RX_S_DTENSOR && sinfo->kind != RX_S_PRIM)
        return false;
    for (int32_t i = 0; sinfo->dims && i < sinfo->rank; i++) {
        if (rx_dim_is_int(sinfo->dims[i]) && sinfo->dims[i]->integer != 1) return false;
    }
    /* Nothing holds a packed function to the dtype that its call declares. */
    const rx_expr *value = rx_expr_resolve(condition);
    return (value->kind == RX_X_CALL && value->call.sinfo_arg_count) ||
           !rx_dtype_is_float(sinfo->dtype);
}

bool rx_forces_purity(const rx_attr *key, const rx_attr *value) {
    return key->kind == RX_A_STRING && rx_name_is(key->string, "relax.force_pure") &&
           (value->kind == RX_A_BOOL || value->kind == RX_A_INT) && value->integer;
}

bool rx_is_forced_pure(const rx_function *function) {
    for (uint32_t i = 0; i < function->attrs.count; i += 2) {
        if (rx_forces_purity(&function->attrs.items[i], &function->attrs.items[i + 1])) return true;
    }
    return false;
}

void rx_confine_result(rx_context *cx, const rx_shape_env *env, rx_expr *call) {
    if (call->kind == RX_X_CALL && call->call.callee && call->call.callee->kind == RX_X_VAR)
        call->sinfo = rx_sinfo_erase_symbols(cx, env, call->sinfo);
}
