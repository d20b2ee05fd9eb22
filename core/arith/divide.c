/* Floor division and remainders of polynomials. */
#include "arith/poly.h"

/* dividend = quotient * divisor + rest */
typedef struct {
    const rx_poly *quotient, *rest;
} division;

/* As TVM does, this takes only whole multiples out, unless the algebra is expanding. */
static division split_by_int(rx_algebra *algebra, const rx_poly *a, int64_t divisor) {
    rx_poly *quotient = rx_poly_new(algebra, a->count), *rest = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        rx_term whole = a->terms[i], left = whole;
        if (algebra->expanding || whole.coefficient % divisor == 0) {
            whole.coefficient = rx_floor_div(whole.coefficient, divisor);
            left.coefficient = rx_floor_mod(left.coefficient, divisor);
            if (whole.coefficient) quotient->terms[quotient->count++] = whole;
        }
        if (left.coefficient) rest->terms[rest->count++] = left;
    }
    return (division){quotient, rest};
}

/* Whether the bounds of `a` leave it only one quotient. */
static bool has_one_quotient(rx_algebra *algebra, const rx_poly *a, int64_t divisor,
                             int64_t *quotient) {
    rx_range range = rx_poly_range(algebra, a);
    *quotient = rx_floor_div(range.low, divisor);
    return range.low != INT64_MIN && range.high != INT64_MAX &&
           *quotient == rx_floor_div(range.high, divisor);
}

static const rx_poly *divide_by_int(rx_algebra *algebra, const rx_poly *a, int64_t divisor);

/* (x // c + y) // d is (x + y * c) // (c * d). NULL if `a` has no such form worth using. */
static const rx_poly *merge_divisions(rx_algebra *algebra, const rx_poly *a, int64_t divisor) {
    if (!algebra->expanding && rx_poly_variable_terms(a) > 1) return NULL;
    for (uint32_t i = a->count; i--;) {
        const rx_atom *inner = rx_term_atom(&a->terms[i], RX_DIM_FLOORDIV);
        int64_t inner_divisor = rx_atom_divisor(inner);
        if (!inner_divisor || a->terms[i].coefficient != 1) continue;
        const rx_poly *others = rx_poly_add(algebra, a, -1, inner->alone);
        return divide_by_int(algebra, rx_poly_add(algebra, inner->a, inner_divisor, others),
                             rx_algebra_multiply(algebra, divisor, inner_divisor));
    }
    return NULL;
}

/* `a` has no whole multiple of `divisor` left. */
static const rx_poly *divide_rest(rx_algebra *algebra, const rx_poly *a, int64_t divisor) {
    int64_t quotient;
    if (rx_poly_is_int(a)) return rx_poly_shrink(algebra, a, divisor);
    if (has_one_quotient(algebra, a, divisor, &quotient)) return rx_poly_of_int(algebra, quotient);
    int64_t content = rx_poly_content(a, divisor);
    if (content > 1)
        return divide_by_int(algebra, rx_poly_shrink(algebra, a, content), divisor / content);
    const rx_poly *merged = merge_divisions(algebra, a, divisor);
    if (merged) return merged;
    return rx_poly_of_atom(algebra, RX_DIM_FLOORDIV, NULL, a, rx_poly_of_int(algebra, divisor));
}

static const rx_poly *divide_by_int(rx_algebra *algebra, const rx_poly *a, int64_t divisor) {
    if (algebra->failed) return a;
    division split = split_by_int(algebra, a, divisor);
    return rx_poly_add(algebra, split.quotient, 1, divide_rest(algebra, split.rest, divisor));
}

/* A subtracted term stays subtracted. */
static const rx_poly *reduce_coefficients(rx_algebra *algebra, const rx_poly *a, int64_t modulus) {
    rx_poly *reduced = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        rx_term term = a->terms[i];
        term.coefficient =
            term.degree ? term.coefficient % modulus : rx_floor_mod(term.coefficient, modulus);
        if (term.coefficient) reduced->terms[reduced->count++] = term;
    }
    return reduced;
}

static const rx_poly *remainder_by_int(rx_algebra *algebra, const rx_poly *a, int64_t divisor) {
    if (algebra->failed) return a;
    for (uint32_t i = 0; i < a->count; i++) { /* x % 8 % 4 is x % 4 */
        const rx_atom *inner = rx_term_atom(&a->terms[i], RX_DIM_FLOORMOD);
        if (rx_atom_divisor(inner) && rx_atom_divisor(inner) % divisor == 0) {
            const rx_poly *opened = rx_poly_replace(algebra, a, &a->terms[i], inner->a);
            return remainder_by_int(algebra, opened, divisor);
        }
    }
    a = reduce_coefficients(algebra, a, divisor);
    int64_t constant = rx_poly_constant(a), quotient;
    if (has_one_quotient(algebra, a, divisor, &quotient))
        return rx_poly_add_int(algebra, a, -rx_algebra_multiply(algebra, quotient, divisor));
    int64_t content = rx_poly_content(a, divisor);
    if (content == 1)
        return rx_poly_of_atom(algebra, RX_DIM_FLOORMOD, NULL, a, rx_poly_of_int(algebra, divisor));
    const rx_poly *reduced =
        remainder_by_int(algebra, rx_poly_shrink(algebra, a, content), divisor / content);
    return rx_poly_add(algebra, rx_poly_of_int(algebra, rx_floor_mod(constant, content)), content,
                       reduced);
}

