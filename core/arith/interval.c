/* Bounds of polynomials over assumed indices and guards. */
#include "arith/poly.h"

/* How many guards one bound may lean on. Each may double the work. */
enum { MOST_GUARDS = 4 };

typedef struct rx_guard {
    const rx_poly *slack; /* at least 0 */
    struct rx_guard *next;
} rx_guard;

static uint32_t level_of(const rx_poly *a) {
    uint32_t level = 0;
    for (uint32_t i = 0; a && i < a->count; i++) {
        for (uint32_t j = 0; j < a->terms[i].degree; j++)
            if (a->terms[i].factors[j]->level > level) level = a->terms[i].factors[j]->level;
    }
    return level;
}

/* Narrows the range of the atom, if `slack >= 0` is about one alone. */
static void narrow(const rx_poly *slack) {
    if (rx_poly_variable_terms(slack) != 1 || slack->terms[0].degree != 1) return;
    rx_range *range = &slack->terms[0].factors[0]->range;
    int64_t scale = slack->terms[0].coefficient;
    int64_t edge = rx_floor_div(rx_poly_constant(slack), scale < 0 ? -scale : scale);
    if (scale > 0 && -edge > range->low && -edge < INT64_MAX) range->low = -edge;
    if (scale < 0 && edge < range->high) range->high = edge;
}

/* `high - low`, which is assumed to be at least 0. NULL where that says nothing. */
static const rx_poly *slack_between(rx_algebra *algebra, const rx_dim *low, const rx_dim *high) {
    if (!low || !high || !(low->has_symbols || high->has_symbols)) return NULL;
    const rx_poly *top = rx_poly_of_dim(algebra, high);
    const rx_poly *slack = rx_poly_add(algebra, top, -1, rx_poly_of_dim(algebra, low));
    if (algebra->failed || rx_poly_is_int(slack)) return NULL;
    narrow(slack);
    return slack;
}

static rx_guard **add_guard(rx_algebra *algebra, rx_guard **end, const rx_poly *slack) {
    if (!slack) return end;
    *end = RX_NEW(&algebra->cx->scratch, rx_guard);
    (*end)->slack = slack;
    return &(*end)->next;
}

void rx_algebra_read_guards(rx_algebra *algebra) {
    rx_guard **end = &algebra->guards;
    for (const rx_assumptions *it = algebra->assumed; it && rx_algebra_spend(algebra, 1);
         it = it->outer) {
        if (it->is_index) {
            slack_between(algebra, it->interval.low, it->interval.high);
        } else {
            end = add_guard(algebra, end, slack_between(algebra, it->interval.low, it->subject));
            end = add_guard(algebra, end, slack_between(algebra, it->subject, it->interval.high));
        }
    }
}

/* Finds the innermost assumption of which `symbol` is the index, and gives its level, or 0. */
static uint32_t find_index(rx_algebra *algebra, const rx_symbol *symbol,
                           const rx_assumptions **found) {
    uint32_t level = 0, steps = 0;
    for (const rx_assumptions *it = algebra->assumed; it; it = it->outer, steps++) {
        if (!level && it->is_index && it->subject->symbol == symbol) *found = it;
        level += *found != NULL;
    }
    rx_algebra_spend(algebra, steps / 4);
    return level;
}

typedef struct {
    rx_algebra *algebra;
    rx_atom *atom;
} opaque_atom;

static void raise_level(void *state, rx_symbol *symbol) {
    const opaque_atom *opaque = state;
    const rx_assumptions *index = NULL;
    uint32_t level = find_index(opaque->algebra, symbol, &index);
    if (level > opaque->atom->level) opaque->atom->level = level;
}

static const rx_poly *end_of(rx_algebra *algebra, const rx_assumptions *index, rx_side side) {
    const rx_dim *end = side == RX_ABOVE ? index->interval.high : index->interval.low;
    return end ? rx_poly_of_dim(algebra, end) : NULL;
}

