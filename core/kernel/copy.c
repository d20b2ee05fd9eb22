#include "kernel/copy.h"

#define DUPLICATE(c, items, count) RX_COPY(&(c)->cx->arena, items, count)

void rx_k_replace_var(rx_kcopier *c, const rx_symbol *var, const rx_kexpr *value) {
    rx_map_put(&c->cx->scratch, &c->vars, var, value);
}

void rx_k_replace_buffer(rx_kcopier *c, const rx_kbuffer *buffer, const rx_kbuffer *other) {
    rx_map_put(&c->cx->scratch, &c->buffers, buffer, other);
    rx_k_replace_var(c, buffer->data, rx_k_var(&(rx_kbuilder){.cx = c->cx}, other->data));
}

static rx_symbol *renew_var(rx_kcopier *c, const rx_symbol *var) {
    rx_kbuilder kb = {c->cx, var->span};
    rx_symbol *copy = rx_k_new_var(&kb, var->name, var->dtype);
    copy->is_extent = var->is_extent;
    rx_k_replace_var(c, var, rx_k_var(&kb, copy));
    return copy;
}

static const rx_kbuffer *replacement_of(const rx_kcopier *c, const rx_kbuffer *buffer) {
    const rx_kbuffer *other = rx_map_get(&c->buffers, buffer);
    return other ? other : buffer;
}

/* The same array if no item changed. */
static rx_kexprs copy_exprs(rx_kcopier *c, rx_kexprs exprs) {
    const rx_kexpr **items = NULL;
    for (uint32_t i = 0; i < exprs.count; i++) {
        const rx_kexpr *item = rx_k_copy_expr(c, exprs.items[i]);
        if (item == exprs.items[i]) continue;
        if (!items) items = DUPLICATE(c, exprs.items, exprs.count);
        items[i] = item;
    }
    return items ? (rx_kexprs){items, exprs.count} : exprs;
}

static const rx_kexpr *rebuild(rx_kbuilder *kb, const rx_kexpr *expr, const rx_kexpr *const *of) {
    switch (expr->kind) {
    case RX_K_BINARY: return rx_k_binary(kb, expr->op, of[0], of[1]);
    case RX_K_NOT: return rx_k_not(kb, of[0]);
    case RX_K_CAST: return rx_k_cast(kb, expr->dtype, of[0]);
    case RX_K_SELECT: return rx_k_select(kb, of[0], of[1], of[2]);
    case RX_K_IF_THEN_ELSE: return rx_k_if_then_else(kb, of[0], of[1], of[2]);
    case RX_K_LOAD: return rx_k_load(kb, expr->buffer, of);
    case RX_K_RAMP: return rx_k_ramp(kb, of[0], of[1], rx_dtype_lanes(expr->dtype));
    case RX_K_BROADCAST: return rx_k_broadcast(kb, of[0], rx_dtype_lanes(expr->dtype));
    case RX_K_INTRINSIC:
        if (expr->intrinsic == RX_I_REINTERPRET) return rx_k_reinterpret(kb, expr->dtype, of[0]);
        return rx_k_intrinsic(kb, expr->intrinsic, of[0], expr->operands.count > 1 ? of[1] : NULL);
    default: return rx_k_node(kb, *expr, of, expr->operands.count);
    }
}

const rx_kexpr *rx_k_copy_expr(rx_kcopier *c, const rx_kexpr *expr) {
    if (!expr || expr->kind == RX_K_INT) return expr;
    if (expr->kind == RX_K_VAR) {
        const rx_kexpr *value = rx_map_get(&c->vars, expr->var);
        if (!value) return expr;
        if (rx_span_is_empty(value->span) && rx_span_is_empty(expr->span)) return value;
        rx_kexpr *placed = DUPLICATE(c, value, 1);
        placed->span = expr->span;
        return placed;
    }
    const rx_kexpr *size = expr->dim ? rx_map_get(&c->sizes, expr) : NULL;
    if (size) return size;
    rx_kexpr draft = *expr;
    bool has_buffer = expr->kind == RX_K_LOAD || expr->kind == RX_K_BUFFER;
    if (has_buffer) draft.buffer = replacement_of(c, expr->buffer);
    draft.operands = copy_exprs(c, expr->operands);
    if (draft.operands.items == expr->operands.items &&
        (!has_buffer || draft.buffer == expr->buffer))
        return expr;
    return rebuild(&(rx_kbuilder){c->cx, expr->span}, &draft, draft.operands.items);
}

