/* From polynomials back to dimensions, in TVM's order: the added terms by falling coefficient, an
 * added constant, the subtracted terms, a subtracted constant. */
#include "arith/poly.h"

static const rx_dim *literal(rx_algebra *algebra, int64_t value) {
    return rx_dim_cast(algebra->cx, algebra->dtype, rx_dim_int(algebra->cx, value));
}

/* A missing left operand leaves the right one. */
static const rx_dim *join(rx_algebra *algebra, rx_dim_kind kind, const rx_dim *a, const rx_dim *b) {
    return a ? rx_dim_node(algebra->cx, kind, algebra->dtype, a, b, NULL) : b;
}

static const rx_dim *express_atom(rx_algebra *algebra, rx_atom *atom) {
    if (atom->kind == RX_DIM_SYMBOL) return rx_dim_cast(algebra->cx, algebra->dtype, atom->dim);
    if (atom->spelled) return atom->spelled;
    const rx_dim *a = rx_poly_to_dim(algebra, atom->a);
    if (atom->kind == RX_DIM_ADD) return atom->spelled = a;
    const rx_dim *b = rx_poly_to_dim(algebra, atom->b);
    if (!atom->dim) return atom->spelled = join(algebra, atom->kind, a, b);
    return atom->spelled = rx_dim_node(algebra->cx, atom->kind, algebra->dtype, atom->dim, a, b);
}

/* Without its sign. */
static const rx_dim *express_term(rx_algebra *algebra, const rx_term *term) {
    const rx_dim *product = NULL;
    for (uint32_t i = 0; i < term->degree; i++)
        product = join(algebra, RX_DIM_MUL, product, express_atom(algebra, term->factors[i]));
    int64_t scale = term->coefficient < 0 ? -term->coefficient : term->coefficient;
    if (product && scale == 1) return product;
    return join(algebra, RX_DIM_MUL, product, literal(algebra, scale));
}

static bool comes_before(const rx_term *a, const rx_term *b) {
    if ((a->coefficient < 0) != (b->coefficient < 0)) return a->coefficient > 0;
    if (!a->degree || !b->degree) return a->degree;
    if (a->coefficient != b->coefficient) return a->coefficient > b->coefficient;
    bool a_divides = rx_term_atom(a, RX_DIM_FLOORDIV), b_divides = rx_term_atom(b, RX_DIM_FLOORDIV);
    return a_divides != b_divides ? a_divides : a->degree < b->degree;
}

const rx_dim *rx_poly_to_dim(rx_algebra *algebra, const rx_poly *a) {
    a = rx_poly_shorten(algebra, a);
    if (rx_poly_is_int(a)) return literal(algebra, rx_poly_constant(a));
    rx_poly *sorted = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0; i < a->count && rx_algebra_spend(algebra, i / 8); i++) {
        uint32_t place = sorted->count++;
        for (; place && comes_before(&a->terms[i], &sorted->terms[place - 1]); place--)
            sorted->terms[place] = sorted->terms[place - 1];
        sorted->terms[place] = a->terms[i];
    }
    const rx_dim *sum = NULL;
    if (!sorted->count || sorted->terms[0].coefficient < 0) {
        int64_t constant = rx_poly_constant(sorted); /* -2 - n */
        sorted->count -= constant != 0;
        sum = literal(algebra, constant);
    }
    for (uint32_t i = 0; i < sorted->count; i++) {
        const rx_term *term = &sorted->terms[i];
        sum = join(algebra, term->coefficient > 0 ? RX_DIM_ADD : RX_DIM_SUB, sum,
                   express_term(algebra, term));
    }
    return sum;
}

const rx_dim *rx_poly_to_comparison(rx_algebra *algebra, const rx_poly *a, rx_dim_kind relation) {
    a = rx_poly_shorten(algebra, a);
    a = rx_poly_shrink(algebra, a, rx_poly_content(a, rx_poly_constant(a)));
    rx_poly *left = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->terms[i].coefficient > 0) left->terms[left->count++] = a->terms[i];
    }
    const rx_dim *left_dim = rx_poly_to_dim(algebra, left);
    const rx_dim *right_dim = rx_poly_to_dim(algebra, rx_poly_add(algebra, left, -1, a));
    return rx_dim_node(algebra->cx, relation, RX_BOOL, left_dim, right_dim, NULL);
}
