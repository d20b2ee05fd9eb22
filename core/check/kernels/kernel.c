#include "check/kernels/kernel.h"

#include "check/kernels/reader.h"
#include "check/members/calls.h"
#include "check/members/module.h"
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/rules/size.h"
#include "check/values/evaluate.h"
#include "support/sort.h"
#include "syntax/parser.h"

static rx_kreader *reader_of(rx_checker *ck) {
    if (!ck->kernels) {
        ck->kernels = RX_NEW(&ck->cx->arena, rx_kreader);
        *ck->kernels = (rx_kreader){.ck = ck, .cx = ck->cx};
    }
    return ck->kernels;
}

/* The spelling of the first block dates the kernel, and statements above it depend on that. */
static const rx_kword *first_block(rx_kreader *r, const rx_node *node) {
    if (node->kind == RX_N_WITH_ITEM) {
        const rx_kword *word = rx_kr_callee(r, node->first);
        return word && word->role == RX_KW_BLOCK ? word : NULL;
    }
    if (node->kind != RX_N_BLOCK && (node->kind < RX_N_IF || node->kind > RX_N_WITH)) return NULL;
    const rx_kword *word = NULL;
    for (const rx_node *child = node->first; child && !word; child = child->next)
        word = first_block(r, child);
    return word;
}

static bool is_bare_block(const rx_kstmt *statement) {
    return statement->kind == RX_KS_BLOCK && !statement->block->axis_count;
}

/* A body that is one block without axes is the root block, for which TVM infers no regions. It is
 * left implicit where reading the text would put it back. */
static void settle_root(rx_kreader *r) {
    rx_kernel *kernel = r->k.kernel;
    if (kernel->allocations.count || kernel->body.count != 1 ||
        !is_bare_block(kernel->body.items[0]))
        return;
    rx_kstmt root = *kernel->body.items[0];
    rx_kblock block = *root.block;
    bool is_plain = !block.where && !block.attrs.count && !block.match_count &&
                    !block.reads.count && !block.writes.count && !block.init &&
                    !block.reads.is_opaque && !block.writes.is_opaque;
    bool is_implied =
        block.allocations.count ||
        (r->k.block_count > 1 && (root.body.count != 1 || !is_bare_block(root.body.items[0])));
    if (is_plain && is_implied && kernel->is_s_tir) {
        kernel->allocations = block.allocations;
        kernel->body = root.body;
        return;
    }
    block.reads.is_given = !block.reads.is_opaque;
    block.writes.is_given = !block.writes.is_opaque;
    root.block = RX_COPY(&r->cx->arena, &block, 1);
    kernel->body = rx_k_body_of(RX_KB(r, root.span), RX_COPY(&r->cx->arena, &root, 1));
}

/* Outside a module, the attribute is the only name that a kernel has. */
static void settle_global_symbol(rx_kreader *r, rx_global *global) {
    rx_kernel *kernel = r->k.kernel;
    const rx_kexpr *symbol = rx_k_attr(kernel->attrs, "global_symbol");
    if (!symbol) return;
    if (kernel->is_private) {
        rx_report(r->cx, RX_E_FUNCTION_ATTRIBUTE, symbol->span,
                  "a private kernel has no \"global_symbol\"");
        return;
    }
    if (symbol->kind != RX_K_STRING) return;
    if (!r->ck->module->name && rx_is_identifier(r->cx, symbol->name)) global->name = symbol->name;
    if (symbol->name == global->name) {
        rx_kattr *kept = RX_COPY(&r->cx->arena, kernel->attrs.items, kernel->attrs.count);
        uint32_t count = 0;
        for (uint32_t i = 0; i < kernel->attrs.count; i++) {
            if (kept[i].value != symbol) kept[count++] = kept[i];
        }
        kernel->attrs = (rx_kattrs){kept, count, kernel->attrs.span};
    }
}

