#include "run/executor/lower/state.h"
#include "support/element.h"

static bool is_runnable(rx_dtype lane) {
    uint32_t bytes = rx_dtype_bytes(lane);
    return rx_dtype_has_elements(lane) && bytes && !(bytes & (bytes - 1));
}

rx_dtype rx_runnable_dtype(rx_kernel_lowering *kl, rx_dtype dtype, rx_span span) {
    rx_dtype lane = rx_k_with_lanes(dtype, 1);
    bool is_packed = rx_dtype_lanes(dtype) > 1 && rx_dtype_bits(dtype) % 8 != 0;
    if (is_runnable(lane) && !is_packed) return lane;
    rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, span, "values of %s cannot be computed with",
                     rx_dtype_text(kl->messages, dtype));
    return RX_INT32;
}

/* The first name in it that is not the kernel's own. NULL without one. */
static const rx_kexpr *foreign_name(const rx_kexpr *expr) {
    if (expr->kind == RX_K_WORD || expr->kind == RX_K_OUTER || expr->kind == RX_K_MEMBER)
        return expr;
    const rx_kexpr *found = NULL;
    for (uint32_t i = 0; i < expr->operands.count && !found; i++)
        found = foreign_name(rx_k_operand(expr, i));
    return found;
}

void rx_refuse_opaque(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    const rx_kexpr *name = expr->kind == RX_K_TEXT ? NULL : foreign_name(expr);
    if (!name)
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, expr->span, "this Python cannot be run");
    else if (name->kind == RX_K_OUTER)
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, expr->span,
                         "`%s` comes from outside the kernel, so it cannot be run",
                         name->name->text);
    else if (rx_name_is(name->name, "T.tvm_storage_sync"))
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, expr->span,
                         "`%s` makes threads wait for one another, but here they run in turn",
                         name->name->text);
    else
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, expr->span, "`%s` cannot be run",
                         name->name->text);
}

static void assume(rx_kernel_lowering *kl, rx_plan_term *condition, int depth) {
    if (condition->kind == RX_TERM_TEST) {
        rx_index_fact *fact = RX_NEW(kl->planner->scratch, rx_index_fact);
        *fact = (rx_index_fact){condition->operands[0], kl->facts};
        kl->facts = fact;
    } else if (depth && rx_term_applies(condition, RX_P_AND)) {
        assume(kl, condition->operands[0], depth - 1);
        assume(kl, condition->operands[1], depth - 1);
    }
}

void rx_lower_assuming(rx_kernel_lowering *kl, rx_plan_term *condition) {
    enum { MOST_CONJUNCTS_DEEP = 10 };
    assume(kl, condition, MOST_CONJUNCTS_DEEP);
}

rx_plan_term *rx_lower_index(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    uint32_t operations = kl->operations;
    rx_plan_term *index = rx_term_cast(kl->planner, rx_lower_expr(kl, expr), RX_I64);
    kl->operations = operations;
    return index;
}

rx_plan_term *rx_lower_condition(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    return rx_lower_cast(kl->planner, rx_lower_expr(kl, expr), expr->dtype, RX_BOOL);
}

static rx_plan_term *counted(rx_kernel_lowering *kl, rx_plan_term *result) {
    kl->operations += result->reads || (rx_lane_is_real(result->type) && result->variables);
    return result;
}

/* The right side is evaluated only where it matters, as in `i < n and A[i] > 0`. */
static rx_plan_term *lower_logic(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    bool is_and = expr->op == RX_DIM_AND;
    const rx_index_fact *facts = kl->facts;
    rx_plan_term *a = rx_lower_condition(kl, rx_k_operand(expr, 0));
    if (!expr->dim) rx_lower_assuming(kl, is_and ? a : rx_term_not(kl->planner, a));
    rx_plan_term *b = rx_lower_condition(kl, rx_k_operand(expr, 1));
    kl->facts = facts;
    if (rx_term_is_pure(b))
        return rx_term_apply(kl->planner, is_and ? RX_P_AND : RX_P_OR, a, b, NULL);
    rx_plan_term *decided = rx_term_integer(kl->planner, !is_and, RX_I32);
    return rx_term_choice(kl->planner, a, is_and ? b : decided, is_and ? decided : b);
}

static rx_plan_term *lower_binary(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    if (expr->op == RX_DIM_AND || expr->op == RX_DIM_OR) return lower_logic(kl, expr);
    const rx_kexpr *left = rx_k_operand(expr, 0);
    rx_plan_term *a = rx_lower_expr(kl, left), *b = rx_lower_expr(kl, rx_k_operand(expr, 1));
    return rx_lower_binary(kl, expr->op, rx_runnable_dtype(kl, left->dtype, expr->span), a, b,
                           expr->span);
}

