/* Private to arith: integer expressions as sums of products of atoms. One question makes its
 * polynomials in the scratch arena, and they end with it. A rewrite holds wherever no divisor is 0.
 */
#ifndef RX_ARITH_POLY_H
#define RX_ARITH_POLY_H
#include "arith/checked.h"
#include "arith/node.h"
#include "arith/prove.h"

/* INT64_MIN as `low` and INT64_MAX as `high` mean that there is no bound. */
typedef struct {
    int64_t low, high;
} rx_range;

typedef struct rx_poly rx_poly;

/* A factor that is not taken apart. Equal atoms are the same pointer. */
typedef struct rx_atom {
    /* RX_DIM_SYMBOL: `dim`, a symbol or anything else that is opaque. RX_DIM_ADD: the sum `a` in
     * brackets. A division, remainder, minimum or maximum of `a` and `b`, or a choice by `dim`. */
    rx_dim_kind kind;
    const rx_dim *dim;
    const rx_poly *a, *b;

    uint32_t order; /* of first appearance */
    rx_range range;
    /* The innermost assumed index that it mentions, counted from the outermost, which is 1. */
    uint32_t level;
    const rx_assumptions *index;     /* if it is that index itself */
    const rx_poly *alone, *expanded; /* itself as a polynomial; rx_poly_expand of that */
    const rx_dim *spelled;
    struct rx_atom *next;
} rx_atom;

typedef struct {
    int64_t coefficient; /* not 0 */
    uint32_t degree;
    rx_atom *const *factors; /* in `order`; a power repeats */
} rx_term;

/* Higher degrees come first, so a constant is last. Zero has no terms. */
struct rx_poly {
    uint32_t count;
    rx_term terms[];
};

typedef struct {
    rx_context *cx;
    rx_dtype dtype; /* what has another dtype is opaque, unless something is assumed */
    const rx_assumptions *assumed;
    struct rx_guard *guards; /* what interval.c made of those that are not indices */
    rx_atom *atoms;
    uint32_t atom_count;
    int32_t steps; /* left to spend */
    bool failed;   /* an overflow, or no steps left: every result since then means nothing */
    /* Aim at one form for equal values, and not at the form that TVM prints. */
    bool expanding;
    /* Bound a division by its dividend only in the form `x // c * c`, as TVM does. */
    bool as_tvm_bounds;
    bool provisional; /* a symbol is no extent, but may yet be defined as one */
} rx_algebra;

/* poly.c */
bool rx_algebra_spend(rx_algebra *algebra, uint32_t steps);
int64_t rx_algebra_multiply(rx_algebra *algebra, int64_t a, int64_t b);
/* Room for `capacity` terms, of which none is used yet. */
rx_poly *rx_poly_new(rx_algebra *algebra, uint32_t capacity);
const rx_poly *rx_poly_of_term(rx_algebra *algebra, rx_term term);
const rx_poly *rx_poly_of_int(rx_algebra *algebra, int64_t value);
const rx_poly *rx_poly_of_atom(rx_algebra *algebra, rx_dim_kind kind, const rx_dim *dim,
                               const rx_poly *a, const rx_poly *b);
/* a + scale * b */
const rx_poly *rx_poly_add(rx_algebra *algebra, const rx_poly *a, int64_t scale, const rx_poly *b);
const rx_poly *rx_poly_add_int(rx_algebra *algebra, const rx_poly *a, int64_t value);
const rx_poly *rx_poly_scale(rx_algebra *algebra, const rx_poly *a, int64_t scale);
/* `a` with `value` for the atom of `term`, which is one of its terms of degree 1. */
const rx_poly *rx_poly_replace(rx_algebra *algebra, const rx_poly *a, const rx_term *term,
                               const rx_poly *value);
const rx_poly *rx_poly_distribute(rx_algebra *algebra, rx_term term, const rx_poly *a);
/* Sums stay in brackets, unless the algebra is expanding and the product is short. */
const rx_poly *rx_poly_multiply(rx_algebra *algebra, const rx_poly *a, const rx_poly *b);
/* `a`, which is not zero, as one term. */
rx_term rx_poly_bracket(rx_algebra *algebra, const rx_poly *a);
/* `divisor` divides every coefficient, and the constant is rounded down. */
const rx_poly *rx_poly_shrink(rx_algebra *algebra, const rx_poly *a, int64_t divisor);
/* The greatest common divisor of `with` and the coefficients, the constant aside; at least 1. */
int64_t rx_poly_content(const rx_poly *a, int64_t with);
bool rx_poly_same(const rx_poly *a, const rx_poly *b);
int rx_term_compare(const rx_term *a, const rx_term *b); /* by their factors */
/* The factors of `a` that `b` has too, or those that it lacks. The coefficient is 1. */
rx_term rx_term_filter(rx_algebra *algebra, rx_term a, rx_term b, bool shared);
/* `a / b`, without the brackets that no longer serve. NULL unless it is exact. */
const rx_poly *rx_term_divide(rx_algebra *algebra, rx_term a, rx_term b);

