/* Bounds and signs of polynomials. */
#include "arith/poly.h"

/* How many atoms a bound may look inside, one after another. Each may double the work. */
enum { MOST_OPENED_ATOMS = 4 };

static const rx_range unbounded = {INT64_MIN, INT64_MAX};

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a < b ? b : a; }
static bool is_infinite(int64_t bound) { return bound == INT64_MIN || bound == INT64_MAX; }

/* Keeps a bound that has saturated inward from passing for an infinite one. */
static rx_range between(int64_t low, int64_t high) {
    return (rx_range){lesser(low, INT64_MAX - 1), greater(high, INT64_MIN + 1)};
}

static int64_t multiply_bounds(int64_t a, int64_t b) {
    int64_t product;
    if (!a || !b) return 0;
    if (!is_infinite(a) && !is_infinite(b) && rx_mul_fits(a, b, &product)) return product;
    return (a < 0) == (b < 0) ? INT64_MAX : INT64_MIN;
}

static rx_range multiply_ranges(rx_range a, rx_range b) {
    int64_t low = INT64_MAX, high = INT64_MIN;
    for (int corner = 0; corner < 4; corner++) {
        int64_t product = multiply_bounds(corner & 1 ? a.low : a.high, corner & 2 ? b.low : b.high);
        low = lesser(low, product);
        high = greater(high, product);
    }
    return between(low, high);
}

static int64_t add_bounds(int64_t a, int64_t b, int64_t none) {
    int64_t sum;
    if (a == none || b == none) return none;
    return rx_add_fits(a, b, &sum) ? sum : a < 0 ? INT64_MIN : INT64_MAX;
}

/* As if each atom could vary by itself. */
static rx_range loose_range(const rx_poly *a) {
    rx_range sum = {0, 0};
    for (uint32_t i = 0; i < a->count; i++) {
        const rx_term *term = &a->terms[i];
        rx_range product = between(term->coefficient, term->coefficient);
        for (uint32_t j = 0; j < term->degree; j++)
            product = multiply_ranges(product, term->factors[j]->range);
        sum = between(add_bounds(sum.low, product.low, INT64_MIN),
                      add_bounds(sum.high, product.high, INT64_MAX));
    }
    return sum;
}

/* Whether a lower bound of the term has to hold for both operands of its atom. */
static bool needs_both_operands(const rx_term *term) {
    rx_dim_kind kind = term->factors[0]->kind;
    return kind >= RX_DIM_SELECT || kind == (term->coefficient > 0 ? RX_DIM_MIN : RX_DIM_MAX);
}

static bool can_open(const rx_algebra *algebra, const rx_poly *a, const rx_term *term) {
    if (term->degree != 1) return false;
    int64_t divisor = rx_atom_divisor(rx_term_atom(term, RX_DIM_FLOORDIV));
    if (!divisor) return term->factors[0]->kind >= RX_DIM_MIN;
    return !algebra->as_tvm_bounds || term->coefficient / rx_poly_content(a, 0) % divisor == 0;
}

/* Splitting into cases loses nothing, so it comes first; then the outermost atom. */
static const rx_term *term_to_open(const rx_algebra *algebra, const rx_poly *a) {
    if (rx_poly_variable_terms(a) < 2) return NULL;
    const rx_term *chosen = NULL;
    for (uint32_t i = 0; i < a->count; i++) {
        const rx_term *term = &a->terms[i];
        if (can_open(algebra, a, term) &&
            (!chosen || needs_both_operands(term) || !needs_both_operands(chosen)))
            chosen = term;
    }
    return chosen;
}

static int64_t lowest(rx_algebra *algebra, const rx_poly *a, int depth);

/* By x - c + 1 <= x // c * c <= x. */
static int64_t lowest_through_division(rx_algebra *algebra, const rx_poly *a, const rx_term *term,
                                       int depth) {
    const rx_atom *atom = term->factors[0];
    int64_t divisor = rx_atom_divisor(atom);
    const rx_poly *rest = rx_poly_add(algebra, a, -term->coefficient, atom->alone);
    const rx_poly *edge =
        rx_poly_add_int(algebra, atom->a, term->coefficient > 0 ? 1 - divisor : 0);
    const rx_poly *scaled =
        rx_poly_add(algebra, rx_poly_scale(algebra, rest, divisor), term->coefficient, edge);
    int64_t low = lowest(algebra, scaled, depth);
    return low == INT64_MIN ? low : -rx_floor_div(-low, divisor);
}

