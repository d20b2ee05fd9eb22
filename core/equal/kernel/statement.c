/* Comparing the statements of kernels. What a header defines is paired even if the header differs.
 */
#include "equal/kernel/compare.h"
#include "kernel/analysis/regions.h"
#include "kernel/analysis/same.h"

static const char *in_words(const rx_kstmt *statement) {
    static const char *const kinds[RX_KS_OPAQUE_TEXT + 1] = {
        [RX_KS_STORE] = "a store",
        [RX_KS_LOOP] = "a loop",
        [RX_KS_BLOCK] = "a block",
        [RX_KS_INIT] = "a `T.init`",
        [RX_KS_IF] = "an `if`",
        [RX_KS_WHILE] = "a `while`",
        [RX_KS_LET] = "a let",
        [RX_KS_ALLOCATE] = "an allocation",
        [RX_KS_DECLARE] = "a `T.decl_buffer`",
        [RX_KS_ASSERT] = "an assertion",
        [RX_KS_ATTR] = "a `T.attr`",
        [RX_KS_EVALUATE] = "an expression",
        [RX_KS_RETURN] = "a `return`",
        [RX_KS_BREAK] = "a `break`",
        [RX_KS_CONTINUE] = "a `continue`",
        [RX_KS_OPAQUE_ASSIGN] = "an unchecked assignment",
        [RX_KS_OPAQUE_WITH] = "an unchecked `with`",
        [RX_KS_OPAQUE_FOR] = "an unchecked loop",
        [RX_KS_OPAQUE_TEXT] = "an unchecked statement",
    };
    return statement ? kinds[statement->kind] : "nothing";
}

static rx_step step_to(rx_comparer *c, const rx_step *at, const char *noun, const rx_name *name) {
    return rx_step_named(at, name->length ? rx_format(c->arena, "%s %s", noun, name->text) : noun,
                         RX_UNNUMBERED);
}

static const rx_kexpr *step_of(const rx_kloop *loop) {
    return loop->step && rx_k_is_int(loop->step, 1) ? NULL : loop->step;
}

static bool same_loop(rx_comparer *c, const rx_step *at, const rx_kloop *a, const rx_kloop *b) {
    rx_step here = step_to(c, at, "loop", a->var->name);
    bool is_shared = rx_map_get(&c->forth, a->var) || rx_map_get(&c->back, b->var);
    bool same = a->kind == b->kind ||
                rx_differ(c, &here, rx_k_loop_kind_name(a->kind), rx_k_loop_kind_name(b->kind));
    same = same && rx_same_krange(c, &here, a->range, b->range) &&
           rx_same_kexpr(c, &here, "step", step_of(a), step_of(b)) &&
           rx_same_name(c, &here, a->thread, b->thread) &&
           rx_same_kattrs(c, &here, a->attrs, b->attrs);
    if (!is_shared) return rx_same_kdefinition(c, &here, a->var, b->var) && same;
    return same && (rx_map_get(&c->forth, a->var) == b->var ||
                    rx_differ(c, &here, a->var->name->text, b->var->name->text));
}

/* ---- Blocks */

bool rx_same_kallocations(rx_comparer *c, const rx_step *at, rx_kbuffers a, rx_kbuffers b) {
    bool same = rx_same_count(c, at, a.count, b.count, "allocation");
    for (uint32_t i = 0; i < a.count && i < b.count && rx_goes_on(c, same); i++)
        same &= rx_same_kbuffer(c, at, a.items[i], b.items[i]);
    return same;
}

static bool same_axis(rx_comparer *c, const rx_step *at, const rx_kaxis *a, const rx_kaxis *b) {
    rx_step line = rx_step_into(at, NULL, RX_UNNUMBERED, a->span, b->span);
    rx_step here = step_to(c, &line, "axis", a->var->name);
    bool same = a->kind == b->kind ||
                rx_differ(c, &here, rx_k_axis_kind_name(a->kind), rx_k_axis_kind_name(b->kind));
    same = same && rx_same_kexpr(c, &here, NULL, a->value, b->value) &&
           rx_same_krange(c, &here, a->domain, b->domain);
    return rx_same_kdefinition(c, &here, a->var, b->var) && same;
}

/* Regions that neither side was given follow from the bodies, which are the same. */
static bool same_regions(rx_comparer *c, const rx_step *at, const rx_kstmt *first,
                         const rx_kstmt *second, bool writes) {
    const rx_kblock *x = first->block, *y = second->block;
    if (!(writes ? x->writes : x->reads).is_given && !(writes ? y->writes : y->reads).is_given)
        return true;
    const rx_kregions *a = (writes ? rx_k_writes : rx_k_reads)(c->a.cx, first);
    const rx_kregions *b = (writes ? rx_k_writes : rx_k_reads)(c->b.cx, second);
    if (!a || !b) return rx_leave_unresolved(c, "the regions of a block cannot be inferred");
    rx_step here =
        rx_step_into(at, writes ? "T.writes" : "T.reads", RX_UNNUMBERED, a->span, b->span);
    bool same = rx_same_count(c, &here, a->count, b->count, "region");
    for (uint32_t i = 0; same && i < a->count; i++) {
        rx_step region = rx_step_named(&here, "region", i + 1);
        same = rx_same_kregion(c, &region, &a->items[i], &b->items[i]);
    }
    return same;
}

static const rx_kexpr *predicate_of(const rx_kblock *block) {
    return block->where && rx_k_is_int(block->where, 1) ? NULL : block->where;
}

static bool same_statement(rx_comparer *c, const rx_step *at, int64_t number, const rx_kstmt *a,
                           const rx_kstmt *b);

