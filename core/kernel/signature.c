#include "kernel/signature.h"

static const rx_sinfo *tensor_of(rx_context *cx, const rx_kbuffer *buffer) {
    const rx_dim **dims = RX_NEW_ARRAY(&cx->scratch, const rx_dim *, buffer->shape.count);
    for (uint32_t i = 0; i < buffer->shape.count; i++) {
        if (!buffer->shape.items[i]->dim) return NULL;
        dims[i] = rx_dim_cast(cx, RX_INT64, buffer->shape.items[i]->dim);
    }
    return rx_sinfo_tensor(cx, buffer->dtype, (int32_t)buffer->shape.count, dims, NULL);
}

static const rx_sinfo *scalar_of(rx_context *cx, rx_dtype dtype) {
    return dtype == RX_HANDLE ? rx_sinfo_object(cx) : rx_sinfo_prim(cx, dtype, NULL);
}

const rx_sinfo *rx_kernel_sinfo(rx_context *cx, const rx_kernel *kernel, bool is_pure) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo **params = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, kernel->param_count);
    bool is_known = true;
    for (uint32_t i = 0; i < kernel->param_count && is_known; i++) {
        const rx_kparam *param = &kernel->params[i];
        params[i] = param->buffer ? tensor_of(cx, param->buffer) : scalar_of(cx, param->var->dtype);
        is_known = params[i] != NULL;
    }
    const rx_sinfo *result =
        kernel->result ? scalar_of(cx, kernel->result) : rx_sinfo_tuple(cx, NULL, 0);
    const rx_sinfo *callable =
        is_known ? rx_sinfo_callable(cx, params, kernel->param_count, result, is_pure) : NULL;
    rx_arena_restore(&cx->scratch, mark);
    return callable;
}
