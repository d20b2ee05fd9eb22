/* Adding and multiplying polynomials, within a budget of steps. */
#include "arith/poly.h"

enum { MOST_EXPANDED_TERMS = 64 };

static const rx_poly zero;

bool rx_algebra_spend(rx_algebra *algebra, uint32_t steps) {
    if (algebra->steps >= 0) algebra->steps -= (int32_t)steps;
    algebra->failed |= algebra->steps < 0;
    return !algebra->failed;
}

/* INT64_MIN counts as an overflow, so that every coefficient can be negated. */
static int64_t checked(rx_algebra *algebra, bool fits, int64_t value) {
    if (fits && value != INT64_MIN) return value;
    algebra->failed = true;
    return 1;
}

int64_t rx_algebra_multiply(rx_algebra *algebra, int64_t a, int64_t b) {
    int64_t product;
    bool fits = rx_mul_fits(a, b, &product);
    return checked(algebra, fits, product);
}

rx_poly *rx_poly_new(rx_algebra *algebra, uint32_t capacity) {
    rx_algebra_spend(algebra, capacity + 1);
    rx_poly *poly = rx_alloc(&algebra->cx->scratch, sizeof *poly + capacity * sizeof(rx_term));
    poly->count = 0;
    return poly;
}

const rx_poly *rx_poly_of_term(rx_algebra *algebra, rx_term term) {
    if (!term.coefficient) return &zero;
    rx_poly *poly = rx_poly_new(algebra, 1);
    poly->terms[poly->count++] = term;
    return poly;
}

const rx_poly *rx_poly_of_int(rx_algebra *algebra, int64_t value) {
    return rx_poly_of_term(algebra, (rx_term){.coefficient = checked(algebra, true, value)});
}

int rx_term_compare(const rx_term *a, const rx_term *b) {
    if (a->degree != b->degree) return a->degree > b->degree ? -1 : 1;
    for (uint32_t i = 0; i < a->degree; i++) {
        if (a->factors[i] != b->factors[i])
            return a->factors[i]->order < b->factors[i]->order ? -1 : 1;
    }
    return 0;
}

bool rx_poly_same(const rx_poly *a, const rx_poly *b) {
    if (a == b) return true;
    if (!a || !b || a->count != b->count) return false;
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->terms[i].coefficient != b->terms[i].coefficient ||
            rx_term_compare(&a->terms[i], &b->terms[i]))
            return false;
    }
    return true;
}

static rx_atom *find_atom(rx_algebra *algebra, const rx_atom *draft) {
    bool commutes = draft->kind == RX_DIM_MIN || draft->kind == RX_DIM_MAX;
    rx_algebra_spend(algebra, algebra->atom_count / 4);
    for (rx_atom *atom = algebra->atoms; atom; atom = atom->next) {
        if (atom->kind != draft->kind || atom->dim != draft->dim) continue;
        if (rx_poly_same(atom->a, draft->a) && rx_poly_same(atom->b, draft->b)) return atom;
        if (commutes && rx_poly_same(atom->a, draft->b) && rx_poly_same(atom->b, draft->a))
            return atom;
    }
    return NULL;
}

const rx_poly *rx_poly_of_atom(rx_algebra *algebra, rx_dim_kind kind, const rx_dim *dim,
                               const rx_poly *a, const rx_poly *b) {
    if (algebra->failed) return &zero;
    rx_atom draft = {.kind = kind, .dim = dim, .a = a, .b = b, .next = algebra->atoms};
    rx_atom *atom = find_atom(algebra, &draft);
    if (atom) return atom->alone;

    rx_arena *scratch = &algebra->cx->scratch;
    algebra->atoms = atom = RX_COPY(scratch, &draft, 1);
    atom->order = algebra->atom_count++;
    atom->range = rx_atom_range(algebra, atom);
    rx_term term = {1, 1, rx_alloc_copy(scratch, (void *)&atom, 1, sizeof(rx_atom *))};
    if (algebra->assumed) {
        atom->alone = rx_poly_of_term(algebra, term); /* its own bounds may mention it */
        rx_atom_assume(algebra, atom);
    }
    if (atom->range.low == atom->range.high) term = (rx_term){.coefficient = atom->range.low};
    return atom->alone = rx_poly_of_term(algebra, term);
}

const rx_poly *rx_poly_add(rx_algebra *algebra, const rx_poly *a, int64_t scale, const rx_poly *b) {
    if (algebra->failed) return &zero;
    if (!b->count || !scale) return a;
    rx_poly *sum = rx_poly_new(algebra, a->count + b->count);
    uint32_t i = 0;
    for (uint32_t j = 0; j < b->count; j++) {
        rx_term term = b->terms[j];
        term.coefficient = rx_algebra_multiply(algebra, term.coefficient, scale);
        int order = 1;
        while (i < a->count && (order = rx_term_compare(&a->terms[i], &term)) < 0)
            sum->terms[sum->count++] = a->terms[i++];
        if (order == 0) {
            bool fits = rx_add_fits(term.coefficient, a->terms[i++].coefficient, &term.coefficient);
            term.coefficient = checked(algebra, fits, term.coefficient);
        }
        if (term.coefficient) sum->terms[sum->count++] = term;
    }
    while (i < a->count) sum->terms[sum->count++] = a->terms[i++];
    return sum;
}

