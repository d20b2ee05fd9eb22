#include "run/executor/plan/term.h"

static uint32_t hash_of(const rx_plan_term *term) {
    uint32_t hash = term->kind + 16 * term->type + 128 * term->primitive + 8192 * term->statement;
    hash = rx_hash_mix(hash, (uint64_t)term->constant + (uintptr_t)term->subject);
    for (uint32_t i = 0; i < term->count; i++) {
        uint64_t factor = term->factors ? (uint64_t)term->factors[i] : 0;
        hash = rx_hash_mix(hash, term->operands[i]->id + (factor << 20));
    }
    return hash;
}

static bool is_same(const void *item, const void *key) {
    const rx_plan_term *a = item, *b = key;
    if (a->kind != b->kind || a->type != b->type || a->primitive != b->primitive ||
        a->count != b->count || a->constant != b->constant || a->subject != b->subject ||
        a->statement != b->statement)
        return false;
    for (uint32_t i = 0; i < a->count; i++)
        if (a->operands[i] != b->operands[i] || (a->factors && a->factors[i] != b->factors[i]))
            return false;
    return true;
}

static rx_plan_term *new_term(rx_planner *planner, const rx_plan_term *draft) {
    rx_plan_term *term = rx_alloc(planner->scratch, sizeof *term);
    *term = (rx_plan_term){
        .kind = draft->kind,
        .type = draft->type,
        .primitive = draft->primitive,
        .count = draft->count,
        .operands = RX_COPY(planner->scratch, draft->operands, draft->count),
        .factors = draft->factors ? RX_COPY(planner->scratch, draft->factors, draft->count) : NULL,
        .constant = draft->constant,
        .subject = draft->subject,
        .statement = draft->statement,
        .span = draft->span,
        .id = planner->term_count++,
        .choices = draft->kind == RX_TERM_CHOICE,
        .reads = draft->kind == RX_TERM_ELEMENT ? draft->view->memory->bit : 0,
        .may_fault = draft->kind == RX_TERM_CHECKED || draft->kind == RX_TERM_NONZERO,
        .self = term,
    };
    for (uint32_t i = 0; i < term->count; i++) {
        const rx_plan_term *operand = term->operands[i];
        term->reads |= operand->reads;
        term->variables |= operand->variables;
        term->choices += operand->choices;
        term->may_fault |= operand->may_fault;
        term->has_quotient |= operand->has_quotient && rx_term_needs_operand(term, i);
        if (operand->height >= term->height) term->height = operand->height + 1;
    }
    term->has_quotient |= rx_term_is_quotient(term);
    term->range = rx_range_of_term(term);
    return term;
}

rx_plan_term *rx_term_intern(rx_planner *planner, rx_plan_term draft) {
    void **place =
        rx_set_place(planner->scratch, &planner->terms, hash_of(&draft), &draft, is_same);
    if (!*place) *place = new_term(planner, &draft);
    rx_plan_term *term = *place;
    bool is_known = term->range.least == term->range.most && rx_term_is_pure(term);
    return is_known && !rx_term_is_constant(term)
               ? rx_term_integer(planner, term->range.least, term->type)
               : term;
}

rx_plan_term *rx_term_integer(rx_planner *planner, int64_t value, rx_lane_type type) {
    return rx_term_intern(planner, (rx_plan_term){RX_TERM_CONSTANT, type, .constant = value});
}

static rx_plan_term *constant_from(rx_planner *planner, const void *lane, rx_lane_type type) {
    int64_t bits = rx_lane_bytes(type) == 8 ? *(const rx_i64 *)lane
                   : type == RX_I32         ? (int64_t) * (const rx_i32 *)lane
                                            : (int64_t) * (const rx_u32 *)lane;
    return rx_term_integer(planner, bits, type);
}

rx_plan_term *rx_term_real(rx_planner *planner, double value, rx_lane_type type) {
    float single = (float)value;
    return constant_from(planner, type == RX_F32 ? (void *)&single : (void *)&value, type);
}

rx_u64v rx_constant_lanes(const rx_plan_term *constant) {
    return rx_lane_bytes(constant->type) == 8 ? rx_u64_splat((uint64_t)constant->constant)
                                              : (rx_u64v)rx_u32_splat((uint32_t)constant->constant);
}

