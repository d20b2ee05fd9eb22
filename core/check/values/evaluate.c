#include "check/values/evaluate.h"

#include "check/members/module.h"
#include "check/names/resolve.h"
#include "support/sort.h"

typedef RX_VEC(rx_value) value_list;

bool rx_spend(rx_checker *ck, rx_span span, uint64_t cost) {
    if (cost <= ck->eval->budget) {
        ck->eval->budget -= cost;
        return true;
    }
    /* One error stands for all that follow in the same statement. */
    if (!rx_span_is_empty(ck->eval->overspent) &&
        ck->eval->overspent.start == ck->builder->statement.start)
        return false;
    ck->eval->overspent = ck->builder->statement;
    rx_report(
        ck->cx, RX_E_LIMIT, span,
        "Python values here expand past the limit of 4 items per byte of source, plus a million");
    return false;
}

bool rx_spread(rx_checker *ck, const rx_value *value, rx_value *sequence) {
    *sequence = *value;
    if (rx_value_is_sequence(value)) return true;
    if (value->kind != RX_V_EXPR) return false;
    rx_expr *expr = value->expr;
    bool is_shape = expr->kind == RX_X_SHAPE;
    if (expr->sinfo->kind != RX_S_TUPLE && !is_shape) return false;
    uint32_t count = is_shape ? (uint32_t)expr->sinfo->rank : expr->sinfo->count;
    if (!rx_spend(ck, value->span, count)) count = 0;
    rx_value *items = rx_alloc_array(ck->eval->values, count, sizeof *items);
    rx_expr *tuple = rx_leaf(ck->cx, expr);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = is_shape ? rx_dim_value(value->span, expr->sinfo->dims[i])
                   : expr->kind == RX_X_TUPLE
                       ? rx_expr_value(expr->tuple.fields[i])
                       : rx_expr_value(rx_expr_field(ck->cx, value->span, tuple, i));
    }
    *sequence = (rx_value){RX_V_TUPLE, value->span, count, .items = items};
    return true;
}

static rx_value evaluate_sequence(rx_checker *ck, const rx_node *node) {
    value_list items = {.capacity = rx_sibling_count(node->first)};
    items.items = rx_alloc_array(ck->eval->values, items.capacity, sizeof *items.items);
    bool was_in_sequence = ck->eval->in_sequence, is_whole = true;
    ck->eval->in_sequence = true;
    for (const rx_node *item = node->first; item; item = item->next) {
        rx_value value = rx_evaluate(ck, item->kind == RX_N_STARRED ? item->first : item), spread;
        if (item->kind != RX_N_STARRED) {
            RX_PUSH(ck->eval->values, items, value);
        } else if (rx_spread(ck, &value, &spread)) {
            for (uint32_t i = 0; i < spread.count; i++)
                RX_PUSH(ck->eval->values, items, spread.items[i]);
        } else {
            rx_reject_value(ck->cx, &value, "a tuple or a list");
            is_whole = false;
        }
    }
    ck->eval->in_sequence = was_in_sequence;
    if (!is_whole) return rx_poison(node->span);
    return (rx_value){node->kind == RX_N_TUPLE ? RX_V_TUPLE : RX_V_LIST, node->span, items.count,
                      .items = items.items};
}

static bool key_precedes(const void *left, const void *right) {
    const rx_value *a = left, *b = right;
    if (a->kind != b->kind) return a->kind < b->kind;
    return a->kind == RX_V_STRING ? rx_name_compare(a->string, b->string) < 0
                                  : a->integer < b->integer;
}

rx_value rx_make_dict(rx_checker *ck, rx_span span, const rx_value *items, uint32_t count) {
    rx_value *sorted = rx_alloc_array(ck->eval->values, count, sizeof *sorted);
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    const rx_value **keys = rx_alloc_array(&ck->cx->scratch, count / 2, sizeof *keys);
    for (uint32_t i = 0; i < count / 2; i++) keys[i] = &items[2 * i];
    rx_sort(&ck->cx->scratch, keys, count / 2, key_precedes);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count / 2; i++) {
        if (i + 1 < count / 2 && !key_precedes(keys[i], keys[i + 1])) continue;
        sorted[kept++] = keys[i][0];
        sorted[kept++] = keys[i][1];
    }
    rx_arena_restore(&ck->cx->scratch, mark);
    return (rx_value){RX_V_DICT, span, kept, .items = sorted};
}

