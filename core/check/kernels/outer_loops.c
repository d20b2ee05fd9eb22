/* A block with axes sees the loops around it only through those axes. */
#include "check/kernels/reader.h"
#include "kernel/visit.h"

typedef struct {
    rx_kvisitor visitor;
    const rx_kreader *r;
    const rx_kopen_block *block;
    const rx_kexpr *use; /* of a loop around the block */
} search;

static bool look_at(rx_kvisitor *visitor, const rx_kexpr *expr) {
    search *s = (search *)visitor;
    if (!s->use && expr->kind == RX_K_VAR && expr->var->span.start < s->block->header.start &&
        rx_map_get(&s->r->k.loops, expr->var))
        s->use = expr;
    return !s->use;
}

static void reject(rx_kreader *r, const rx_kopen_block *open, const rx_symbol *var, rx_span use) {
    if (rx_kr_join_complaint(r, (rx_kname){var->name, use})) return;
    rx_diag *diag = rx_report(r->cx, RX_E_LOOP_VARIABLE, use,
                              "`%.60s` is a loop variable from outside the block \"%.60s\"",
                              var->name->text, open->block.name->text);
    rx_kr_slot(r, var->name)->complaint = diag;
    rx_diag_related(r->cx, diag, var->span, "its loop is here");
    rx_diag_help(r->cx, diag, "a block with axes sees only those; bind one to it with `T.axis`");
    for (uint32_t i = 0; i < open->axes.count; i++) {
        const rx_kaxis *axis = &open->axes.items[i];
        if (axis->value->kind != RX_K_VAR || axis->value->var != var) continue;
        rx_diag_help(r->cx, diag, "a block with axes sees only those, and `%.60s` is bound to it",
                     axis->var->name->text);
    }
}

void rx_kr_check_loop_uses(rx_kreader *r, const rx_kexpr *value) {
    if (!r->k.block_depth || !r->k.is_verified) return;
    search s = {{.expr = look_at}, r, r->k.block, NULL};
    while (!s.block->axes.count || s.block->depth >= r->k.block_depth) s.block = s.block->outer;
    rx_k_visit_expr(&s.visitor, value);
    if (s.use) reject(r, s.block, s.use->var, value->span);
}

static void search_region(search *s, const rx_kregion *region) {
    for (uint32_t i = 0; i < region->buffer->shape.count; i++) {
        rx_k_visit_expr(&s->visitor, region->ranges[i].min);
        rx_k_visit_expr(&s->visitor, region->ranges[i].extent);
    }
}

static void search_header(search *s) {
    const rx_kblock *block = &s->block->block;
    for (uint32_t i = 0; i < block->reads.count; i++) search_region(s, &block->reads.items[i]);
    for (uint32_t i = 0; i < block->writes.count; i++) search_region(s, &block->writes.items[i]);
    for (uint32_t i = 0; i < s->block->matches.count; i++)
        search_region(s, &s->block->matches.items[i].source);
    if (block->init) rx_k_visit_statement(&s->visitor, block->init);
}

/* Such a statement may itself make an axis or a predicate. */
static bool is_opaque(const rx_kstmt *statement) {
    return statement->kind >= RX_KS_OPAQUE_ASSIGN ||
           (statement->kind == RX_KS_EVALUATE && rx_k_is_python(statement->value));
}

rx_koutcome rx_kr_check_first_axis(rx_kreader *r, rx_kopen_block *block) {
    if (!r->k.is_verified) return RX_KR_DONE;
    search s = {{.expr = look_at}, r, block, NULL};
    while (!block->keeps_axes && block->searched < r->pending.count) {
        const rx_kstmt *statement = r->pending.items[block->searched++];
        rx_k_visit_statement(&s.visitor, statement);
        block->keeps_axes = s.use && is_opaque(statement);
        if (s.use && !block->keeps_axes) reject(r, block, s.use->var, s.use->span);
        s.use = NULL;
    }
    if (block->keeps_axes) return RX_KR_UNKNOWN;
    if (!block->has_searched_header) search_header(&s);
    block->has_searched_header = true;
    if (s.use) reject(r, block, s.use->var, s.use->span);
    return RX_KR_DONE;
}
