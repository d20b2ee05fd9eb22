/* `with R.dataflow():` and `R.output`. */
#include "check/members/frame.h"
#include "check/names/scope.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"

static bool is_bound_in(const rx_dataflow *block, const rx_var *var) {
    return (var->binding ? var->binding->statement : var->span).start >= block->start;
}

void rx_output_result(rx_checker *ck, const rx_expr *result) {
    if (result->kind == RX_X_VAR && is_bound_in(ck->frame->dataflow, result->var))
        result->var->is_dataflow = false;
    for (uint32_t i = 0; result->kind == RX_X_TUPLE && i < result->tuple.count; i++)
        rx_output_result(ck, result->tuple.fields[i]);
}

static void output_var(rx_checker *ck, rx_dataflow *block, rx_var *var, rx_span span) {
    if (is_bound_in(block, var) && var->name) {
        var->is_dataflow = false;
        return;
    }
    rx_diag *diag = rx_report(ck->cx, RX_E_DATAFLOW_OUTPUT, span,
                              "`%s` is not bound in this block, so it cannot be an output of it",
                              rx_quote(ck, span));
    rx_diag_related(ck->cx, diag, var->span, "it is bound here, and outlives the block anyway");
    block->is_damaged = true;
}

static void output_argument(rx_checker *ck, rx_dataflow *block, const rx_node *node) {
    /* A variable that holds nothing evaluates to the empty tuple, so look at the name first. */
    rx_meaning meaning = node->kind == RX_N_NAME ? *rx_look_up(ck, node->name) : (rx_meaning){0};
    rx_value value = rx_evaluate(ck, node->kind == RX_N_STARRED ? node->first : node),
             items = {.count = 1, .items = &value};
    if (meaning.kind == RX_MEANS_VAR) {
        output_var(ck, block, meaning.var, node->span);
        return;
    }
    if (node->kind == RX_N_STARRED && rx_value_is_sequence(&value)) items = value;
    for (const rx_value *item = items.items; item < items.items + items.count; item++) {
        if (item->kind == RX_V_EXPR && item->expr->kind == RX_X_VAR) {
            output_var(ck, block, item->expr->var, node->span);
        } else if (meaning.kind != RX_MEANS_VALUE || item->kind != RX_V_EXPR ||
                   !rx_sinfo_is_void(item->expr->sinfo)) {
            block->is_damaged |= meaning.kind != RX_MEANS_POISON;
            if (rx_value_is_poison(item)) continue;
            rx_diag *diag = rx_report(ck->cx, RX_E_DATAFLOW_OUTPUT, node->span,
                                      "`R.output` takes variables, but `%s` is not one",
                                      rx_quote(ck, node->span));
            rx_diag_help(ck->cx, diag, "%s",
                         rx_value_is_sequence(item) ? "list the variables without brackets"
                                                    : "bind it to a name first");
        }
    }
}

void rx_check_output(rx_checker *ck, const rx_node *call) {
    rx_insertion_point *at = &ck->builder->at;
    rx_dataflow *block = ck->frame->dataflow;
    if (!block) {
        if (ck->frame->recovery.is_damaged) return;
        rx_diag *diag = rx_report(ck->cx, RX_E_DATAFLOW_OUTPUT, call->first->span,
                                  "`R.output` stands outside a dataflow block");
        rx_diag_help(
            ck->cx, diag,
            "it is the last line inside `with R.dataflow():`, indented as the bindings there are");
        for (const rx_node *argument = call->first->next; argument; argument = argument->next) {
            rx_var *meant = argument->kind == RX_N_NAME
                                ? rx_history_of(ck->scopes, argument->name)->ended
                                : NULL;
            if (meant) rx_assume_output(meant);
        }
        return;
    }
    if (block->output && !block->is_damaged) {
        rx_diag *diag = rx_report(ck->cx, RX_E_DATAFLOW_OUTPUT, call->first->span,
                                  "a dataflow block has only one `R.output`");
        rx_diag_related(ck->cx, diag, block->output->first->span, "list all its outputs here");
    }
    block->output = call;
    for (const rx_node *argument = call->first->next; argument; argument = argument->next)
        output_argument(ck, block, argument);
    if (at->block && at->block->is_dataflow) at->block->output = call->span;
}