static int64_t lowest(rx_algebra *algebra, const rx_poly *a, int depth) {
    int64_t loose = loose_range(a).low;
    const rx_term *term = depth && !algebra->failed ? term_to_open(algebra, a) : NULL;
    if (!term) return loose;
    const rx_atom *atom = term->factors[0];
    if (atom->kind == RX_DIM_FLOORDIV)
        return greater(loose, lowest_through_division(algebra, a, term, depth - 1));
    bool both = needs_both_operands(term);
    int64_t first = lowest(algebra, rx_poly_replace(algebra, a, term, atom->a), depth - 1);
    if (both && first <= loose) return loose;
    int64_t second = lowest(algebra, rx_poly_replace(algebra, a, term, atom->b), depth - 1);
    return greater(loose, both ? lesser(first, second) : greater(first, second));
}

/* Whether the work since the algebra last stood has failed. An overflow there loses only a bound,
 * so it is forgotten. */
static bool attempt_failed(rx_algebra *algebra) {
    bool failed = algebra->failed;
    algebra->failed = algebra->steps < 0;
    return failed;
}

rx_range rx_poly_range(rx_algebra *algebra, const rx_poly *a) {
    if (algebra->failed) return unbounded;
    if (!term_to_open(algebra, a)) return loose_range(a);
    int64_t low = lowest(algebra, a, MOST_OPENED_ATOMS);
    int64_t negated = lowest(algebra, rx_poly_scale(algebra, a, -1), MOST_OPENED_ATOMS);
    if (attempt_failed(algebra)) return loose_range(a);
    return between(low, negated == INT64_MIN ? INT64_MAX : -negated);
}

static rx_range quotient_range(rx_range a, rx_range b) {
    if (b.low < 0 && b.high <= 0)
        return (rx_range){a.high <= 0 ? 0 : INT64_MIN, a.low >= 0 ? 0 : INT64_MAX};
    if (b.low < 0 || b.high < 1) return unbounded;
    int64_t least = greater(b.low, 1);
    if (a.low != INT64_MIN) a.low = rx_floor_div(a.low, a.low < 0 ? least : b.high);
    if (a.high != INT64_MAX) a.high = rx_floor_div(a.high, a.high < 0 ? b.high : least);
    return a;
}

static rx_range remainder_range(rx_range a, rx_range b) {
    rx_range range = {b.low == INT64_MIN ? b.low : lesser(b.low + 1, 0),
                      b.high == INT64_MAX ? b.high : greater(b.high - 1, 0)};
    if (a.low >= 0 && b.low >= 0) range.high = lesser(range.high, a.high);
    return range;
}

rx_range rx_atom_range(rx_algebra *algebra, const rx_atom *atom) {
    if (atom->kind == RX_DIM_SYMBOL) {
        if (atom->dim->kind != RX_DIM_SYMBOL) return unbounded;
        if (atom->dim->symbol->is_extent) return (rx_range){0, INT64_MAX};
        algebra->provisional = true;
        return unbounded;
    }
    rx_range a = rx_poly_range(algebra, atom->a);
    if (atom->kind == RX_DIM_ADD) return a;
    rx_range b = rx_poly_range(algebra, atom->b);
    switch (atom->kind) {
    case RX_DIM_FLOORDIV: return quotient_range(a, b);
    case RX_DIM_FLOORMOD: return remainder_range(a, b);
    case RX_DIM_MIN: return (rx_range){lesser(a.low, b.low), lesser(a.high, b.high)};
    case RX_DIM_MAX: return (rx_range){greater(a.low, b.low), greater(a.high, b.high)};
    default: return (rx_range){lesser(a.low, b.low), greater(a.high, b.high)};
    }
}

unsigned rx_poly_signs(rx_algebra *algebra, const rx_poly *a, const rx_poly *b) {
    if (algebra->failed) return RX_ANY_SIGN;
    const rx_poly *difference = rx_poly_add(algebra, a, -1, b);
    rx_range range = rx_poly_range(algebra, difference);
    if (attempt_failed(algebra)) return RX_ANY_SIGN;
    bool residue_allows_zero = rx_poly_constant(difference) % rx_poly_content(difference, 0) == 0;
    return (range.low < 0 ? RX_NEGATIVE : 0) | (range.high > 0 ? RX_POSITIVE : 0) |
           (range.low <= 0 && range.high >= 0 && residue_allows_zero ? RX_ZERO : 0);
}

rx_verdict rx_signs_verdict(unsigned signs, rx_dim_kind relation) {
    static const uint8_t satisfying[] = {RX_ZERO,     RX_NEGATIVE | RX_POSITIVE,
                                         RX_NEGATIVE, RX_NEGATIVE | RX_ZERO,
                                         RX_POSITIVE, RX_POSITIVE | RX_ZERO};
    unsigned wanted = satisfying[relation - RX_DIM_EQ];
    return !(signs & ~wanted) ? RX_PROVEN : signs & wanted ? RX_UNDECIDED : RX_REFUTED;
}
