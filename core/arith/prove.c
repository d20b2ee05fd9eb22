/* The two questions, their budget, and the memory of their answers. */
#include "arith/poly.h"

enum {
    BASE_STEPS = 4000,
    STEPS_PER_NODE = 200,
    /* Once an analysis has spent this many, each further question gets a small share. */
    FULL_BUDGET_STEPS = 20000000,
    BUDGET_DIVISOR = 16,
    MOST_ROUNDS = 4,
};

typedef struct {
    const rx_dim *a, *b;
    unsigned signs; /* of a - b; 0 until they are known */
} comparison;

struct rx_arith_cache {
    rx_map simplified;
    rx_set comparisons;
    int64_t steps_spent;
};

static struct rx_arith_cache *cache_of(rx_context *cx) {
    if (!cx->arith) cx->arith = RX_NEW(&cx->arena, struct rx_arith_cache);
    return cx->arith;
}

/* Narrow and unsigned integers are meant to wrap around, so algebra does not hold for them. */
static bool is_index(rx_dtype dtype) { return dtype == RX_INT64 || dtype == RX_INT32; }

typedef struct {
    rx_algebra algebra;
    rx_arena_mark mark;
    int32_t budget;
} question;

static question open_question(rx_context *cx, rx_dtype dtype, int32_t nodes) {
    int32_t budget = BASE_STEPS + STEPS_PER_NODE * nodes;
    if (cache_of(cx)->steps_spent > FULL_BUDGET_STEPS) budget /= BUDGET_DIVISOR;
    return (question){
        {.cx = cx, .dtype = dtype, .steps = budget}, rx_arena_save(&cx->scratch), budget};
}

static void close_question(rx_context *cx, const question *asked) {
    cache_of(cx)->steps_spent += asked->budget - asked->algebra.steps;
    rx_arena_restore(&cx->scratch, asked->mark);
}

static bool same_comparison(const void *item, const void *key) {
    const comparison *x = item, *y = key;
    return x->a == y->a && x->b == y->b;
}

static unsigned signs_of_difference(rx_context *cx, const rx_dim *a, const rx_dim *b) {
    comparison key = {a, b, 0};
    void **place = rx_set_place(&cx->arena, &cache_of(cx)->comparisons,
                                rx_hash_pointer(rx_hash_pointer(0, a), b), &key, same_comparison);
    if (!*place) *place = RX_COPY(&cx->arena, &key, 1);
    comparison *known = *place;
    if (known->signs) return known->signs;

    question asked = open_question(cx, (rx_dim_is_int(a) ? b : a)->dtype, a->size + b->size);
    const rx_poly *left = rx_poly_of_dim(&asked.algebra, a);
    const rx_poly *right = rx_poly_of_dim(&asked.algebra, b);
    /* Where a rule of TVM rejects on a proof, a stronger proof would pass for TVM's own verdict. */
    asked.algebra.as_tvm_bounds = true;
    unsigned signs = rx_poly_signs_expanding(&asked.algebra, left, right);
    close_question(cx, &asked);
    if (!signs) signs = RX_ANY_SIGN; /* it has no value anywhere */
    if (!asked.algebra.provisional) known->signs = signs;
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
    if (is_index(a->dtype) && is_index(b->dtype))
        return rx_signs_verdict(signs_of_difference(cx, a, b), relation);
    const rx_dim *folded = rx_dim_binary(cx, relation, rx_simplify(cx, a), rx_simplify(cx, b));
    return !rx_dim_is_int(folded) ? RX_UNDECIDED : folded->integer ? RX_PROVEN : RX_REFUTED;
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

const rx_dim *rx_simplify(rx_context *cx, const rx_dim *dim) {
    if (!rx_dim_has_operands(dim) || !(is_index(dim->dtype) || dim->dtype == RX_BOOL)) return dim;
    rx_map *cache = &cache_of(cx)->simplified;
    const rx_dim *simple = rx_map_get(cache, dim);
    if (simple) return simple;

    /* One rewrite may open the way to another, so this runs until nothing changes. */
    simple = dim;
    bool provisional = false;
    for (int round = 0; round < MOST_ROUNDS && rx_dim_has_operands(simple); round++) {
        const rx_dim *before = simple;
        question asked =
            open_question(cx, dim->dtype == RX_BOOL ? RX_INT64 : dim->dtype, before->size);
        simple = simplify_once(&asked.algebra, before);
        close_question(cx, &asked);
        provisional |= asked.algebra.provisional;
        if (simple == before || !hard_operations(before)) break;
    }
    if (!provisional) rx_map_put(&cx->arena, cache, dim, simple);
    return simple;
}
