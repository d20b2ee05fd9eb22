/* Tensor expressions: how a definition says what its operator computes. It names its inputs, then
 * gives each stage as a formula for one element. For a product of matrices:
 *
 *     rx_te_tensor a = rx_input(te, X1), b = rx_input(te, X2);
 *     rx_stage *c = rx_begin_stage(te, "matmul", rx_result_shape(te));
 *     rx_scalar i = c->at[0], j = c->at[1], k = rx_reduce_axis(c, "k", a->shape.dims[1]);
 *     return rx_reduce(c, RX_DIM_ADD, rx_times(te, RX_AT(te, a, i, k), RX_AT(te, b, k, j)));
 *
 * Each stage becomes one loop nest and block, in the order that they end, and any that is no output
 * gets a buffer of its own. The rule has checked the call, and all shapes and dtypes are known. A
 * definition returns its output, or NULL after giving several, a replacement or a refusal. */
#ifndef RX_OPS_TE_TE_H
#define RX_OPS_TE_TE_H
#include "ops/te/scalar.h"

/* Inputs. They become the kernel's parameters in the order that they are asked for. */

/* A Tensor operand, by parameter. A Prim is a scalar. */
rx_te_tensor rx_input(rx_te *te, int param);
/* The same, but a constant of rank 0 is written into the kernel. */
rx_te_tensor rx_input_or_literal(rx_te *te, int param);
/* Each field of a Tuple operand, or a Tensor operand as the only one. */
const rx_te_tensor *rx_input_fields(rx_te *te, int param, uint32_t *count);
/* A Shape operand of known rank. One that is a variable gives new symbols. */
rx_te_shape rx_input_shape(rx_te *te, int param);
/* The value of a Prim operand. */
rx_scalar rx_input_scalar(rx_te *te, int param);
rx_te_tensor rx_scalar_tensor(rx_te *te, rx_scalar value);
/* A float attribute, in this dtype. */
static inline rx_scalar rx_setting(rx_te *te, const char *name, rx_dtype dtype) {
    return rx_number(te, rx_attr_of(te->in, name)->real, dtype);
}

/* Results */

static inline rx_te_shape rx_tensor_shape(const rx_sinfo *tensor) {
    return (rx_te_shape){tensor->rank, tensor->dims};
}
static inline rx_te_shape rx_result_shape(const rx_te *te) { return rx_tensor_shape(te->result); }

/* The next of several outputs. It is copied if it is an input, or has the wrong dtype. */
void rx_output(rx_te *te, rx_te_tensor tensor);
/* These two return NULL, for `return rx_decline(...)`. */
rx_te_tensor rx_replace_call(rx_te *te, rx_expr *replacement);
RX_PRINTF(2) rx_te_tensor rx_decline(rx_te *te, const char *format, ...);
/* New symbols for `count` extents that depend on elements. `define` gives them as a vector of
 * int64, in a kernel of its own that is called `name`. */
rx_dims rx_sizes_from_data(rx_te *te, const char *name, rx_te_tensor (*define)(rx_te *te),
                           uint32_t count);

/* Elements */

/* There is an index for each axis, of any integer dtype. */
rx_scalar rx_element(rx_te *te, rx_te_tensor tensor, const rx_scalar *indices);
#define RX_AT(te, tensor, ...) rx_element(te, tensor, (rx_scalar[]){__VA_ARGS__})
/* The element that broadcasts to `indices` of `shape`. */
rx_scalar rx_broadcast_element(rx_te *te, rx_te_tensor tensor, rx_te_shape shape,
                               const rx_scalar *indices);

static inline rx_scalar rx_extent(rx_te *te, rx_te_tensor tensor, int32_t axis) {
    return rx_scalar_of(te, tensor->shape.dims[axis]);
}

/* Arrays of indices are temporary. This one is not filled in. */
rx_scalar *rx_new_indices(rx_te *te, int32_t count);
/* A copy of `count` indices, with `index` at `axis`. */
rx_scalar *rx_indices_with(rx_te *te, const rx_scalar *indices, int32_t count, int32_t axis,
                           rx_scalar index);
rx_scalar *rx_indices_without(rx_te *te, const rx_scalar *indices, int32_t count, int32_t axis);
/* Between the indices of an element and its position in row-major order. */
rx_scalar rx_ravel(rx_te *te, rx_te_shape shape, const rx_scalar *indices);
rx_scalar *rx_unravel(rx_te *te, rx_te_shape shape, rx_scalar position);

/* A copy of `shape` with `extent` at `axis`. */
rx_te_shape rx_shape_with(rx_te *te, rx_te_shape shape, int32_t axis, const rx_dim *extent);
rx_te_shape rx_vector_shape(rx_te *te, const rx_dim *length);

/* Stages */

typedef struct {
    rx_te *te;
    const char *name;
    rx_te_shape shape;
    const rx_scalar *at; /* the indices of the element */
    RX_VEC(rx_kaxis) axes;
    RX_VEC(rx_te_tensor) accumulators;
    RX_VEC(const rx_kstmt *) inits;
    rx_kattrs attrs;      /* of its block */
    bool reduces_nothing; /* an axis of its reduction has extent 0 */
} rx_stage;