void rx_atom_assume(rx_algebra *algebra, rx_atom *atom) {
    if (!atom->dim || atom->dim->kind != RX_DIM_SYMBOL) {
        uint32_t a = level_of(atom->a), b = level_of(atom->b);
        atom->level = a > b ? a : b;
        if (atom->dim) rx_dim_visit_symbols(atom->dim, raise_level, &(opaque_atom){algebra, atom});
        return;
    }
    atom->level = find_index(algebra, atom->dim->symbol, &atom->index);
    if (!atom->index) return;
    const rx_poly *low = end_of(algebra, atom->index, RX_BELOW);
    const rx_poly *high = end_of(algebra, atom->index, RX_ABOVE);
    int64_t least = low ? rx_poly_range(algebra, low).low : INT64_MIN;
    if (least > atom->range.low) atom->range.low = least;
    if (high) atom->range.high = rx_poly_range(algebra, high).high;
}

static const rx_poly *bound(rx_algebra *algebra, const rx_poly *a, rx_side side,
                            const rx_guard *guards, int allowance);

static const rx_poly *constant_bound(rx_algebra *algebra, rx_range range, rx_side side) {
    int64_t end = side == RX_ABOVE ? range.high : range.low;
    return end == INT64_MIN || end == INT64_MAX ? NULL : rx_poly_of_int(algebra, end);
}

/* Of two bounds that both hold. Either may be NULL. */
static const rx_poly *tighter(rx_algebra *algebra, const rx_poly *a, const rx_poly *b,
                              rx_side side) {
    if (!a || !b) return a ? a : b;
    return rx_poly_extreme(algebra, side == RX_ABOVE ? RX_DIM_MIN : RX_DIM_MAX, a, b);
}

static const rx_poly *bound_operand(rx_algebra *algebra, const rx_poly *a, rx_side side) {
    return bound(algebra, a, side, algebra->guards, MOST_GUARDS);
}

static const rx_poly *bound_division(rx_algebra *algebra, const rx_atom *atom, rx_side side) {
    if (rx_poly_range(algebra, atom->b).low < 0) return NULL;
    if (atom->kind == RX_DIM_FLOORDIV) {
        const rx_poly *dividend = level_of(atom->b) ? NULL : bound_operand(algebra, atom->a, side);
        return dividend ? rx_poly_floordiv(algebra, dividend, atom->b) : NULL;
    }
    if (side == RX_BELOW) return NULL;
    const rx_poly *last = bound_operand(algebra, rx_poly_add_int(algebra, atom->b, -1), side);
    if (rx_poly_range(algebra, atom->a).low < 0) return last;
    return tighter(algebra, last, bound_operand(algebra, atom->a, side), side);
}

/* A minimum, a maximum or a choice. */
static const rx_poly *bound_either(rx_algebra *algebra, const rx_atom *atom, rx_side side) {
    const rx_poly *a = bound_operand(algebra, atom->a, side);
    const rx_poly *b = bound_operand(algebra, atom->b, side);
    if (atom->kind == (side == RX_ABOVE ? RX_DIM_MIN : RX_DIM_MAX))
        return tighter(algebra, a, b, side);
    return a && b ? tighter(algebra, a, b, (rx_side)-side) : NULL;
}

/* A bound that mentions only indices of lower levels, or NULL. */
static const rx_poly *bound_atom(rx_algebra *algebra, const rx_atom *atom, rx_side side) {
    const rx_poly *result;
    switch (atom->kind) {
    case RX_DIM_SYMBOL: result = atom->index ? end_of(algebra, atom->index, side) : NULL; break;
    case RX_DIM_ADD: result = bound_operand(algebra, atom->a, side); break;
    case RX_DIM_FLOORDIV:
    case RX_DIM_FLOORMOD: result = bound_division(algebra, atom, side); break;
    default: result = bound_either(algebra, atom, side);
    }
    if (result && level_of(result) < atom->level) return result;
    return constant_bound(algebra, atom->range, side);
}

static const rx_atom *innermost_atom(const rx_poly *a) {
    const rx_atom *innermost = NULL;
    for (uint32_t i = 0; i < a->count; i++) {
        for (uint32_t j = 0; j < a->terms[i].degree; j++) {
            const rx_atom *atom = a->terms[i].factors[j];
            if (atom->level > (innermost ? innermost->level : 0)) innermost = atom;
        }
    }
    return innermost;
}

