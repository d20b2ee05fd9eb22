/* Operators on the matching elements of several tensors. */
#include "ops/te/te.h"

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
        const rx_sinfo *operand = rx_arg(in, i);
        if (!rx_is_any_tensor(operand) && operand->kind != RX_S_PRIM) rx_reject_kind(in, i);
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

/* A function of floats, which integers go through as float64. */
static rx_scalar real_function(rx_te *te, rx_intrinsic function, rx_scalar a, rx_scalar b) {
    rx_dtype dtype = rx_dtype_is_real(a->dtype) ? a->dtype : RX_FLOAT64;
    return rx_k_intrinsic(&te->kb, function, rx_cast(te, dtype, a), rx_cast(te, dtype, b));
}

static rx_scalar power(rx_te *te, rx_scalar a, rx_scalar b) {
    return real_function(te, RX_I_POW, a, b);
}

static rx_scalar angle(rx_te *te, rx_scalar a, rx_scalar b) {
    return real_function(te, RX_I_ATAN2, a, b);
}

static rx_scalar log_add_exp(rx_te *te, rx_scalar a, rx_scalar b) {
    rx_dtype dtype = rx_dtype_is_real(a->dtype) ? a->dtype : RX_FLOAT64;
    rx_scalar first = rx_math(te, RX_I_EXP, rx_cast(te, dtype, a));
    return rx_math(te, RX_I_LOG, rx_plus(te, first, rx_math(te, RX_I_EXP, rx_cast(te, dtype, b))));
}

/* A kernel's `//` and `%` take no bools. */
static rx_scalar as_integer(rx_te *te, rx_scalar x) {
    return x->dtype == RX_BOOL ? rx_cast(te, RX_INT32, x) : x;
}

static rx_scalar floor_divide(rx_te *te, rx_scalar a, rx_scalar b) {
    rx_scalar ratio = rx_over(te, a, b);
    return rx_dtype_is_real(ratio->dtype) ? rx_math(te, RX_I_FLOOR, ratio)
                                          : rx_quotient(te, as_integer(te, a), as_integer(te, b));
}

static rx_scalar floor_mod(rx_te *te, rx_scalar a, rx_scalar b) {
    rx_scalar whole = floor_divide(te, a, b);
    return rx_dtype_is_real(whole->dtype) ? rx_minus(te, a, rx_times(te, whole, b))
                                          : rx_modulo(te, as_integer(te, a), as_integer(te, b));
}

static rx_scalar truncated_mod(rx_te *te, rx_scalar a, rx_scalar b) {
    if (rx_dtype_is_real(a->dtype) || rx_dtype_is_real(b->dtype))
        return real_function(te, RX_I_FMOD, a, b);
    return rx_k_intrinsic(&te->kb, RX_I_TRUNCMOD, a, b);
}

static rx_scalar logical_and(rx_te *te, rx_scalar a, rx_scalar b) {
    return rx_both(te, rx_cast(te, RX_BOOL, a), rx_cast(te, RX_BOOL, b));
}

static rx_scalar logical_or(rx_te *te, rx_scalar a, rx_scalar b) {
    return rx_either(te, rx_cast(te, RX_BOOL, a), rx_cast(te, RX_BOOL, b));
}

/* TVM takes integers bit by bit. */
static rx_scalar logical_xor(rx_te *te, rx_scalar a, rx_scalar b) {
    if (rx_dtype_is_real(a->dtype) || rx_dtype_is_real(b->dtype))
        return rx_differs(te, rx_cast(te, RX_BOOL, a), rx_cast(te, RX_BOOL, b));
    return rx_k_intrinsic(&te->kb, RX_I_BITWISE_XOR, a, b);
}

/* The entry's variant is the function. */
static rx_scalar on_bits(rx_te *te, rx_scalar a, rx_scalar b) {
    return rx_k_intrinsic(&te->kb, te->in->op->variant, a, b);
}