const rx_poly *rx_poly_add_int(rx_algebra *algebra, const rx_poly *a, int64_t value) {
    return rx_poly_add(algebra, a, 1, rx_poly_of_int(algebra, value));
}

const rx_poly *rx_poly_scale(rx_algebra *algebra, const rx_poly *a, int64_t scale) {
    return scale == 1 ? a : rx_poly_add(algebra, &zero, scale, a);
}

const rx_poly *rx_poly_replace(rx_algebra *algebra, const rx_poly *a, const rx_term *term,
                               const rx_poly *value) {
    const rx_poly *rest = rx_poly_add(algebra, a, -term->coefficient, term->factors[0]->alone);
    return rx_poly_add(algebra, rest, term->coefficient, value);
}

static rx_term multiply_terms(rx_algebra *algebra, rx_term a, rx_term b) {
    uint32_t degree = a.degree + b.degree;
    if (!rx_algebra_spend(algebra, degree)) return a;
    rx_atom **factors = rx_alloc_array(&algebra->cx->scratch, degree, sizeof(rx_atom *));
    for (uint32_t i = 0, j = 0; i + j < degree;) {
        bool from_a = j == b.degree || (i < a.degree && a.factors[i]->order < b.factors[j]->order);
        factors[i + j] = from_a ? a.factors[i] : b.factors[j];
        i += from_a;
        j += !from_a;
    }
    return (rx_term){rx_algebra_multiply(algebra, a.coefficient, b.coefficient), degree, factors};
}

rx_term rx_term_filter(rx_algebra *algebra, rx_term a, rx_term b, bool shared) {
    rx_algebra_spend(algebra, a.degree + 1);
    rx_atom **factors = rx_alloc_array(&algebra->cx->scratch, a.degree, sizeof(rx_atom *));
    uint32_t degree = 0;
    for (uint32_t i = 0, j = 0; i < a.degree; i++) {
        while (j < b.degree && b.factors[j]->order < a.factors[i]->order) j++;
        bool in_both = j < b.degree && b.factors[j] == a.factors[i];
        j += in_both;
        if (in_both == shared) factors[degree++] = a.factors[i];
    }
    return (rx_term){1, degree, factors};
}

const rx_poly *rx_term_divide(rx_algebra *algebra, rx_term a, rx_term b) {
    if (a.coefficient % b.coefficient || a.degree < b.degree) return NULL;
    rx_term quotient = rx_term_filter(algebra, a, b, false);
    if (quotient.degree != a.degree - b.degree) return NULL;
    quotient.coefficient = a.coefficient / b.coefficient;
    const rx_atom *sum = rx_term_atom(&quotient, RX_DIM_ADD);
    return sum ? rx_poly_scale(algebra, sum->a, quotient.coefficient)
               : rx_poly_of_term(algebra, quotient);
}

/* A common factor does not change the order of terms. */
const rx_poly *rx_poly_distribute(rx_algebra *algebra, rx_term term, const rx_poly *a) {
    rx_poly *product = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0; i < a->count; i++)
        product->terms[product->count++] = multiply_terms(algebra, term, a->terms[i]);
    return product;
}

int64_t rx_poly_content(const rx_poly *a, int64_t with) {
    int64_t divisor = with;
    for (uint32_t i = 0; i < a->count && a->terms[i].degree; i++) {
        for (int64_t other = a->terms[i].coefficient; other;) {
            int64_t rest = divisor % other;
            divisor = other;
            other = rest;
        }
    }
    return divisor < 0 ? -divisor : divisor + !divisor;
}

const rx_poly *rx_poly_shrink(rx_algebra *algebra, const rx_poly *a, int64_t divisor) {
    rx_poly *quotient = rx_poly_new(algebra, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        rx_term term = a->terms[i];
        term.coefficient = rx_floor_div(term.coefficient, divisor);
        if (term.coefficient) quotient->terms[quotient->count++] = term;
    }
    return quotient;
}

rx_term rx_poly_bracket(rx_algebra *algebra, const rx_poly *a) {
    if (a->count == 1) return a->terms[0];
    int64_t content = rx_poly_content(a, rx_poly_constant(a));
    const rx_poly *sum = rx_poly_shrink(algebra, a, content);
    const rx_poly *bracketed = rx_poly_of_atom(algebra, RX_DIM_ADD, NULL, sum, NULL);
    if (!bracketed->count) { /* only its bounds show that it is 0 */
        algebra->failed = true;
        return a->terms[0];
    }
    return multiply_terms(algebra, bracketed->terms[0], (rx_term){.coefficient = content});
}

const rx_poly *rx_poly_multiply(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    if (rx_poly_is_int(a)) return rx_poly_scale(algebra, b, rx_poly_constant(a));
    if (rx_poly_is_int(b)) return rx_poly_scale(algebra, a, rx_poly_constant(b));
    if (!algebra->expanding || (uint64_t)a->count * b->count > MOST_EXPANDED_TERMS) {
        rx_term left = rx_poly_bracket(algebra, a), right = rx_poly_bracket(algebra, b);
        return rx_poly_of_term(algebra, multiply_terms(algebra, left, right));
    }
    const rx_poly *product = &zero;
    for (uint32_t i = 0; i < a->count; i++)
        product = rx_poly_add(algebra, product, 1, rx_poly_distribute(algebra, a->terms[i], b));
    return product;
}