/* With `a` as `rest + scale * atom`, puts the end of the atom that the sign of `scale` asks for. */
static const rx_poly *replace_by_end(rx_algebra *algebra, const rx_poly *a, const rx_atom *atom,
                                     rx_side side) {
    rx_term factor = {1, 1, (rx_atom *const *)&atom};
    const rx_poly *scale = rx_poly_of_int(algebra, 0), *rest = a;
    for (uint32_t i = 0; i < a->count; i++) {
        const rx_poly *quotient = rx_term_divide(algebra, a->terms[i], factor);
        if (!quotient) continue;
        scale = rx_poly_add(algebra, scale, 1, quotient);
        rest = rx_poly_add(algebra, rest, -1, rx_poly_of_term(algebra, a->terms[i]));
    }
    rx_range range = rx_poly_range(algebra, scale);
    if (range.low < 0 && range.high > 0) return NULL;
    const rx_poly *end = bound_atom(algebra, atom, range.low >= 0 ? side : (rx_side)-side);
    for (uint32_t i = 0; end && i < scale->count; i++)
        rest = rx_poly_add(algebra, rest, 1, rx_poly_distribute(algebra, scale->terms[i], end));
    return end ? rest : NULL;
}

/* `a`, moved toward `side` by the multiple of a guard's slack that cancels a term; or NULL. */
static const rx_poly *lean_on(rx_algebra *algebra, const rx_poly *a, const rx_poly *slack,
                              rx_side side) {
    uint32_t level = level_of(slack);
    for (uint32_t i = 0; i < slack->count && slack->terms[i].degree; i++) {
        if (level_of(rx_poly_of_term(algebra, slack->terms[i])) < level) continue;
        for (uint32_t j = 0; j < a->count; j++) {
            const rx_poly *times = rx_term_divide(algebra, a->terms[j], slack->terms[i]);
            if (!times || times->count != 1) continue;
            rx_range range = rx_poly_range(algebra, times);
            if (side == RX_ABOVE ? range.high <= 0 : range.low >= 0)
                return rx_poly_add(algebra, a, -1,
                                   rx_poly_distribute(algebra, times->terms[0], slack));
        }
    }
    return NULL;
}

static const rx_poly *bound_over_indices(rx_algebra *algebra, const rx_poly *a, rx_side side) {
    for (const rx_atom *atom; !algebra->failed && (atom = innermost_atom(a));) {
        const rx_poly *replaced = replace_by_end(algebra, a, atom, side);
        if (!replaced) return constant_bound(algebra, rx_poly_range(algebra, a), side);
        a = replaced;
    }
    return a;
}

static const rx_poly *bound(rx_algebra *algebra, const rx_poly *a, rx_side side,
                            const rx_guard *guards, int allowance) {
    if (algebra->failed || rx_poly_is_int(a)) return a;
    const rx_poly *best = bound_over_indices(algebra, a, side);
    for (; guards && allowance && rx_algebra_spend(algebra, 1); guards = guards->next) {
        /* A guard's own atoms are bounded too, which must not come back to that guard. */
        rx_guard *all = algebra->guards;
        const rx_poly *moved = lean_on(algebra, a, guards->slack, side);
        if (!moved) continue;
        algebra->guards = guards->next;
        best =
            tighter(algebra, best, bound(algebra, moved, side, guards->next, allowance - 1), side);
        algebra->guards = all;
    }
    return best;
}

const rx_poly *rx_poly_bound(rx_algebra *algebra, const rx_poly *a, rx_side side) {
    const rx_poly *result = bound_operand(algebra, a, side);
    return algebra->failed ? NULL : result;
}

bool rx_poly_is_below(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    if (rx_poly_signs(algebra, a, b) == RX_NEGATIVE) return true;
    if (!level_of(a)) return false;
    const rx_poly *top = rx_poly_bound(algebra, a, RX_ABOVE);
    return top && rx_poly_signs(algebra, top, b) == RX_NEGATIVE;
}