static rx_plan_term *lower_choice(rx_kernel_lowering *kl, const rx_kexpr *expr, rx_dtype dtype) {
    rx_planner *planner = kl->planner;
    bool is_lazy = expr->kind == RX_K_IF_THEN_ELSE;
    rx_plan_term *condition = rx_lower_condition(kl, rx_k_operand(expr, 0)), *arms[2];
    if (is_lazy && rx_term_is_constant(condition))
        return rx_lower_expr(kl, rx_k_operand(expr, condition->constant ? 1 : 2));
    const rx_index_fact *facts = kl->facts;
    for (uint32_t i = 0; i < 2; i++) {
        if (is_lazy) rx_lower_assuming(kl, i ? rx_term_not(planner, condition) : condition);
        arms[i] = rx_lower_expr(kl, rx_k_operand(expr, i + 1));
        kl->facts = facts;
    }
    bool are_indices = rx_dtype_kind_of(dtype) == RX_KIND_INT && rx_term_is_pure(condition) &&
                       rx_term_is_pure(arms[0]) && rx_term_is_pure(arms[1]);
    for (uint32_t i = 0; i < 2; i++)
        arms[i] = rx_term_cast(planner, arms[i], are_indices ? RX_I64 : rx_lane_type_of(dtype));
    return is_lazy ? rx_term_choice(planner, condition, arms[0], arms[1])
                   : rx_term_apply(planner, RX_P_SELECT, arms[0], arms[1], condition);
}

/* Lane `l` of a vector of vectors is lane `l % inner` of copy `l // inner`. */
static rx_plan_term *lower_vector(rx_kernel_lowering *kl, const rx_kexpr *expr, rx_dtype dtype) {
    rx_planner *planner = kl->planner;
    const rx_kexpr *first = rx_k_operand(expr, 0);
    uint32_t inner = rx_dtype_lanes(first->dtype) ? rx_dtype_lanes(first->dtype) : 1;
    rx_plan_term *lane = kl->lane, *copy = rx_term_quotient(planner, lane, inner);
    kl->lane = rx_term_remainder(planner, lane, inner);
    rx_plan_term *value = rx_lower_expr(kl, first);
    if (expr->kind == RX_K_RAMP) {
        rx_plan_term *stride = rx_lower_expr(kl, rx_k_operand(expr, 1));
        copy = rx_lower_cast(planner, copy, RX_INT64, dtype);
        stride = rx_lower_binary(kl, RX_DIM_MUL, dtype, stride, copy, expr->span);
        value = rx_lower_binary(kl, RX_DIM_ADD, dtype, value, stride, expr->span);
    }
    kl->lane = lane;
    return value;
}

static rx_plan_term *lower_intrinsic(rx_kernel_lowering *kl, const rx_kexpr *call) {
    rx_plan_term *a = rx_lower_expr(kl, rx_k_operand(call, 0));
    rx_plan_term *b = call->operands.count > 1 ? rx_lower_expr(kl, rx_k_operand(call, 1)) : NULL;
    return rx_lower_intrinsic(kl, call, a, b);
}

/* NULL if it was refused. */
static rx_plan_term *lower_typed(rx_kernel_lowering *kl, const rx_kexpr *expr, rx_dtype dtype) {
    rx_planner *planner = kl->planner;
    switch (expr->kind) {
    case RX_K_INT:
        return rx_term_integer(planner, expr->integer,
                               rx_lane_type_of(dtype) == RX_U64 ? RX_U64 : RX_I64);
    case RX_K_FLOAT:
        return rx_term_real(planner, rx_float_round(dtype, expr->real), rx_lane_type_of(dtype));
    case RX_K_BINARY: return counted(kl, lower_binary(kl, expr));
    case RX_K_NOT:
        return counted(kl, rx_term_not(planner, rx_lower_condition(kl, rx_k_operand(expr, 0))));
    case RX_K_CAST:
        return rx_lower_cast(planner, rx_lower_expr(kl, rx_k_operand(expr, 0)),
                             rx_k_operand(expr, 0)->dtype, dtype);
    case RX_K_SELECT:
    case RX_K_IF_THEN_ELSE: return lower_choice(kl, expr, dtype);
    case RX_K_LOAD: {
        rx_plan_term *element = rx_lower_element(kl, expr);
        return element
                   ? rx_decode_element(planner, rx_lower_loaded(kl, expr->buffer, element), dtype)
                   : NULL;
    }
    case RX_K_INTRINSIC: return counted(kl, lower_intrinsic(kl, expr));
    default: return lower_vector(kl, expr, dtype);
    }
}

rx_plan_term *rx_lower_expr(rx_kernel_lowering *kl, const rx_kexpr *expr) {
    rx_plan_term *term = NULL;
    if (rx_k_is_python(expr) || expr->kind == RX_K_POISON)
        rx_refuse_opaque(kl, expr);
    else if (expr->kind == RX_K_VAR)
        term = rx_lower_variable(kl, expr);
    else
        term = lower_typed(kl, expr, rx_runnable_dtype(kl, expr->dtype, expr->span));
    if (kl->result.refusal.status == RX_KERNEL_FINISHED) return term;
    return rx_term_integer(kl->planner, 0, rx_dtype_is_real(expr->dtype) ? RX_F32 : RX_I32);
}
