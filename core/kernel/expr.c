/* Making expressions. The rules of promotion and folding are those of arith/. */
#include <float.h>
#include <math.h>

#include "arith/promote.h"
#include "kernel/build.h"
#include "support/element.h"

static bool has_dims(rx_dtype dtype) {
    return rx_dtype_lanes(dtype) == 1 && (rx_dtype_is_integer(dtype) || dtype == RX_BOOL);
}

/* Shifts by a literal, masks of low bits and hints are arithmetic under another name. */
static const rx_dim *dim_of_intrinsic(rx_context *cx, rx_intrinsic intrinsic, const rx_dim *a,
                                      const rx_dim *b) {
    if (intrinsic == RX_I_LIKELY) return a;
    if (!b || a->dtype == RX_BOOL) return NULL;
    if (intrinsic == RX_I_TRUNCMOD) {
        const rx_dim *quotient = rx_dim_binary(cx, RX_DIM_DIV, a, b);
        return rx_dim_binary(cx, RX_DIM_SUB, a, rx_dim_binary(cx, RX_DIM_MUL, quotient, b));
    }
    if (!rx_dim_is_int(b) || b->integer < 0) return NULL;
    uint32_t bits = rx_dtype_bits(a->dtype) < 64 ? rx_dtype_bits(a->dtype) : 64;
    int64_t n = b->integer;
    if (intrinsic == RX_I_BITWISE_AND && n >> (bits > 2 ? bits - 2 : 0) == 0 && !(n & (n + 1)))
        return rx_dim_binary(cx, RX_DIM_FLOORMOD, a, rx_dim_typed_int(cx, n + 1, a->dtype));
    if ((intrinsic != RX_I_SHIFT_LEFT && intrinsic != RX_I_SHIFT_RIGHT) || n >= (int64_t)bits - 1)
        return NULL;
    return rx_dim_binary(cx, intrinsic == RX_I_SHIFT_LEFT ? RX_DIM_MUL : RX_DIM_FLOORDIV, a,
                         rx_dim_typed_int(cx, (int64_t)1 << n, a->dtype));
}

static const rx_dim *dim_of(rx_context *cx, const rx_kexpr *expr) {
    if (expr->kind == RX_K_LOAD || expr->kind > RX_K_INTRINSIC || !has_dims(expr->dtype))
        return NULL;
    const rx_dim *of[3] = {0};
    for (uint32_t i = 0; i < expr->operands.count && i < 3; i++) {
        of[i] = rx_k_operand(expr, i)->dim;
        if (!of[i]) return NULL;
    }
    switch (expr->kind) {
    case RX_K_INT:
        if (expr->integer < 0 && rx_dtype_kind_of(expr->dtype) == RX_KIND_UINT) return NULL;
        return rx_dim_typed_int(cx, expr->integer, expr->dtype);
    case RX_K_VAR: return rx_dim_symbol(expr->var);
    case RX_K_BINARY: return rx_dim_binary(cx, expr->op, of[0], of[1]);
    case RX_K_NOT: return rx_dim_not(cx, of[0]);
    case RX_K_CAST: return rx_dim_cast(cx, expr->dtype, of[0]);
    case RX_K_SELECT: return rx_dim_choice(cx, RX_DIM_SELECT, of[0], of[1], of[2]);
    case RX_K_IF_THEN_ELSE: return rx_dim_choice(cx, RX_DIM_IF_THEN_ELSE, of[0], of[1], of[2]);
    case RX_K_INTRINSIC: return of[0] ? dim_of_intrinsic(cx, expr->intrinsic, of[0], of[1]) : NULL;
    default: return NULL;
    }
}

rx_kexprs rx_k_exprs(rx_kbuilder *kb, const rx_kexpr *const *items, uint32_t count) {
    return (rx_kexprs){count ? RX_COPY(&kb->cx->arena, items, count) : NULL, count};
}

