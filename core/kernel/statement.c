/* Making buffers and statements. */
#include "kernel/build.h"

rx_kbuffer *rx_k_new_buffer(rx_kbuilder *kb, const rx_name *name, rx_dtype dtype, rx_kexprs shape) {
    rx_kbuffer buffer = {name,  kb->span, kb->span,
                         dtype, shape,    .data = rx_k_new_var(kb, name, RX_HANDLE)};
    return RX_COPY(&kb->cx->arena, &buffer, 1);
}

rx_kparam rx_k_buffer_param(rx_kbuilder *kb, const rx_kbuffer *buffer,
                            const rx_name *name_or_null) {
    const rx_name *name =
        name_or_null ? name_or_null : rx_joined_name(kb->cx, buffer->name->text, "_handle");
    return (rx_kparam){rx_k_new_var(kb, name, RX_HANDLE), buffer, .span = kb->span};
}

rx_krange rx_k_range(rx_kbuilder *kb, const rx_kexpr *extent) {
    return (rx_krange){rx_k_int(kb, 0, extent->dtype ? extent->dtype : RX_INT32), extent};
}

const rx_kstmt *rx_k_statement(rx_kbuilder *kb, rx_kstmt draft) {
    if (rx_span_is_empty(draft.span)) draft.span = kb->span;
    if (rx_span_is_empty(draft.header)) draft.header = draft.span;
    return RX_COPY(&kb->cx->arena, &draft, 1);
}

rx_kbody rx_k_body(rx_kbuilder *kb, const rx_kstmt *const *items, uint32_t count) {
    return (rx_kbody){count ? RX_COPY(&kb->cx->arena, items, count) : NULL, count};
}

const rx_kstmt *rx_k_store(rx_kbuilder *kb, const rx_kexpr *target, const rx_kexpr *value) {
    if (value->dtype && target->dtype) value = rx_k_cast(kb, target->dtype, value);
    return rx_k_statement(kb, (rx_kstmt){RX_KS_STORE, .store = {target, value}});
}

const rx_kstmt *rx_k_loop(rx_kbuilder *kb, rx_symbol *var, rx_krange range, rx_kbody body) {
    rx_kloop loop = {RX_LOOP_SERIAL, var, .range = range};
    return rx_k_statement(
        kb, (rx_kstmt){RX_KS_LOOP, .body = body, .loop = RX_COPY(&kb->cx->arena, &loop, 1)});
}

const rx_kstmt *rx_k_block(rx_kbuilder *kb, const rx_kblock *block, rx_kbody body) {
    return rx_k_statement(
        kb, (rx_kstmt){RX_KS_BLOCK, .body = body, .block = RX_COPY(&kb->cx->arena, block, 1)});
}
