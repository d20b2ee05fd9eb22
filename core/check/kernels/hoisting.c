/* TVM lifts the statements that describe a block above its body, wherever they were written. So
 * they cannot use what the body defines. */
#include "check/kernels/reader.h"
#include "kernel/visit.h"

typedef struct {
    rx_kvisitor visitor;
    rx_kreader *r;
    const rx_kstmt *definition;
    rx_span use;
} search;

static void note_target(rx_kreader *r, const rx_kexpr *target, const rx_kstmt *statement) {
    if (target->kind == RX_K_VAR && target->var->span.start >= statement->span.start)
        rx_map_put(&r->cx->scratch, &r->k.body_definitions, target->var, statement);
    for (uint32_t i = 0; i < target->operands.count; i++)
        note_target(r, rx_k_operand(target, i), statement);
}

void rx_kr_note_definitions(rx_kreader *r, const rx_kstmt *statement) {
    rx_map *definitions = &r->k.body_definitions;
    if (statement->kind == RX_KS_LET)
        rx_map_put(&r->cx->scratch, definitions, statement->let.var, statement);
    else if (statement->kind == RX_KS_ALLOCATE || statement->kind == RX_KS_DECLARE)
        rx_map_put(&r->cx->scratch, definitions, statement->allocation.buffer, statement);
    else if (statement->kind == RX_KS_LOOP && statement->loop->kind == RX_LOOP_LAUNCH_THREAD &&
             statement->loop->var->span.start >= statement->span.start)
        rx_map_put(&r->cx->scratch, definitions, statement->loop->var, statement);
    else if (statement->kind == RX_KS_OPAQUE_ASSIGN)
        note_target(r, statement->opaque.target, statement);
}

static bool look_at(rx_kvisitor *visitor, const rx_kexpr *expr) {
    search *s = (search *)visitor;
    const void *used = expr->kind == RX_K_VAR ? (const void *)expr->var
                       : expr->kind == RX_K_LOAD || expr->kind == RX_K_BUFFER ? expr->buffer
                                                                              : NULL;
    const rx_kstmt *definition = used ? rx_map_get(&s->r->k.body_definitions, used) : NULL;
    bool is_above = definition && definition->span.end <= s->use.start;
    const rx_kopen_block *block = s->r->k.block;
    if (is_above && (!block || definition->span.start > block->header.start))
        s->definition = definition;
    return !s->definition;
}

static void look_at_target(rx_kvisitor *visitor, const rx_kexpr *target) {
    look_at(visitor, target);
}

static rx_koutcome outcome_of(const search *s, const rx_kcall *call) {
    rx_kreader *r = s->r;
    if (!s->definition) return RX_KR_DONE;
    /* TVM does not look for undefined variables in attributes. */
    bool is_checked = r->k.is_verified && !r->k.is_old && call->word->role != RX_KW_FUNC_ATTR &&
                      call->word->role != RX_KW_BLOCK_ATTR;
    if (!is_checked || s->definition->kind == RX_KS_OPAQUE_ASSIGN) return RX_KR_UNKNOWN;
    rx_diag *diag = rx_report(r->cx, RX_E_MISPLACED, call->span,
                              "`%s` comes before the %s's body, so it cannot use what that defines",
                              call->word->name->text, r->k.block ? "block" : "kernel");
    rx_diag_related(r->cx, diag, s->definition->span, "it uses this, which is part of the body");
    rx_diag_help(r->cx, diag, "write the value out, or name it with `T.meta_var`");
    return RX_KR_FAULT;
}

rx_koutcome rx_kr_check_hoisted(rx_kreader *r, const rx_kcall *call, rx_kbody body) {
    if (!r->k.body_definitions.count) return RX_KR_DONE;
    search s = {{.expr = look_at, .target = look_at_target}, r, .use = call->span};
    for (uint32_t i = 0; i < call->written.count; i++)
        rx_k_visit_expr(&s.visitor, call->written.items[i]);
    rx_k_visit_body(&s.visitor, body);
    return outcome_of(&s, call);
}

typedef struct {
    rx_kvisitor visitor;
    rx_kreader *r;
    const rx_kexpr *use;
} loop_search;

static bool look_for_outer_loop(rx_kvisitor *visitor, const rx_kexpr *expr) {
    loop_search *s = (loop_search *)visitor;
    if (expr->kind == RX_K_VAR && rx_map_get(&s->r->k.loops, expr->var) &&
        expr->var->span.start < s->r->k.block->header.start)
        s->use = expr;
    return !s->use;
}

rx_koutcome rx_kr_check_first_axis(rx_kreader *r, rx_kopen_block *block) {
    while (r->k.is_verified && !block->keeps_axes && block->searched < r->pending.count) {
        const rx_kstmt *statement = r->pending.items[block->searched++];
        loop_search s = {{.expr = look_for_outer_loop}, .r = r};
        rx_k_visit_statement(&s.visitor, statement);
        if (!s.use) continue;
        /* An opaque call may itself make an axis or a predicate. */
        block->keeps_axes =
            statement->kind == RX_KS_EVALUATE || statement->kind >= RX_KS_OPAQUE_ASSIGN;
        if (!block->keeps_axes) rx_kr_reject_loop_variable(r, block, s.use);
    }
    return block->keeps_axes ? RX_KR_UNKNOWN : RX_KR_DONE;
}
