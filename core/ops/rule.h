/* What a rule works with. It reads operands by the index of their parameter and attributes by name,
 * and changes neither. It never meets poison or an argument of the wrong kind, and its result is
 * checked for overflow, negative extents and too high a rank, so it holds only the mathematics. */
#ifndef RX_OPS_RULE_H
#define RX_OPS_RULE_H
#include <inttypes.h>

#include "arith/prove.h"
#include "ir/build.h"
#include "ir/origin.h"
#include "ops/entry.h"
#include "ops/extent.h"
#include "sinfo/describe.h"

typedef const rx_dim *const *rx_dims;

struct rx_infer {
    rx_context *cx;
    const rx_op *op;
    const rx_call *call;
    const rx_vdevice *vdevice; /* of the result; it starts as the first Tensor operand's */

    /* For messages. */
    rx_dialect dialect;
    rx_span callee;
    rx_span (*locate)(const rx_infer *in, int param); /* empty if the argument was not written */

    bool failed;           /* TVM rejects the call, or an argument is poison */
    bool declares_wrongly; /* the fault is in `sinfo_args`, so they cannot stand for the result */
    rx_diag *diag;         /* the one error of this call, or NULL */
    rx_diag *last;         /* made by the last rx_fault; NULL if an earlier one stood in its way */

    rx_expr *operands[RX_MAX_PARAMS]; /* by parameter; see rx_operands_by_param */
};

/* Operands */

static inline bool rx_given(const rx_infer *in, int param) { return in->operands[param] != NULL; }
static inline rx_expr *rx_operand(const rx_infer *in, int param) { return in->operands[param]; }
/* An operand's StructInfo. `dims` is NULL where the shape is a variable; see rx_known_dims. */
static inline const rx_sinfo *rx_arg(const rx_infer *in, int param) {
    return in->operands[param]->sinfo;
}

static inline bool rx_is_any_tensor(const rx_sinfo *sinfo) {
    return sinfo->kind == RX_S_TENSOR || sinfo->kind == RX_S_DTENSOR;
}

/* The value of a Prim. NULL after rejecting one whose value is unknown. */
const rx_dim *rx_prim_value(rx_infer *in, int param);

/* Attributes, which the operator must have */

static inline const rx_attr *rx_attr_of(const rx_infer *in, const char *name) {
    return rx_call_attr(in->call, name);
}
/* Whether it is not None. */
static inline bool rx_is_set(const rx_infer *in, const char *name) {
    return rx_attr_of(in, name)->kind != RX_A_NONE;
}
/* An int or a bool; 0 for None. */
static inline int64_t rx_int(const rx_infer *in, const char *name) {
    return rx_attr_of(in, name)->integer;
}
static inline int64_t rx_int_at(const rx_infer *in, const char *name, uint32_t index) {
    return rx_attr_of(in, name)->items[index].integer;
}
static inline bool rx_string_is(const rx_infer *in, const char *name, const char *text) {
    return rx_name_is(rx_attr_of(in, name)->string, text);
}
/* A dtype, or `otherwise` if it is void. */
static inline rx_dtype rx_dtype_or(const rx_infer *in, const char *name, rx_dtype otherwise) {
    rx_dtype dtype = rx_attr_of(in, name)->dtype;
    return dtype != RX_VOID ? dtype : otherwise;
}

/* Faults. A call keeps its first error, except that one of TVM's own replaces one beyond TVM. */

enum { RX_CALLEE = -1 }; /* as `param`: the error is about the call as a whole */

/* A parameter by its name, as `param`. */
static inline int rx_param_of(const rx_infer *in, const char *name) {
    return rx_param_index(in->op, name);
}

/* For a check that TVM makes only in some cases. */
static inline rx_basis rx_tvm_rule_if(bool tvm_sees) {
    return tvm_sees ? RX_TVM_RULE : RX_BEYOND_TVM;
}

/* An error that TVM reports too, placed on the argument. Returns NULL, for `return rx_reject()`. */
RX_PRINTF(4)
const rx_sinfo *rx_reject(rx_infer *in, int param, rx_code code, const char *format, ...);
/* A proof that the call is wrong, though TVM accepts it. The rule should go on if TVM has checks
 * left to make, so that the mark is true. */
RX_PRINTF(4)
const rx_sinfo *rx_refute(rx_infer *in, int param, rx_code code, const char *format, ...);
/* Either of them. */
RX_PRINTF(5)
const rx_sinfo *rx_fault(rx_infer *in, rx_basis basis, int param, rx_code code, const char *format,
                         ...);
