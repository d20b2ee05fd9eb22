/* From dimensions to polynomials, and from those to their expanded form. */
#include "arith/poly.h"

static const rx_poly *apply(rx_algebra *algebra, rx_dim_kind kind, const rx_poly *a,
                            const rx_poly *b) {
    switch (kind) {
    case RX_DIM_ADD: return rx_poly_add(algebra, a, 1, b);
    case RX_DIM_SUB: return rx_poly_add(algebra, a, -1, b);
    case RX_DIM_MUL: return rx_poly_multiply(algebra, a, b);
    case RX_DIM_FLOORDIV: return rx_poly_floordiv(algebra, a, b);
    case RX_DIM_FLOORMOD: return rx_poly_floormod(algebra, a, b);
    default: return rx_poly_extreme(algebra, kind, a, b);
    }
}

static const rx_poly *choose(rx_algebra *algebra, rx_dim_kind kind, const rx_dim *condition,
                             const rx_poly *then, const rx_poly *otherwise) {
    if (rx_poly_same(then, otherwise)) return then;
    return rx_poly_of_atom(algebra, kind, condition, then, otherwise);
}

static const rx_poly *normalize_choice(rx_algebra *algebra, const rx_dim *dim) {
    const rx_dim *condition = rx_simplify_condition(algebra, dim->operands[0]);
    if (rx_dim_is_int(condition))
        return rx_poly_of_dim(algebra, dim->operands[condition->integer ? 1 : 2]);
    const rx_poly *then = rx_poly_of_dim(algebra, dim->operands[1]);
    return choose(algebra, dim->kind, condition, then, rx_poly_of_dim(algebra, dim->operands[2]));
}

/* A slice "to the end" is bounded by the greatest or the least int64, which bounds nothing. */
static bool is_no_bound(rx_dim_kind kind, const rx_dim *operand) {
    return (kind == RX_DIM_MIN && rx_dim_is(operand, INT64_MAX)) ||
           (kind == RX_DIM_MAX && rx_dim_is(operand, INT64_MIN));
}

static bool takes_part(const rx_algebra *algebra, rx_dtype dtype) {
    return algebra->assumed ? rx_dtype_is_index(dtype) : dtype == algebra->dtype;
}

const rx_poly *rx_poly_of_dim(rx_algebra *algebra, const rx_dim *dim) {
    rx_dim_kind kind = dim->kind;
    if (kind == RX_DIM_INT) return rx_poly_of_int(algebra, dim->integer);
    bool transparent = takes_part(algebra, dim->dtype) && !algebra->failed;
    if (transparent && kind == RX_DIM_CAST && takes_part(algebra, dim->operands[0]->dtype))
        return rx_poly_of_dim(algebra, dim->operands[0]);
    if (transparent && (kind == RX_DIM_SELECT || kind == RX_DIM_IF_THEN_ELSE))
        return normalize_choice(algebra, dim);
    if (transparent && kind >= RX_DIM_ADD && kind <= RX_DIM_MAX) {
        for (int i = 0; i < 2; i++) {
            if (is_no_bound(kind, dim->operands[i]))
                return rx_poly_of_dim(algebra, dim->operands[!i]);
        }
        const rx_poly *a = rx_poly_of_dim(algebra, dim->operands[0]);
        const rx_poly *b = rx_poly_of_dim(algebra, dim->operands[1]);
        if (kind != RX_DIM_DIV) return apply(algebra, kind, a, b);
        if (rx_poly_range(algebra, a).low >= 0 && rx_poly_range(algebra, b).low >= 0)
            return rx_poly_floordiv(algebra, a, b);
    }
    return rx_poly_of_atom(algebra, RX_DIM_SYMBOL, dim, NULL, NULL);
}

static const rx_dim *simplify_comparison(rx_algebra *algebra, const rx_dim *comparison) {
    rx_dim_kind relation = comparison->kind;
    bool flipped = relation == RX_DIM_GT || relation == RX_DIM_GE;
    if (flipped) relation = relation == RX_DIM_GT ? RX_DIM_LT : RX_DIM_LE;
    const rx_poly *a = rx_poly_of_dim(algebra, comparison->operands[flipped]);
    const rx_poly *b = rx_poly_of_dim(algebra, comparison->operands[!flipped]);
    rx_verdict verdict = rx_signs_verdict(rx_poly_signs_expanding(algebra, a, b), relation);
    if (verdict != RX_UNDECIDED)
        return rx_dim_typed_int(algebra->cx, verdict == RX_PROVEN, RX_BOOL);
    const rx_poly *difference = rx_poly_add(algebra, a, -1, b);
    if (relation == RX_DIM_LE && rx_poly_range(algebra, difference).low == 0) relation = RX_DIM_EQ;
    return algebra->failed ? comparison : rx_poly_to_comparison(algebra, difference, relation);
}