/* An opaque construct may be what gives a variable its value, so it excuses them all. */
static void check_declared_variables(rx_kreader *r) {
    if (!r->k.is_verified || r->k.unchecked.count || r->k.kernel->has_errors) return;
    for (uint32_t i = 0; i < r->k.declared_uses.count; i++) {
        const rx_kexpr *use = r->k.declared_uses.items[i];
        if (rx_map_get(&r->k.defined, use->var)) continue;
        rx_map_put(&r->cx->scratch, &r->k.defined, use->var, use->var);
        rx_diag *diag = rx_report(r->cx, RX_E_UNDEFINED_SYMBOL, use->span,
                                  "nothing gives `%.60s` a value", use->var->name->text);
        rx_diag_related(r->cx, diag, use->var->span, "it is only declared here");
        rx_diag_help(r->cx, diag,
                     "make it a parameter, or an extent in the `T.match_buffer` of one");
    }
}

static bool precedes(const void *a, const void *b) {
    return ((const rx_unchecked *)a)->span.start < ((const rx_unchecked *)b)->span.start;
}

/* Text that turns out to be opaque is read twice, which repeats what is in it. */
static void list_unchecked(rx_kreader *r) {
    uint32_t count = r->k.unchecked.count, kept = 0;
    const rx_unchecked **order = RX_NEW_ARRAY(&r->cx->scratch, const rx_unchecked *, count);
    for (uint32_t i = 0; i < count; i++) order[i] = &r->k.unchecked.items[i];
    rx_sort(&r->cx->scratch, order, count, precedes);
    rx_unchecked *list = RX_NEW_ARRAY(&r->cx->arena, rx_unchecked, count);
    for (uint32_t i = 0; i < count; i++) {
        if (kept && list[kept - 1].span.start == order[i]->span.start)
            list[kept - 1].is_outer |= order[i]->is_outer;
        else
            list[kept++] = *order[i];
    }
    r->k.kernel->unchecked = list;
    r->k.kernel->unchecked_count = kept;
}

void rx_read_kernel(rx_checker *ck, rx_global *global, const rx_node *def) {
    rx_kreader *r = reader_of(ck);
    rx_context *cx = ck->cx;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    uint32_t error_count = cx->error_count, outer_names = rx_scope_position(ck->scopes);
    rx_kernel *kernel = RX_NEW(&cx->arena, rx_kernel);
    kernel->span = ck->builder->statement = def->span;
    r->kernel_serial++;
    r->k = (rx_kstate){.kernel = kernel,
                       .def = def,
                       .is_verified = true,
                       .is_damaged = def->flags & RX_F_RECOVERED};
    const rx_call_graph_node *calls = rx_map_get(&ck->members->calls, global->name);
    r->k.is_entry = !calls || !calls->is_called;
    rx_forget_history(ck->scopes);
    const rx_node *body = rx_child(def, RX_DEF_BODY);
    const rx_kword *block = first_block(r, body);
    r->k.has_blocks = block != NULL;
    r->k.is_old = block && block->variant;

    rx_guess guess = rx_begin_guess(cx, def);
    rx_kr_signature(r);
    rx_end_guess(cx, guess);
    if (body->first && body->first->kind == RX_N_STRING) {
        kernel->docstring = body->first->name;
        kernel->docstring_span = body->first->span;
    }
    rx_kr_suite(r, body);
    kernel->body = rx_kr_take_body(r, 0);
    kernel->allocations = (rx_kbuffers){r->k.allocations.items, r->k.allocations.count};
    rx_kr_end_names(r, 0);
    rx_end_names(ck->scopes, outer_names, NULL);

    kernel->has_errors |= r->k.is_damaged || cx->error_count > error_count;
    settle_root(r);
    settle_global_symbol(r, global);
    check_declared_variables(r);
    if (!kernel->has_errors) rx_check_kernel_depth(ck, kernel);
    list_unchecked(r);
    kernel->has_errors |= cx->error_count > error_count;
    global->kernel = kernel;

    global->sinfo = rx_kr_callable(r);
    rx_arena_restore(&cx->scratch, mark);
}

void rx_link_kernels(rx_checker *ck) {
    rx_kreader *r = ck->kernels;
    if (!r) return;
    for (uint32_t i = 0; i < r->globals_used.count; i++) {
        rx_kname used = r->globals_used.items[i];
        rx_use_global(ck, used.name, used.span, used.span);
    }
    r->globals_used.count = 0;
}