static division divide_long(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    division result = {rx_poly_of_int(algebra, 0), a};
    for (uint32_t i = 0; i < result.rest->count && !algebra->failed;) {
        rx_term term = result.rest->terms[i++];
        const rx_poly *step = rx_term_divide(algebra, term, b->terms[0]);
        if (!step || (step->count > 1 && b->count > 1)) continue;
        const rx_poly *taken = b->count == 1 ? rx_poly_of_term(algebra, term)
                                             : rx_poly_distribute(algebra, step->terms[0], b);
        result.quotient = rx_poly_add(algebra, result.quotient, 1, step);
        result.rest = rx_poly_add(algebra, result.rest, -1, taken);
        i--; /* only this term and later ones have changed */
    }
    return result;
}

static const rx_poly *divide_each_term(rx_algebra *algebra, const rx_poly *a, rx_term divisor) {
    return divide_long(algebra, a, rx_poly_of_term(algebra, divisor)).quotient;
}

/* The greatest term that divides `with` and each term of `a`. */
static rx_term common_factor(rx_algebra *algebra, const rx_poly *a, rx_term with) {
    int64_t content = rx_poly_content(a, rx_poly_constant(a));
    const rx_poly *variable = rx_poly_of_term(algebra, with);
    for (uint32_t i = 0; i < a->count; i++) with = rx_term_filter(algebra, with, a->terms[i], true);
    with.coefficient = rx_poly_content(variable, content);
    return with;
}

static bool is_reduced(rx_algebra *algebra, const rx_poly *rest, const rx_poly *divisor) {
    return !rest->count ||
           (rx_poly_range(algebra, rest).low >= 0 && rx_poly_is_below(algebra, rest, divisor));
}

static const rx_poly *divide_by_poly(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    division result = divide_long(algebra, a, b);
    if (is_reduced(algebra, result.rest, b)) return result.quotient;
    rx_term divisor = rx_poly_bracket(algebra, b), common = common_factor(algebra, a, divisor);
    if (algebra->failed) return a;
    if (divisor.degree && (common.degree || common.coefficient > 1)) {
        const rx_poly *dividend = divide_each_term(algebra, a, common);
        return rx_poly_floordiv(algebra, dividend, rx_term_divide(algebra, divisor, common));
    }
    if (!algebra->expanding && b->count > 1)
        return rx_poly_of_atom(algebra, RX_DIM_FLOORDIV, NULL, a, b);
    return rx_poly_add(algebra, result.quotient, 1,
                       rx_poly_of_atom(algebra, RX_DIM_FLOORDIV, NULL, result.rest, b));
}

const rx_poly *rx_poly_floordiv(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    algebra->failed |= !b->count;
    if (algebra->failed) return a;
    if (!rx_poly_is_int(b)) return divide_by_poly(algebra, a, b);
    int64_t divisor = rx_poly_constant(b);
    if (divisor > 0) return divide_by_int(algebra, a, divisor);
    /* A negated dividend is longer to write, so it has to gain something. */
    if (algebra->expanding || rx_poly_content(a, divisor) == -divisor)
        return divide_by_int(algebra, rx_poly_scale(algebra, a, -1), -divisor);
    return rx_poly_of_atom(algebra, RX_DIM_FLOORDIV, NULL, a, b);
}

const rx_poly *rx_poly_floormod(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    algebra->failed |= !b->count;
    if (algebra->failed) return a;
    if (algebra->expanding || rx_poly_is_int(a)) {
        const rx_poly *quotient = rx_poly_floordiv(algebra, a, b);
        if (algebra->expanding || rx_poly_is_int(quotient))
            return rx_poly_add(algebra, a, -1, rx_poly_multiply(algebra, quotient, b));
    }
    if (rx_poly_is_int(b) && rx_poly_constant(b) > 0)
        return remainder_by_int(algebra, a, rx_poly_constant(b));
    const rx_poly *rest = divide_long(algebra, a, b).rest;
    if (is_reduced(algebra, rest, b)) return rest;
    if (b->count > 1) { /* the dividend may hold the divisor in brackets */
        const rx_poly *bracketed = rx_poly_of_term(algebra, rx_poly_bracket(algebra, b));
        rest = divide_long(algebra, a, bracketed).rest;
    }
    return rest->count ? rx_poly_of_atom(algebra, RX_DIM_FLOORMOD, NULL, rest, b) : rest;
}
