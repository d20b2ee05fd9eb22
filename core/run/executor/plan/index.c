/* Indices as sums, whose factors are the strides that the analyses read. A remainder is written
 * `a - d * (a // d)`, so the quotients of a reshape cancel when its indices become one offset. */
#include "arith/checked.h"
#include "run/executor/plan/term.h"

static int64_t wrapping(int64_t a, int64_t factor, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)factor * (uint64_t)b);
}

rx_index_sum rx_addends_of(const rx_plan_term *index) {
    static const int64_t one = 1;
    if (index->kind == RX_TERM_SUM || index->kind == RX_TERM_CONSTANT)
        return (rx_index_sum){index->constant, index->count, index->operands, index->factors};
    return (rx_index_sum){0, 1, &index->self, &one};
}

int64_t rx_factor_of(const rx_plan_term *index, const rx_plan_term *addend) {
    rx_index_sum form = rx_addends_of(index);
    for (uint32_t i = 0; i < form.count; i++)
        if (form.operands[i] == addend) return form.factors[i];
    return 0;
}

/* Addends are kept in the order of their ids, so that equal sums are one term. */
static void add_addend(rx_planner *planner, rx_plan_term *term, int64_t factor) {
    uint32_t count = planner->addends.count, at = count;
    while (at && planner->addends.items[at - 1].term->id >= term->id) at--;
    if (at == count || planner->addends.items[at].term != term) {
        RX_PUSH(planner->scratch, planner->addends, (rx_addend){0});
        rx_addend *items = planner->addends.items;
        for (uint32_t i = count; i > at; i--) items[i] = items[i - 1];
        items[at] = (rx_addend){term, 0};
    }
    planner->addends.items[at].factor = wrapping(planner->addends.items[at].factor, 1, factor);
}

rx_plan_term *rx_term_sum(rx_planner *planner, rx_index_sum form) {
    enum { FEW = 16 };
    int64_t constant = form.constant;
    planner->addends.count = 0;
    for (uint32_t i = 0; i < form.count; i++) {
        rx_index_sum part = rx_addends_of(form.operands[i]);
        constant = wrapping(constant, form.factors[i], part.constant);
        for (uint32_t j = 0; j < part.count; j++)
            add_addend(planner, part.operands[j], wrapping(0, form.factors[i], part.factors[j]));
    }
    rx_plan_term *few_operands[FEW], **operands = few_operands;
    int64_t few_factors[FEW], *factors = few_factors;
    if (planner->addends.count > FEW) {
        operands = RX_NEW_ARRAY(planner->scratch, rx_plan_term *, planner->addends.count);
        factors = RX_NEW_ARRAY(planner->scratch, int64_t, planner->addends.count);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < planner->addends.count; i++) {
        operands[count] = planner->addends.items[i].term;
        factors[count] = planner->addends.items[i].factor;
        count += factors[count] != 0;
    }
    if (count == 0) return rx_term_index(planner, constant);
    if (count == 1 && factors[0] == 1 && constant == 0) return operands[0];
    return rx_term_intern(planner, (rx_plan_term){RX_TERM_SUM, RX_I64, .count = count,
                                                  .operands = operands, factors, constant});
}

rx_plan_term *rx_term_add_times(rx_planner *planner, rx_plan_term *a, int64_t factor,
                                rx_plan_term *b) {
    return rx_term_sum(planner,
                       (rx_index_sum){0, 2, (rx_plan_term *[]){a, b}, (int64_t[]){1, factor}});
}

rx_plan_term *rx_term_add_constant(rx_planner *planner, rx_plan_term *a, int64_t constant) {
    return rx_term_sum(planner, (rx_index_sum){constant, 1, &a, (int64_t[]){1}});
}

rx_plan_term *rx_term_product(rx_planner *planner, rx_plan_term *a, rx_plan_term *b) {
    if (rx_term_is_constant(a)) return rx_term_sum(planner, (rx_index_sum){0, 1, &b, &a->constant});
    if (rx_term_is_constant(b)) return rx_term_product(planner, b, a);
    return rx_term_apply(planner, RX_P_MUL, a, b, NULL);
}

