/* The questions, their budget, and the memory of their answers. */
#include "arith/poly.h"
#include "arith/sample.h"

enum {
    BASE_STEPS = 4000,
    STEPS_PER_NODE = 200,
    MOST_STEPS = 40000, /* a short text can ask about a large dimension again and again */
    MOST_ROUNDS = 4,
};

typedef struct {
    const rx_dim *a, *b;
    unsigned signs; /* of a - b; 0 until they are known */
} comparison;

struct rx_arith_cache {
    rx_map simplified;
    rx_set comparisons;
};

static struct rx_arith_cache *cache_of(rx_context *cx) {
    if (!cx->arith) cx->arith = RX_NEW(&cx->arena, struct rx_arith_cache);
    return cx->arith;
}

typedef struct {
    rx_algebra algebra;
    rx_arena_mark mark;
} question;

static void open_question(question *asked, rx_context *cx, const rx_assumptions *assumed,
                          rx_dtype dtype, int32_t nodes) {
    int32_t steps = BASE_STEPS + STEPS_PER_NODE * nodes;
    if (assumed || steps > MOST_STEPS) steps = MOST_STEPS;
    *asked = (question){{.cx = cx, .dtype = dtype, .assumed = assumed, .steps = steps},
                        rx_arena_save(&cx->scratch)};
    if (assumed) rx_algebra_read_guards(&asked->algebra);
}

static void close_question(rx_context *cx, const question *asked) {
    rx_arena_restore(&cx->scratch, asked->mark);
}

static bool same_comparison(const void *item, const void *key) {
    const comparison *x = item, *y = key;
    return x->a == y->a && x->b == y->b;
}

static unsigned ask_signs(rx_context *cx, const rx_assumptions *assumed, const rx_dim *a,
                          const rx_dim *b, bool *provisional) {
    question asked;
    open_question(&asked, cx, assumed, (rx_dim_is_int(a) ? b : a)->dtype, a->size + b->size);
    const rx_poly *left = rx_poly_of_dim(&asked.algebra, a);
    const rx_poly *right = rx_poly_of_dim(&asked.algebra, b);
    /* Where a rule of TVM rejects on a proof, a stronger proof would pass for TVM's own verdict. */
    asked.algebra.as_tvm_bounds = !assumed;
    unsigned signs = rx_poly_signs_expanding(&asked.algebra, left, right);
    close_question(cx, &asked);
    *provisional = asked.algebra.provisional;
    return signs ? signs : RX_ANY_SIGN; /* with none, it has no value anywhere */
}

static unsigned signs_of_difference(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    comparison key = {a, b, 0};
    void **place = rx_set_place(&cx->arena, &cache_of(cx)->comparisons,
                                rx_hash_pointer(rx_hash_pointer(0, a), b), &key, same_comparison);
    if (!*place) *place = RX_COPY(&cx->arena, &key, 1);
    comparison *known = *place;
    if (known->signs) return known->signs;

    bool provisional;
    unsigned signs = ask_signs(cx, NULL, a, b, &provisional);
    if (!provisional) known->signs = signs;
    return signs;
}

/* The commonest questions, which need no algebra. 0 for any other. */
static unsigned signs_of_leaves(const rx_dim *a, const rx_dim *b) {
    if (rx_dim_is_int(a) && rx_dim_is_int(b))
        return a->integer < b->integer   ? RX_NEGATIVE
               : a->integer > b->integer ? RX_POSITIVE
                                         : RX_ZERO;
    if (a->kind == RX_DIM_FAULT || b->kind == RX_DIM_FAULT) return RX_ANY_SIGN;
    if (a == b && !rx_dtype_is_float(a->dtype)) return RX_ZERO;
    if (a->kind != RX_DIM_SYMBOL) return 0;
    if (b->kind == RX_DIM_SYMBOL) return RX_ANY_SIGN;
    if (!rx_dim_is_int(b)) return 0;
    if (!a->symbol->is_extent || b->integer > 0) return RX_ANY_SIGN;
    return b->integer < 0 ? RX_POSITIVE : RX_POSITIVE | RX_ZERO;
}

rx_verdict rx_prove(rx_context *cx, const rx_dim *a, rx_dim_kind relation, const rx_dim *b) {
    unsigned signs = signs_of_leaves(a, b);
    if (signs) return rx_signs_verdict(signs, relation);
    if (rx_dtype_is_index(a->dtype) && rx_dtype_is_index(b->dtype))
        return rx_signs_verdict(signs_of_difference(cx, a, b), relation);
    const rx_dim *folded = rx_dim_binary(cx, relation, rx_simplify(cx, a), rx_simplify(cx, b));
    return !rx_dim_is_int(folded) ? RX_UNDECIDED : folded->integer ? RX_PROVEN : RX_REFUTED;
}