const rx_kexpr *rx_k_node(rx_kbuilder *kb, rx_kexpr draft, const rx_kexpr *const *operands,
                          uint32_t count) {
    /* The operands follow the node, in the same allocation. */
    rx_kexpr *node = rx_alloc(&kb->cx->arena, sizeof *node + count * sizeof *operands);
    const rx_kexpr **items = count ? (const rx_kexpr **)(node + 1) : NULL;
    *node = draft;
    node->span = kb->span;
    node->operands = (rx_kexprs){items, count};
    node->height = 0;
    for (uint32_t i = 0; i < count; i++) {
        items[i] = operands[i];
        if (operands[i]->height >= node->height) node->height = operands[i]->height + 1;
    }
    const rx_dim *dim = dim_of(kb->cx, node);
    node->dim = dim && dim->kind != RX_DIM_FAULT ? dim : NULL;
    return node;
}

rx_symbol *rx_k_new_var(rx_kbuilder *kb, const rx_name *name, rx_dtype dtype) {
    return rx_symbol_new(kb->cx, name, dtype, kb->span);
}

const rx_kexpr *rx_k_var(rx_kbuilder *kb, rx_symbol *var) {
    rx_kexpr *use = rx_alloc(&kb->cx->arena, sizeof *use);
    *use = (rx_kexpr){RX_K_VAR, .dtype = var->dtype, .span = kb->span,
                      .dim = has_dims(var->dtype) ? rx_dim_symbol(var) : NULL, .var = var};
    return use;
}

static const rx_kexpr *spread(rx_kbuilder *kb, const rx_kexpr *value, rx_dtype dtype) {
    uint32_t lanes = rx_dtype_lanes(dtype);
    return lanes > 1 && rx_dtype_lanes(value->dtype) == 1 ? rx_k_broadcast(kb, value, lanes)
                                                          : value;
}

const rx_kexpr *rx_k_int(rx_kbuilder *kb, int64_t value, rx_dtype dtype) {
    if (rx_dtype_is_real(dtype)) return rx_k_float(kb, (double)value, dtype);
    if (!dtype) dtype = RX_INT32; /* like an opaque value, whose dtype is not known */
    rx_dtype element = rx_k_with_lanes(dtype, 1);
    if (rx_dtype_has_elements(element)) value = rx_int_wrap(element, value);
    rx_kexpr draft = {RX_K_INT, .dtype = element, .integer = value};
    return spread(kb, rx_k_node(kb, draft, NULL, 0), dtype);
}

const rx_kexpr *rx_k_float(rx_kbuilder *kb, double value, rx_dtype dtype) {
    if (!rx_dtype_is_real(dtype)) {
        int64_t whole = 0;
        rx_store_real(RX_INT64, &whole, value);
        return rx_k_int(kb, rx_dtype_kind_of(dtype) == RX_KIND_BOOL ? value != 0 : whole, dtype);
    }
    rx_kexpr draft = {RX_K_FLOAT, .dtype = rx_k_with_lanes(dtype, 1), .real = value};
    return spread(kb, rx_k_node(kb, draft, NULL, 0), dtype);
}

/* The largest finite value of a float format. TVM takes float32's for bfloat16. */
static double largest_real(rx_dtype dtype) {
    if (dtype == RX_FLOAT64) return DBL_MAX;
    if (dtype == RX_FLOAT32 || rx_dtype_kind_of(dtype) == RX_KIND_BFLOAT) return FLT_MAX;
    uint64_t bits = ((uint64_t)1 << (rx_dtype_bits(dtype) - 1)) - 1;
    while (!isfinite(rx_float_decode(dtype, bits))) bits--;
    return rx_float_decode(dtype, bits);
}

