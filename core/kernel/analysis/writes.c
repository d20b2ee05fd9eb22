#include "kernel/analysis/writes.h"

#include "kernel/visit.h"
#include "support/diag.h"

/* Whatever an opaque call is given, it may write. */
typedef struct {
    bool is_read, may_be_written;
} memory;

typedef struct {
    rx_kvisitor visitor;
    rx_context *cx;
    rx_map memories;        /* by data variable; a match shares that of its source */
    const rx_kstmt *block;  /* the innermost, if it is a reduction without `T.init` */
    const rx_kexpr *target; /* of the store whose value is being walked, in such a block */
    bool in_opaque;
} checker;

static memory *memory_at(checker *ck, const rx_symbol *data) {
    memory *known = rx_map_get(&ck->memories, data);
    if (!known)
        rx_map_put(&ck->cx->scratch, &ck->memories, data, known = RX_NEW(&ck->cx->scratch, memory));
    return known;
}

static void warn_of_reduction(checker *ck) {
    const char *name = ck->target->buffer->name->text;
    rx_diag *diag =
        rx_report(ck->cx, RX_E_MISSING_INIT, ck->target->span,
                  "this reduction has no `T.init`, and nothing wrote `%s` before it", name);
    rx_diag_help(ck->cx, diag,
                 "It starts from whatever `%s` happens to hold. Set the first value in a `with "
                 "T.init():` at the top of the block.",
                 name);
    rx_diag_related(ck->cx, diag, ck->block->header, "the block with the reduction axis");
    ck->target = NULL;
}

static void walk_operands(checker *ck, const rx_kexpr *expr, uint32_t first) {
    for (uint32_t i = first; i < expr->operands.count; i++)
        rx_k_visit_expr(&ck->visitor, rx_k_operand(expr, i));
}

static bool note_expr(rx_kvisitor *visitor, const rx_kexpr *expr) {
    checker *ck = (checker *)visitor;
    if (expr->dim) return false;
    if (expr->kind == RX_K_LOAD) {
        memory *read = memory_at(ck, expr->buffer->data);
        read->is_read = true;
        read->may_be_written |= ck->in_opaque;
        if (ck->target && ck->target->buffer == expr->buffer && !read->may_be_written)
            warn_of_reduction(ck);
    } else if (expr->kind == RX_K_BUFFER || (expr->kind == RX_K_VAR && expr->dtype == RX_HANDLE)) {
        memory_at(ck, expr->kind == RX_K_VAR ? expr->var : expr->buffer->data)->may_be_written =
            true;
    } else if (expr->kind == RX_K_IF_THEN_ELSE || expr->kind == RX_K_SELECT) {
        /* A choice may be what supplies the first value. */
        rx_k_visit_expr(visitor, rx_k_operand(expr, 0));
        const rx_kexpr *target = ck->target;
        ck->target = NULL;
        walk_operands(ck, expr, 1);
        ck->target = target;
        return false;
    } else if (rx_k_is_python(expr)) {
        bool was_opaque = ck->in_opaque;
        ck->in_opaque = true;
        walk_operands(ck, expr, 0);
        ck->in_opaque = was_opaque;
        return false;
    }
    return true;
}

static void note_block(checker *ck, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    const rx_kstmt *outer = ck->block;
    bool reduces = false;
    for (uint32_t i = 0; i < block->axis_count; i++) {
        reduces |= block->axes[i].kind == RX_AXIS_REDUCE;
        rx_k_visit_expr(&ck->visitor, block->axes[i].value);
    }
    rx_k_visit_expr(&ck->visitor, block->where);
    for (uint32_t i = 0; i < block->match_count; i++)
        rx_map_put(&ck->cx->scratch, &ck->memories, block->matches[i].buffer->data,
                   memory_at(ck, block->matches[i].source.buffer->data));
    ck->block = reduces && !block->init ? statement : NULL;
    if (block->init) rx_k_visit_body(&ck->visitor, block->init->body);
    rx_k_visit_body(&ck->visitor, statement->body);
    ck->block = outer;
}

static bool note_statement(rx_kvisitor *visitor, const rx_kstmt *statement) {
    checker *ck = (checker *)visitor;
    if (statement->kind == RX_KS_BLOCK) {
        note_block(ck, statement);
        return false;
    }
    if (statement->kind != RX_KS_STORE) return true;
    const rx_kexpr *target = statement->store.target;
    walk_operands(ck, target, 0);
    ck->target = ck->block ? target : NULL;
    rx_k_visit_expr(visitor, statement->store.value);
    ck->target = NULL;
    memory_at(ck, target->buffer->data)->may_be_written = true;
    return false;
}

static void warn_of_output(rx_context *cx, const rx_kbuffer *buffer) {
    rx_diag *diag = rx_report(cx, RX_E_UNWRITTEN_OUTPUT, buffer->name_span,
                              "the output `%s` is never written", buffer->name->text);
    rx_diag_help(cx, diag,
                 "A kernel returns nothing. Its caller allocates the outputs, which come after the "
                 "inputs, and gets whatever the kernel leaves in them.");
}

static void check_outputs(checker *ck, const rx_kernel *kernel, uint32_t inputs) {
    uint32_t buffer_count = 0, position = 0;
    for (uint32_t i = 0; i < kernel->param_count; i++)
        buffer_count += kernel->params[i].buffer != NULL;
    bool follows_output = false;
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const rx_kbuffer *buffer = kernel->params[i].buffer;
        if (!buffer) continue;
        const memory *used = memory_at(ck, buffer->data);
        bool is_written =
            used->may_be_written || memory_at(ck, kernel->params[i].var)->may_be_written;
        bool is_output = inputs == RX_OUTPUTS_UNKNOWN
                             ? !used->is_read && (follows_output || position + 1 == buffer_count)
                             : position >= inputs;
        if (is_output && !is_written) warn_of_output(ck->cx, buffer);
        follows_output |= is_written;
        position++;
    }
}

void rx_check_kernel_writes(rx_context *cx, const rx_kernel *kernel, uint32_t inputs) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    checker ck = {.visitor = {.statement = note_statement, .expr = note_expr}, .cx = cx};
    rx_k_visit_body(&ck.visitor, kernel->body);
    check_outputs(&ck, kernel, inputs);
    rx_arena_restore(&cx->scratch, mark);
}