static void check_captures(rx_checker *ck, const rx_dataflow *block) {
    uint32_t kept = block->first_capture;
    for (uint32_t i = kept; i < ck->normalizer->captures.count; i++) {
        rx_capture capture = ck->normalizer->captures.items[i];
        if (!is_bound_in(block, capture.var)) {
            ck->normalizer->captures.items[kept++] = capture;
        } else if (capture.var->is_dataflow && !block->is_damaged) {
            rx_diag *diag = rx_report(
                ck->cx, RX_E_DATAFLOW_ESCAPE, capture.span,
                "a local function cannot capture `%.60s`, which ends with its dataflow block",
                capture.var->name->text);
            rx_diag_related(ck->cx, diag, capture.var->span, "it is bound inside the block here");
            rx_diag_help(ck->cx, diag, "pass it as an argument, or add it to `R.output`");
            rx_assume_output(capture.var);
        }
    }
    ck->normalizer->captures.count = kept;
}

/* Ends the block's names, and brings its outputs back. */
static void end_block(rx_checker *ck, const rx_dataflow *block, uint32_t position) {
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    RX_VEC(rx_named) survivors = {0};
    for (uint32_t i = rx_scope_position(ck->scopes); i-- > position;) {
        const rx_shadowed *saved = &ck->scopes->shadowed.items[i];
        rx_meaning meaning = *rx_look_up(ck, saved->name);
        bool is_output = meaning.kind == RX_MEANS_VAR && !meaning.var->is_dataflow;
        if (is_output || block->is_damaged || meaning.kind == RX_MEANS_POISON)
            RX_PUSH(&ck->cx->scratch, survivors, (rx_named){saved->name, meaning});
        rx_end_names(ck->scopes, i, block);
    }
    while (survivors.count--)
        rx_bind(ck->scopes, survivors.items[survivors.count].name,
                survivors.items[survivors.count].meaning);
    rx_arena_restore(&ck->cx->scratch, mark);
}

static void check_header(rx_checker *ck, const rx_node *node) {
    const rx_node *item = node->first->next;
    if (node->flags & RX_F_RECOVERED || !item || item->kind != RX_N_WITH_ITEM) return;
    const rx_node *opener = item->first;
    if (rx_special_call(ck, opener) != RX_DATAFLOW || item->next || rx_optional_child(item, 1) ||
        opener->first->next) {
        rx_span span = rx_first_line(
            ck, (rx_span){item->span.start, rx_child(node, rx_sibling_count(item))->span.end});
        rx_diag *diag = rx_report(ck->cx, RX_E_NOT_RELAX, span,
                                  "the only `with` in Relax is `with R.dataflow():`");
        if (!item->next && !rx_optional_child(item, 1))
            rx_diag_fix(ck->cx, diag, item->span, "R.dataflow()", "Use `R.dataflow()`");
    }
}

void rx_check_with(rx_checker *ck, const rx_node *node) {
    rx_insertion_point *at = &ck->builder->at;
    rx_dataflow *outer = ck->frame->dataflow, *block = RX_NEW(&ck->cx->arena, rx_dataflow);
    check_header(ck, node);
    if (outer) {
        rx_diag *diag = rx_report(ck->cx, RX_E_DATAFLOW_CONTROL, rx_first_line(ck, node->span),
                                  "a dataflow block cannot hold another");
        rx_diag_related(ck->cx, diag, rx_first_line(ck, at->dataflow_span),
                        "the outer block starts here");
        outer->is_damaged = true;
    } else {
        at->dataflow_span = node->span;
    }
    *block = (rx_dataflow){.last_statement = node->span,
                           .start = node->span.start,
                           .first_capture = ck->normalizer->captures.count,
                           .is_damaged = outer != NULL};
    uint32_t position = rx_scope_position(ck->scopes);
    ck->frame->dataflow = block;
    at->in_dataflow = true;
    rx_check_block(ck, node->first);
    ck->frame->dataflow = outer;
    at->in_dataflow = outer != NULL;
    check_captures(ck, block);
    end_block(ck, block, position);
}