const rx_kexpr *rx_k_highest(rx_kbuilder *kb, rx_dtype dtype) {
    if (!rx_dtype_has_elements(dtype)) return NULL;
    if (rx_dtype_is_real(dtype)) return rx_k_float(kb, largest_real(dtype), dtype);
    if (rx_dtype_kind_of(dtype) != RX_KIND_INT) return rx_k_int(kb, -1, dtype);
    return rx_k_int(kb, INT64_MAX >> (64 - rx_dtype_bits(dtype)), dtype);
}

const rx_kexpr *rx_k_lowest(rx_kbuilder *kb, rx_dtype dtype) {
    if (!rx_dtype_has_elements(dtype)) return NULL;
    if (rx_dtype_is_real(dtype)) return rx_k_float(kb, -largest_real(dtype), dtype);
    if (rx_dtype_kind_of(dtype) != RX_KIND_INT) return rx_k_int(kb, 0, dtype);
    return rx_k_int(kb, -(INT64_MAX >> (64 - rx_dtype_bits(dtype))) - 1, dtype);
}

const rx_kexpr *rx_k_from_dim(rx_kbuilder *kb, const rx_dim *dim) {
    if (dim->kind == RX_DIM_INT) return rx_k_int(kb, dim->integer, dim->dtype);
    if (dim->kind == RX_DIM_FLOAT) return rx_k_float(kb, dim->real, dim->dtype);
    if (dim->kind == RX_DIM_SYMBOL) return rx_k_var(kb, dim->symbol);
    if (dim->kind == RX_DIM_FAULT) return rx_k_node(kb, (rx_kexpr){.kind = RX_K_POISON}, NULL, 0);
    const rx_kexpr *operands[3];
    uint32_t count = 0;
    for (; count < 3 && dim->operands[count]; count++)
        operands[count] = rx_k_from_dim(kb, dim->operands[count]);
    rx_kexpr draft = {RX_K_BINARY, .dtype = dim->dtype, .op = dim->kind};
    switch (dim->kind) {
    case RX_DIM_NOT: draft.kind = RX_K_NOT; break;
    case RX_DIM_CAST: draft.kind = RX_K_CAST; break;
    case RX_DIM_SELECT: draft.kind = RX_K_SELECT; break;
    case RX_DIM_IF_THEN_ELSE: draft.kind = RX_K_IF_THEN_ELSE; break;
    case RX_DIM_INTRINSIC:
        draft.intrinsic = rx_find_intrinsic(dim->intrinsic->text);
        draft.kind = draft.intrinsic == RX_INTRINSIC_COUNT ? RX_K_POISON : RX_K_INTRINSIC;
        break;
    default: break;
    }
    return rx_k_node(kb, draft, operands, count);
}

const rx_kexpr *rx_k_cast(rx_kbuilder *kb, rx_dtype dtype, const rx_kexpr *a) {
    if (a->dtype == dtype) return a;
    if (a->kind == RX_K_INT) {
        bool is_huge = a->integer < 0 && rx_dtype_kind_of(a->dtype) == RX_KIND_UINT;
        return is_huge && rx_dtype_is_real(dtype)
                   ? rx_k_float(kb, (double)(uint64_t)a->integer, dtype)
                   : rx_k_int(kb, a->integer, dtype);
    }
    if (a->kind == RX_K_FLOAT) return rx_k_float(kb, a->real, dtype);
    rx_dtype element = rx_k_with_lanes(dtype, 1);
    if (element != dtype && rx_dtype_lanes(a->dtype) == 1)
        return spread(kb, rx_k_cast(kb, element, a), dtype);
    if (a->kind == RX_K_BROADCAST)
        return spread(kb, rx_k_cast(kb, element, rx_k_operand(a, 0)), dtype);
    if (a->kind == RX_K_RAMP && rx_dtype_is_integer(dtype)) {
        return rx_k_ramp(kb, rx_k_cast(kb, element, rx_k_operand(a, 0)),
                         rx_k_cast(kb, element, rx_k_operand(a, 1)), rx_dtype_lanes(dtype));
    }
    return rx_k_node(kb, (rx_kexpr){RX_K_CAST, .dtype = dtype}, &a, 1);
}