/* Where an error about `param` goes. */
rx_span rx_param_span(const rx_infer *in, int param);
/* These add to the last error, if there is one: a cure, and where a dimension of an operand is
 * from. */
RX_PRINTF(2) void rx_help(rx_infer *in, const char *format, ...);
void rx_blame(rx_infer *in, int param, const rx_dim *dim);

/* For messages. "`x`" for a variable, or else "the argument `weight`". */
const char *rx_label(rx_infer *in, int param);
/* "`R.nn.conv2d`" */
const char *rx_callee_text(rx_infer *in);
/* An operand's "(n, 4)", which must be known, and its "float32". */
const char *rx_shape_text(rx_infer *in, int param);
const char *rx_arg_dtype_text(rx_infer *in, int param);
/* "1 axis", "3 axes" */
const char *rx_counted(rx_infer *in, int64_t count, const char *one, const char *many);

/* The operand is not what its parameter's `words` say. Returns NULL. */
const rx_sinfo *rx_reject_kind(rx_infer *in, int param);
/* "`x` is int8, but `R.exp` needs NEEDED". Returns false. */
bool rx_fault_dtype(rx_infer *in, rx_basis basis, int param, const char *needed);
/* Axis `i` of operand `a` is not, or not provably, axis `j` of `b`. Returns false. */
bool rx_fault_extents(rx_infer *in, rx_basis basis, int a, int32_t i, int b, int32_t j);

/* Checks. Each passes where the part is unknown, and else rejects and returns false. */

/* For where TVM insists on knowing the "rank", "shape" or "dtype" of an operand. Gives `is_known`,
 * and rejects if that is false, unless the operand is a constant whose data was omitted. */
bool rx_require_known(rx_infer *in, int param, bool is_known, const char *part);
bool rx_require_rank(rx_infer *in, int param, int32_t rank);
bool rx_require_min_rank(rx_infer *in, int param, int32_t rank);
bool rx_require_float(rx_infer *in, int param);
bool rx_require_integer(rx_infer *in, int param);
/* Refutes floats, on which TVM fails only when it lowers a bitwise operator. */
bool rx_require_bits(rx_infer *in, int param);
bool rx_require_same_dtype(rx_infer *in, int a, int b);
/* Faults if axis `i` of operand `a` provably differs from axis `j` of `b`. Dims must be known. */
bool rx_require_same_extent(rx_infer *in, rx_basis basis, int a, int32_t i, int b, int32_t j);

/* Faults if both ranks are known and differ. */
bool rx_require_same_rank(rx_infer *in, rx_basis basis, int a, int b);
/* Faults unless an int attribute, or each of a list, is at least `least`. */
bool rx_require_at_least(rx_infer *in, rx_basis basis, const char *name, int64_t least);

/* As rx_require_rank, but an unknown rank is rejected too. */
bool rx_require_known_rank(rx_infer *in, int param, int32_t rank);
/* As rx_require_float, for the rules that have not learnt of bfloat16. */
bool rx_require_ieee_float(rx_infer *in, int param);
/* Faults if `extent`, a number of `things` in the operand `param`, is provably no multiple of
 * `divisor`, which is not 0 and is called `divisor_name`. */
bool rx_require_multiple(rx_infer *in, rx_basis basis, int param, const rx_dim *extent,
                         const char *things, const rx_dim *divisor, const char *divisor_name);
/* Faults if an axis of an operand is provably not `expected`. TVM's own rules of this kind compare
 * only literals, so any other proof is beyond it. Passes where the shape is unknown. */
bool rx_require_extent(rx_infer *in, int param, int32_t axis, const rx_dim *expected);
/* Rejects an operand that is not written in place as `spelling`, an expression of this kind. */
bool rx_require_literal(rx_infer *in, int param, rx_expr_kind kind, const char *spelling);

/* A valid axis, which may be counted from the end. */
static inline int32_t rx_from_front(int64_t axis, int32_t rank) {
    return (int32_t)(axis < 0 ? axis + rank : axis);
}
/* The attribute `name` as one of `rank` axes, counted from the front; -1 after rejecting it. */
int32_t rx_axis(rx_infer *in, const char *name, int32_t rank);
/* The same for an axis that `param` gave in another way. */
int32_t rx_axis_from(rx_infer *in, int param, int64_t axis, int32_t rank);
/* Faults if the attribute `name` is set and is not among `rank` axes, if that is known. */
bool rx_require_axis(rx_infer *in, rx_basis basis, const char *name, int32_t rank);
/* As rx_axis for a list, whose axes must not repeat. NULL after rejecting it. At an unknown rank it
 * refutes an axis that is written twice, and gives NULL. */