/* The entry's variant is the operator. */
static rx_scalar infix(rx_te *te, rx_scalar a, rx_scalar b) {
    return rx_k_binary(&te->kb, te->in->op->variant, a, b);
}

static rx_te_tensor define_pairs(rx_te *te, rx_binary_formula formula) {
    if (te->result->kind == RX_S_PRIM) return rx_decline(te, "neither operand is a tensor");
    /* At most one constant is written into the kernel, and that is the second if it can be. */
    bool second_is_literal = rx_scalar_constant(rx_operand(te->in, X2));
    rx_te_tensor a = second_is_literal ? rx_input(te, X1) : rx_input_or_literal(te, X1);
    rx_te_tensor b = rx_input_or_literal(te, X2);
    rx_stage *c = rx_begin_stage(te, rx_joined_name(te->kb.cx, "T_", te->in->op->name)->text,
                                 rx_result_shape(te));
    rx_scalar left = rx_broadcast_element(te, a, c->shape, c->at);
    rx_scalar right = rx_broadcast_element(te, b, c->shape, c->at);
    return rx_define(c, rx_cast(te, te->result->dtype, formula(te, left, right)));
}

#define DEFINE_BY(formula)                                                                         \
    static rx_te_tensor define_##formula(rx_te *te) { return define_pairs(te, formula); }
DEFINE_BY(infix)
DEFINE_BY(on_bits)
DEFINE_BY(power)
DEFINE_BY(angle)
DEFINE_BY(log_add_exp)
DEFINE_BY(floor_divide)
DEFINE_BY(floor_mod)
DEFINE_BY(truncated_mod)
DEFINE_BY(logical_and)
DEFINE_BY(logical_or)
DEFINE_BY(logical_xor)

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