const rx_kexpr *rx_k_reinterpret(rx_kbuilder *kb, rx_dtype dtype, const rx_kexpr *a) {
    rx_kexpr draft = {RX_K_INTRINSIC, .dtype = dtype, .intrinsic = RX_I_REINTERPRET};
    return a->dtype == dtype ? a : rx_k_node(kb, draft, &a, 1);
}

static void promote(rx_kbuilder *kb, const rx_kexpr **a, const rx_kexpr **b) {
    if ((*a)->dtype == (*b)->dtype) return;
    *a = spread(kb, *a, (*b)->dtype);
    *b = spread(kb, *b, (*a)->dtype);
    rx_dtype common = rx_promoted_dtype((*a)->dtype, (*b)->dtype);
    *a = rx_k_cast(kb, common, *a);
    *b = rx_k_cast(kb, common, *b);
}

static bool is_foldable(const rx_kexpr *a) {
    return a->kind == RX_K_FLOAT || (a->kind == RX_K_INT && a->dim);
}

/* A literal as arith/ has it. Anything else is a value of which it knows only the dtype. */
static const rx_dim *literal_or_unknown(rx_context *cx, const rx_kexpr *a) {
    if (a->kind == RX_K_FLOAT) return rx_dim_float(cx, a->real, a->dtype);
    return is_foldable(a) ? a->dim : rx_dim_intrinsic(cx, NULL, a->dtype, rx_dim_int(cx, 0), NULL);
}

/* Whether `literal` may settle an operation whose other operand is none: `x + 0` or `x * 1`. */
static bool may_settle(rx_dim_kind op, const rx_kexpr *literal) {
    if (literal->kind != RX_K_INT && literal->kind != RX_K_FLOAT) return false;
    double value = literal->kind == RX_K_INT ? (double)literal->integer : literal->real;
    return value == 0 || (value == 1 && op >= RX_DIM_MUL);
}

/* NULL if nothing folds. What would overflow or divide by 0 is left to the run. */
static const rx_kexpr *fold(rx_kbuilder *kb, rx_dim_kind op, const rx_kexpr *a, const rx_kexpr *b) {
    if (a->kind == RX_K_VAR && b->kind == RX_K_VAR && a->var == b->var)
        return op == RX_DIM_MIN || op == RX_DIM_MAX ? a : NULL;
    if (!(is_foldable(a) && is_foldable(b)) && !may_settle(op, a) && !may_settle(op, b))
        return NULL;
    const rx_dim *left = literal_or_unknown(kb->cx, a), *right = literal_or_unknown(kb->cx, b);
    const rx_dim *folded = rx_dim_binary(kb->cx, op, left, right);
    if (folded->kind <= RX_DIM_FLOAT) return rx_k_from_dim(kb, folded);
    return folded == left ? a : folded == right ? b : NULL;
}

const rx_kexpr *rx_k_binary(rx_kbuilder *kb, rx_dim_kind op, const rx_kexpr *a, const rx_kexpr *b) {
    promote(kb, &a, &b);
    const rx_kexpr *folded = fold(kb, op, a, b);
    if (folded) return folded;
    rx_dtype dtype = op < RX_DIM_EQ ? a->dtype : rx_k_with_lanes(RX_BOOL, rx_dtype_lanes(a->dtype));
    return rx_k_node(kb, (rx_kexpr){RX_K_BINARY, .dtype = dtype, .op = op},
                     (const rx_kexpr *[]){a, b}, 2);
}

bool rx_k_folds(rx_context *cx, const rx_kexpr *binary) {
    return fold(&(rx_kbuilder){.cx = cx}, binary->op, rx_k_operand(binary, 0),
                rx_k_operand(binary, 1)) != NULL;
}

