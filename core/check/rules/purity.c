#include "check/rules/purity.h"

#include "check/members/frame.h"
#include "check/members/module.h"
#include "ops/ops.h"

enum { MOST_RELATED_CALLS = 5 };

static rx_span head_of(const rx_checker *ck, const rx_expr *call) {
    const char *text = ck->program->text;
    const char *bracket = memchr(text + call->span.start, '(', rx_span_length(call->span));
    return rx_first_line(ck, bracket ? (rx_span){call->span.start, (uint32_t)(bracket - text)}
                                     : call->span);
}

static void note_callee(rx_checker *ck, const rx_expr *callee) {
    const rx_expr *value = rx_expr_resolve(callee);
    const rx_function *function = value->kind == RX_X_GLOBAL     ? value->global->function
                                  : value->kind == RX_X_FUNCTION ? value->function
                                                                 : NULL;
    rx_frame *frame = function ? rx_map_get(&ck->members->frames, function) : NULL;
    if (!frame) return;
    if (frame != ck->frame) frame->effects.has_pure_caller |= ck->frame->function->is_pure;
    frame->effects.has_pure_caller |= ck->frame->dataflow != NULL;
}

/* TVM takes the join of a pure and an impure function for pure. */
static bool tvm_takes_for_pure(const rx_expr *call) {
    const rx_expr *callee = call->call.callee ? rx_expr_resolve(call->call.callee) : NULL;
    return callee && callee->kind == RX_X_IF &&
           (callee->branch.then->result->sinfo->pure ||
            callee->branch.otherwise->result->sinfo->pure);
}

void rx_note_call(rx_checker *ck, const rx_expr *call) {
    rx_context *cx = ck->cx;
    if (call->call.callee) note_callee(ck, call->call.callee);
    if (!rx_call_is_impure(&call->call)) return;
    if (!ck->frame->dataflow) {
        RX_PUSH(&cx->arena, ck->frame->effects.impure_calls, call);
        return;
    }
    rx_span head = head_of(ck, call);
    rx_diag *diag =
        rx_report(cx, RX_E_IMPURE_DATAFLOW, head,
                  "`%s` may have side effects, so it cannot be called in a dataflow block",
                  rx_quote(ck, head));
    diag->basis = tvm_takes_for_pure(call) ? RX_BEYOND_TVM : RX_TVM_RULE;
    rx_diag_help(cx, diag, "move it out of the block%s",
                 call->call.op == rx_op_find("call_packed")
                     ? ", or use `R.call_pure_packed` if the function has none"
                     : "");
}

static void offer_impurity(rx_checker *ck, rx_diag *diag, const rx_node *decorator) {
    const char *text = "(pure=False)";
    rx_span span = rx_span_at(decorator->span.end);
    if (decorator->kind == RX_N_CALL) {
        const rx_node *first = decorator->first->next;
        text = first ? "pure=False, " : "pure=False";
        span = rx_span_at(first ? first->span.start : decorator->span.end - 1);
        for (const rx_node *argument = first; argument; argument = argument->next) {
            if (argument->kind != RX_N_KEYWORD || !rx_name_is(argument->name, "pure")) continue;
            text = "pure=False";
            span = argument->span;
        }
    }
    rx_diag_fix(ck->cx, diag, span, text, "Set `pure=False`");
}

void rx_check_purity(rx_checker *ck, const rx_frame *frame) {
    rx_context *cx = ck->cx;
    const rx_function *function = frame->function;
    bool is_forced = !rx_span_is_empty(frame->effects.force_pure);
    if (is_forced && !function->is_pure) {
        rx_report(cx, RX_E_FUNCTION_ATTRIBUTE, frame->effects.force_pure,
                  "`relax.force_pure` says that `%.60s` is pure, but it is declared `pure=False`",
                  function->name->text);
    }
    if (is_forced || !function->is_pure || !frame->effects.impure_calls.count ||
        frame->recovery.has_broken_header || frame->recovery.has_lost_attrs)
        return;

    rx_span head = head_of(ck, frame->effects.impure_calls.items[0]);
    rx_diag *diag = rx_report(cx, RX_E_IMPURE_CALL, head,
                              "`%.60s` is a pure function, but `%s` may have side effects",
                              function->name->text, rx_quote(ck, head));
    rx_diag_help(cx, diag, "a function is pure unless it is declared `@R.function(pure=False)`%s",
                 frame->effects.has_pure_caller ? "; its callers must then be impure too" : "");
    diag->basis = RX_BEYOND_TVM;
    for (uint32_t i = 0; i < frame->effects.impure_calls.count; i++)
        if (!tvm_takes_for_pure(frame->effects.impure_calls.items[i])) diag->basis = RX_TVM_RULE;
    for (uint32_t i = 1; i < frame->effects.impure_calls.count && i <= MOST_RELATED_CALLS; i++) {
        rx_diag_related(cx, diag, head_of(ck, frame->effects.impure_calls.items[i]),
                        "so may this call");
    }
    if (frame->header.decorator && !frame->effects.has_pure_caller)
        offer_impurity(ck, diag, frame->header.decorator);
}