const rx_dim *rx_simplify_condition(rx_algebra *algebra, const rx_dim *condition) {
    if (rx_dim_kind_compares(condition->kind) && takes_part(algebra, condition->operands[0]->dtype))
        return simplify_comparison(algebra, condition);
    if (condition->kind < RX_DIM_AND || condition->kind > RX_DIM_NOT) return condition;
    const rx_dim *operands[3] = {0};
    for (int i = 0; i < 2 && condition->operands[i]; i++)
        operands[i] = rx_simplify_condition(algebra, condition->operands[i]);
    return rx_dim_rebuild(algebra->cx, condition, operands);
}

static const rx_poly *expand_sum(rx_algebra *algebra, const rx_poly *a);

static const rx_poly *expand_atom(rx_algebra *algebra, rx_atom *atom) {
    if (atom->kind == RX_DIM_SYMBOL || algebra->failed) return atom->alone;
    if (atom->expanded) return atom->expanded;
    const rx_poly *result = expand_sum(algebra, atom->a);
    if (atom->b) {
        const rx_poly *b = expand_sum(algebra, atom->b);
        result = atom->dim ? choose(algebra, atom->kind, atom->dim, result, b)
                           : apply(algebra, atom->kind, result, b);
    }
    if (!algebra->failed) atom->expanded = result;
    return result;
}

static const rx_poly *expand_sum(rx_algebra *algebra, const rx_poly *a) {
    const rx_poly *sum = rx_poly_of_int(algebra, 0);
    for (uint32_t i = 0; i < a->count && !algebra->failed; i++) {
        const rx_term *term = &a->terms[i];
        const rx_poly *product = rx_poly_of_int(algebra, 1);
        for (uint32_t j = 0; j < term->degree; j++)
            product = rx_poly_multiply(algebra, product, expand_atom(algebra, term->factors[j]));
        sum = rx_poly_add(algebra, sum, term->coefficient, product);
    }
    return sum;
}

static uint32_t division_count(const rx_poly *a) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < a->count; i++)
        count += rx_term_atom(&a->terms[i], RX_DIM_FLOORDIV) != NULL;
    return count;
}

/* (x + 1) // 2 is x - x // 2, which may cancel. This comes last: it would hide nested divisions. */
static const rx_poly *round_halves_down(rx_algebra *algebra, const rx_poly *a) {
    const rx_poly *result = a;
    for (uint32_t i = 0; i < a->count; i++) {
        const rx_atom *atom = rx_term_atom(&a->terms[i], RX_DIM_FLOORDIV);
        if (rx_atom_divisor(atom) != 2 || rx_poly_constant(atom->a) != 1) continue;
        const rx_poly *x = rx_poly_add_int(algebra, atom->a, -1);
        const rx_poly *half = rx_poly_add(algebra, x, -1, rx_poly_floordiv(algebra, x, atom->b));
        result = rx_poly_replace(algebra, result, &a->terms[i], half);
    }
    return division_count(result) < division_count(a) ? result : a;
}

static bool has_only_symbols(const rx_poly *a) {
    for (uint32_t i = 0; i < a->count; i++) {
        const rx_term *term = &a->terms[i];
        for (uint32_t j = 0; j < term->degree; j++) {
            if (term->factors[j]->kind != RX_DIM_SYMBOL) return false;
        }
    }
    return true;
}

const rx_poly *rx_poly_expand(rx_algebra *algebra, const rx_poly *a) {
    if (algebra->failed || has_only_symbols(a)) return a;
    /* It is only an attempt, so it leaves half of the steps, and its failure costs nothing else. */
    int32_t reserve = algebra->steps / 2;
    algebra->steps -= reserve;
    algebra->expanding = true;
    const rx_poly *expanded = round_halves_down(algebra, expand_sum(algebra, a));
    if (algebra->failed) expanded = a;
    algebra->expanding = algebra->failed = false;
    algebra->steps += reserve;
    return expanded;
}

/* The signs that the bound of `a` on one side leaves it. */
static unsigned signs_within(rx_algebra *algebra, const rx_poly *a, rx_side side) {
    const rx_poly *bound = rx_poly_bound(algebra, a, side), *zero = rx_poly_of_int(algebra, 0);
    if (!bound) return RX_ANY_SIGN;
    unsigned signs = rx_poly_signs(algebra, bound, zero) &
                     rx_poly_signs(algebra, rx_poly_expand(algebra, bound), zero);
    unsigned outer = side == RX_ABOVE ? RX_POSITIVE : RX_NEGATIVE, inner = RX_ANY_SIGN & ~outer;
    return signs & outer ? RX_ANY_SIGN : signs & RX_ZERO ? inner : inner & ~RX_ZERO;
}

unsigned rx_poly_signs_expanding(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    unsigned signs = rx_poly_signs(algebra, a, b);
    if (!(signs & (signs - 1))) return signs;
    const rx_poly *difference = rx_poly_add(algebra, a, -1, b);
    const rx_poly *expanded = rx_poly_expand(algebra, difference);
    if (expanded != difference)
        signs &= rx_poly_signs(algebra, expanded, rx_poly_of_int(algebra, 0));
    if (!algebra->assumed) return signs;
    if (signs & (signs - 1)) signs &= signs_within(algebra, difference, RX_BELOW);
    if (signs & (signs - 1)) signs &= signs_within(algebra, difference, RX_ABOVE);
    return signs;
}
