/* Reading the shape, the dtype and the layout of a tensor. */
#include "ops/demand.h"
#include "support/bounds.h"

enum { TENSOR, AXIS };

static const rx_sinfo *infer_shape_of(rx_infer *in) {
    return rx_sinfo_shape(in->cx, rx_arg(in, TENSOR)->rank, rx_arg(in, TENSOR)->dims);
}

static const rx_sinfo *infer_size(rx_infer *in) {
    return rx_sinfo_tensor(in->cx, RX_INT64, 0, rx_new_dims(in, 0), NULL);
}

static const rx_sinfo *infer_shape_to_tensor(rx_infer *in) {
    int32_t rank = rx_arg(in, 0)->rank;
    const rx_dim *length = rx_lit(in, rank);
    return rx_result(in, RX_INT64, 1, rank == RX_UNKNOWN_RANK ? NULL : &length);
}

static const rx_sinfo *infer_tensor_to_shape(rx_infer *in) {
    if (!rx_require_known_rank(in, TENSOR, 1)) return NULL;
    rx_dims dims = rx_arg(in, TENSOR)->dims;
    if (!dims || !rx_dim_is_int(dims[0])) return rx_sinfo_shape(in->cx, RX_UNKNOWN_RANK, NULL);
    if (dims[0]->integer > RX_MAX_RANK) {
        return rx_reject(in, TENSOR, RX_E_LIMIT,
                         "%s has %" PRId64 " elements, but a shape may have at most %d axes",
                         rx_label(in, TENSOR), dims[0]->integer, RX_MAX_RANK);
    }
    return rx_sinfo_shape(in->cx, (int32_t)dims[0]->integer, NULL);
}

enum { CODE, BITS, LANES, RANK, EXTENT, STRIDE, BYTE_OFFSET, ELEMENT_OFFSET };

/* TVM has no `R.` names for these operators, only the sugar. */
static const struct {
    const char *sugar;
    rx_dtype dtype;
} fields[] = {
    [CODE] = {".dtype.type_code", RX_DTYPE(RX_KIND_UINT, 8, 1)},
    [BITS] = {".dtype.bits", RX_DTYPE(RX_KIND_UINT, 8, 1)},
    [LANES] = {".dtype.lanes", RX_DTYPE(RX_KIND_UINT, 16, 1)},
    [RANK] = {".ndim", RX_INT32},
    [EXTENT] = {".shape", RX_INT64},
    [STRIDE] = {".strides", RX_INT64},
    [BYTE_OFFSET] = {".byte_offset", RX_DTYPE(RX_KIND_UINT, 64, 1)},
    [ELEMENT_OFFSET] = {".elem_offset", RX_DTYPE(RX_KIND_UINT, 64, 1)},
};

/* In normal form, a field whose value is known is that value. */
static const rx_sinfo *field_result(rx_infer *in, const rx_dim *value) {
    if (value && value->kind != RX_DIM_FAULT)
        in->folded = rx_expr_prim(in->cx, in->site->span, value);
    return rx_sinfo_prim(in->cx, fields[in->op->variant].dtype, value);
}

static const rx_sinfo *infer_field(rx_infer *in) {
    const rx_sinfo *tensor = rx_arg(in, TENSOR);
    int field = in->op->variant;
    int64_t value = field == CODE    ? rx_dtype_kind_of(tensor->dtype)
                    : field == BITS  ? rx_dtype_bits(tensor->dtype)
                    : field == LANES ? rx_dtype_lanes(tensor->dtype)
                    : field == RANK  ? (int64_t)tensor->rank
                                     : 0;
    /* TVM takes a tensor of known shape to be compact, and to start its buffer. */
    bool is_known = field < RANK    ? tensor->dtype != RX_VOID
                    : field == RANK ? tensor->rank != RX_UNKNOWN_RANK
                                    : rx_known_dims(tensor) != NULL;
    return field_result(in, is_known ? rx_dim_typed_int(in->cx, value, fields[field].dtype) : NULL);
}

static const rx_sinfo *infer_axis_field(rx_infer *in) {
    const rx_sinfo *tensor = rx_arg(in, TENSOR);
    const rx_dim *index = rx_arg(in, AXIS)->value;
    if (!index || !rx_dim_is_int(index)) return field_result(in, NULL);
    if (index->integer < 0) {
        return rx_reject(in, AXIS, RX_E_AXIS,
                         "the index of `%s` counts from 0, so it cannot be %" PRId64,
                         fields[in->op->variant].sugar, index->integer);
    }
    int32_t axis = tensor->rank < 0 ? -1 : rx_axis(in, AXIS, index->integer, tensor->rank);
    rx_dims dims = rx_known_dims(tensor);
    if (axis < 0 || !dims) return field_result(in, NULL);
    return field_result(in, in->op->variant == EXTENT
                                ? dims[axis]
                                : rx_product(in, dims + axis + 1, tensor->rank - axis - 1));
}

static void spell_field(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                        rx_call_spelling *out) {
    (void)cx;
    if (dialect > RX_TVM_0_25) out->obstacle = "a tensor has no such attribute there";
    out->name = fields[call->call.op->variant].sugar;
}

static const rx_param of_tensor[] = {RX_TENSOR("expr")},
                      of_shape[] = {RX_PARAM(SHAPE, "expr", .words = "Shape")};
static const rx_param whole[] = {RX_TENSOR("tensor")};
static const rx_param along_axis[] = {RX_TENSOR("tensor"), RX_PARAM(PRIM, "axis")};

static const rx_op_hooks hooks = {.spell = spell_field};
#define FIELD(name, summary, field)                                                                \
    RX_OP("inspect.tensor_" name, summary, whole, infer_field, .variant = (field), .hooks = &hooks)
#define AXIS_FIELD(name, summary, field)                                                           \
    RX_OP("inspect.tensor_" name, summary, along_axis, infer_axis_field, .variant = (field),       \
          .hooks = &hooks)

static const rx_op ops[] = {
    RX_OP("shape_of", "The shape of a tensor, as a value.", of_tensor, infer_shape_of),
    RX_OP("size", "The number of elements, as a scalar tensor.", of_tensor, infer_size),
    RX_OP("shape_to_tensor", "The extents of a shape, as a vector.", of_shape,
          infer_shape_to_tensor, RX_HOOKS(.prepare = rx_refuse_python_shapes)),
    RX_OP("tensor_to_shape", "The shape whose extents a vector holds.", of_tensor,
          infer_tensor_to_shape),
    FIELD("dtype_code", "The kind of the dtype, written `x.dtype.type_code`.", CODE),
    FIELD("dtype_bits", "The width of the dtype, written `x.dtype.bits`.", BITS),
    FIELD("dtype_lanes", "The lanes of the dtype, written `x.dtype.lanes`.", LANES),
    FIELD("ndim", "The number of axes, written `x.ndim`.", RANK),
    AXIS_FIELD("shape_i", "The extent of an axis, written `x.shape[i]`.", EXTENT),
    AXIS_FIELD("stride_i", "The stride of an axis, written `x.strides[i]`.", STRIDE),
    FIELD("byte_offset", "Where the data starts, in bytes, written `x.byte_offset`.", BYTE_OFFSET),
    FIELD("elem_offset", "Where the data starts, in elements, written `x.elem_offset`.",
          ELEMENT_OFFSET),
};
RX_DEFINE_FAMILY(inspection, "Inspection", ops);
