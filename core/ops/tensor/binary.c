/* Operators on the matching elements of several tensors. */
#include "ops/rule.h"

enum { X1, X2, X3 };

static int32_t larger_rank(int32_t a, int32_t b) {
    return a == RX_UNKNOWN_RANK || b == RX_UNKNOWN_RANK ? RX_UNKNOWN_RANK : a > b ? a : b;
}

/* A Prim beside a Tensor counts as the shape (1,). */
static rx_extents extents_or_one(rx_infer *in, int param) {
    const rx_sinfo *sinfo = rx_arg(in, param);
    if (sinfo->kind != RX_S_PRIM) return (rx_extents){param, sinfo->rank, rx_known_dims(sinfo)};
    const rx_dim **one = rx_new_dims(in, 1);
    *one = rx_lit(in, 1);
    return (rx_extents){param, 1, one};
}

static bool require_numbers(rx_infer *in) {
    for (int i = X1; i <= X2 && !in->failed; i++) {
        rx_sinfo_kind kind = rx_arg(in, i)->kind;
        if (kind != RX_S_TENSOR && kind != RX_S_PRIM && kind != RX_S_DTENSOR) rx_reject_kind(in, i);
    }
    return !in->failed;
}

static const rx_sinfo *broadcast(rx_infer *in, rx_dtype dtype) {
    const rx_sinfo *left = rx_arg(in, X1), *right = rx_arg(in, X2);
    if (left->kind == RX_S_PRIM && right->kind == RX_S_PRIM)
        return rx_sinfo_prim(in->cx, dtype, NULL);
    if (left == right && !left->shape_var) return rx_result_like(in, left, dtype);

    rx_join_vdevices(in, X1, X2);
    rx_extents a = extents_or_one(in, X1), b = extents_or_one(in, X2);
    rx_dims dims = a.dims && b.dims ? rx_broadcast(in, a, b) : NULL;
    if (!dims && left->shape_var && left->shape_var == right->shape_var)
        return rx_result_like(in, left, dtype);
    return rx_result(in, dtype, larger_rank(a.rank, b.rank), dims);
}

static const rx_sinfo *infer_arithmetic(rx_infer *in) {
    return require_numbers(in) ? broadcast(in, rx_join_dtypes(in, X1, X2)) : NULL;
}

static const rx_sinfo *infer_comparison(rx_infer *in) {
    return require_numbers(in) ? broadcast(in, RX_BOOL) : NULL;
}

static const rx_sinfo *infer_bitwise(rx_infer *in) {
    if (!require_numbers(in)) return NULL;
    rx_dtype dtype = rx_join_dtypes(in, X1, X2);
    if (rx_require_bits(in, X1)) rx_require_bits(in, X2);
    return broadcast(in, dtype);
}

/* Sets the device of a result of three operands, and says whether one variable is all their shapes.
 */
static bool join_three(rx_infer *in) {
    const rx_sinfo *all[] = {rx_arg(in, X1), rx_arg(in, X2), rx_arg(in, X3)};
    rx_share_vdevice(in, all, RX_COUNT(all));
    const rx_var *shape = all[0]->shape_var;
    return shape && shape == all[1]->shape_var && shape == all[2]->shape_var;
}

static const rx_sinfo *infer_where(rx_infer *in) {
    enum { CONDITION, THEN, OTHERWISE };
    const rx_sinfo *condition = rx_arg(in, CONDITION);
    if (rx_require_known(in, CONDITION, condition->dtype != RX_VOID, "dtype") &&
        condition->dtype != RX_BOOL)
        rx_fault_dtype(in, RX_TVM_RULE, CONDITION, "a bool condition");
    rx_dtype dtype = rx_join_dtypes(in, THEN, OTHERWISE);
    if (join_three(in)) return rx_result_like(in, condition, dtype);

    rx_extents c = rx_extents_of(in, CONDITION), a = rx_extents_of(in, THEN),
               b = rx_extents_of(in, OTHERWISE);
    rx_extents values = {THEN, larger_rank(a.rank, b.rank), NULL};
    if (a.dims && b.dims) values.dims = rx_broadcast_checked(in, rx_tvm_rule_if(c.dims), a, b);
    /* Pair by pair, so that an error names the two that clash. */
    if (c.dims && a.dims) rx_broadcast_checked(in, rx_tvm_rule_if(values.dims), c, a);
    if (c.dims && b.dims) rx_broadcast_checked(in, rx_tvm_rule_if(values.dims), c, b);
    rx_dims dims = c.dims && values.dims && !in->diag ? rx_broadcast(in, c, values) : NULL;
    return rx_result(in, dtype, larger_rank(c.rank, values.rank), dims);
}

static const rx_sinfo *infer_fma(rx_infer *in) {
    bool has_dtypes = true, has_dims = true;
    int32_t rank = RX_UNKNOWN_RANK;
    for (int i = X1; i <= X3; i++) {
        has_dtypes &= rx_arg(in, i)->dtype != RX_VOID;
        has_dims &= rx_arg(in, i)->dims != NULL;
        if (rank == RX_UNKNOWN_RANK) rank = rx_arg(in, i)->rank;
    }
    for (int b = X2; b <= X3; b++) {
        for (int a = X1; a < b; a++) {
            if (!rx_require_same_rank(in, RX_TVM_RULE, a, b)) return NULL;
            if (has_dtypes) rx_require_same_dtype(in, a, b);
            rx_dims left = rx_arg(in, a)->dims, right = rx_arg(in, b)->dims;
            for (int32_t i = 0; left && right && i < rank; i++) {
                if (!has_dims)
                    rx_require_same_extent(in, RX_BEYOND_TVM, a, i, b, i);
                else if (!rx_dims_equal(in->cx, left[i], right[i]))
                    rx_fault_extents(in, RX_TVM_RULE, a, i, b, i);
            }
        }
    }
    rx_dtype dtype = has_dtypes ? rx_arg(in, X1)->dtype : RX_VOID;
    if (join_three(in) || has_dims) return rx_result_like(in, rx_arg(in, X1), dtype);
    return rx_result(in, dtype, rank, NULL);
}

