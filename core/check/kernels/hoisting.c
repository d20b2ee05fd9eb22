/* TVM lifts the statements that describe a block above its body, wherever they were written. So
 * they cannot use what the body defines. */
#include "check/kernels/reader.h"
#include "kernel/visit.h"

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
    else if (statement->kind == RX_KS_OPAQUE_ASSIGN)
        note_target(r, statement->opaque.target, statement);
}

typedef struct {
    rx_kvisitor visitor;
    rx_kreader *r;
    rx_span use;
    uint32_t first_open; /* of the open statements that the use is lifted out of */
    const rx_kstmt *definition;
} search;

/* An opaque `with` may be a block, and then nothing is lifted past it. */
static const rx_kstmt *loop_left_behind(const search *s, const rx_symbol *var) {
    for (uint32_t i = s->r->open.count; i > s->first_open; i--) {
        const rx_kstmt *open = &s->r->open.items[i - 1].draft;
        if (open->kind == RX_KS_OPAQUE_WITH) break;
        if (open->kind == RX_KS_LOOP && open->loop->var == var) return open;
    }
    return NULL;
}

static bool look_at(rx_kvisitor *visitor, const rx_kexpr *expr) {
    search *s = (search *)visitor;
    const void *used = expr->kind == RX_K_VAR ? (const void *)expr->var
                       : expr->kind == RX_K_LOAD || expr->kind == RX_K_BUFFER ? expr->buffer
                                                                              : NULL;
    const rx_kstmt *definition = used ? rx_map_get(&s->r->k.body_definitions, used) : NULL;
    if (!definition && expr->kind == RX_K_VAR) definition = loop_left_behind(s, expr->var);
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

/* The others are refused under a loop, whatever they use. */
static bool may_stand_in_loop(const rx_kword *word) {
    return word->role == RX_KW_BLOCK_ALLOCATE || word->role == RX_KW_ALLOCATE ||
           word->role == RX_KW_BLOCK_ATTR;
}

rx_koutcome rx_kr_check_hoisted(rx_kreader *r, const rx_kcall *call, rx_kbody body) {
    uint32_t first_open = !may_stand_in_loop(call->word) ? r->open.count
                          : r->k.block                   ? r->k.block->first_open
                                                         : 0;
    if (!r->k.body_definitions.count && first_open == r->open.count) return RX_KR_DONE;
    search s = {{.expr = look_at, .target = look_at_target}, r, call->span, first_open, NULL};
    for (uint32_t i = 0; i < call->written.count; i++)
        rx_k_visit_expr(&s.visitor, call->written.items[i]);
    rx_k_visit_body(&s.visitor, body);
    return outcome_of(&s, call);
}