static inline bool rx_poly_is_int(const rx_poly *a) { return !a->count || !a->terms[0].degree; }

static inline int64_t rx_poly_constant(const rx_poly *a) {
    return a->count && !a->terms[a->count - 1].degree ? a->terms[a->count - 1].coefficient : 0;
}

static inline uint32_t rx_poly_variable_terms(const rx_poly *a) {
    return a->count - (rx_poly_constant(a) != 0);
}

/* The atom of a term of degree 1, if it is of that kind. */
static inline const rx_atom *rx_term_atom(const rx_term *term, rx_dim_kind kind) {
    return term->degree == 1 && term->factors[0]->kind == kind ? term->factors[0] : NULL;
}

/* The divisor of a division or a remainder if it is a positive constant, or else 0. */
static inline int64_t rx_atom_divisor(const rx_atom *atom) {
    int64_t divisor = atom && rx_poly_is_int(atom->b) ? rx_poly_constant(atom->b) : 0;
    return divisor > 0 ? divisor : 0;
}

/* range.c */
enum { RX_NEGATIVE = 1, RX_ZERO = 2, RX_POSITIVE = 4, RX_ANY_SIGN = 7 };
rx_range rx_poly_range(rx_algebra *algebra, const rx_poly *a);
rx_range rx_atom_range(rx_algebra *algebra, const rx_atom *atom);
/* The signs that `a - b` may have. */
unsigned rx_poly_signs(rx_algebra *algebra, const rx_poly *a, const rx_poly *b);
rx_verdict rx_signs_verdict(unsigned signs, rx_dim_kind relation);

/* interval.c */
/* Reads the guards among `algebra->assumed`. It comes before any other work. */
void rx_algebra_read_guards(rx_algebra *algebra);
/* Sets the `level` and `index` of a new atom, and narrows its range by what is assumed. */
void rx_atom_assume(rx_algebra *algebra, rx_atom *atom);
typedef enum { RX_BELOW = -1, RX_ABOVE = 1 } rx_side;
/* A bound of `a` that is free of indices, or NULL. */
const rx_poly *rx_poly_bound(rx_algebra *algebra, const rx_poly *a, rx_side side);
/* Whether `a < b` throughout. */
bool rx_poly_is_below(rx_algebra *algebra, const rx_poly *a, const rx_poly *b);

/* divide.c */
const rx_poly *rx_poly_floordiv(rx_algebra *algebra, const rx_poly *a, const rx_poly *b);
const rx_poly *rx_poly_floormod(rx_algebra *algebra, const rx_poly *a, const rx_poly *b);

/* extreme.c; `kind` is RX_DIM_MIN or RX_DIM_MAX */
const rx_poly *rx_poly_extreme(rx_algebra *algebra, rx_dim_kind kind, const rx_poly *a,
                               const rx_poly *b);

/* normalize.c */
const rx_poly *rx_poly_of_dim(rx_algebra *algebra, const rx_dim *dim);
const rx_dim *rx_simplify_condition(rx_algebra *algebra, const rx_dim *condition);
/* `a` made again by an expanding algebra. */
const rx_poly *rx_poly_expand(rx_algebra *algebra, const rx_poly *a);
/* As rx_poly_signs, trying the expanded form too. */
unsigned rx_poly_signs_expanding(rx_algebra *algebra, const rx_poly *a, const rx_poly *b);

/* shorten.c: an equal polynomial that is shorter to write, though worse to reason about. */
const rx_poly *rx_poly_shorten(rx_algebra *algebra, const rx_poly *a);

/* express.c */
const rx_dim *rx_poly_to_dim(rx_algebra *algebra, const rx_poly *a);
/* `a relation 0`, with the negative terms moved to the right. */
const rx_dim *rx_poly_to_comparison(rx_algebra *algebra, const rx_poly *a, rx_dim_kind relation);

#endif