#define OPERAND(kind, ...) RX_PARAM(kind, __VA_ARGS__, .flags = RX_ANY_SHAPE | RX_BY_POSITION)

static const rx_param two[] = {OPERAND(EXPR, "x1", .words = "Tensor or Prim"),
                               OPERAND(EXPR, "x2", .words = "Tensor or Prim")};
static const rx_param where[] = {RX_TENSOR("condition"),
                                 RX_PARAM(TENSOR, "x1", .flags = RX_ANY_SHAPE),
                                 RX_PARAM(TENSOR, "x2", .flags = RX_ANY_SHAPE)};
static const rx_param three[] = {RX_UNNAMED("x1"), RX_UNNAMED("x2"), RX_UNNAMED("x3")};
static const rx_param masked[] = {RX_UNNAMED("x"), RX_TENSOR("mask"), RX_TENSOR("value")};

#define BROADCASTS(more)                                                                           \
    .traits = RX_ELEMENTWISE | RX_BROADCASTS | (more), .fusion = RX_FUSION_BROADCAST
#define BINARY(name, summary, rule, more)                                                          \
    RX_OP(name, summary, two, rule, BROADCASTS(more), .sharding = RX_SHARDING_BROADCAST)
#define ARITHMETIC(name, summary) BINARY(name, summary, infer_arithmetic, 0)
#define COMPARISON(name, summary) BINARY(name, summary, infer_comparison, 0)
#define LOGICAL(name, summary) BINARY(name, summary, infer_arithmetic, RX_ON_BITS)
#define BITWISE(name, summary) BINARY(name, summary, infer_bitwise, RX_ON_BITS)

static const rx_op ops[] = {
    ARITHMETIC("add", "Sum, also written `x1 + x2`; shapes broadcast."),
    ARITHMETIC("subtract", "Difference, also written `x1 - x2`; shapes broadcast."),
    ARITHMETIC("multiply", "Product, also written `x1 * x2`; shapes broadcast."),
    ARITHMETIC("divide", "Quotient, also written `x1 / x2`; shapes broadcast."),
    ARITHMETIC("floor_divide", "Quotient rounded down, also written `x1 // x2`; shapes broadcast."),
    ARITHMETIC("mod", "Remainder with the sign of `x1`, also written `x1 % x2`; shapes broadcast."),
    ARITHMETIC("floor_mod", "Remainder with the sign of `x2`; shapes broadcast."),
    ARITHMETIC("power", "Power, also written `x1 ** x2`; shapes broadcast."),
    RX_OP("atan2", "The angle of the point (x2, x1); shapes broadcast.", two, infer_arithmetic,
          BROADCASTS(0)),
    RX_OP("log_add_exp", "log(exp(x1) + exp(x2)); shapes broadcast.", two, infer_arithmetic,
          BROADCASTS(0)),
    ARITHMETIC("minimum", "The smaller of each pair; shapes broadcast."),
    ARITHMETIC("maximum", "The larger of each pair; shapes broadcast."),
    COMPARISON("equal", "Whether each pair is equal, as bool; shapes broadcast."),
    COMPARISON("not_equal", "Whether each pair differs, as bool; shapes broadcast."),
    COMPARISON("less", "`x1 < x2`, as bool; shapes broadcast."),
    COMPARISON("less_equal", "`x1 <= x2`, as bool; shapes broadcast."),
    COMPARISON("greater", "`x1 > x2`, as bool; shapes broadcast."),
    COMPARISON("greater_equal", "`x1 >= x2`, as bool; shapes broadcast."),
    LOGICAL("logical_and", "Logical and; shapes broadcast."),
    LOGICAL("logical_or", "Logical or; shapes broadcast."),
    LOGICAL("logical_xor", "Logical exclusive or; shapes broadcast."),
    BITWISE("bitwise_and", "And of the bits of integers or bools; shapes broadcast."),
    BITWISE("bitwise_or", "Or of the bits of integers or bools; shapes broadcast."),
    BITWISE("bitwise_xor", "Exclusive or of the bits of integers or bools; shapes broadcast."),
    BITWISE("left_shift", "Shifts integers left by `x2` bits; shapes broadcast."),
    BITWISE("right_shift", "Shifts integers right by `x2` bits; shapes broadcast."),
    RX_OP("where", "`x1` where the bool `condition` holds, else `x2`; shapes broadcast.", where,
          infer_where, BROADCASTS(0)),
    RX_OP("ewise_fma", "x1 * x2 + x3, for three tensors of one shape.", three, infer_fma,
          .traits = RX_ELEMENTWISE, .fusion = RX_FUSION_ELEMENTWISE),
    RX_OP("masked_fill",
          "Short for `R.where(mask, R.full_like(x, value), x)`; TVM has it only in `relax.op`.",
          masked, NULL, .python = &rx_masked_fill_form),
};

RX_DEFINE_FAMILY(binary, "Elementwise on several tensors", ops);
