/* Copying bindings, bodies and functions, with a pass's hooks on the way. */
#include "ir/visit.h"
#include "rewrite/steps.h"
#include "sinfo/relate.h"
#include "support/bounds.h"
#include "support/diag.h"
#include "support/invariant.h"

const rx_rewrite_hooks rx_no_hooks = {0};

/* A tuple that is inferred again may double at each binding. Past the limit, that is reported. */
static bool has_outgrown(rx_ir_rewriter *rw, const rx_binding *input, const rx_sinfo *sinfo) {
    const rx_sinfo *old = input->value->sinfo;
    if ((sinfo->size <= RX_MAX_STRUCT_INFO || sinfo->size <= old->size) &&
        (sinfo->depth <= RX_MAX_NESTING / 2 || sinfo->depth <= old->depth))
        return false;
    if (rw->cx->error_count == rw->error_count)
        rx_report(rw->cx, RX_E_LIMIT, input->statement,
                  "this StructInfo would pass the limit of %d parts or %d levels",
                  RX_MAX_STRUCT_INFO, RX_MAX_NESTING / 2);
    return true;
}

/* With a variable of its own, but still with the input's value. */
static rx_binding *unplaced_copy(rx_ir_rewriter *rw, const rx_binding *input) {
    rx_binding *draft = RX_COPY(&rw->cx->arena, input, 1);
    draft->next = NULL;
    draft->block = NULL;
    draft->var = rx_copy_var(rw, input->var);
    draft->var->binding = draft;
    return draft;
}

static rx_binding *draft_of(rx_ir_rewriter *rw, const rx_binding *input) {
    /* The variable comes first, as a local function may call itself. */
    rx_binding *draft = unplaced_copy(rw, input);
    draft->value = rx_rewritten(rw, input->value);
    if (draft->value->sinfo != rx_rewritten_sinfo(rw, input->value->sinfo)) {
        rw->has_new_values = true;
        if (!input->is_match_cast && !has_outgrown(rw, input, draft->value->sinfo))
            draft->var->sinfo = draft->value->sinfo;
    }
    return draft;
}

/* An output of its block stays one, even if nothing uses it. A scalar that is also a symbol stays
 * in reach too, since the builder does not see where that is used. */
static void place(rx_ir_rewriter *rw, rx_binding *draft, const rx_binding *input) {
    rx_build_existing(&rw->builder, draft);
    draft->statement = input->statement;
    if (!input->var->is_dataflow && (input->block->is_dataflow || draft->var->symbol))
        draft->var->is_dataflow = false;
}

rx_var *rx_copy_binding(rx_ir_rewriter *rw, const rx_binding *input) {
    rx_binding *draft = draft_of(rw, input);
    place(rw, draft, input);
    return draft->var;
}

rx_var *rx_bind_in_place_of(rx_ir_rewriter *rw, const rx_binding *input, rx_expr *value) {
    rx_binding *draft = unplaced_copy(rw, input);
    draft->value = value;
    if (!input->is_match_cast && value->sinfo != rx_rewritten_sinfo(rw, input->value->sinfo))
        draft->var->sinfo = value->sinfo;
    rw->has_new_values = true;
    place(rw, draft, input);
    return draft->var;
}

void rx_keep_binding(rx_ir_rewriter *rw) {
    RX_ASSERT(rw->draft);
    place(rw, rw->draft, rw->input);
    rw->draft = NULL;
}

void rx_replace_value(rx_ir_rewriter *rw, rx_expr *value) {
    rx_binding *draft = rw->draft;
    RX_ASSERT(draft);
    rw->has_new_values |= value != draft->value;
    if (!draft->is_match_cast && value->sinfo != draft->value->sinfo)
        draft->var->sinfo = value->sinfo;
    draft->value = value;
    rx_keep_binding(rw);
}

void rx_drop_cast(rx_ir_rewriter *rw) {
    RX_ASSERT(rw->draft);
    rw->has_new_values |= rw->draft->is_match_cast;
    rw->draft->is_match_cast = false;
}

void rx_remove_binding(rx_ir_rewriter *rw) {
    RX_ASSERT(rw->draft);
    rw->draft = NULL;
}

/* The first binding that was placed after `last`, or NULL. */
static rx_binding *placed_since(const rx_ir_rewriter *rw, const rx_binding *last) {
    return last ? rx_next_binding(last) : rx_first_binding(rw->builder.at.body);
}

static void rewrite_binding(rx_ir_rewriter *rw, const rx_binding *input) {
    const rx_rewrite_hooks *hooks = rw->hooks;
    rw->input = input;
    rw->draft = NULL;
    rw->builder.statement = input->statement;
    if (hooks->intercept && hooks->intercept(rw, input)) return;
    const rx_binding *last = rw->builder.at.last;
    rx_binding *draft = draft_of(rw, input);
    rw->draft = draft;
    if (hooks->visit_binding) hooks->visit_binding(rw, draft);
    if (rw->draft) rx_keep_binding(rw);
    if (draft->comments) rx_move_comments(rw, draft, placed_since(rw, last));
}

static void rewrite_block(rx_ir_rewriter *rw, const rx_block *input) {
    const rx_binding *last = rw->builder.at.last;
    if (rw->hooks->enter_block) rw->hooks->enter_block(rw, input);
    for (const rx_binding *binding = input->first; binding; binding = binding->next)
        rewrite_binding(rw, binding);
    rx_binding *first = placed_since(rw, last);
    if (input->is_dataflow && first) rx_move_block_comments(rw, input, first);
}

