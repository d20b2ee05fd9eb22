/* The short forms in which TVM prints a `T.decl_buffer` over another buffer's memory. */
#include "arith/prove.h"
#include "check/kernels/reader.h"
#include "kernel/analysis/same.h"

static bool is_compact(const rx_kbuffer *buffer) {
    return !buffer->strides.count && !buffer->elem_offset && !buffer->options.count;
}

static void declare_view(rx_kreader *r, rx_span span, const rx_node *name, const rx_kbuffer *owner,
                         rx_kexprs shape, const rx_kexpr *offset) {
    rx_kbuffer *view = RX_COPY(&r->cx->arena, owner, 1);
    view->name = name->name;
    view->name_span = name->span;
    view->span = span;
    view->shape = shape;
    view->elem_offset = offset && !rx_k_is_int(offset, 0) ? offset : NULL;
    view->borrows_data = true;
    rx_kr_emit(r, (rx_kstmt){RX_KS_DECLARE, span, .allocation = {.buffer = view}});
    rx_kr_bind_buffer(r, view);
}

/* Without `s_tir`, a view also takes its owner's layout. */
static bool read_reshaping(rx_kreader *r, rx_span span, const rx_node *name, const rx_kexpr *call) {
    const rx_kexpr *callee = rx_k_operand(call, 0);
    if (callee->kind != RX_K_MEMBER || !rx_name_is(callee->name, "view") || !r->k.kernel->is_s_tir)
        return false;
    const rx_kexpr *owner = rx_k_operand(callee, 0);
    uint32_t rank = call->operands.count - 1;
    if (owner->kind != RX_K_BUFFER || !is_compact(owner->buffer) || !rank || rank > RX_MAX_RANK)
        return false;
    const rx_kexpr **shape = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, rank);
    for (uint32_t i = 0; i < rank; i++) {
        const rx_kexpr *extent = rx_k_operand(call, i + 1);
        if (!rx_dtype_is_integer(extent->dtype) || rx_k_is_int(extent, -1)) return false;
        shape[i] = rx_kr_scalar(r, extent);
    }
    rx_kr_forget_unchecked(r, callee->span);
    declare_view(r, span, name, owner->buffer, (rx_kexprs){shape, rank}, NULL);
    return true;
}

static void note_subscripts(rx_kreader *r, const rx_node *node) {
    bool takes_part = node->kind == RX_N_SUBSCRIPT ||
                      (node->kind == RX_N_ATTRIBUTE && rx_name_is(node->name, "data"));
    if (takes_part && node->first->kind == RX_N_NAME)
        rx_map_put(&r->cx->scratch, &r->k.subscripted, node->first->name, node);
    for (const rx_node *child = rx_first(node); child; child = child->next)
        note_subscripts(r, child);
}

/* `A[0:4]` is also a vector, so only what is done with the name tells the two apart. */
static bool is_used_as_buffer(rx_kreader *r, const rx_name *name) {
    if (!r->k.has_read_subscripts) note_subscripts(r, r->k.def);
    r->k.has_read_subscripts = true;
    return rx_map_get(&r->k.subscripted, name);
}

/* A view is compact, so all dimensions but the first must be whole. */
static bool is_contiguous(rx_kreader *r, const rx_kregion *region) {
    rx_kexprs shape = region->buffer->shape;
    for (uint32_t i = 0; i < shape.count; i++) {
        const rx_dim *extent = region->ranges[i].extent->dim, *whole = shape.items[i]->dim;
        if (!extent || !whole || !region->ranges[i].min->dtype) return false;
        if (i && (!rx_k_is_int(region->ranges[i].min, 0) ||
                  !rx_dims_equal(r->cx, rx_dim_cast(r->cx, whole->dtype, extent), whole)))
            return false;
    }
    return is_compact(region->buffer) && shape.count && shape.count < RX_MAX_NESTING;
}

static bool read_slicing(rx_kreader *r, rx_span span, const rx_node *name, const rx_kexpr *access) {
    if (rx_k_operand(access, 0)->kind != RX_K_BUFFER) return false;
    bool is_vector = rx_k_operand(access, access->operands.count - 1)->kind == RX_K_SLICE;
    for (uint32_t i = 1; i + 1 < access->operands.count; i++)
        is_vector &= rx_k_operand(access, i)->kind != RX_K_SLICE;
    bool is_buffer = is_used_as_buffer(r, name->name);
    /* With blocks, too few indices are far more often a slip than a region. */
    if (!is_buffer && (is_vector || r->k.has_blocks)) return false;
    rx_kregion region;
    rx_koutcome outcome = rx_kr_region(r, access, &region);
    if (outcome || !is_buffer || !is_contiguous(r, &region)) {
        rx_kr_note_unchecked(r, access->span, "[...]", false);
        rx_kr_emit(r, (rx_kstmt){RX_KS_OPAQUE_ASSIGN, span,
                                 .opaque = {rx_kr_opaque_target(r, name), access}});
        return true;
    }
    rx_kexprs whole = region.buffer->shape;
    const rx_kexpr **shape = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, whole.count);
    const rx_kexpr *offset = region.ranges[0].min;
    for (uint32_t i = 0; i < whole.count; i++) {
        shape[i] = region.ranges[i].extent;
        if (i) offset = rx_k_binary(RX_KB(r, access->span), RX_DIM_MUL, offset, shape[i]);
    }
    declare_view(r, span, name, region.buffer, (rx_kexprs){shape, whole.count}, offset);
    return true;
}

bool rx_kr_view(rx_kreader *r, rx_span span, const rx_node *name, const rx_kexpr *value) {
    if (value->kind == RX_K_CALL) return read_reshaping(r, span, name, value);
    return value->kind == RX_K_INDEX && read_slicing(r, span, name, value);
}
