/* Reading a tensor's shape, dtype and layout, and going between shapes and tensors. */
#include "run/builtins/builtin.h"
#include "run/text.h"
#include "support/bounds.h"

static rx_run_value *shape_of(rx_run *run, const rx_invocation *in) {
    return rx_new_shape(run, in->args[0]->dims, in->args[0]->count);
}

static rx_run_value *size_of(rx_run *run, const rx_invocation *in) {
    rx_tensor elements;
    rx_run_value *size = rx_new_filled(run, RX_INT64, NULL, 0, &elements);
    if (size && elements.count)
        rx_tensor_set_int(&elements, 0, (int64_t)in->args[0]->tensor.elements);
    return size;
}

static rx_run_value *shape_to_tensor(rx_run *run, const rx_invocation *in) {
    rx_tensor elements;
    rx_run_value *tensor =
        rx_new_filled(run, RX_INT64, &(int64_t){in->args[0]->count}, 1, &elements);
    for (size_t i = 0; tensor && i < elements.count; i++)
        rx_tensor_set_int(&elements, i, in->args[0]->dims[i]);
    return tensor;
}

static rx_run_value *tensor_to_shape(rx_run *run, const rx_invocation *in) {
    const rx_run_value *tensor = in->args[0];
    if (tensor->count != 1 || !rx_dtype_is_integer(tensor->dtype) ||
        tensor->tensor.elements > RX_MAX_RANK)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT,
                           "a shape is made from a vector of up to %d integers, not from %s",
                           RX_MAX_RANK, rx_value_description(&run->cx.scratch, tensor));
    if (!rx_require_written(run, tensor, "the tensor")) return NULL;
    rx_tensor elements = rx_elements_of(tensor);
    rx_run_value *shape = rx_new_value(run, RX_R_SHAPE, (uint32_t)elements.count);
    for (size_t i = 0; shape && i < elements.count; i++)
        shape->dims[i] = rx_tensor_int(&elements, i);
    return shape;
}

/* In the dtype that the operator's rule gives it. */
static rx_run_value *field(rx_run *run, const rx_invocation *in, uint64_t value) {
    return rx_new_integer(run, in->result->dtype, (int64_t)value);
}

static rx_run_value *dtype_code(rx_run *run, const rx_invocation *in) {
    return field(run, in, rx_dtype_kind_of(in->args[0]->dtype));
}

static rx_run_value *dtype_bits(rx_run *run, const rx_invocation *in) {
    return field(run, in, rx_dtype_bits(in->args[0]->dtype));
}

static rx_run_value *dtype_lanes(rx_run *run, const rx_invocation *in) {
    return field(run, in, rx_dtype_lanes(in->args[0]->dtype));
}

static rx_run_value *rank(rx_run *run, const rx_invocation *in) {
    return field(run, in, in->args[0]->count);
}

static bool has_axis(rx_run *run, const rx_invocation *in) {
    int64_t axis = in->args[1]->scalar.integer;
    return (axis >= 0 && axis < in->args[0]->count) ||
           rx_run_fail(run, RX_E_RUN_INDEX, "%s has no axis %lld",
                       rx_value_description(&run->cx.scratch, in->args[0]), (long long)axis);
}

static rx_run_value *extent(rx_run *run, const rx_invocation *in) {
    if (!has_axis(run, in)) return NULL;
    return field(run, in, (uint64_t)in->args[0]->dims[in->args[1]->scalar.integer]);
}

static rx_run_value *stride(rx_run *run, const rx_invocation *in) {
    if (!has_axis(run, in)) return NULL;
    uint64_t product = 1;
    for (int64_t i = in->args[1]->scalar.integer + 1; i < in->args[0]->count; i++)
        product *= (uint64_t)in->args[0]->dims[i];
    return field(run, in, product);
}

static size_t bytes_before(const rx_run_value *tensor) {
    return tensor->tensor.offset - tensor->tensor.origin;
}

static rx_run_value *byte_offset(rx_run *run, const rx_invocation *in) {
    return field(run, in, bytes_before(in->args[0]));
}

static rx_run_value *element_offset(rx_run *run, const rx_invocation *in) {
    return field(run, in, bytes_before(in->args[0]) / rx_dtype_bytes(in->args[0]->dtype));
}

const rx_run_builtin rx_shape_builtins[] = {
    RX_RUN_BUILTIN("R.shape_of", shape_of, RX_R_TENSOR),
    RX_RUN_BUILTIN("vm.builtin.shape_of", shape_of, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.size", size_of, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.shape_to_tensor", shape_to_tensor, RX_R_SHAPE),
    RX_RUN_BUILTIN("R.tensor_to_shape", tensor_to_shape, RX_R_TENSOR),
    RX_RUN_BUILTIN("vm.builtin.tensor_to_shape", tensor_to_shape, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.inspect.tensor_dtype_code", dtype_code, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.inspect.tensor_dtype_bits", dtype_bits, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.inspect.tensor_dtype_lanes", dtype_lanes, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.inspect.tensor_ndim", rank, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.inspect.tensor_shape_i", extent, RX_R_TENSOR, RX_R_SCALAR),
    RX_RUN_BUILTIN("R.inspect.tensor_stride_i", stride, RX_R_TENSOR, RX_R_SCALAR),
    RX_RUN_BUILTIN("R.inspect.tensor_byte_offset", byte_offset, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.inspect.tensor_elem_offset", element_offset, RX_R_TENSOR),
    {0},
};
