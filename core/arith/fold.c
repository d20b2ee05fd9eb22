/* Building dimensions with the folding and the dtype promotion that TVM applies as it builds. Where
 * TVM would wrap around or stop, the result is a fault. */
#include <math.h>

#include "arith/checked.h"
#include "arith/node.h"
#include "arith/promote.h"
#include "arith/prove.h"

static bool holds_reals(rx_dtype dtype) {
    return rx_dtype_is_float(dtype) || rx_dtype_kind_of(dtype) > RX_KIND_BOOL;
}

static const rx_dim *integer_in(rx_context *cx, int64_t value, rx_dtype dtype) {
    uint32_t bits = rx_dtype_bits(dtype);
    bool fits = true;
    if (rx_dtype_kind_of(dtype) == RX_KIND_BOOL)
        value = value != 0;
    else if (rx_dtype_kind_of(dtype) == RX_KIND_UINT)
        fits = value >= 0 && (bits >= 63 || value >> bits == 0);
    else if (bits > 0 && bits < 64)
        fits = value >> (bits - 1) == 0 || value >> (bits - 1) == -1;
    return fits ? rx_dim_typed_int(cx, value, dtype) : rx_dim_faulty(cx, RX_FAULT_OVERFLOW);
}

const rx_dim *rx_dim_cast(rx_context *cx, rx_dtype dtype, const rx_dim *a) {
    if (a->dtype == dtype) return a;
    if (a->kind == RX_DIM_INT) {
        return holds_reals(dtype) ? rx_dim_float(cx, (double)a->integer, dtype)
                                  : integer_in(cx, a->integer, dtype);
    }
    if (a->kind != RX_DIM_FLOAT) return rx_dim_node(cx, RX_DIM_CAST, dtype, a, NULL, NULL);
    if (holds_reals(dtype)) return rx_dim_float(cx, a->real, dtype);
    if (!(fabs(a->real) < 0x1p63)) return rx_dim_faulty(cx, RX_FAULT_OVERFLOW);
    return integer_in(cx, (int64_t)a->real, dtype);
}

/* Of two dtypes, the one with the higher number is the common one. */
static uint32_t promotion_order(rx_dtype dtype) {
    rx_dtype_kind kind = rx_dtype_kind_of(dtype);
    uint32_t family = kind == RX_KIND_FLOAT ? 3 : holds_reals(dtype) ? 2 : kind != RX_KIND_BOOL;
    return family << 9 | rx_dtype_bits(dtype) << 1 | (kind == RX_KIND_UINT);
}

rx_dtype rx_promoted_dtype(rx_dtype a, rx_dtype b) {
    return promotion_order(a) < promotion_order(b) ? b : a;
}

static void promote(rx_context *cx, const rx_dim **a, const rx_dim **b) {
    if ((*a)->dtype == (*b)->dtype) return;
    rx_dtype common = rx_promoted_dtype((*a)->dtype, (*b)->dtype);
    *a = rx_dim_cast(cx, common, *a);
    *b = rx_dim_cast(cx, common, *b);
}

static const rx_dim *fold_comparison(rx_context *cx, rx_dim_kind kind, bool less, bool equal,
                                     bool greater) {
    const bool holds[] = {equal, !equal, less, less || equal, greater, greater || equal};
    return rx_dim_typed_int(cx, holds[kind - RX_DIM_EQ], RX_BOOL);
}

bool rx_compute(rx_dim_kind kind, int64_t a, int64_t b, int64_t *result) {
    switch (kind) {
    case RX_DIM_ADD: return rx_add_fits(a, b, result);
    case RX_DIM_SUB: return rx_sub_fits(a, b, result);
    case RX_DIM_MUL: return rx_mul_fits(a, b, result);
    case RX_DIM_MIN: *result = a < b ? a : b; return true;
    case RX_DIM_MAX: *result = a < b ? b : a; return true;
    case RX_DIM_FLOORMOD:
        if (b) *result = rx_floor_mod(a, b);
        return b;
    default:
        if (!b || (a == INT64_MIN && b == -1)) return false;
        *result = kind == RX_DIM_DIV ? a / b : rx_floor_div(a, b);
        return true;
    }
}

static const rx_dim *fold_integers(rx_context *cx, rx_dim_kind kind, rx_dtype dtype, int64_t a,
                                   int64_t b) {
    if (rx_dim_kind_compares(kind)) return fold_comparison(cx, kind, (a < b), a == b, (a > b));
    int64_t result;
    return rx_compute(kind, a, b, &result) ? integer_in(cx, result, dtype)
                                           : rx_dim_faulty(cx, RX_FAULT_OVERFLOW);
}

/* NULL where TVM leaves the operation as it is. */
static const rx_dim *fold_reals(rx_context *cx, rx_dim_kind kind, rx_dtype dtype, double a,
                                double b) {
    if (rx_dim_kind_compares(kind)) return fold_comparison(cx, kind, (a < b), a == b, (a > b));
    if (kind == RX_DIM_MIN) return rx_dim_float(cx, b < a ? b : a, dtype);
    if (kind == RX_DIM_MAX) return rx_dim_float(cx, a < b ? b : a, dtype);
    bool single = rx_dtype_bits(dtype) == 32;
    if (!single && rx_dtype_bits(dtype) != 64) return NULL;
    if (single) {
        a = (float)a;
        b = (float)b;
    }
    double result;
    switch (kind) {
    case RX_DIM_ADD: result = a + b; break;
    case RX_DIM_SUB: result = a - b; break;
    case RX_DIM_MUL: result = a * b; break;
    case RX_DIM_DIV: result = a / b; break;
    default: return NULL;
    }
    return rx_dim_float(cx, single ? (float)result : result, dtype);
}

