/* Reading the shape, the dtype and the layout of a tensor. */
#include "ops/runtime/inspect.h"

#include "ops/te/te.h"
#include "support/bounds.h"

enum { TENSOR, AXIS };

static const rx_sinfo *infer_shape_of(rx_infer *in) {
    return rx_sinfo_shape(in->cx, rx_arg(in, TENSOR)->rank, rx_arg(in, TENSOR)->dims);
}

static const rx_sinfo *infer_size(rx_infer *in) {
    return rx_sinfo_tensor(in->cx, RX_INT64, 0, rx_new_dims(in, 0), NULL);
}

static rx_expr *rewrite_size(rx_context *cx, const rx_expr *call) {
    rx_expr *shape = RX_CALL(cx, call->span, "shape_of", RX_OPERANDS(call->call.operands[TENSOR]));
    rx_expr *extents = RX_CALL(cx, call->span, "shape_to_tensor", RX_OPERANDS(shape));
    return RX_CALL(cx, call->span, "prod", RX_OPERANDS(extents));
}

static const rx_sinfo *infer_shape_to_tensor(rx_infer *in) {
    int32_t rank = rx_arg(in, 0)->rank;
    const rx_dim *length = rx_lit(in, rank);
    return rx_result(in, RX_INT64, 1, rank == RX_UNKNOWN_RANK ? NULL : &length);
}

static rx_te_tensor define_shape_to_tensor(rx_te *te) {
    rx_stage *y = rx_begin_stage(te, "extents", rx_result_shape(te));
    return rx_define(y, rx_extent_at(te, rx_tensor_shape(rx_arg(te->in, 0)), y->at[0]));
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

const rx_tensor_field_entry rx_tensor_fields[] = {
    [RX_FIELD_CODE] = {".dtype.type_code", RX_DTYPE(RX_KIND_UINT, 8, 1)},
    [RX_FIELD_BITS] = {".dtype.bits", RX_DTYPE(RX_KIND_UINT, 8, 1)},
    [RX_FIELD_LANES] = {".dtype.lanes", RX_DTYPE(RX_KIND_UINT, 16, 1)},
    [RX_FIELD_RANK] = {".ndim", RX_INT32},
    [RX_FIELD_EXTENT] = {".shape", RX_INT64},
    [RX_FIELD_STRIDE] = {".strides", RX_INT64},
    [RX_FIELD_BYTE_OFFSET] = {".byte_offset", RX_DTYPE(RX_KIND_UINT, 64, 1)},
    [RX_FIELD_ELEMENT_OFFSET] = {".elem_offset", RX_DTYPE(RX_KIND_UINT, 64, 1)},
};

static const rx_sinfo *field_result(rx_infer *in, const rx_dim *value) {
    return rx_sinfo_prim(in->cx, rx_tensor_fields[in->op->variant].dtype, value);
}

static const rx_sinfo *infer_field(rx_infer *in) {
    const rx_sinfo *tensor = rx_arg(in, TENSOR);
    int field = in->op->variant;
    int64_t value = field == RX_FIELD_CODE    ? rx_dtype_kind_of(tensor->dtype)
                    : field == RX_FIELD_BITS  ? rx_dtype_bits(tensor->dtype)
                    : field == RX_FIELD_LANES ? rx_dtype_lanes(tensor->dtype)
                    : field == RX_FIELD_RANK  ? (int64_t)tensor->rank
                                              : 0;
    /* TVM takes a tensor of known shape to be compact, and to start its buffer. */
    bool is_known = field < RX_FIELD_RANK    ? tensor->dtype != RX_VOID
                    : field == RX_FIELD_RANK ? tensor->rank != RX_UNKNOWN_RANK
                                             : rx_known_dims(tensor) != NULL;
    return field_result(
        in, is_known ? rx_dim_typed_int(in->cx, value, rx_tensor_fields[field].dtype) : NULL);
}

static const rx_sinfo *infer_axis_field(rx_infer *in) {
    const rx_sinfo *tensor = rx_arg(in, TENSOR);
    const rx_dim *index = rx_arg(in, AXIS)->value;
    if (!index || !rx_dim_is_int(index)) return field_result(in, NULL);
    if (index->integer < 0) {
        return rx_reject(in, AXIS, RX_E_AXIS,
                         "the index of `%s` counts from 0, so it cannot be %" PRId64,
                         rx_tensor_fields[in->op->variant].property, index->integer);
    }
    int32_t axis = tensor->rank < 0 ? -1 : rx_axis_from(in, AXIS, index->integer, tensor->rank);
    rx_dims dims = rx_known_dims(tensor);
    if (axis < 0 || !dims) return field_result(in, NULL);
    return field_result(in, in->op->variant == RX_FIELD_EXTENT
                                ? dims[axis]
                                : rx_product(in, dims + axis + 1, tensor->rank - axis - 1));
}

static const rx_param of_tensor[] = {RX_TENSOR("expr")},
                      of_shape[] = {RX_PARAM(SHAPE, "expr", .words = "Shape")};
static const rx_param whole[] = {RX_TENSOR("tensor")};
static const rx_param along_axis[] = {RX_TENSOR("tensor"), RX_PARAM(PRIM, "axis")};

#define FIELD(name, summary, field)                                                                \
    RX_OP("inspect.tensor_" name, summary, whole, infer_field, .variant = (field),                 \
          .traits = RX_INSPECTS, .python = &rx_field_form)
#define AXIS_FIELD(name, summary, field)                                                           \
    RX_OP("inspect.tensor_" name, summary, along_axis, infer_axis_field, .variant = (field),       \
          .traits = RX_INSPECTS, .python = &rx_field_form)

static const rx_op ops[] = {
    RX_OP("shape_of", "The shape of a tensor, as a value.", of_tensor, infer_shape_of),
    RX_OP("size", "The number of elements, as a scalar tensor.", of_tensor, infer_size,
          .rewrite = rewrite_size),
    RX_OP("shape_to_tensor", "The extents of a shape, as a vector.", of_shape,
          infer_shape_to_tensor, .python = &rx_explicit_shape_form,
          .define = define_shape_to_tensor, .form = RX_FORM_ONLY_TO_RUN,
          .packed = "relax.run.shape_to_tensor"),
    RX_OP("tensor_to_shape", "The shape whose extents a vector holds.", of_tensor,
          infer_tensor_to_shape, .traits = RX_SHAPE_FROM_DATA),
    FIELD("dtype_code", "The kind of the dtype, written `x.dtype.type_code`.", RX_FIELD_CODE),
    FIELD("dtype_bits", "The width of the dtype, written `x.dtype.bits`.", RX_FIELD_BITS),
    FIELD("dtype_lanes", "The lanes of the dtype, written `x.dtype.lanes`.", RX_FIELD_LANES),
    FIELD("ndim", "The number of axes, written `x.ndim`.", RX_FIELD_RANK),
    AXIS_FIELD("shape_i", "The extent of an axis, written `x.shape[i]`.", RX_FIELD_EXTENT),
    AXIS_FIELD("stride_i", "The stride of an axis, written `x.strides[i]`.", RX_FIELD_STRIDE),
    FIELD("byte_offset", "Where the data starts, in bytes, written `x.byte_offset`.",
          RX_FIELD_BYTE_OFFSET),
    FIELD("elem_offset", "Where the data starts, in elements, written `x.elem_offset`.",
          RX_FIELD_ELEMENT_OFFSET),
};
RX_DEFINE_FAMILY(inspection, "Inspection", ops);
