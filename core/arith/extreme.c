/* Minima and maxima of polynomials. */
#include "arith/poly.h"

/* Whether `a` is always at least as extreme as `b`. */
static bool prevails(rx_algebra *algebra, rx_dim_kind kind, const rx_poly *a, const rx_poly *b) {
    return !(rx_poly_signs(algebra, a, b) & (kind == RX_DIM_MIN ? RX_POSITIVE : RX_NEGATIVE));
}

/* min(min(x, 5), 3) is min(x, 3): what remains of `a` beside `other`, or NULL if all of it does. */
static const rx_poly *prune(rx_algebra *algebra, rx_dim_kind kind, const rx_poly *a,
                            const rx_poly *other) {
    if (rx_poly_variable_terms(a) != 1) return NULL;
    const rx_term *term = &a->terms[0];
    rx_dim_kind opposite = kind == RX_DIM_MIN ? RX_DIM_MAX : RX_DIM_MIN;
    const rx_atom *inner = rx_term_atom(term, term->coefficient > 0 ? kind : opposite);
    if (!inner) return NULL;
    const rx_poly *first = rx_poly_replace(algebra, a, term, inner->a);
    const rx_poly *second = rx_poly_replace(algebra, a, term, inner->b);
    if (prevails(algebra, kind, other, second)) return first;
    return prevails(algebra, kind, other, first) ? second : NULL;
}

static const rx_poly *shared_terms(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    rx_poly *shared = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0, j = 0; i < a->count && j < b->count;) {
        int order = rx_term_compare(&a->terms[i], &b->terms[j]);
        if (order == 0 && a->terms[i].coefficient == b->terms[j].coefficient)
            shared->terms[shared->count++] = a->terms[i];
        i += order <= 0;
        j += order >= 0;
    }
    return shared;
}

/* The expanded form: b + min(a - b, 0), in the order that makes a - b start with a plus. */
static const rx_poly *against_zero(rx_algebra *algebra, rx_dim_kind kind, const rx_poly *a,
                                   const rx_poly *b) {
    const rx_poly *difference = rx_poly_add(algebra, a, -1, b);
    if (!difference->count) return a;
    bool swapped = difference->terms[0].coefficient < 0;
    int64_t content = rx_poly_content(difference, rx_poly_constant(difference));
    difference = rx_poly_shrink(algebra, difference, swapped ? -content : content);
    const rx_poly *atom =
        rx_poly_of_atom(algebra, kind, NULL, difference, rx_poly_of_int(algebra, 0));
    return rx_poly_add(algebra, swapped ? a : b, content, atom);
}

const rx_poly *rx_poly_extreme(rx_algebra *algebra, rx_dim_kind kind, const rx_poly *a,
                               const rx_poly *b) {
    unsigned signs = rx_poly_signs(algebra, a, b);
    if (algebra->failed) return a;
    if (!(signs & RX_POSITIVE)) return kind == RX_DIM_MIN ? a : b;
    if (!(signs & RX_NEGATIVE)) return kind == RX_DIM_MIN ? b : a;
    const rx_poly *pruned = prune(algebra, kind, a, b);
    if (pruned) return rx_poly_extreme(algebra, kind, pruned, b);
    pruned = prune(algebra, kind, b, a);
    if (pruned) return rx_poly_extreme(algebra, kind, a, pruned);

    if (algebra->expanding) return against_zero(algebra, kind, a, b);
    const rx_poly *shared = shared_terms(algebra, a, b);
    a = rx_poly_add(algebra, a, -1, shared);
    b = rx_poly_add(algebra, b, -1, shared);
    return rx_poly_add(algebra, shared, 1, rx_poly_of_atom(algebra, kind, NULL, a, b));
}