const rx_kexpr *rx_k_negate(rx_kbuilder *kb, const rx_kexpr *a) {
    return rx_k_binary(kb, RX_DIM_MUL, a, rx_k_int(kb, -1, a->dtype));
}

const rx_kexpr *rx_k_abs(rx_kbuilder *kb, const rx_kexpr *a) {
    if (a->kind == RX_K_FLOAT) return rx_k_float(kb, fabs(a->real), a->dtype);
    if (rx_dtype_is_real(a->dtype)) return rx_k_intrinsic(kb, RX_I_FABS, a, NULL);
    if (rx_dtype_kind_of(a->dtype) != RX_KIND_INT) return a;
    const rx_kexpr *zero = rx_k_int(kb, 0, a->dtype);
    const rx_kexpr *opposite = rx_k_binary(kb, RX_DIM_SUB, zero, a);
    if (a->kind == RX_K_INT) return a->integer < 0 ? opposite : a;
    return rx_k_select(kb, rx_k_binary(kb, RX_DIM_GE, a, zero), a, opposite);
}

const rx_kexpr *rx_k_not(rx_kbuilder *kb, const rx_kexpr *a) {
    if (a->kind == RX_K_INT) return rx_k_int(kb, !a->integer, RX_BOOL);
    return rx_k_node(kb, (rx_kexpr){RX_K_NOT, .dtype = a->dtype}, &a, 1);
}

static const rx_kexpr *choice(rx_kbuilder *kb, rx_kexpr_kind kind, const rx_kexpr *condition,
                              const rx_kexpr *then, const rx_kexpr *otherwise) {
    promote(kb, &then, &otherwise);
    if (kind == RX_K_IF_THEN_ELSE && condition->kind == RX_K_INT)
        return condition->integer ? then : otherwise;
    return rx_k_node(kb, (rx_kexpr){kind, .dtype = then->dtype},
                     (const rx_kexpr *[]){condition, then, otherwise}, 3);
}

const rx_kexpr *rx_k_select(rx_kbuilder *kb, const rx_kexpr *condition, const rx_kexpr *then,
                            const rx_kexpr *otherwise) {
    return choice(kb, RX_K_SELECT, condition, then, otherwise);
}

const rx_kexpr *rx_k_if_then_else(rx_kbuilder *kb, const rx_kexpr *condition, const rx_kexpr *then,
                                  const rx_kexpr *otherwise) {
    return choice(kb, RX_K_IF_THEN_ELSE, condition, then, otherwise);
}

static const rx_kexpr *fold_rounding(rx_kbuilder *kb, rx_intrinsic intrinsic, const rx_kexpr *a) {
    if (!rx_dtype_is_real(a->dtype)) return a;
    if (a->kind != RX_K_FLOAT) return NULL;
    double whole = intrinsic == RX_I_FLOOR   ? floor(a->real)
                   : intrinsic == RX_I_CEIL  ? ceil(a->real)
                   : intrinsic == RX_I_TRUNC ? trunc(a->real)
                                             : nearbyint(a->real);
    return rx_k_float(kb, whole, a->dtype);
}

static const rx_kexpr *fold_integers(rx_kbuilder *kb, rx_intrinsic intrinsic, const rx_kexpr *a,
                                     const rx_kexpr *b) {
    if (!b || !is_foldable(b) || b->kind != RX_K_INT) return NULL;
    bool shifts = intrinsic == RX_I_SHIFT_LEFT || intrinsic == RX_I_SHIFT_RIGHT;
    if (shifts && b->integer == 0) return a;
    if (intrinsic == RX_I_TRUNCMOD && b->integer == 1) return rx_k_int(kb, 0, a->dtype);
    if (!is_foldable(a) || (shifts && (uint64_t)b->integer > 63)) return NULL;
    int64_t x = a->integer, y = b->integer;
    switch (intrinsic) {
    case RX_I_SHIFT_LEFT: return rx_k_int(kb, (int64_t)((uint64_t)x << y), a->dtype);
    case RX_I_SHIFT_RIGHT: return rx_k_int(kb, x >> y, a->dtype);
    case RX_I_BITWISE_AND: return rx_k_int(kb, x & y, a->dtype);
    case RX_I_BITWISE_OR: return rx_k_int(kb, x | y, a->dtype);
    case RX_I_BITWISE_XOR: return rx_k_int(kb, x ^ y, a->dtype);
    default: return y > 0 ? rx_k_int(kb, x % y, a->dtype) : NULL;
    }
}

