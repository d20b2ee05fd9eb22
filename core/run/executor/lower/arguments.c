/* Matching arguments with parameters, which gives the symbolic sizes their values. */
#include "run/executor/lower/state.h"
#include "support/element.h"

#define REFUSE(kl, param, ...)                                                                     \
    rx_refuse_kernel(kl, RX_KERNEL_BAD_ARGUMENT, (param)->span, __VA_ARGS__)

static const char *name_of(const rx_kparam *param) {
    return (param->buffer ? param->buffer->name : param->var->name)->text;
}

static void bind_scalar(rx_kernel_lowering *kl, const rx_kparam *param, rx_kernel_scalar scalar) {
    rx_dtype dtype = rx_runnable_dtype(kl, param->var->dtype, param->span);
    bool is_real = rx_dtype_is_real(scalar.dtype);
    if (rx_dtype_is_real(dtype)) {
        double value = rx_float_round(dtype, is_real ? scalar.real : (double)scalar.integer);
        rx_bind_lowered(kl, param->var, rx_term_real(kl->planner, value, rx_lane_type_of(dtype)));
    } else if (is_real) {
        REFUSE(kl, param, "`%s` takes an integer, but is given a float", name_of(param));
    } else if (rx_int_wrap(dtype, scalar.integer) != scalar.integer) {
        REFUSE(kl, param, "`%s` is given %lld, which %s cannot hold", name_of(param),
               (long long)scalar.integer, rx_dtype_text(kl->messages, dtype));
    } else {
        rx_bind_lowered(kl, param->var,
                        rx_term_integer(kl->planner, scalar.integer, rx_lane_type_of(dtype)));
    }
}

static int64_t dense_stride(const rx_kernel_argument *tensor, uint32_t axis) {
    uint64_t stride = 1;
    for (uint32_t i = axis + 1; i < tensor->rank; i++) stride *= (uint64_t)tensor->shape[i];
    return (int64_t)stride;
}

static void bind_size(rx_kernel_lowering *kl, const rx_kparam *param, const rx_kexpr *size,
                      int64_t value) {
    if (size->kind == RX_K_VAR && rx_int_wrap(size->dtype, value) != value)
        REFUSE(kl, param, "`%s` would be %lld, which %s cannot hold", size->var->name->text,
               (long long)value, rx_dtype_text(kl->messages, size->dtype));
    rx_bind_if_new(kl, size, rx_term_index(kl->planner, value));
}

static void bind_tensor(rx_kernel_lowering *kl, const rx_kparam *param,
                        const rx_kernel_argument *tensor) {
    const rx_kbuffer *buffer = param->buffer;
    if (buffer->dtype != tensor->dtype)
        REFUSE(kl, param, "`%s` holds %s, but is given a tensor of %s", name_of(param),
               rx_dtype_text(kl->messages, buffer->dtype),
               rx_dtype_text(kl->messages, tensor->dtype));
    if (buffer->shape.count != tensor->rank) {
        REFUSE(kl, param, "`%s` has rank %u, but is given a tensor of rank %u", name_of(param),
               buffer->shape.count, tensor->rank);
        return;
    }
    for (uint32_t i = 0; i < tensor->rank; i++) {
        bind_size(kl, param, buffer->shape.items[i], tensor->shape[i]);
        if (i < buffer->strides.count)
            bind_size(kl, param, buffer->strides.items[i], dense_stride(tensor, i));
    }
    if (buffer->elem_offset) bind_size(kl, param, buffer->elem_offset, 0);
}

static void bind(rx_kernel_lowering *kl, rx_planned_call call, uint32_t at) {
    const rx_kparam *param = &call.kernel->params[at];
    const rx_kernel_argument *argument = &call.arguments[at];
    bool takes_tensor = param->var->dtype == RX_HANDLE;
    if (takes_tensor != (argument->storage != NULL)) {
        REFUSE(kl, param, "`%s` takes a %s, but is given a %s", name_of(param),
               takes_tensor ? "tensor" : "scalar", takes_tensor ? "scalar" : "tensor");
        return;
    }
    if (!takes_tensor) {
        bind_scalar(kl, param, argument->scalar);
        return;
    }
    uint64_t size = rx_argument_bytes(argument);
    rx_plan_memory *memory = rx_new_memory(kl->planner, name_of(param), param->span, size);
    kl->result.arguments[at] = memory;
    memory->argument = (int32_t)at;
    memory->alias = kl->result.arguments[call.aliases[at]];
    memory->bit = memory->alias->bit;
    if (size > kl->planner->spare_bytes) kl->planner->spare_bytes = size;
    rx_bind_lowered(kl, param->var, NULL)->memory = memory;
    if (param->buffer) bind_tensor(kl, param, argument);
}

static void require(rx_kernel_lowering *kl, const rx_kparam *param, const char *what, uint32_t axis,
                    const rx_plan_term *wanted, int64_t given) {
    if (rx_term_is_constant(wanted) && wanted->constant == given) return;
    REFUSE(kl, param, "`%s` has %s %lld on axis %u, but is given a tensor with %lld",
           name_of(param), what, (long long)wanted->constant, axis, (long long)given);
}

/* Every size has its value by now, so those that are expressions can be compared. */
static void check(rx_kernel_lowering *kl, rx_planned_call call, uint32_t at) {
    const rx_kparam *param = &call.kernel->params[at];
    const rx_kernel_argument *tensor = &call.arguments[at];
    if (!param->buffer) return;
    rx_plan_memory *memory = kl->result.arguments[at];
    rx_plan_view *view = rx_lower_view(kl, param->buffer);
    for (uint32_t i = 0; i < view->rank; i++) {
        require(kl, param, "extent", i, view->shape[i], tensor->shape[i]);
        if (tensor->shape[i] > 1 && memory->size)
            require(kl, param, "stride", i, view->strides[i], dense_stride(tensor, i));
    }
    if (!rx_term_is_constant(view->offset) || view->offset->constant)
        REFUSE(kl, param, "`%s` has an `elem_offset`, but is given a tensor without one",
               name_of(param));
    view->is_whole = true;
    rx_give_memory(kl, param->buffer, view, memory);
}

static void for_each_argument(rx_kernel_lowering *kl, rx_planned_call call,
                              void (*action)(rx_kernel_lowering *, rx_planned_call, uint32_t)) {
    rx_kernel_outcome *refusal = &kl->result.refusal;
    for (uint32_t i = 0; i < call.count && refusal->status == RX_KERNEL_FINISHED; i++) {
        action(kl, call, i);
        if (refusal->status != RX_KERNEL_FINISHED) refusal->argument = (int32_t)i;
    }
}

static void bind_if_scalar(rx_kernel_lowering *kl, rx_planned_call call, uint32_t at) {
    if (!call.arguments[at].storage) bind(kl, call, at);
}

static void bind_if_tensor(rx_kernel_lowering *kl, rx_planned_call call, uint32_t at) {
    if (call.arguments[at].storage) bind(kl, call, at);
}

void rx_lower_arguments(rx_kernel_lowering *kl, rx_planned_call call) {
    if (call.count != call.kernel->param_count)
        rx_refuse_kernel(kl, RX_KERNEL_BAD_ARGUMENT, call.kernel->header,
                         "this kernel takes %u arguments, but is given %u",
                         call.kernel->param_count, call.count);
    kl->result.arguments = RX_NEW_ARRAY(kl->planner->arena, rx_plan_memory *, call.count);
    for_each_argument(kl, call, bind_if_scalar);
    for_each_argument(kl, call, bind_if_tensor);
    for_each_argument(kl, call, check);
}
