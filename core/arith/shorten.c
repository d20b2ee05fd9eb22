/* Rewrites that only make a polynomial shorter to write. */
#include "arith/poly.h"

enum { LONGEST_SHORTENED = 16 };

/* The operators that it takes to write `a`, outside its atoms. */
static uint32_t operator_count(const rx_poly *a) {
    uint32_t count = 0;
    bool starts_with_plus = false;
    for (uint32_t i = 0; i < a->count; i++) {
        const rx_term *term = &a->terms[i];
        bool is_unit = term->coefficient == 1 || term->coefficient == -1;
        count += term->degree ? term->degree + !is_unit : 1;
        starts_with_plus |= term->coefficient > 0 || !term->degree;
    }
    return count - starts_with_plus;
}

/* x - x // c * c is x % c. Each rewrite gives NULL where it gains nothing. */
static const rx_poly *as_remainder(rx_algebra *algebra, const rx_poly *a, const rx_term *term) {
    const rx_atom *atom = rx_term_atom(term, RX_DIM_FLOORDIV);
    int64_t divisor = rx_atom_divisor(atom);
    if (!divisor || term->coefficient % divisor) return NULL;
    const rx_poly *rest = rx_poly_add(algebra, a, -term->coefficient, atom->alone);
    rest = rx_poly_add(algebra, rest, term->coefficient / divisor, atom->a);
    if (rx_poly_variable_terms(rest) + 1 >= rx_poly_variable_terms(a)) return NULL;
    return rx_poly_add(algebra, rest, -term->coefficient / divisor,
                       rx_poly_floormod(algebra, atom->a, atom->b));
}

/* n - max(n - 3, 0) is min(3, n). */
static const rx_poly *as_extreme(rx_algebra *algebra, const rx_poly *a, const rx_term *term) {
    if (!rx_term_atom(term, RX_DIM_MIN) && !rx_term_atom(term, RX_DIM_MAX)) return NULL;
    const rx_atom *atom = term->factors[0];
    const rx_poly *first = rx_poly_replace(algebra, a, term, atom->a);
    const rx_poly *second = rx_poly_replace(algebra, a, term, atom->b);
    if (operator_count(first) + operator_count(second) >=
        operator_count(a) + operator_count(atom->a) + operator_count(atom->b))
        return NULL;
    bool least = (atom->kind == RX_DIM_MIN) == (term->coefficient > 0);
    return rx_poly_of_atom(algebra, least ? RX_DIM_MIN : RX_DIM_MAX, NULL, first, second);
}

/* n * m + k * m is (n + k) * m. */
static const rx_poly *as_product(rx_algebra *algebra, const rx_poly *a, const rx_term *term) {
    for (const rx_term *other = term + 1; term->degree > 1 && other < a->terms + a->count;
         other++) {
        int64_t scale = term->coefficient < 0 ? -term->coefficient : term->coefficient;
        if (scale != 1 && other->coefficient != scale && other->coefficient != -scale) continue;
        rx_term common = rx_term_filter(algebra, *term, *other, true);
        if (!common.degree || common.degree == term->degree) continue;
        common.coefficient = term->coefficient < 0 && other->coefficient < 0 ? -scale : scale;
        const rx_poly *pair = rx_poly_add(algebra, rx_poly_of_term(algebra, *term), 1,
                                          rx_poly_of_term(algebra, *other));
        const rx_poly *sum = rx_poly_add(algebra, rx_term_divide(algebra, *term, common), 1,
                                         rx_term_divide(algebra, *other, common));
        const rx_poly *product = rx_poly_multiply(algebra, sum, rx_poly_of_term(algebra, common));
        if (operator_count(product) + operator_count(sum) < operator_count(pair))
            return rx_poly_add(algebra, rx_poly_add(algebra, a, -1, pair), 1, product);
    }
    return NULL;
}

const rx_poly *rx_poly_shorten(rx_algebra *algebra, const rx_poly *a) {
    if (a->count < 2 || a->count > LONGEST_SHORTENED) return a;
    for (uint32_t i = 0; i < a->count && !algebra->failed; i++) {
        const rx_poly *shorter = as_remainder(algebra, a, &a->terms[i]);
        if (!shorter) shorter = as_extreme(algebra, a, &a->terms[i]);
        if (!shorter) shorter = as_product(algebra, a, &a->terms[i]);
        if (shorter) return rx_poly_shorten(algebra, shorter);
    }
    return a;
}