const int32_t *rx_axes(rx_infer *in, const char *name, int32_t rank);
/* The same for any list of ints, and where TVM may not look. */
const int32_t *rx_axes_checked(rx_infer *in, rx_basis basis, int param, const rx_attr *list,
                               int32_t rank);

/* TVM's InferBinaryArithOpOutDtype: unknown if either is, the left if either is bool, or equal. */
rx_dtype rx_join_dtypes(rx_infer *in, int a, int b);
/* TVM's InferBinaryArithOpOutVDevice. Sets `in->vdevice`. */
void rx_join_vdevices(rx_infer *in, int a, int b);

/* The device that all of these Tensors with one agree on, else none. Sets `in->vdevice`. */
void rx_share_vdevice(rx_infer *in, const rx_sinfo *const *tensors, uint32_t count);

/* Some of the dimensions of an operand. */
typedef struct {
    int param;
    int32_t rank;
    rx_dims dims;
} rx_extents;

static inline rx_extents rx_extents_of(const rx_infer *in, int param) {
    return (rx_extents){param, rx_arg(in, param)->rank, rx_arg(in, param)->dims};
}

/* The broadcast dimensions, with room for two more; NULL if they are undecided, or after a fault.
 */
const rx_dim **rx_broadcast(rx_infer *in, rx_extents a, rx_extents b);
/* The same where TVM may not look. */
const rx_dim **rx_broadcast_checked(rx_infer *in, rx_basis basis, rx_extents a, rx_extents b);
/* Whether two extents provably differ, and neither can be 1. */
bool rx_cannot_broadcast(rx_infer *in, const rx_dim *a, const rx_dim *b);

/* Arithmetic. These fold only literals; rx_simplify does the rest. */

const rx_dim *rx_lit(rx_infer *in, int64_t value);
const rx_dim *rx_add(rx_infer *in, const rx_dim *a, const rx_dim *b);
const rx_dim *rx_sub(rx_infer *in, const rx_dim *a, const rx_dim *b);
const rx_dim *rx_mul(rx_infer *in, const rx_dim *a, const rx_dim *b);
const rx_dim *rx_floordiv(rx_infer *in, const rx_dim *a, const rx_dim *b);
/* `b` is positive. */
const rx_dim *rx_ceildiv(rx_infer *in, const rx_dim *a, const rx_dim *b);
const rx_dim *rx_product(rx_infer *in, rx_dims dims, int32_t count);
/* One of two values, by whether `dim` is negative; a conditional if that is undecided. */
const rx_dim *rx_by_sign(rx_infer *in, const rx_dim *dim, const rx_dim *if_negative,
                         const rx_dim *otherwise);
/* The length of Python's range(start, end, step), simplified. As in TVM, a symbolic range is taken
 * to run the way of its step, unless it provably does not. */
const rx_dim *rx_range_length(rx_infer *in, const rx_dim *start, const rx_dim *end,
                              const rx_dim *step);
bool rx_proves(rx_infer *in, const rx_dim *a, rx_dim_kind relation, const rx_dim *b);

/* Results. Arrays are temporary, and last until the call is built. */

const rx_dim **rx_new_dims(rx_infer *in, int32_t rank);
const rx_dim **rx_copy_dims(rx_infer *in, const rx_sinfo *sinfo);
/* The known dimensions of `sinfo`, with `removed` of them from `at` replaced by `count` others. */
const rx_dim **rx_splice_dims(rx_infer *in, const rx_sinfo *sinfo, int32_t at, int32_t removed,
                              rx_dims others, int32_t count);
/* A Tensor on `in->vdevice`. */
const rx_sinfo *rx_result(rx_infer *in, rx_dtype dtype, int32_t rank, rx_dims dims_or_null);
/* The shape of a Tensor, be it a variable, with this dtype. */
const rx_sinfo *rx_result_like(rx_infer *in, const rx_sinfo *tensor, rx_dtype dtype);
/* A Tensor whose shape is the operand `param`: its dimensions, or the variable that it is. */
const rx_sinfo *rx_result_shaped(rx_infer *in, int param, rx_dtype dtype);

const rx_sinfo *rx_result_pair(rx_infer *in, const rx_sinfo *first, const rx_sinfo *second);

/* A whole rule: the StructInfo of the first operand. */
const rx_sinfo *rx_infer_same(rx_infer *in);

#endif
