#include "kernel/visit.h"

static void visit_exprs(rx_kvisitor *v, rx_kexprs exprs) {
    for (uint32_t i = 0; i < exprs.count; i++) rx_k_visit_expr(v, exprs.items[i]);
}

static void define_var(rx_kvisitor *v, rx_symbol *var) {
    if (v->define_var) v->define_var(v, var);
}

void rx_k_visit_expr(rx_kvisitor *v, const rx_kexpr *expr) {
    if (!expr || (v->expr && !v->expr(v, expr))) return;
    if (expr->kind != RX_K_LAMBDA) {
        visit_exprs(v, expr->operands);
        return;
    }
    uint32_t last = expr->operands.count - 1;
    for (uint32_t i = 0; i < last; i++) define_var(v, rx_k_operand(expr, i)->var);
    rx_k_visit_expr(v, rx_k_operand(expr, last));
}

static void visit_range(rx_kvisitor *v, rx_krange range) {
    rx_k_visit_expr(v, range.min);
    rx_k_visit_expr(v, range.extent);
}

static void visit_attrs(rx_kvisitor *v, rx_kattrs attrs) {
    for (uint32_t i = 0; i < attrs.count; i++) rx_k_visit_expr(v, attrs.items[i].value);
}

static void define_buffer(rx_kvisitor *v, const rx_kbuffer *buffer) {
    if (v->define_buffer) v->define_buffer(v, buffer);
    visit_exprs(v, buffer->shape);
    visit_exprs(v, buffer->strides);
    rx_k_visit_expr(v, buffer->elem_offset);
    visit_exprs(v, buffer->options);
}

static void define_buffers(rx_kvisitor *v, rx_kbuffers buffers) {
    for (uint32_t i = 0; i < buffers.count; i++) define_buffer(v, buffers.items[i]);
}

static void visit_region(rx_kvisitor *v, const rx_kregion *region) {
    if (v->region && !v->region(v, region)) return;
    for (uint32_t i = 0; i < region->buffer->shape.count; i++) visit_range(v, region->ranges[i]);
}

static void visit_block(rx_kvisitor *v, const rx_kblock *block) {
    for (uint32_t i = 0; i < block->axis_count; i++) {
        visit_range(v, block->axes[i].domain);
        rx_k_visit_expr(v, block->axes[i].value);
        define_var(v, block->axes[i].var);
    }
    rx_k_visit_expr(v, block->where);
    for (uint32_t i = 0; i < block->reads.count; i++) visit_region(v, &block->reads.items[i]);
    for (uint32_t i = 0; i < block->writes.count; i++) visit_region(v, &block->writes.items[i]);
    visit_attrs(v, block->attrs);
    define_buffers(v, block->allocations);
    for (uint32_t i = 0; i < block->match_count; i++) {
        visit_region(v, &block->matches[i].source);
        define_buffer(v, block->matches[i].buffer);
    }
    if (block->init) rx_k_visit_statement(v, block->init);
}

static void visit_target(rx_kvisitor *v, const rx_kexpr *target) {
    if (v->target) v->target(v, target);
    visit_exprs(v, target->operands);
}

static void visit_opaque_target(rx_kvisitor *v, const rx_kexpr *target) {
    if (target->kind == RX_K_VAR) {
        define_var(v, target->var);
    } else if (target->kind == RX_K_TUPLE) {
        for (uint32_t i = 0; i < target->operands.count; i++)
            visit_opaque_target(v, rx_k_operand(target, i));
    } else {
        rx_k_visit_expr(v, target);
    }
}

static void visit_header(rx_kvisitor *v, const rx_kstmt *s) {
    switch (s->kind) {
    case RX_KS_STORE:
        visit_target(v, s->store.target);
        rx_k_visit_expr(v, s->store.value);
        break;
    case RX_KS_LOOP:
        visit_range(v, s->loop->range);
        rx_k_visit_expr(v, s->loop->step);
        visit_attrs(v, s->loop->attrs);
        define_var(v, s->loop->var);
        break;
    case RX_KS_BLOCK: visit_block(v, s->block); break;
    case RX_KS_IF: rx_k_visit_expr(v, s->branch.condition); break;
    case RX_KS_LET:
        rx_k_visit_expr(v, s->let.value);
        define_var(v, s->let.var);
        break;
    case RX_KS_ALLOCATE:
    case RX_KS_DECLARE:
        define_buffer(v, s->allocation.buffer);
        if (s->allocation.attrs) visit_attrs(v, *s->allocation.attrs);
        break;
    case RX_KS_ASSERT: rx_k_visit_expr(v, s->assertion.condition); break;
    case RX_KS_ATTR:
        rx_k_visit_expr(v, s->attr.node);
        rx_k_visit_expr(v, s->attr.value);
        break;
    case RX_KS_WHILE:
    case RX_KS_EVALUATE:
    case RX_KS_RETURN:
    case RX_KS_OPAQUE_TEXT: rx_k_visit_expr(v, s->value); break;
    case RX_KS_OPAQUE_ASSIGN:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR:
        rx_k_visit_expr(v, s->opaque.value);
        if (s->opaque.target) visit_opaque_target(v, s->opaque.target);
        break;
    case RX_KS_INIT:
    case RX_KS_BREAK:
    case RX_KS_CONTINUE: break;
    }
}

void rx_k_visit_statement(rx_kvisitor *v, const rx_kstmt *statement) {
    if (v->statement && !v->statement(v, statement)) return;
    visit_header(v, statement);
    rx_k_visit_body(v, statement->body);
    if (statement->kind == RX_KS_IF) rx_k_visit_body(v, statement->branch.otherwise);
    if (v->leave) v->leave(v, statement);
}

void rx_k_visit_body(rx_kvisitor *v, rx_kbody body) {
    for (uint32_t i = 0; i < body.count; i++) rx_k_visit_statement(v, body.items[i]);
}

void rx_k_visit_kernel(rx_kvisitor *v, const rx_kernel *kernel) {
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        define_var(v, kernel->params[i].var);
        if (kernel->params[i].buffer) define_buffer(v, kernel->params[i].buffer);
    }
    visit_attrs(v, kernel->attrs);
    define_buffers(v, kernel->allocations);
    rx_k_visit_body(v, kernel->body);
}