static bool same_block(rx_comparer *c, const rx_step *at, const rx_kstmt *first,
                       const rx_kstmt *second) {
    const rx_kblock *a = first->block, *b = second->block;
    rx_step here = step_to(c, at, "block", a->name);
    rx_pair_names(c, b, a->name);
    bool same = rx_same_count(c, &here, a->axis_count, b->axis_count, "axis variable");
    for (uint32_t i = 0; i < a->axis_count && i < b->axis_count; i++)
        same &= same_axis(c, &here, &a->axes[i], &b->axes[i]);
    same &= rx_same_kexpr(c, &here, "T.where", predicate_of(a), predicate_of(b));
    same &= rx_same_kattrs(c, &here, a->attrs, b->attrs);
    same &= rx_same_kallocations(c, &here, a->allocations, b->allocations);
    same &= rx_same_count(c, &here, a->match_count, b->match_count, "matched buffer");
    for (uint32_t i = 0; i < a->match_count && i < b->match_count; i++) {
        same &= rx_same_kregion(c, &here, &a->matches[i].source, &b->matches[i].source);
        same &= rx_same_kbuffer(c, &here, a->matches[i].buffer, b->matches[i].buffer);
    }
    if (!rx_goes_on(c, same)) return false;
    if (a->init || b->init) same &= same_statement(c, &here, RX_UNNUMBERED, a->init, b->init);
    same &= rx_same_kbody(c, &here, first->body, second->body);
    return same && same_regions(c, &here, first, second, false) &&
           same_regions(c, &here, first, second, true);
}

/* ---- Statements */

static rx_kattrs attrs_of(const rx_kstmt *allocation) {
    return allocation->allocation.attrs ? *allocation->allocation.attrs : (rx_kattrs){0};
}

/* All but the body. */
static bool same_header(rx_comparer *c, const rx_step *at, const rx_kstmt *a, const rx_kstmt *b) {
    switch (a->kind) {
    case RX_KS_STORE:
        return rx_same_kexpr(c, at, NULL, a->store.target, b->store.target) &&
               rx_same_kexpr(c, at, NULL, a->store.value, b->store.value);
    case RX_KS_LOOP: return same_loop(c, at, a->loop, b->loop);
    case RX_KS_IF:
        return rx_same_kexpr(c, at, "condition", a->branch.condition, b->branch.condition);
    case RX_KS_LET: {
        bool same = rx_same_kexpr(c, at, NULL, a->let.value, b->let.value) &&
                    rx_same_kexpr(c, at, NULL, a->let.pointer_type, b->let.pointer_type);
        return rx_same_kdefinition(c, at, a->let.var, b->let.var) && same;
    }
    case RX_KS_ALLOCATE:
    case RX_KS_DECLARE:
        return rx_same_kbuffer(c, at, a->allocation.buffer, b->allocation.buffer) &&
               rx_same_flag(c, at, a->allocation.is_scalar, b->allocation.is_scalar, "a scalar",
                            "a buffer") &&
               rx_same_kattrs(c, at, attrs_of(a), attrs_of(b));
    case RX_KS_ASSERT:
        return rx_same_kexpr(c, at, "condition", a->assertion.condition, b->assertion.condition) &&
               rx_same_name(c, at, a->assertion.error, b->assertion.error) &&
               rx_same_kexprs(c, at, "message part", a->assertion.message, b->assertion.message);
    case RX_KS_ATTR:
        return rx_same_name(c, at, a->attr.key, b->attr.key) &&
               rx_same_kexpr(c, at, NULL, a->attr.node, b->attr.node) &&
               rx_same_kexpr(c, at, a->attr.key->text, a->attr.value, b->attr.value);
    case RX_KS_OPAQUE_ASSIGN:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR:
        return rx_same_kexpr(c, at, NULL, a->opaque.value, b->opaque.value) &&
               rx_same_kexpr(c, at, NULL, a->opaque.target, b->opaque.target);
    case RX_KS_INIT:
    case RX_KS_BREAK:
    case RX_KS_CONTINUE: return true;
    default: return rx_same_kexpr(c, at, NULL, a->value, b->value);
    }
}

/* One of them may be NULL. */
static bool same_statement(rx_comparer *c, const rx_step *at, int64_t number, const rx_kstmt *a,
                           const rx_kstmt *b) {
    const char *label = number >= 0 ? "statement" : a && a->kind == RX_KS_INIT ? "T.init" : NULL;
    rx_step here = rx_step_into(at, label, number, a ? a->header : at->a, b ? b->header : at->b);
    if (!a || !b || a->kind != b->kind) return rx_differ(c, &here, in_words(a), in_words(b));
    if (a->kind == RX_KS_BLOCK) return same_block(c, &here, a, b);
    bool same = same_header(c, &here, a, b);
    if (rx_goes_on(c, same)) same &= rx_same_kbody(c, &here, a->body, b->body);
    if (a->kind != RX_KS_IF || !rx_goes_on(c, same)) return same;
    rx_step otherwise = rx_step_named(&here, "else", RX_UNNUMBERED);
    return rx_same_kbody(c, &otherwise, a->branch.otherwise, b->branch.otherwise) && same;
}

bool rx_same_kbody(rx_comparer *c, const rx_step *at, rx_kbody a, rx_kbody b) {
    bool same = true, is_numbered = a.count > 1 || b.count > 1;
    for (uint32_t i = 0; (i < a.count || i < b.count) && rx_goes_on(c, same); i++) {
        same &= same_statement(c, at, is_numbered ? (int64_t)i + 1 : RX_UNNUMBERED,
                               i < a.count ? a.items[i] : NULL, i < b.count ? b.items[i] : NULL);
    }
    return same;
}
