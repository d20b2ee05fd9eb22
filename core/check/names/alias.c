/* Names of Python values, which make no binding and are expanded where they are used. */
#include "check/names/exposure.h"
#include "check/names/path.h"
#include "check/names/resolve.h"
#include "check/names/scope.h"
#include "check/statements/emit.h"
#include "check/values/evaluate.h"

enum { DEEPEST_ALIAS = 8 };

static uint64_t measure_expr(const rx_expr *expr, uint32_t depth) {
    uint64_t size = 1;
    if (depth > RX_MAX_NESTING) return UINT32_MAX;
    for (uint32_t i = 0; expr->kind == RX_X_TUPLE && i < expr->tuple.count; i++) {
        size += measure_expr(expr->tuple.fields[i], depth + 1);
    }
    return size;
}

static uint64_t measure(const rx_value *value, uint32_t depth) {
    if (depth > RX_MAX_NESTING) return UINT32_MAX;
    if (value->kind == RX_V_EXPR) return measure_expr(value->expr, depth);
    if (value->kind == RX_V_SINFO)
        return value->sinfo->depth > RX_MAX_NESTING ? UINT32_MAX : value->sinfo->size;
    if (value->kind == RX_V_STRING) return 1 + value->string->length / 8;
    if (value->kind == RX_V_SYNTAX) return rx_tree_size(value->syntax);
    uint64_t size = 1;
    if (!rx_value_is_sequence(value) && value->kind != RX_V_DICT) return size;
    for (uint32_t i = 0; i < value->count && size < UINT32_MAX; i++)
        size += measure(&value->items[i], depth + 1);
    return size;
}

uint32_t rx_measure(const rx_value *value) {
    uint64_t size = measure(value, 0);
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

void rx_bind_alias(rx_checker *ck, const rx_node *name, const rx_value *value) {
    rx_meaning meaning = {RX_MEANS_VALUE, rx_measure(value), name->span,
                          .value = RX_COPY(&ck->cx->arena, value, 1)};
    if (value->kind == RX_V_POISON) meaning.kind = RX_MEANS_POISON;
    rx_bind(ck->scopes, name->name, meaning);
}

rx_value rx_reject_runtime(rx_checker *ck, const rx_node *node, rx_meaning meaning) {
    rx_name_history *history = rx_history_of(ck->scopes, node->name);
    if (history->complaint) return rx_poison(node->span);
    const rx_diag *failure = meaning.failure;
    if (failure && failure->code != RX_E_NEEDS_PYTHON && failure->code != RX_E_UNDEFINED_NAME &&
        failure->code != RX_E_UNKNOWN_MEMBER && failure->code != RX_E_SYNTAX &&
        failure->code != RX_E_NOT_RELAX) {
        /* Its definition is at fault, not beyond us. */
        history->complaint =
            rx_report(ck->cx, failure->code, failure->span, "%s", failure->message);
        *history->complaint = *failure;
        history->complaint->related = NULL;
        rx_diag_related(ck->cx, history->complaint, node->span, "the program needs its value here");
        return rx_poison(node->span);
    }
    rx_diag *diag = history->complaint =
        rx_report(ck->cx, RX_E_NEEDS_PYTHON, node->span,
                  "the value of `%.60s` is needed here, but only running the Python around the "
                  "program would give it",
                  node->name->text);
    rx_diag_help(ck->cx, diag, "nothing is executed here; assign it a literal above the program");
    if (meaning.failure) {
        rx_diag_related(ck->cx, diag, meaning.failure->span, "%s", meaning.failure->message);
    } else {
        rx_diag_related(ck->cx, diag, meaning.span, "`%.60s` is introduced here", node->name->text);
    }
    return rx_poison(node->span);
}

rx_value rx_expand_alias(rx_checker *ck, const rx_node *node, rx_meaning meaning) {
    rx_value value = rx_poison(node->span);
    if (meaning.kind == RX_MEANS_VALUE && meaning.value->kind == RX_V_PATH &&
        meaning.value->path->kind == RX_PATH_OPERATOR && ck->frame) {
        rx_name_history *history = rx_history_of(ck->scopes, node->name);
        if (history->complaint) return value;
        rx_diag *diag = history->complaint =
            rx_report(ck->cx, RX_E_WRONG_VALUE, meaning.value->span,
                      "`%s` is not called here, so `%.60s` is the operator and not its result",
                      meaning.value->path->text, node->name->text);
        rx_diag_related(ck->cx, diag, node->span, "it is used as a value here");

        return value;
    }
    if (meaning.kind == RX_MEANS_DEFERRED && ck->eval->depth >= DEEPEST_ALIAS)
        meaning.cost = UINT32_MAX;
    if (meaning.cost > 1 && !rx_spend(ck, node->span, meaning.cost)) return value;
    if (meaning.kind == RX_MEANS_VALUE && meaning.value->kind == RX_V_PATH &&
        meaning.value->path->kind == RX_PATH_FOREIGN && ck->eval->place != RX_IN_DEFINITION) {
        rx_reject_path(ck, meaning.value->path, node->span); /* `from config import N` */
        return value;
    }
    const rx_diag *exposure =
        meaning.kind == RX_MEANS_VALUE ? rx_exposure_of(ck, meaning.value) : NULL;
    if (exposure) return rx_reject_runtime(ck, node, (rx_meaning){.failure = exposure});
    if (meaning.kind == RX_MEANS_VALUE) {
        value = *meaning.value;
        ck->normalizer->saw_unbound_symbol |= value.kind != RX_V_PATH;
    } else {
        ck->eval->depth++;
        value = rx_evaluate(ck, meaning.node);
        ck->eval->depth--;
    }
    value.span = node->span;
    if (value.kind == RX_V_EXPR) {
        value.expr = RX_COPY(&ck->cx->arena, value.expr, 1);
        value.expr->span = node->span;
    }
    return value;
}