static bool is_literal(const rx_dim *dim, int value) {
    return rx_dim_is(dim, value) || (dim->kind == RX_DIM_FLOAT && dim->real == value);
}

/* NULL unless a 0, a 1 or a repeated operand settles the result. */
static const rx_dim *fold_identity(rx_context *cx, rx_dim_kind kind, const rx_dim *a,
                                   const rx_dim *b) {
    switch (kind) {
    case RX_DIM_ADD: return is_literal(a, 0) ? b : is_literal(b, 0) ? a : NULL;
    case RX_DIM_SUB: return is_literal(b, 0) ? a : NULL;
    case RX_DIM_MUL:
        if (is_literal(a, 0) || is_literal(b, 1)) return a;
        return is_literal(a, 1) || is_literal(b, 0) ? b : NULL;
    case RX_DIM_DIV:
    case RX_DIM_FLOORDIV: return is_literal(a, 0) || is_literal(b, 1) ? a : NULL;
    case RX_DIM_FLOORMOD:
        return rx_dim_is(a, 0) || rx_dim_is(b, 1) ? rx_dim_typed_int(cx, 0, a->dtype) : NULL;
    case RX_DIM_MIN:
    case RX_DIM_MAX: return a == b ? a : NULL;
    default: return NULL;
    }
}

/* Only a short divisor is examined, or nested divisions would take quadratic time. */
static bool is_provably_zero(rx_context *cx, const rx_dim *divisor) {
    enum { LONGEST_EXAMINED = 64 };
    return divisor->size > 1 && divisor->size <= LONGEST_EXAMINED && divisor->dtype == RX_INT64 &&
           rx_dims_equal(cx, divisor, rx_dim_int(cx, 0));
}

static const rx_dim *connect(rx_context *cx, rx_dim_kind kind, const rx_dim *a, const rx_dim *b) {
    bool neutral = kind == RX_DIM_AND;
    if (rx_dim_is_int(a)) return (a->integer != 0) == neutral ? b : a;
    if (rx_dim_is_int(b)) return (b->integer != 0) == neutral ? a : b;
    return rx_dim_node(cx, kind, RX_BOOL, a, b, NULL);
}

const rx_dim *rx_dim_binary(rx_context *cx, rx_dim_kind kind, const rx_dim *a, const rx_dim *b) {
    bool connects = kind == RX_DIM_AND || kind == RX_DIM_OR;
    if (!connects) promote(cx, &a, &b);
    if (a->kind == RX_DIM_FAULT) return a;
    if (b->kind == RX_DIM_FAULT) return b;
    if (connects) return connect(cx, kind, a, b);
    if (kind >= RX_DIM_DIV && kind <= RX_DIM_FLOORMOD) {
        if (is_literal(b, 0)) return rx_dim_faulty(cx, RX_FAULT_ZERO_DIVISOR);
        if (is_provably_zero(cx, b)) return rx_dim_faulty(cx, RX_FAULT_PROVEN_ZERO_DIVISOR);
    }
    if (rx_dim_is_int(a) && rx_dim_is_int(b))
        return fold_integers(cx, kind, a->dtype, a->integer, b->integer);

    const rx_dim *folded = NULL;
    if (a->kind == RX_DIM_FLOAT && b->kind == RX_DIM_FLOAT)
        folded = fold_reals(cx, kind, a->dtype, a->real, b->real);
    if (!folded) folded = fold_identity(cx, kind, a, b);
    if (folded) return folded;
    return rx_dim_node(cx, kind, rx_dim_kind_compares(kind) ? RX_BOOL : a->dtype, a, b, NULL);
}

const rx_dim *rx_dim_not(rx_context *cx, const rx_dim *a) {
    if (rx_dim_is_int(a)) return rx_dim_typed_int(cx, !a->integer, RX_BOOL);
    return rx_dim_node(cx, RX_DIM_NOT, RX_BOOL, a, NULL, NULL);
}

const rx_dim *rx_dim_choice(rx_context *cx, rx_dim_kind kind, const rx_dim *condition,
                            const rx_dim *then, const rx_dim *otherwise) {
    promote(cx, &then, &otherwise);
    if (kind == RX_DIM_IF_THEN_ELSE && rx_dim_is_int(condition))
        return condition->integer ? then : otherwise;
    return rx_dim_node(cx, kind, then->dtype, condition, then, otherwise);
}

const rx_dim *rx_dim_rebuild(rx_context *cx, const rx_dim *dim, const rx_dim *const *operands) {
    const rx_dim *a = operands[0], *b = operands[1];
    switch (dim->kind) {
    case RX_DIM_NOT: return rx_dim_not(cx, a);
    case RX_DIM_CAST: return rx_dim_cast(cx, dim->dtype, a);
    case RX_DIM_SELECT:
    case RX_DIM_IF_THEN_ELSE: return rx_dim_choice(cx, dim->kind, a, b, operands[2]);
    case RX_DIM_INTRINSIC: return rx_dim_intrinsic(cx, dim->intrinsic, dim->dtype, a, b);
    default: return rx_dim_binary(cx, dim->kind, a, b);
    }
}