static rx_te_tensor define_where(rx_te *te) {
    rx_stage *y = rx_begin_stage(te, "T_where", rx_result_shape(te));
    rx_scalar parts[3];
    for (int i = X1; i <= X3; i++)
        parts[i] = rx_broadcast_element(te, rx_input(te, i), y->shape, y->at);
    return rx_define(y,
                     rx_cast(te, te->result->dtype, rx_select(te, parts[0], parts[1], parts[2])));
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

static rx_te_tensor define_fma(rx_te *te) {
    rx_stage *y = rx_begin_stage(te, "T_fma", rx_result_shape(te));
    rx_scalar parts[3];
    for (int i = X1; i <= X3; i++) parts[i] = rx_element(te, rx_input(te, i), y->at);
    return rx_define(y, rx_plus(te, rx_times(te, parts[0], parts[1]), parts[2]));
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
#define BINARY(name, summary, rule, more, ...)                                                     \
    RX_OP(name, summary, two, rule, BROADCASTS(more), .sharding = RX_SHARDING_BROADCAST,           \
          __VA_ARGS__)
#define ARITHMETIC(name, summary, ...) BINARY(name, summary, infer_arithmetic, 0, __VA_ARGS__)
#define COMPARISON(name, summary, ...) BINARY(name, summary, infer_comparison, 0, __VA_ARGS__)
#define LOGICAL(name, summary, ...) BINARY(name, summary, infer_arithmetic, RX_ON_BITS, __VA_ARGS__)
#define BITWISE(name, summary, function)                                                           \
    BINARY(name, summary, infer_bitwise, RX_ON_BITS, .define = define_on_bits,                     \
           .variant = (function))
#define INFIX(op) .define = define_infix, .variant = (op)

static const rx_op ops[] = {
    ARITHMETIC("add", "Sum, also written `x1 + x2`; shapes broadcast.", INFIX(RX_DIM_ADD)),
    ARITHMETIC("subtract", "Difference, also written `x1 - x2`; shapes broadcast.",
               INFIX(RX_DIM_SUB)),
    ARITHMETIC("multiply", "Product, also written `x1 * x2`; shapes broadcast.", INFIX(RX_DIM_MUL)),
    ARITHMETIC("divide", "Quotient, also written `x1 / x2`; shapes broadcast.", INFIX(RX_DIM_DIV)),
    ARITHMETIC("floor_divide", "Quotient rounded down, also written `x1 // x2`; shapes broadcast.",
               .define = define_floor_divide),
    ARITHMETIC("mod", "Remainder with the sign of `x1`, also written `x1 % x2`; shapes broadcast.",
               .define = define_truncated_mod),
    ARITHMETIC("floor_mod", "Remainder with the sign of `x2`; shapes broadcast.",
               .define = define_floor_mod),
    ARITHMETIC("power", "Power, also written `x1 ** x2`; shapes broadcast.",
               .define = define_power),
    RX_OP("atan2", "The angle of the point (x2, x1); shapes broadcast.", two, infer_arithmetic,
          BROADCASTS(0), .define = define_angle),
    RX_OP("log_add_exp", "log(exp(x1) + exp(x2)); shapes broadcast.", two, infer_arithmetic,
          BROADCASTS(0), .define = define_log_add_exp),
    ARITHMETIC("minimum", "The smaller of each pair; shapes broadcast.", INFIX(RX_DIM_MIN)),
    ARITHMETIC("maximum", "The larger of each pair; shapes broadcast.", INFIX(RX_DIM_MAX)),
    COMPARISON("equal", "Whether each pair is equal, as bool; shapes broadcast.", INFIX(RX_DIM_EQ)),
    COMPARISON("not_equal", "Whether each pair differs, as bool; shapes broadcast.",
               INFIX(RX_DIM_NE)),
    COMPARISON("less", "`x1 < x2`, as bool; shapes broadcast.", INFIX(RX_DIM_LT)),
    COMPARISON("less_equal", "`x1 <= x2`, as bool; shapes broadcast.", INFIX(RX_DIM_LE)),
    COMPARISON("greater", "`x1 > x2`, as bool; shapes broadcast.", INFIX(RX_DIM_GT)),
    COMPARISON("greater_equal", "`x1 >= x2`, as bool; shapes broadcast.", INFIX(RX_DIM_GE)),
    LOGICAL("logical_and", "Logical and; shapes broadcast.", .define = define_logical_and),
    LOGICAL("logical_or", "Logical or; shapes broadcast.", .define = define_logical_or),
    LOGICAL("logical_xor", "Logical exclusive or; shapes broadcast.", .define = define_logical_xor),
    BITWISE("bitwise_and", "And of the bits of integers or bools; shapes broadcast.",
            RX_I_BITWISE_AND),
    BITWISE("bitwise_or", "Or of the bits of integers or bools; shapes broadcast.",
            RX_I_BITWISE_OR),
    BITWISE("bitwise_xor", "Exclusive or of the bits of integers or bools; shapes broadcast.",
            RX_I_BITWISE_XOR),
    BITWISE("left_shift", "Shifts integers left by `x2` bits; shapes broadcast.", RX_I_SHIFT_LEFT),
    BITWISE("right_shift", "Shifts integers right by `x2` bits; shapes broadcast.",
            RX_I_SHIFT_RIGHT),
    RX_OP("where", "`x1` where the bool `condition` holds, else `x2`; shapes broadcast.", where,
          infer_where, BROADCASTS(0), .define = define_where),
    RX_OP("ewise_fma", "x1 * x2 + x3, for three tensors of one shape.", three, infer_fma,
          .traits = RX_ELEMENTWISE, .fusion = RX_FUSION_ELEMENTWISE, .define = define_fma,
          .form = RX_FORM_ONLY_TO_RUN),
    RX_OP("masked_fill",
          "Short for `R.where(mask, R.full_like(x, value), x)`; TVM has it only in `relax.op`.",
          masked, NULL, .python = &rx_masked_fill_form),
};

RX_DEFINE_FAMILY(binary, "Elementwise on several tensors", ops);