const rx_kexpr *rx_k_copy_size(rx_kcopier *c, const rx_kexpr *size) {
    const rx_kexpr *copy = rx_k_copy_expr(c, size);
    if (size->operands.count) rx_map_put(&c->cx->scratch, &c->sizes, size, copy);
    return copy;
}

static rx_krange copy_range(rx_kcopier *c, rx_krange range) {
    return (rx_krange){rx_k_copy_expr(c, range.min), rx_k_copy_expr(c, range.extent)};
}

static rx_kattrs copy_attrs(rx_kcopier *c, rx_kattrs attrs) {
    if (!attrs.count) return attrs;
    rx_kattr *items = DUPLICATE(c, attrs.items, attrs.count);
    for (uint32_t i = 0; i < attrs.count; i++) items[i].value = rx_k_copy_expr(c, items[i].value);
    return (rx_kattrs){items, attrs.count, attrs.span};
}

rx_kbuffer *rx_k_copy_buffer(rx_kcopier *c, const rx_kbuffer *buffer) {
    rx_kbuffer *copy = DUPLICATE(c, buffer, 1);
    copy->shape = copy_exprs(c, buffer->shape);
    copy->strides = copy_exprs(c, buffer->strides);
    copy->elem_offset = rx_k_copy_expr(c, buffer->elem_offset);
    copy->options = copy_exprs(c, buffer->options);
    const rx_kexpr *data = rx_map_get(&c->vars, buffer->data);
    if (!buffer->borrows_data)
        copy->data = renew_var(c, buffer->data);
    else if (data && data->kind == RX_K_VAR)
        copy->data = data->var;
    rx_map_put(&c->cx->scratch, &c->buffers, buffer, copy);
    return copy;
}

static rx_kbuffers copy_buffers(rx_kcopier *c, rx_kbuffers buffers) {
    const rx_kbuffer **items = DUPLICATE(c, buffers.items, buffers.count);
    for (uint32_t i = 0; i < buffers.count; i++) items[i] = rx_k_copy_buffer(c, items[i]);
    return (rx_kbuffers){items, buffers.count};
}

static rx_kregion copy_region(rx_kcopier *c, rx_kregion region) {
    uint32_t rank = region.buffer->shape.count;
    rx_krange *ranges = DUPLICATE(c, region.ranges, rank);
    for (uint32_t i = 0; i < rank; i++) ranges[i] = copy_range(c, ranges[i]);
    return (rx_kregion){replacement_of(c, region.buffer), ranges, region.span};
}

static rx_kregions copy_regions(rx_kcopier *c, rx_kregions regions) {
    rx_kregion *items = DUPLICATE(c, regions.items, regions.count);
    for (uint32_t i = 0; i < regions.count; i++) items[i] = copy_region(c, items[i]);
    regions.items = items;
    return regions;
}

static const rx_kstmt *copy_statement(rx_kcopier *c, const rx_kstmt *statement);

static const rx_kblock *copy_block(rx_kcopier *c, const rx_kblock *block) {
    rx_kblock *copy = DUPLICATE(c, block, 1);
    rx_kaxis *axes = DUPLICATE(c, block->axes, block->axis_count);
    for (uint32_t i = 0; i < block->axis_count; i++) {
        axes[i].domain = copy_range(c, axes[i].domain);
        axes[i].value = rx_k_copy_expr(c, axes[i].value);
        axes[i].var = renew_var(c, axes[i].var);
    }
    copy->axes = axes;
    copy->where = rx_k_copy_expr(c, block->where);
    copy->allocations = copy_buffers(c, block->allocations);
    rx_kmatch *matches = DUPLICATE(c, block->matches, block->match_count);
    for (uint32_t i = 0; i < block->match_count; i++) {
        matches[i].source = copy_region(c, matches[i].source);
        matches[i].buffer = rx_k_copy_buffer(c, matches[i].buffer);
    }
    copy->matches = matches;
    copy->reads = copy_regions(c, block->reads);
    copy->writes = copy_regions(c, block->writes);
    copy->attrs = copy_attrs(c, block->attrs);
    if (block->init) copy->init = copy_statement(c, block->init);
    return copy;
}

