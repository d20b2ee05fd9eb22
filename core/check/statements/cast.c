/* `v = R.match_cast(value, pattern)`: the one binding that defines symbolic variables. */
#include "check/members/frame.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/recovery.h"
#include "check/rules/agree.h"
#include "check/rules/symbols.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "sinfo/describe.h"

/* The value and the pattern, by position or by keyword. */
static bool find_arguments(rx_checker *ck, const rx_node *call, const rx_node *found[2]) {
    uint32_t index = 0;
    for (const rx_node *argument = call->first->next; argument;
         argument = argument->next, index++) {
        bool is_keyword = argument->kind == RX_N_KEYWORD;

        uint32_t slot =
            !is_keyword                                                                     ? index
            : rx_name_is(argument->name, "value")                                           ? 0
            : rx_name_is(argument->name, "struct_info") || rx_name_is(argument->name, "ty") ? 1
                                                                                            : 2;
        if (slot < 2) found[slot] = is_keyword ? argument->first : argument;
    }
    if (index == 2 && found[0] && found[1]) return true;
    rx_report(ck->cx, RX_E_ARGUMENT_COUNT, rx_first_line(ck, call->span),
              "`R.match_cast` takes a value and a StructInfo");
    return false;
}

/* `R.match_shape(x, (n, m))` keeps the value's kind and dtype. */
static const rx_sinfo *shape_pattern(rx_checker *ck, const rx_node *node,
                                     const rx_sinfo *of_value) {
    rx_value dims = rx_evaluate(ck, node);
    const rx_sinfo *shape = rx_value_to_shape(ck->cx, &dims)->sinfo;
    if (shape->kind != RX_S_SHAPE || of_value->kind == RX_S_SHAPE) return shape;
    return rx_sinfo_tensor(ck->cx, of_value->dtype, shape->rank, shape->dims, of_value->vdevice);
}

static void check_repeated_pattern(rx_checker *ck, const rx_node *annotation,
                                   const rx_node *pattern_node, const rx_sinfo *pattern) {
    const rx_sinfo *written = rx_evaluate_sinfo(ck, annotation);
    if (written == pattern || rx_sinfo_is_poison(written) || rx_sinfo_is_poison(pattern)) return;
    rx_diag *diag = rx_report(ck->cx, RX_E_ANNOTATION_MISMATCH, annotation->span,
                              "the annotation of a cast must repeat its pattern, %s",
                              rx_sinfo_text(ck->cx, pattern));
    rx_diag_related(ck->cx, diag, pattern_node->span, "this is the pattern");
    const char *text = rx_format(&ck->cx->arena, "%.*s", (int)rx_span_length(pattern_node->span),
                                 ck->program->text + pattern_node->span.start);
    rx_diag_fix(ck->cx, diag, annotation->span, text, "Correct the annotation");
}

void rx_check_match_cast(rx_checker *ck, const rx_node *target, const rx_node *annotation_or_null,
                         const rx_node *call) {
    rx_context *cx = ck->cx;
    bool is_old = rx_special_call(ck, call) == RX_MATCH_SHAPE;
    const rx_node *arguments[2] = {0};

    if (!find_arguments(ck, call, arguments)) {
        if (target) rx_bind_poison(ck->scopes, target);
        rx_note_damage(ck);
        return;
    }
    if (!target && !is_old) {
        rx_diag *diag = rx_report(cx, RX_E_DROPPED_VALUE, call->first->span,
                                  "the result of `R.match_cast` must be bound to a name");
        rx_diag_fix(cx, diag, rx_span_at(call->span.start), "_ = ", "Bind it to `_`");
    }
    rx_expr *value = rx_evaluate_expr(ck, arguments[0]);
    rx_settle(ck, value);

    ck->eval->place = RX_IN_PATTERN;
    const rx_sinfo *pattern = is_old ? shape_pattern(ck, arguments[1], value->sinfo)
                                     : rx_evaluate_sinfo(ck, arguments[1]);
    bool holds = rx_check_cast(ck, arguments[1]->span, pattern, value);
    pattern = rx_define_sized_symbols(ck, pattern, value->sinfo);
    ck->eval->place = RX_IN_STATEMENT;
    rx_check_symbols(ck, pattern, arguments[1]->span, RX_TVM_RULE);
    if (rx_sinfo_is_poison(pattern)) ck->frame->recovery.is_damaged = true;
    if (annotation_or_null && !is_old && holds)
        check_repeated_pattern(ck, annotation_or_null, arguments[1], pattern);

    rx_var *var =
        target ? rx_var_new(ck->cx, target->name, target->span, pattern)
               : rx_var_new(ck->cx, rx_intern(cx, "_"), rx_span_at(call->span.start), pattern);
    rx_allow_as_dimension(ck, var);
    rx_binding *binding = rx_emit_binding(
        ck, var, rx_sinfo_is_poison(pattern) ? rx_expr_poison(cx, call->span) : value);
    binding->is_match_cast = !rx_sinfo_is_poison(pattern);
    if (annotation_or_null) binding->annotation = annotation_or_null->span;
    if (!target) return;
    rx_add_reference(ck, RX_REF_VAR, target->span, var);
    if (holds) {
        rx_bind_var(ck->scopes, var);
    } else {
        rx_bind_poison(ck->scopes, target);
    }
}