rx_stage *rx_begin_stage(rx_te *te, const char *name, rx_te_shape shape);
/* Ends it: each element is `value`. */
rx_te_tensor rx_define(rx_stage *stage, rx_scalar value);

/* An index from 0 to `extent` to reduce over. */
rx_scalar rx_reduce_axis(rx_stage *stage, const char *name, const rx_dim *extent);
/* Ends it: each element is `value` reduced by RX_DIM_ADD, RX_DIM_MUL, RX_DIM_MIN or RX_DIM_MAX. */
rx_te_tensor rx_reduce(rx_stage *stage, rx_dim_kind op, rx_scalar value);

/* Any other reduction, of one or more tensors at once. Each begins as `start`, and its element at
 * `stage->at` is its value so far. */
rx_te_tensor rx_accumulator(rx_stage *stage, const char *name, rx_scalar start);
/* Ends it: `next` has the value of each accumulator after one step. */
void rx_accumulate(rx_stage *stage, const rx_scalar *next);

/* Whole stages, as TVM's library of them has them (library.c) */

typedef rx_scalar (*rx_unary_formula)(rx_te *te, rx_scalar x);
typedef rx_scalar (*rx_binary_formula)(rx_te *te, rx_scalar a, rx_scalar b);

rx_te_tensor rx_map_elements(rx_te *te, const char *name, rx_te_tensor x, rx_unary_formula formula);
/* The two broadcast. */
rx_te_tensor rx_zip_elements(rx_te *te, const char *name, rx_te_tensor a, rx_te_tensor b,
                             rx_binary_formula formula);
static inline rx_te_tensor rx_added(rx_te *te, rx_te_tensor a, rx_te_tensor b) {
    return rx_zip_elements(te, "T_add", a, b, rx_plus);
}
static inline rx_te_tensor rx_multiplied(rx_te *te, rx_te_tensor a, rx_te_tensor b) {
    return rx_zip_elements(te, "T_multiply", a, b, rx_times);
}
/* `function` of each element. */
rx_te_tensor rx_applied(rx_te *te, rx_intrinsic function, rx_te_tensor x);
rx_te_tensor rx_converted(rx_te *te, rx_te_tensor x, rx_dtype dtype);
rx_te_tensor rx_reshaped(rx_te *te, rx_te_tensor x, rx_te_shape shape);
/* What is added to an axis at each end; it may be negative. */
typedef struct {
    const rx_dim *before, *after;
} rx_margin;
/* A margin of 0 for each axis, to be filled in. */
rx_margin *rx_new_margins(rx_te *te, int32_t rank);
rx_te_shape rx_padded_shape(rx_te *te, rx_te_shape shape, const rx_margin *margins);
rx_te_tensor rx_padded(rx_te *te, const char *name, rx_te_tensor x, const rx_margin *margins,
                       rx_scalar fill);
/* Axis `i` of the result is axis `order[i]` of `x`. */
rx_te_tensor rx_transposed(rx_te *te, rx_te_tensor x, const int32_t *order);

/* `values[i]` for the last `i` whose `starts[i]`, which rise, is not past `index`. Only that value
 * is computed. Without `starts` they are 0, 1, 2 and so on. */
rx_scalar rx_piecewise(rx_te *te, rx_scalar index, const rx_scalar *starts_or_null,
                       const rx_scalar *values, uint32_t count);
/* The extent of the axis `axis` of `shape`. */
rx_scalar rx_extent_at(rx_te *te, rx_te_shape shape, rx_scalar axis);
/* A negative index counts from the end. */
rx_scalar rx_from_start(rx_te *te, rx_scalar index, rx_scalar extent);

/* The axes of a reduction. */
typedef struct {
    const bool *is_reduced; /* for each axis */
    bool keeps_axes;        /* they stay, with an extent of 1 */
} rx_reduction;

/* These read an attribute of one axis or a list, where None stands for all. */
const bool *rx_listed_axes(rx_te *te, const rx_attr *axes, int32_t rank);
rx_reduction rx_reduction_of(rx_te *te, const rx_attr *axes, int32_t rank, bool keeps_axes);
/* The number of elements that each result takes in. */
const rx_dim *rx_reduced_count(rx_te *te, rx_te_shape shape, rx_reduction over);
/* A stage for reducing a tensor of `shape`. `*from` is set to the indices into that tensor. */
rx_stage *rx_begin_reduction(rx_te *te, const char *name, rx_te_shape shape, rx_reduction over,
                             const rx_scalar **from);
rx_te_tensor rx_reduced(rx_te *te, rx_dim_kind op, rx_te_tensor x, rx_reduction over);

rx_te_tensor rx_averaged(rx_te *te, rx_te_tensor x, rx_reduction over);
/* The indices into a reduction, without its axes, of what took in the element at `indices`. */
rx_scalar *rx_kept_indices(rx_te *te, const rx_scalar *indices, int32_t rank, rx_reduction over);

/* `name` followed by `suffix`, for a stage that is named after a tensor. */
const char *rx_name_after(rx_te *te, rx_te_tensor tensor, const char *suffix);

#endif
