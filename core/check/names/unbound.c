/* A name that has no meaning where it is used: what it probably meant, and how to mend it. */
#include "check/members/frame.h"
#include "check/members/module.h"
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/values/evaluate.h"
#include "support/suggest.h"

enum { NAMES_SEARCHED = 200 };

static rx_value reject_escape(rx_checker *ck, const rx_node *node, const rx_name_history *history) {
    rx_context *cx = ck->cx;
    rx_var *var = history->ended;
    const rx_dataflow *block = history->ended_by;
    const char *name = var->name->text;
    if (!var->is_dataflow) return rx_use_var(ck, var, node->span);
    rx_diag *diag = rx_report(cx, RX_E_DATAFLOW_ESCAPE, node->span,
                              "`%.60s` is used outside its dataflow block", name);
    rx_diag_help(cx, diag, "only the variables that are passed to `R.output` outlive the block");
    rx_diag_related(cx, diag, var->span, "it is bound inside the block here");
    const rx_node *last = block->output ? block->output->first : NULL;
    while (last && last->next) last = last->next;
    if (!last) {
        rx_diag_fix(
            cx, diag,
            rx_span_at(
                rx_first_line(ck, (rx_span){block->last_statement.end, ck->program->length}).end),
            rx_format(&cx->arena, "%sR.output(%s)", rx_line_break(ck, block->last_statement.start),
                      name),
            "Add `R.output(%.60s)`", name);
    } else {
        bool is_empty = last == block->output->first;
        rx_diag_fix(cx, diag, rx_span_at(is_empty ? block->output->span.end - 1 : last->span.end),
                    rx_format(&cx->arena, "%s%s", is_empty ? "" : ", ", name),
                    "Add `%.60s` to `R.output`", name);
    }
    rx_assume_output(var);
    return rx_use_var(ck, var, node->span);
}

/* A bare name in a shape that nothing declares. The 2022 course declares dimensions so. */
static rx_value declare_by_use(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    const char *name = node->name->text;
    if (!ck->members->is_old && !ck->frame->recovery.has_broken_header &&
        !ck->frame->recovery.is_damaged) {
        rx_diag *diag = rx_report(cx, RX_E_UNDEFINED_SYMBOL, node->span,
                                  "the dimension `%.60s` is not declared", name);
        if (ck->eval->place == RX_IN_PATTERN) {
            rx_diag_fix(cx, diag, rx_span_at(ck->builder->statement.start),
                        rx_format(&cx->arena, "%s = T.int64()%s", name,
                                  rx_line_break(ck, ck->builder->statement.start)),
                        "Declare `%.60s = T.int64()`", name);
        } else {
            rx_diag_help(cx, diag,
                         "quote it to make it symbolic, or assign it a number above the program");
            const char *after = ck->program->text + node->span.end,
                       *before = ck->program->text + node->span.start - 1;
            while (*before == ' ') before--;
            if (strchr(",)]", *after) && strchr(",([\n", *before))
                rx_diag_fix(cx, diag, node->span, rx_format(&cx->arena, "\"%s\"", name),
                            "Make `%.60s` symbolic", name);
        }
    }
    return rx_use_symbol(ck, rx_declare_symbol(ck->scopes, node->name, RX_INT64, node->span),
                         node->span);
}

static void suggest_name(rx_checker *ck, rx_diag *diag, const rx_node *node) {
    rx_context *cx = ck->cx;
    if (rx_name_is(node->name, "cls") && ck->module && ck->module->name &&
        ck->eval->place == RX_IN_STATEMENT && ck->frame) {
        const rx_frame *top = ck->frame;
        while (top->outer) top = top->outer;
        uint32_t start = rx_child(top->def, RX_DEF_BODY)->first->span.start;
        rx_diag_help(cx, diag,
                     "`cls` is an ordinary name, which a function assigns before it uses it");
        rx_diag_fix(
            cx, diag, rx_span_at(start),
            rx_format(&cx->arena, "cls = %s%s", ck->module->name->text, rx_line_break(ck, start)),
            "Add `cls = %.60s`", ck->module->name->text);
        return;
    }
    rx_suggestion near = {.word = node->name->text};
    uint32_t count = rx_may_suggest(ck) ? rx_scope_position(ck->scopes) : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == NAMES_SEARCHED && count > 2 * NAMES_SEARCHED) i = count - NAMES_SEARCHED;
        rx_suggest(&near, ck->scopes->shadowed.items[i].name->text);
    }
    rx_diag_suggest(cx, diag, node->span, near.best, rx_is_slip(&near));
}

rx_value rx_evaluate_unbound(rx_checker *ck, const rx_node *node) {
    rx_name_history *history = rx_history_of(ck->scopes, node->name);
    if (history->ended && history->ended_by) return reject_escape(ck, node, history);
    if (ck->frame && ck->eval->place == RX_IN_STATEMENT && rx_names_function(ck, node->name))
        return rx_use_function(ck, node);
    if (rx_name_is(node->name, "_") && ck->eval->values == &ck->cx->scratch)
        return (rx_value){.kind = RX_V_NONE, .span = node->span};
    bool may_declare = ck->eval->place == RX_IN_PATTERN || ck->eval->place == RX_IN_PARAMETERS;
    if (may_declare && ck->eval->in_sequence && !history->ended) return declare_by_use(ck, node);

    if (history->complaint) {
        rx_add_later_use(ck->cx, history->complaint, &history->complaint_uses, node->span);
    } else if (ck->frame && ck->frame->recovery.lost_names && !history->ended) {
        ck->frame->recovery.lost_names--;
        rx_bind_poison(ck->scopes, node);
    } else if (ck->eval->place == RX_IN_RESULT && ck->eval->in_sequence &&
               !ck->frame->recovery.has_broken_header) {
        history->complaint =
            rx_report(ck->cx, RX_E_UNDEFINED_SYMBOL, node->span,
                      "the result uses `%.60s`, but no parameter defines it", node->name->text);
        rx_diag_help(ck->cx, history->complaint,
                     "for a size that callers cannot know, give only the rank, with `ndim=`");
    } else if (!ck->frame || !ck->frame->recovery.has_broken_header) {
        rx_diag *diag =
            rx_report(ck->cx, RX_E_UNDEFINED_NAME, node->span, "`%.60s` is not defined%s",
                      node->name->text, history->ended ? " here" : "");
        history->complaint = diag;
        if (history->ended) {
            rx_diag_related(ck->cx, diag, history->ended->span,
                            "it is bound here, and ends with this branch or function");
            rx_diag_help(ck->cx, diag,
                         "only the name that both branches bind last outlives an `if`");
        } else if (ck->eval->place != RX_IN_DEFINITION) {
            suggest_name(ck, diag, node);
        }
    }
    return rx_poison(node->span);
}
