#include "passes/memory/reshape_pattern.h"

#include "arith/prove.h"
#include "kernel/analysis/same.h"

static const rx_kstmt *only_statement(rx_kbody body) {
    return body.count == 1 ? body.items[0] : NULL;
}

static const rx_assumptions *assume_range(rx_context *cx, rx_arena *work,
                                          const rx_assumptions *outer, rx_symbol *var,
                                          rx_krange range) {
    if (!range.min->dim || !range.extent->dim) return outer;
    const rx_dim *end = rx_dim_binary(cx, RX_DIM_ADD, range.min->dim, range.extent->dim);
    return rx_assume_index(cx, work, outer, var, range.min->dim, end);
}

/* The one store under loops and spatial blocks, or NULL. As in TVM, a block must hold it. */
static const rx_kstmt *find_store(const rx_kernel *kernel) {
    for (const rx_kstmt *at = only_statement(kernel->body); at; at = only_statement(at->body)) {
        if (at->kind == RX_KS_LOOP) continue;
        if (at->kind != RX_KS_BLOCK || at->block->init) return NULL;
        for (uint32_t i = 0; i < at->block->axis_count; i++) {
            if (at->block->axes[i].kind != RX_AXIS_SPATIAL) return NULL;
        }
        const rx_kstmt *inner = only_statement(at->body);
        if (inner && inner->kind == RX_KS_STORE) return inner;
    }
    return NULL;
}

/* The ranges of the loops and axes around that store. */
static const rx_assumptions *ranges_around(rx_context *cx, rx_arena *work,
                                           const rx_kernel *kernel) {
    const rx_assumptions *assumed = NULL;
    for (const rx_kstmt *at = only_statement(kernel->body); at; at = only_statement(at->body)) {
        if (at->kind == RX_KS_LOOP)
            assumed = assume_range(cx, work, assumed, at->loop->var, at->loop->range);
        for (uint32_t i = 0; at->kind == RX_KS_BLOCK && i < at->block->axis_count; i++) {
            const rx_kaxis *axis = &at->block->axes[i];
            assumed = assume_range(cx, work, assumed, axis->var, axis->domain);
        }
    }
    return assumed;
}

/* NULL if it is not plain arithmetic. */
static const rx_dim *flat_position(rx_context *cx, const rx_kexpr *access) {
    const rx_dim *position = rx_dim_int(cx, 0);
    if (access->buffer->strides.count) return NULL;
    for (uint32_t i = 0; i < access->operands.count; i++) {
        const rx_dim *extent = access->buffer->shape.items[i]->dim;
        const rx_dim *index = rx_k_operand(access, i)->dim;
        if (!extent || !index) return NULL;
        position =
            rx_dim_binary(cx, RX_DIM_ADD, rx_dim_binary(cx, RX_DIM_MUL, position, extent), index);
    }
    return position;
}

/* Whether its indices are the digits of `position` in the mixed radix of the buffer's shape, as
 * legalized operators write them. The prover does not find this for symbolic extents. */
static bool spells_position(rx_context *cx, const rx_assumptions *assumed, const rx_kexpr *access,
                            const rx_dim *position) {
    const rx_dim *stride = rx_dim_int(cx, 1);
    for (uint32_t i = access->operands.count; i--;) {
        const rx_dim *extent = access->buffer->shape.items[i]->dim;
        const rx_dim *index = rx_k_operand(access, i)->dim;
        const rx_dim *rest = rx_dim_binary(cx, RX_DIM_FLOORDIV, position, stride);
        const rx_dim *digit = rx_dim_binary(cx, RX_DIM_FLOORMOD, rest, extent);
        if (!rx_dims_equal(cx, index, digit) && !(i == 0 && rx_dims_equal(cx, index, rest)) &&
            !rx_dims_equal_assuming(cx, assumed, index, digit))
            return false;
        stride = rx_dim_binary(cx, RX_DIM_MUL, extent, stride);
    }
    return true;
}

/* The variable that indexes the first axis of several elements, from `*axis` on. NULL past the last
 * axis, and at any other index. */
static const rx_symbol *next_variable(const rx_kexpr *access, uint32_t *axis) {
    while (*axis < access->operands.count) {
        const rx_kexpr *index = rx_k_operand(access, *axis);
        if (index->kind != RX_K_VAR) break;
        if (!rx_k_is_int(access->buffer->shape.items[(*axis)++], 1)) return index->var;
    }
    return NULL;
}

/* Whether an index comes sooner in the load than in the target, as `j` does in
 * out[i, j] = in[j, i]. Most copies are of this kind, and need no prover. */
static bool transposes(const rx_kexpr *target, const rx_kexpr *load) {
    uint32_t i = 0, j = 0;
    const rx_symbol *written, *read;
    do {
        written = next_variable(target, &i);
        read = next_variable(load, &j);
    } while (written && written == read);
    while (written && written != read) written = next_variable(target, &i);
    return written != NULL;
}

rx_copy_kind rx_copy_kind_of(rx_context *cx, rx_arena *work, const rx_kernel *kernel) {
    const rx_kstmt *copy = find_store(kernel);
    if (!copy || copy->store.value->kind != RX_K_LOAD) return RX_COMPUTES;
    const rx_kbuffer *last = NULL;
    for (uint32_t i = 1; i < kernel->param_count; i++)
        if (kernel->params[i].buffer) last = kernel->params[i].buffer;
    if (!last || copy->store.value->buffer != kernel->params[0].buffer ||
        copy->store.target->buffer != last)
        return RX_COMPUTES;
    if (transposes(copy->store.target, copy->store.value)) return RX_COPIES;
    const rx_dim *from = flat_position(cx, copy->store.value);
    const rx_dim *to = flat_position(cx, copy->store.target);
    if (!from || !to) return RX_COPIES;
    const rx_assumptions *assumed = ranges_around(cx, work, kernel);
    bool is_in_order = spells_position(cx, assumed, copy->store.value, to) ||
                       rx_dims_equal_assuming(cx, assumed, from, to) ||
                       spells_position(cx, assumed, copy->store.target, from);
    return is_in_order ? RX_COPIES_IN_ORDER : RX_COPIES;
}
