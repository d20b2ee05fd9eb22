/* Explicit allocation, views, and the end of a value's life. */
#include "run/builtins/builtin.h"
#include "run/frame.h"
#include "run/text.h"

static rx_run_value *allocate_tensor(rx_run *run, const rx_invocation *in) {
    return rx_new_unwritten(run, in->args[1]->dtype, in->args[0]->dims, in->args[0]->count);
}

static rx_run_value *storage_for(rx_run *run, const rx_run_value *shape, rx_dtype dtype) {
    rx_run_value *flat = rx_new_unwritten(run, dtype, shape->dims, shape->count);
    return flat ? flat->tensor.owner : NULL;
}

/* Its dtype is only a hint: the size is in bytes. */
static rx_run_value *allocate_planned_storage(rx_run *run, const rx_invocation *in) {
    return storage_for(run, in->args[0], RX_DTYPE(RX_KIND_UINT, 8, 1));
}

static rx_run_value *allocate_storage(rx_run *run, const rx_invocation *in) {
    return storage_for(run, in->args[0], in->args[2]->dtype);
}

static rx_run_value *place_tensor(rx_run *run, const rx_invocation *in) {
    enum { STORAGE, OFFSET, SHAPE, DTYPE };
    rx_run_value *tensor =
        rx_new_view(run, in->args[STORAGE], in->args[OFFSET]->scalar.integer,
                    in->args[DTYPE]->dtype, in->args[SHAPE]->dims, in->args[SHAPE]->count);
    if (tensor) tensor->tensor.is_fresh = true;
    return tensor;
}

static bool is_left_out(const rx_invocation *in, uint32_t index) {
    if (index >= in->count) return true;
    const rx_run_value *value = in->args[index];
    return value->kind == RX_R_NULL || (value->kind == RX_R_TUPLE && value->count == 0);
}

static rx_run_value *view(rx_run *run, const rx_invocation *in) {
    enum { DATA, SHAPE, DTYPE, OFFSET };
    const rx_run_value *data = in->args[DATA], *shape = data, *typed = data, *offset = NULL;
    if ((!is_left_out(in, SHAPE) && !(shape = rx_builtin_argument(run, in, SHAPE, RX_R_SHAPE))) ||
        (!is_left_out(in, DTYPE) && !(typed = rx_builtin_argument(run, in, DTYPE, RX_R_DTYPE))) ||
        (!is_left_out(in, OFFSET) && !(offset = rx_builtin_argument(run, in, OFFSET, RX_R_SCALAR))))
        return NULL;
    uint64_t start = offset ? (uint64_t)offset->scalar.integer : 0, size = rx_value_bytes(data);
    if (start > size)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT,
                           "the view starts at byte %lld, outside the %llu of its tensor",
                           (long long)start, (unsigned long long)size);
    rx_run_value *result =
        rx_new_view(run, data->tensor.owner, (int64_t)(data->tensor.offset + start), typed->dtype,
                    shape->dims, shape->count);
    if (!result) return NULL;
    result->tensor.origin = data->tensor.origin;
    if (rx_value_bytes(result) <= size - start) return result;
    return rx_run_fail(run, RX_E_RUN_ARGUMENT,
                       "the view needs %llu bytes from byte %llu on, but its tensor has %llu",
                       (unsigned long long)rx_value_bytes(result), (unsigned long long)start,
                       (unsigned long long)size);
}

static rx_run_value *reshape(rx_run *run, const rx_invocation *in) {
    return view(run, &(rx_invocation){in->builtin, NULL, in->args, 2, NULL});
}

/* TVM only moves the pointer, so the result shares the memory. */
static rx_run_value *ensure_zero_offset(rx_run *run, const rx_invocation *in) {
    const rx_run_value *data = in->args[0];
    rx_run_value *result = rx_new_view(run, data->tensor.owner, (int64_t)data->tensor.offset,
                                       data->dtype, data->dims, data->count);
    if (result) result->tensor.origin = data->tensor.offset;
    return result;
}

static rx_run_value *kill(rx_run *run, const rx_invocation *in) {
    const rx_expr *operand = in->call->operands[0];
    const rx_frame_slot *slot = operand->kind == RX_X_VAR && run->top
                                    ? rx_frame_slot_of(run->top->frame->layout, operand->var)
                                    : NULL;
    if (slot) rx_store_slot(run, slot, NULL);
    return rx_new_void(run);
}

#define STORAGE(name) RX_RUN_BUILTIN(name, allocate_storage, RX_R_SHAPE, RX_R_SCALAR, RX_R_DTYPE)
#define PLACED(name)                                                                               \
    RX_RUN_BUILTIN(name, place_tensor, RX_R_STORAGE, RX_R_SCALAR, RX_R_SHAPE, RX_R_DTYPE)

const rx_run_builtin rx_memory_builtins[] = {
    RX_RUN_BUILTIN("R.builtin.alloc_tensor", allocate_tensor, RX_R_SHAPE, RX_R_DTYPE),
    RX_RUN_BUILTIN("R.memory.alloc_storage", allocate_planned_storage, RX_R_SHAPE),
    STORAGE("R.vm.alloc_storage"),
    STORAGE("vm.builtin.alloc_storage"),
    PLACED("R.memory.alloc_tensor"),
    PLACED("R.vm.alloc_tensor"),
    PLACED("vm.builtin.alloc_tensor"),
    RX_RUN_BUILTIN("R.memory.view", view, RX_R_TENSOR),
    RX_RUN_BUILTIN("runtime.TVMTensorCreateView", view, RX_R_TENSOR),
    RX_RUN_BUILTIN("runtime.TVMArrayCreateView", view, RX_R_TENSOR),
    RX_RUN_BUILTIN("vm.builtin.reshape", reshape, RX_R_TENSOR, RX_R_SHAPE),
    RX_RUN_BUILTIN("R.memory.ensure_zero_offset", ensure_zero_offset, RX_R_TENSOR),
    RX_RUN_BUILTIN("vm.builtin.ensure_zero_offset", ensure_zero_offset, RX_R_TENSOR),
    RX_RUN_BUILTIN("R.memory.kill_storage", kill, RX_R_ANY),
    RX_RUN_BUILTIN("R.memory.kill_tensor", kill, RX_R_ANY),
    RX_RUN_BUILTIN("R.vm.kill_object", kill, RX_R_ANY),
    {0},
};