static rx_value evaluate_dict(rx_checker *ck, const rx_node *node) {
    value_list items = {0};
    bool is_whole = true;
    for (const rx_node *pair = node->first; pair; pair = pair->next) {
        rx_value first = pair->first ? rx_evaluate(ck, pair->first) : rx_poison(pair->span);
        if (pair->kind == RX_N_STARRED && first.kind == RX_V_DICT) {
            for (uint32_t i = 0; i < first.count; i++)
                RX_PUSH(ck->eval->values, items, first.items[i]);
        } else if (pair->kind == RX_N_PAIR &&
                   (first.kind == RX_V_STRING || first.kind == RX_V_INT)) {
            rx_value value = rx_evaluate(ck, pair->first->next);
            RX_PUSH(ck->eval->values, items, first);
            RX_PUSH(ck->eval->values, items, value);
        } else {
            rx_reject_value(ck->cx, &first, pair->kind == RX_N_PAIR ? "a string" : "a dictionary");
            is_whole = false;
        }
    }
    return is_whole ? rx_make_dict(ck, node->span, items.items, items.count)
                    : rx_poison(node->span);
}

static rx_value reject_node(rx_checker *ck, const rx_node *node) {
    if (node->kind == RX_N_INT) {
        rx_report(ck->cx, RX_E_ARITHMETIC, node->span, "%s does not fit in 64 bits",
                  rx_quote(ck, node->span));
    } else if (node->kind == RX_N_ELLIPSIS) {
        rx_report(ck->cx, RX_E_NOT_RELAX, node->span,
                  "the text was shortened with `...` here, and what it left out is needed");
    } else if (node->kind == RX_N_COMPREHENSION || node->kind == RX_N_OPAQUE) {
        rx_needs_python(ck, node->span);
    } else if (node->kind != RX_N_ERROR) {
        rx_report(ck->cx, RX_E_NOT_RELAX, node->span, "`%s` has no meaning in Relax",
                  rx_quote(ck, node->span));
    }
    return rx_poison(node->span);
}

rx_value rx_evaluate(rx_checker *ck, const rx_node *node) {
    rx_span span = node->span;
    switch (node->kind) {
    case RX_N_NAME: return rx_evaluate_name(ck, node);
    case RX_N_INT:
        if (node->flags & RX_F_HUGE) break;
        return (rx_value){RX_V_INT, span, .integer = node->integer};
    case RX_N_FLOAT: return (rx_value){RX_V_FLOAT, span, .real = node->real};
    case RX_N_STRING: return (rx_value){RX_V_STRING, span, .string = node->name};
    case RX_N_TRUE:
    case RX_N_FALSE: return (rx_value){RX_V_BOOL, span, .integer = node->kind == RX_N_TRUE};
    case RX_N_NONE: return (rx_value){.kind = RX_V_NONE, .span = span};
    case RX_N_ATTRIBUTE: return rx_evaluate_attribute(ck, node);
    case RX_N_REPEATED: return rx_evaluate_repeated(ck, node);
    case RX_N_CALL: return rx_evaluate_call(ck, node);
    case RX_N_SUBSCRIPT: return rx_evaluate_subscript(ck, node);
    case RX_N_TUPLE:
    case RX_N_LIST: return evaluate_sequence(ck, node);
    case RX_N_DICT: return evaluate_dict(ck, node);
    case RX_N_UNARY: return rx_evaluate_unary(ck, node);
    case RX_N_BINARY: return rx_evaluate_binary(ck, node);
    case RX_N_CONDITIONAL: return rx_evaluate_conditional(ck, node);
    case RX_N_LAMBDA: return (rx_value){RX_V_SYNTAX, span, .syntax = rx_resolve_names(ck, node)};
    default: break;
    }
    return reject_node(ck, node);
}

rx_expr *rx_to_expr(rx_checker *ck, const rx_value *value) {
    bool is_shape = value->kind == RX_V_TUPLE && value->count;
    for (uint32_t i = 0; is_shape && i < value->count; i++)
        is_shape = value->items[i].kind == RX_V_INT || value->items[i].kind == RX_V_DIM;
    return (is_shape && ck->members->is_old ? rx_value_to_shape : rx_value_to_expr)(ck->cx, value);
}

rx_expr *rx_evaluate_expr(rx_checker *ck, const rx_node *node) {
    rx_value value = rx_evaluate(ck, node);
    return rx_to_expr(ck, &value);
}