rx_plan_term *rx_term_variable(rx_planner *planner, rx_term_range range, uint64_t bit) {
    rx_plan_term *variable = new_term(planner, &(rx_plan_term){RX_TERM_VARIABLE, .type = RX_I64});
    variable->range = range;
    variable->variables = bit;
    return variable;
}

/* NULL unless all of the operands are constants. */
static rx_plan_term *fold(rx_planner *planner, const rx_plan_term *draft) {
    rx_u64v values[3], result;
    rx_lanes lanes[3] = {{0}};
    for (uint32_t i = 0; i < draft->count; i++) {
        if (!rx_term_is_constant(draft->operands[i])) return NULL;
        values[i] = rx_constant_lanes(draft->operands[i]);
        lanes[i].data = (const char *)&values[i];
    }
    rx_find_primitive(draft->primitive, draft->operands[0]->type)
        .loop((char *)&result, &lanes[0], &lanes[1], &lanes[2], 1);
    return constant_from(planner, &result, draft->type);
}

static bool is_boolean(const rx_plan_term *term) {
    return rx_range_within(term->range, (rx_term_range){0, 1});
}

/* The one of `a` and `b` that is the result whatever their values, or NULL. The other is dropped
 * only if it is pure. */
static rx_plan_term *deciding_operand(rx_primitive primitive, rx_plan_term *a, rx_plan_term *b) {
    if (rx_lane_is_real(a->type) || a->type == RX_U64 || !rx_term_is_pure(b)) return NULL;
    bool is_least = a->range.most <= b->range.least, is_most = a->range.least >= b->range.most;
    bool are_boolean = is_boolean(a) && is_boolean(b);
    if (primitive == RX_P_MIN || (primitive == RX_P_AND && are_boolean)) return is_least ? a : NULL;
    if (primitive == RX_P_MAX || (primitive == RX_P_OR && are_boolean)) return is_most ? a : NULL;
    return NULL;
}

static rx_plan_term *make_operation(rx_planner *planner, rx_plan_term draft) {
    rx_plan_term *const *of = draft.operands;
    rx_plan_term *simpler = fold(planner, &draft);
    if (!simpler && draft.count == 2) simpler = deciding_operand(draft.primitive, of[0], of[1]);
    if (!simpler && draft.count == 2) simpler = deciding_operand(draft.primitive, of[1], of[0]);
    if (simpler) return simpler;
    if (rx_term_is_quotient(&draft) && rx_term_is_pure(of[0]))
        return rx_term_quotient(planner, of[0], of[1]->constant);
    if (draft.primitive == RX_P_SELECT && rx_term_is_constant(of[2])) {
        bool is_first = of[2]->constant;
        if (rx_term_is_pure(of[is_first])) return of[!is_first];
    }
    if (draft.primitive == RX_P_ENCODE && rx_term_applies(of[0], RX_P_DECODE) &&
        of[0]->operands[1] == of[1])
        return of[0]->operands[0];
    return rx_term_intern(planner, draft);
}

rx_plan_term *rx_term_make(rx_planner *planner, rx_plan_term draft) {
    rx_plan_term *const *of = draft.operands;
    switch (draft.kind) {
    case RX_TERM_SUM:
        return rx_term_sum(planner, (rx_index_sum){draft.constant, draft.count, of, draft.factors});
    case RX_TERM_OPERATION: return make_operation(planner, draft);
    case RX_TERM_TEST:
        if (of[0]->range.least >= 0 || of[0]->range.most < 0)
            return rx_term_integer(planner, of[0]->range.least >= 0, RX_I32);
        break;
    case RX_TERM_CHOICE:
        if (rx_term_is_constant(of[2])) return of[!of[2]->constant];
        if (rx_term_is_pure(of[0]) && rx_term_is_pure(of[1]))
            return rx_term_apply(planner, RX_P_SELECT, of[0], of[1], of[2]);
        break;
    case RX_TERM_CHECKED:
        if (of[0]->range.least >= 0 && of[0]->range.most < of[1]->range.least) return of[0];
        break;
    case RX_TERM_NONZERO:
        if (of[0]->range.least > 0 || of[0]->range.most < 0) return of[0];
        break;
    default: break;
    }
    return rx_term_intern(planner, draft);
}