const rx_kexpr *rx_k_intrinsic(rx_kbuilder *kb, rx_intrinsic intrinsic, const rx_kexpr *a,
                               const rx_kexpr *b_or_null) {
    const rx_kexpr *b = b_or_null, *folded = NULL;
    rx_intrinsic_typing typing = rx_intrinsics[intrinsic].typing;
    uint32_t lanes = rx_dtype_lanes(a->dtype);
    if (b && typing != RX_TYPING_REAL) promote(kb, &a, &b);
    rx_dtype dtype = a->dtype;
    switch (typing) {
    case RX_TYPING_ROUNDING: folded = fold_rounding(kb, intrinsic, a); break;
    case RX_TYPING_INTEGER:
    case RX_TYPING_BITS: folded = fold_integers(kb, intrinsic, a, b); break;
    case RX_TYPING_HINT: folded = a->kind == RX_K_INT ? a : NULL; break;
    case RX_TYPING_COUNT: dtype = rx_k_with_lanes(RX_INT32, lanes); break;
    case RX_TYPING_TEST:
        dtype = rx_k_with_lanes(RX_BOOL, lanes);
        if (a->kind == RX_K_FLOAT || !rx_dtype_is_real(a->dtype))
            folded = rx_k_int(kb, a->kind == RX_K_FLOAT && isnan(a->real), dtype);
        if (rx_dtype_bits(a->dtype) == 16) a = rx_k_cast(kb, rx_k_with_lanes(RX_FLOAT32, lanes), a);
        break;
    default: break;
    }
    rx_kexpr draft = {RX_K_INTRINSIC, .dtype = dtype, .intrinsic = intrinsic};
    return folded ? folded : rx_k_node(kb, draft, (const rx_kexpr *[]){a, b}, b ? 2 : 1);
}

const rx_kexpr *rx_k_load(rx_kbuilder *kb, const rx_kbuffer *buffer,
                          const rx_kexpr *const *indices) {
    uint32_t rank = buffer->shape.count;
    uint32_t lanes = rank ? rx_dtype_lanes(indices[rank - 1]->dtype) : 1;
    rx_dtype dtype =
        rx_k_with_lanes(buffer->dtype, rx_dtype_lanes(buffer->dtype) * (lanes ? lanes : 1));
    return rx_k_node(kb, (rx_kexpr){RX_K_LOAD, .dtype = dtype, .buffer = buffer}, indices, rank);
}

const rx_kexpr *rx_k_ramp(rx_kbuilder *kb, const rx_kexpr *base, const rx_kexpr *stride,
                          uint32_t lanes) {
    const rx_kexpr *operands[] = {base, rx_k_cast(kb, base->dtype, stride),
                                  rx_k_int(kb, lanes, RX_INT32)};
    return rx_k_node(kb, (rx_kexpr){RX_K_RAMP, .dtype = rx_k_with_lanes(base->dtype, lanes)},
                     operands, 3);
}

const rx_kexpr *rx_k_broadcast(rx_kbuilder *kb, const rx_kexpr *value, uint32_t lanes) {
    return rx_k_node(kb, (rx_kexpr){RX_K_BROADCAST, .dtype = rx_k_with_lanes(value->dtype, lanes)},
                     (const rx_kexpr *[]){value, rx_k_int(kb, lanes, RX_INT32)}, 2);
}