/* The whole multiples of the divisor in the factors and the constant of `a`, divided. */
static rx_plan_term *exact_part(rx_planner *planner, const rx_plan_term *a, int64_t divisor) {
    rx_index_sum form = rx_addends_of(a);
    int64_t *factors = RX_NEW_ARRAY(planner->scratch, int64_t, form.count);
    for (uint32_t i = 0; i < form.count; i++) factors[i] = form.factors[i] / divisor;
    form.factors = factors;
    form.constant = rx_floor_div(form.constant, divisor);
    return rx_term_sum(planner, form);
}

/* (x + y // c) // d = (c x + y) // (c d). NULL if `a` has no such addend. */
static rx_plan_term *merged_quotient(rx_planner *planner, rx_plan_term *a, int64_t divisor) {
    rx_index_sum form = rx_addends_of(a);
    for (uint32_t i = 0; i < form.count; i++) {
        rx_plan_term *inner = form.operands[i];
        if (form.factors[i] != 1 || !rx_term_is_quotient(inner)) continue;
        int64_t by = inner->operands[1]->constant, both;
        rx_plan_term *others = rx_term_add_times(planner, a, -1, inner);
        rx_term_range range = rx_range_add_times(inner->operands[0]->range, by, others->range);
        if (rx_range_is_bounded(others->range) && rx_range_is_bounded(range) &&
            rx_mul_fits(by, divisor, &both))
            return rx_term_quotient(
                planner, rx_term_add_times(planner, inner->operands[0], by, others), both);
    }
    return NULL;
}

/* For what is known of a sum as a whole, which the ranges of its addends do not show. */
static rx_plan_term *narrowed(rx_plan_term *index, int64_t least, int64_t most) {
    if (index->range.least < least) index->range.least = least;
    if (index->range.most > most) index->range.most = most;
    return index;
}

/* (d q + r) // d = q + r // d, and the second is often a constant by its range. The factors of r
 * are less than d, so that two spellings of one quotient are one term. */
rx_plan_term *rx_term_quotient(rx_planner *planner, rx_plan_term *a, int64_t divisor) {
    if (divisor == 1) return a;
    int64_t least = rx_floor_div(a->range.least, divisor),
            most = rx_floor_div(a->range.most, divisor);
    if (least == most) return rx_term_index(planner, least);
    rx_plan_term *whole = rx_term_index(planner, 0), *by = rx_term_index(planner, divisor),
                 *part = NULL;
    if (rx_range_is_bounded(a->range)) {
        rx_plan_term *exact = exact_part(planner, a, divisor);
        rx_plan_term *rest = rx_term_add_times(planner, a, -divisor, exact);
        if (rx_range_is_bounded(exact->range) && rx_range_is_bounded(rest->range))
            whole = exact, a = rest;
        part = merged_quotient(planner, a, divisor);
    }
    if (!part)
        part = rx_term_intern(planner, (rx_plan_term){RX_TERM_OPERATION, RX_I64, RX_P_FLOORDIV, 2,
                                                      .operands = (rx_plan_term *[]){a, by}});
    return narrowed(rx_term_add_times(planner, whole, 1, part), least, most);
}

rx_plan_term *rx_term_remainder(rx_planner *planner, rx_plan_term *a, int64_t divisor) {
    rx_plan_term *whole = rx_term_quotient(planner, a, divisor);
    return narrowed(rx_term_add_times(planner, a, -divisor, whole), 0, divisor - 1);
}

rx_plan_term *rx_term_precedes(rx_planner *planner, rx_plan_term *a, int64_t gap, rx_plan_term *b) {
    if (!rx_range_is_bounded(a->range) || !rx_range_is_bounded(b->range))
        return rx_term_apply(planner, gap ? RX_P_LT : RX_P_LE, a, b, NULL);
    bool always = a->range.most + gap <= b->range.least;
    if (always || a->range.least + gap > b->range.most)
        return rx_term_integer(planner, always, RX_I32);
    rx_plan_term *room =
        rx_term_sum(planner, (rx_index_sum){-gap, 2, (rx_plan_term *[]){b, a}, (int64_t[]){1, -1}});
    return rx_term_make(planner,
                        (rx_plan_term){RX_TERM_TEST, RX_I32, .count = 1, .operands = &room});
}