rx_plan_term *rx_term_apply(rx_planner *planner, rx_primitive primitive, rx_plan_term *a,
                            rx_plan_term *b, rx_plan_term *c) {
    rx_lane_type type = primitive >= RX_P_EQ && primitive <= RX_P_LE ? RX_I32 : a->type;
    return make_operation(planner, (rx_plan_term){RX_TERM_OPERATION, type, primitive, 1 + !!b + !!c,
                                                  .operands = (rx_plan_term *[]){a, b, c}});
}

rx_plan_term *rx_term_unary(rx_planner *planner, rx_primitive primitive, rx_lane_type type,
                            rx_plan_term *a, rx_plan_term *format_or_null) {
    return make_operation(planner,
                          (rx_plan_term){RX_TERM_OPERATION, type, primitive, 1 + !!format_or_null,
                                         .operands = (rx_plan_term *[]){a, format_or_null}});
}

/* Whether it only changes the type of an integer, and not its value. */
static bool is_exact_cast(const rx_plan_term *term) {
    return term->kind == RX_TERM_OPERATION && term->primitive >= RX_P_COPY &&
           term->primitive <= RX_P_TO_U64 && !rx_lane_is_real(term->type) &&
           !rx_lane_is_real(term->operands[0]->type) &&
           rx_range_is_bounded(term->operands[0]->range) &&
           rx_range_within(term->operands[0]->range,
                           rx_range_of_dtype(rx_dtype_of_lane(term->type)));
}

rx_plan_term *rx_term_cast(rx_planner *planner, rx_plan_term *term, rx_lane_type type) {
    if (term->type == type) return term;
    if (is_exact_cast(term)) return rx_term_cast(planner, term->operands[0], type);
    bool are_integers = !rx_lane_is_real(type) && !rx_lane_is_real(term->type);
    if (are_integers && rx_lane_bytes(type) == rx_lane_bytes(term->type))
        return rx_term_unary(planner, RX_P_COPY, type, term, NULL);
    /* A small index becomes a float32 a vector at a time. */
    if (type == RX_F32 && term->type == RX_I64 && term->kind <= RX_TERM_SUM &&
        rx_range_within(term->range, rx_range_of_dtype(RX_INT32)))
        term = rx_term_cast(planner, term, RX_I32);
    rx_primitive primitive = (rx_primitive)(RX_P_TO_I32 + type);
    if (!rx_find_primitive(primitive, term->type).loop)
        term = rx_term_cast(planner, term, term->type == RX_F32 ? RX_F64 : RX_I64);
    return rx_term_unary(planner, primitive, type, term, NULL);
}

/* A negation moves inwards while the condition is small, so that its tests can serve as facts. */
rx_plan_term *rx_term_not(rx_planner *planner, rx_plan_term *condition) {
    enum { SMALL_HEIGHT = 10 };
    rx_plan_term *const *of = condition->operands;
    if (condition->kind == RX_TERM_TEST)
        return rx_term_precedes(planner, of[0], 1, rx_term_index(planner, 0));
    bool is_and = rx_term_applies(condition, RX_P_AND);
    if ((is_and || rx_term_applies(condition, RX_P_OR)) && condition->height < SMALL_HEIGHT &&
        rx_term_is_pure(condition) && is_boolean(of[0]) && is_boolean(of[1])) {
        rx_plan_term *first = rx_term_not(planner, of[0]);
        return rx_term_apply(planner, is_and ? RX_P_OR : RX_P_AND, first,
                             rx_term_not(planner, of[1]), NULL);
    }
    return rx_term_apply(planner, RX_P_XOR, condition, rx_term_integer(planner, 1, RX_I32), NULL);
}

rx_plan_term *rx_term_choice(rx_planner *planner, rx_plan_term *condition, rx_plan_term *then,
                             rx_plan_term *otherwise) {
    return rx_term_make(planner,
                        (rx_plan_term){RX_TERM_CHOICE, then->type, .count = 3,
                                       .operands = (rx_plan_term *[]){then, otherwise, condition}});
}