static const rx_kloop *copy_loop(rx_kcopier *c, const rx_kloop *loop) {
    rx_kloop *copy = DUPLICATE(c, loop, 1);
    copy->range = copy_range(c, loop->range);
    copy->step = rx_k_copy_expr(c, loop->step);
    copy->attrs = copy_attrs(c, loop->attrs);
    copy->var = renew_var(c, loop->var);
    return copy;
}

static void copy_header(rx_kcopier *c, rx_kstmt *s) {
    switch (s->kind) {
    case RX_KS_STORE:
        s->store.target = rx_k_copy_expr(c, s->store.target);
        s->store.value = rx_k_copy_expr(c, s->store.value);
        break;
    case RX_KS_LOOP: s->loop = copy_loop(c, s->loop); break;
    case RX_KS_BLOCK: s->block = copy_block(c, s->block); break;
    case RX_KS_IF: s->branch.condition = rx_k_copy_expr(c, s->branch.condition); break;
    case RX_KS_LET:
        s->let.value = rx_k_copy_expr(c, s->let.value);
        s->let.var = renew_var(c, s->let.var);
        break;
    case RX_KS_ALLOCATE:
    case RX_KS_DECLARE:
        s->allocation.buffer = rx_k_copy_buffer(c, s->allocation.buffer);
        if (s->allocation.attrs) {
            rx_kattrs attrs = copy_attrs(c, *s->allocation.attrs);
            s->allocation.attrs = DUPLICATE(c, &attrs, 1);
        }
        break;
    case RX_KS_ASSERT: s->assertion.condition = rx_k_copy_expr(c, s->assertion.condition); break;
    case RX_KS_ATTR:
        s->attr.node = rx_k_copy_expr(c, s->attr.node);
        s->attr.value = rx_k_copy_expr(c, s->attr.value);
        break;
    case RX_KS_WHILE:
    case RX_KS_EVALUATE:
    case RX_KS_RETURN:
    case RX_KS_OPAQUE_TEXT: s->value = rx_k_copy_expr(c, s->value); break;
    case RX_KS_OPAQUE_ASSIGN:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR:
        s->opaque.value = rx_k_copy_expr(c, s->opaque.value);
        s->opaque.target = rx_k_copy_expr(c, s->opaque.target);
        break;
    case RX_KS_INIT:
    case RX_KS_BREAK:
    case RX_KS_CONTINUE: break;
    }
}

static const rx_kstmt *copy_statement(rx_kcopier *c, const rx_kstmt *statement) {
    rx_kstmt *copy = DUPLICATE(c, statement, 1);
    copy_header(c, copy);
    copy->body = rx_k_copy_body(c, copy->body);
    if (copy->kind == RX_KS_IF) copy->branch.otherwise = rx_k_copy_body(c, copy->branch.otherwise);
    return copy;
}

rx_kbody rx_k_copy_body(rx_kcopier *c, rx_kbody body) {
    const rx_kstmt **items = DUPLICATE(c, body.items, body.count);
    for (uint32_t i = 0; i < body.count; i++) items[i] = copy_statement(c, items[i]);
    return (rx_kbody){items, body.count};
}

rx_kernel *rx_k_copy_kernel(rx_kcopier *c, const rx_kernel *kernel) {
    rx_kernel *copy = DUPLICATE(c, kernel, 1);
    rx_kparam *params = DUPLICATE(c, kernel->params, kernel->param_count);
    copy->params = params;
    copy->param_count = 0;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        rx_kparam param = kernel->params[i];
        const rx_kexpr *value = rx_map_get(&c->vars, param.var);
        if (value && value->kind != RX_K_VAR) continue;
        if (value) param.var = value->var;
        if (param.buffer) param.buffer = rx_k_copy_buffer(c, param.buffer);
        params[copy->param_count++] = param;
    }
    copy->attrs = copy_attrs(c, kernel->attrs);
    copy->allocations = copy_buffers(c, kernel->allocations);
    copy->body = rx_k_copy_body(c, kernel->body);
    return copy;
}
