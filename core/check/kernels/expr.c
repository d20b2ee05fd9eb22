/* Python expressions, by their kind. */
#include "check/kernels/reader.h"
#include "check/values/evaluate.h"

const rx_kexpr *rx_kr_poison(rx_kreader *r, rx_span span) {
    r->k.kernel->has_errors = true;
    return rx_k_node(RX_KB(r, span), (rx_kexpr){.kind = RX_K_POISON}, NULL, 0);
}

const rx_kexpr *rx_kr_python(rx_kreader *r, rx_kexpr_kind kind, rx_span span, const rx_name *name,
                             rx_kexprs operands) {
    return rx_k_node(RX_KB(r, span), (rx_kexpr){kind, .name = name}, operands.items,
                     operands.count);
}

static uint64_t size_of(const rx_kexpr *value) {
    uint64_t size = 1;
    if (value->kind == RX_K_STRING || value->kind == RX_K_WORD) size += value->name->length / 8;
    for (uint32_t i = 0; i < value->operands.count; i++) size += size_of(rx_k_operand(value, i));
    return size;
}

const rx_kexpr *rx_kr_repeat(rx_kreader *r, const rx_kexpr *value, rx_span span) {
    /* Once the budget is spent, measuring again would be the cost that it guards against. */
    bool is_spent =
        value->height && !rx_span_is_empty(r->ck->eval->overspent) && r->k.kernel->has_errors;
    uint64_t size = is_spent ? UINT32_MAX : size_of(value);
    if (size > 1 && !rx_spend(r->ck, span, size)) return rx_kr_poison(r, span);
    rx_kexpr *copy = RX_COPY(&r->cx->arena, value, 1);
    copy->span = span;
    return copy;
}

static void push(rx_kreader *r, const rx_kexpr *value) { RX_PUSH(&r->cx->arena, r->values, value); }

static rx_kexprs pop(rx_kreader *r, uint32_t first) {
    uint32_t count = r->values.count - first;
    r->values.count = first;
    return count ? rx_k_exprs(RX_KB(r, (rx_span){0}), r->values.items + first, count)
                 : (rx_kexprs){0};
}

/* `*value` or `**value` that cannot be spread. */
static const rx_kexpr *starred(rx_kreader *r, const rx_node *node, const rx_kexpr *value) {
    if (rx_kr_is_poison(value)) return value;
    const rx_name *stars = rx_intern(r->cx, node->op == RX_OP_MUL ? "*" : "**");
    return rx_kr_python(r, RX_K_OPERATOR, node->span, stars, (rx_kexprs){&value, 1});
}

rx_kexprs rx_kr_items(rx_kreader *r, const rx_node *first, bool *is_unknown) {
    uint32_t start = r->values.count;
    for (const rx_node *node = first; node; node = node->next) {
        const rx_kexpr *value = rx_kr_expr(r, node->kind == RX_N_STARRED ? node->first : node);
        if (node->kind != RX_N_STARRED) {
            push(r, value);
        } else if (node->op == RX_OP_MUL && rx_kr_is_sequence(value)) {
            for (uint32_t i = 0; i < value->operands.count; i++) push(r, rx_k_operand(value, i));
        } else {
            push(r, starred(r, node, value));
            if (is_unknown) *is_unknown = true;
        }
    }
    return pop(r, start);
}

static const rx_kexpr *sequence(rx_kreader *r, const rx_node *node) {
    bool is_unknown = false;
    rx_kexprs items = rx_kr_items(r, node->first, &is_unknown);
    const rx_kexpr *value =
        rx_kr_python(r, node->kind == RX_N_TUPLE ? RX_K_TUPLE : RX_K_LIST, node->span, NULL, items);
    /* Inside a TEXT it is as opaque as its length. */
    return is_unknown ? rx_kr_python(r, RX_K_TEXT, node->span, NULL, (rx_kexprs){&value, 1})
                      : value;
}

static const rx_kexpr *dict(rx_kreader *r, const rx_node *node) {
    for (const rx_node *pair = node->first; pair; pair = pair->next) {
        if (pair->kind == RX_N_ERROR) return rx_kr_poison(r, node->span);
        if (pair->kind != RX_N_PAIR) return rx_kr_text(r, node);
    }
    uint32_t start = r->values.count;
    for (const rx_node *pair = node->first; pair; pair = pair->next) {
        push(r, rx_kr_expr(r, pair->first));
        push(r, rx_kr_expr(r, pair->first->next));
    }
    return rx_kr_python(r, RX_K_DICT, node->span, NULL, pop(r, start));
}

static const rx_kexpr *integer(rx_kreader *r, const rx_node *node) {
    if (!(node->flags & RX_F_HUGE)) return rx_k_bare_int(RX_KB(r, node->span), node->integer);
    rx_kexpr huge = {RX_K_INT, true, .dtype = RX_DTYPE(RX_KIND_UINT, 64, 1),
                     .integer = node->integer};
    return rx_k_node(RX_KB(r, node->span), huge, NULL, 0);
}

static const rx_kexpr *by_kind(rx_kreader *r, const rx_node *node) {
    rx_span span = node->span;
    switch (node->kind) {
    case RX_N_NAME: return rx_kr_name(r, node);
    case RX_N_INT: return integer(r, node);
    case RX_N_FLOAT: return rx_k_bare_float(RX_KB(r, span), node->real);
    case RX_N_STRING: return rx_k_string(RX_KB(r, span), node->name);
    case RX_N_TRUE:
    case RX_N_FALSE: return rx_k_bare_bool(RX_KB(r, span), node->kind == RX_N_TRUE);
    case RX_N_ABSENT:
    case RX_N_NONE: return rx_kr_from_python(r, &(rx_value){.kind = RX_V_NONE}, span);
    case RX_N_ELLIPSIS:
        rx_evaluate(r->ck, node); /* reports that the text was shortened */
        return rx_kr_poison(r, span);
    case RX_N_ERROR: return rx_kr_poison(r, span);
    case RX_N_ATTRIBUTE: return rx_kr_attribute(r, node);
    case RX_N_CALL: return rx_kr_call(r, node);
    case RX_N_SUBSCRIPT: return rx_kr_subscript(r, node);
    case RX_N_KEYWORD:
        return rx_kr_python(r, RX_K_KEYWORD, span, node->name, rx_kr_items(r, node->first, NULL));
    case RX_N_SLICE:
        return rx_kr_python(r, RX_K_SLICE, span, NULL, rx_kr_items(r, node->first, NULL));
    case RX_N_TUPLE:
    case RX_N_LIST: return sequence(r, node);
    case RX_N_DICT: return dict(r, node);
    case RX_N_UNARY: return rx_kr_unary(r, node);
    case RX_N_BINARY: return rx_kr_binary(r, node);
    case RX_N_CONDITIONAL: return rx_kr_conditional(r, node);
    case RX_N_LAMBDA: return rx_kr_lambda(r, node);
    default: return rx_kr_text(r, node);
    }
}

const rx_kexpr *rx_kr_expr(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *value = by_kind(r, node);
    if (value->height <= RX_MAX_HEIGHT) return value;
    rx_report(r->cx, RX_E_LIMIT, rx_first_line(r->ck, node->span),
              "this expression is more than %d operations deep, which is the limit", RX_MAX_HEIGHT);
    return rx_kr_poison(r, node->span);
}