rx_verdict rx_prove_assuming(rx_context *cx, const rx_assumptions *assumed, const rx_dim *a,
                             rx_dim_kind relation, const rx_dim *b) {
    if (!assumed || !rx_dtype_is_index(a->dtype) || !rx_dtype_is_index(b->dtype) ||
        a->kind == RX_DIM_FAULT || b->kind == RX_DIM_FAULT || !(a->has_symbols || b->has_symbols))
        return rx_prove(cx, a, relation, b);
    bool provisional;
    return rx_signs_verdict(ask_signs(cx, assumed, a, b, &provisional), relation);
}

bool rx_dims_equal_assuming(rx_context *cx, const rx_assumptions *assumed, const rx_dim *a,
                            const rx_dim *b) {
    return a == b || (!rx_seen_to_differ(assumed, a, b) &&
                      rx_prove_assuming(cx, assumed, a, RX_DIM_EQ, b) == RX_PROVEN);
}

bool rx_dims_differ(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    return a != b && !rx_seen_to_agree(a, b) && rx_prove(cx, a, RX_DIM_EQ, b) == RX_REFUTED;
}

/* The operations other than adding, subtracting and scaling. */
static uint32_t hard_operations(const rx_dim *dim) {
    if (!rx_dim_has_operands(dim)) return 0;
    uint32_t count =
        dim->kind > RX_DIM_MUL || (dim->kind == RX_DIM_MUL && !rx_dim_is_int(dim->operands[1]));
    for (int i = 0; i < 3 && dim->operands[i]; i++) count += hard_operations(dim->operands[i]);
    return count;
}

static const rx_dim *simplify_once(rx_algebra *algebra, const rx_dim *dim) {
    const rx_dim *simple;
    const rx_poly *poly = NULL;
    if (dim->dtype == RX_BOOL) {
        simple = rx_simplify_condition(algebra, dim);
    } else {
        poly = rx_poly_of_dim(algebra, dim);
        simple = rx_poly_to_dim(algebra, poly);
    }
    if (algebra->failed || simple->kind == RX_DIM_FAULT) return dim;

    /* The expanded form is not TVM's spelling, so it is taken only where something cancelled. */
    uint32_t operations = hard_operations(simple);
    if (!poly || operations < 2) return simple;
    const rx_dim *expanded = rx_poly_to_dim(algebra, rx_poly_expand(algebra, poly));
    bool better = !algebra->failed && expanded->kind != RX_DIM_FAULT &&
                  expanded->size < simple->size && hard_operations(expanded) < operations;
    return better ? expanded : simple;
}

static bool can_simplify(const rx_dim *dim) {
    return rx_dim_has_operands(dim) && (rx_dtype_is_index(dim->dtype) || dim->dtype == RX_BOOL);
}

/* One rewrite may open the way to another, so this runs until nothing changes. */
static const rx_dim *simplify(rx_context *cx, const rx_assumptions *assumed, const rx_dim *dim,
                              bool *provisional) {
    *provisional = false;
    for (int round = 0; round < MOST_ROUNDS && can_simplify(dim); round++) {
        const rx_dim *before = dim;
        question asked;
        open_question(&asked, cx, assumed, dim->dtype == RX_BOOL ? RX_INT64 : dim->dtype,
                      dim->size);
        dim = simplify_once(&asked.algebra, before);
        close_question(cx, &asked);
        *provisional |= asked.algebra.provisional;
        if (dim == before || !hard_operations(before)) break;
    }
    return dim;
}

const rx_dim *rx_simplify(rx_context *cx, const rx_dim *dim) {
    if (!can_simplify(dim)) return dim;
    rx_map *cache = &cache_of(cx)->simplified;
    const rx_dim *simple = rx_map_get(cache, dim);
    if (simple) return simple;
    bool provisional;
    simple = simplify(cx, NULL, dim, &provisional);
    if (!provisional) rx_map_put(&cx->arena, cache, dim, simple);
    return simple;
}

const rx_dim *rx_simplify_assuming(rx_context *cx, const rx_assumptions *assumed,
                                   const rx_dim *dim) {
    bool provisional;
    return assumed ? simplify(cx, assumed, dim, &provisional) : rx_simplify(cx, dim);
}

static const rx_dim *bound(rx_context *cx, const rx_assumptions *assumed, const rx_dim *dim,
                           rx_side side) {
    question asked;
    open_question(&asked, cx, assumed, dim->dtype, dim->size);
    const rx_poly *poly = rx_poly_bound(&asked.algebra, rx_poly_of_dim(&asked.algebra, dim), side);
    const rx_dim *result = poly ? rx_poly_to_dim(&asked.algebra, poly) : NULL;
    close_question(cx, &asked);
    return result && !asked.algebra.failed && result->kind != RX_DIM_FAULT ? result : NULL;
}

rx_interval rx_bounds(rx_context *cx, const rx_assumptions *assumed, const rx_dim *dim) {
    if (dim->kind == RX_DIM_FAULT || !rx_dtype_is_index(dim->dtype)) return (rx_interval){0};
    if (!assumed || !dim->has_symbols) return (rx_interval){dim, dim};
    return (rx_interval){bound(cx, assumed, dim, RX_BELOW), bound(cx, assumed, dim, RX_ABOVE)};
}