static rx_expr *rewrite_blocks(rx_ir_rewriter *rw, const rx_body *input) {
    rx_builder *b = &rw->builder;
    const rx_binding *outer = rw->input;
    rx_binding *draft = rw->draft;
    bool in_dataflow = b->at.in_dataflow;
    for (const rx_block *block = input->first; block; block = block->next) {
        b->at.in_dataflow = in_dataflow || block->is_dataflow;
        if (!in_dataflow) b->at.dataflow_span = block->span;
        rewrite_block(rw, block);
    }
    b->at.in_dataflow = in_dataflow;
    rw->input = outer;
    rw->draft = draft;
    return rx_rewritten(rw, input->result);
}

rx_expr *rx_copy_body(rx_ir_rewriter *rw, const rx_body *input,
                      const rx_rewrite_hooks *hooks_or_null) {
    const rx_rewrite_hooks *hooks = rw->hooks;
    rx_span statement = rw->builder.statement;
    rw->hooks = hooks_or_null ? hooks_or_null : &rx_no_hooks;
    rx_expr *result = rewrite_blocks(rw, input);
    rw->hooks = hooks;
    rw->builder.statement = statement;
    return result;
}

/* Into the body that the builder has just begun. Gives the result. */
static rx_expr *rewrite_body(rx_ir_rewriter *rw, const rx_body *input) {
    const rx_rewrite_hooks *hooks = rw->hooks;
    rx_replacement_mark mark = rx_save_replacements(rw);
    if (hooks->enter_body) hooks->enter_body(rw, input);
    rx_expr *copy = rewrite_blocks(rw, input);
    rw->builder.statement = input->result_statement;
    rx_expr *result = hooks->visit_result ? hooks->visit_result(rw, copy) : copy;
    rw->has_new_values |= result != copy;
    if (hooks->leave_body) hooks->leave_body(rw);
    rx_restore_replacements(rw, mark);
    return result;
}

static bool has_same_result(rx_ir_rewriter *rw, const rx_body *copy, const rx_body *input) {
    return copy->result->sinfo == rx_rewritten_sinfo(rw, input->result->sinfo);
}

static rx_body *copy_branch(rx_ir_rewriter *rw, const rx_body *input, const rx_expr *condition,
                            bool holds) {
    rx_body *copy = RX_COPY(&rw->cx->arena, input, 1);
    rx_builder_scope scope = rx_begin_branch(&rw->builder, copy, condition, holds);
    rx_end_branch(&rw->builder, scope, rewrite_body(rw, input));
    return copy;
}

rx_expr *rx_copy_if(rx_ir_rewriter *rw, const rx_expr *input) {
    rx_expr *condition = rx_rewritten(rw, input->branch.condition);
    rx_body *then = copy_branch(rw, input->branch.then, condition, true);
    rx_body *otherwise = copy_branch(rw, input->branch.otherwise, condition, false);
    rx_expr *copy = rx_expr_if(rw->cx, &rw->builder.env, input->span, condition, then, otherwise);
    /* The branches may have been annotated with more than their results show. */
    if (!rw->dim_log.count && has_same_result(rw, then, input->branch.then) &&
        has_same_result(rw, otherwise, input->branch.otherwise))
        copy->sinfo = rx_rewritten_sinfo(rw, input->sinfo);
    return copy;
}

static bool says_more(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b) {
    return rx_sinfo_match(cx, b, a).fit == RX_FIT_ALWAYS &&
           rx_sinfo_match(cx, a, b).fit != RX_FIT_ALWAYS;
}

/* As in TVM, the result that a function had stays while it says more than the new body shows. */
static void settle_result(rx_ir_rewriter *rw, rx_function *copy, const rx_function *input) {
    const rx_sinfo *former = rx_rewritten_sinfo(rw, input->result);
    if (rw->keeps_results || has_same_result(rw, &copy->body, &input->body) ||
        says_more(rw->cx, former, copy->result))
        copy->result = former;
    rw->has_new_values |= copy->result != former;
}

static void leave_function(rx_ir_rewriter *rw, rx_function *copy) {
    if (!rw->hooks->leave_function) return;
    const rx_function before = *copy;
    rw->hooks->leave_function(rw, copy);
    rw->has_new_values |= copy->attrs.items != before.attrs.items ||
                          copy->attrs.count != before.attrs.count || copy->result != before.result;
}

rx_function *rx_copy_function(rx_ir_rewriter *rw, const rx_function *input) {
    const rx_function *outer = rw->function;
    rx_replacement_mark mark = rx_save_replacements(rw);
    rw->function = input;
    if (rw->hooks->enter_function) rw->hooks->enter_function(rw, input);

    rx_function *copy = RX_COPY(&rw->cx->arena, input, 1);
    copy->params = rx_alloc_array(&rw->cx->arena, input->param_count, sizeof *copy->params);
    for (uint32_t i = 0; i < input->param_count; i++)
        copy->params[i] = rx_copy_var(rw, input->params[i]);
    rx_builder_scope scope = rx_begin_function(&rw->builder, copy);
    rx_end_function(&rw->builder, scope, copy, rewrite_body(rw, &input->body));
    rx_rewrite_attr(rw, &copy->attrs);
    settle_result(rw, copy, input);
    leave_function(rw, copy);

    rx_restore_replacements(rw, mark);
    rw->function = outer;
    return copy;
}
