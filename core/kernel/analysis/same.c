#include "kernel/analysis/same.h"

static bool same_label(const rx_kexpr *a, const rx_kexpr *b) {
    switch (a->kind) {
    case RX_K_INT:
    case RX_K_FLOAT: return a->integer == b->integer; /* of a float, its bits */
    case RX_K_VAR: return a->var == b->var;
    case RX_K_BINARY: return a->op == b->op;
    case RX_K_BUFFER:
    case RX_K_LOAD: return a->buffer == b->buffer;
    case RX_K_INTRINSIC: return a->intrinsic == b->intrinsic;
    case RX_K_STRING:
    case RX_K_WORD:
    case RX_K_OUTER:
    case RX_K_KEYWORD:
    case RX_K_MEMBER:
    case RX_K_OPERATOR: return a->name == b->name;
    default: return a->kind != RX_K_POISON;
    }
}

bool rx_k_same(const rx_kexpr *a, const rx_kexpr *b) {
    if (a == b) return true;
    if (a->kind != b->kind || a->dtype != b->dtype || a->operands.count != b->operands.count ||
        !same_label(a, b))
        return false;
    for (uint32_t i = 0; i < a->operands.count; i++) {
        if (!rx_k_same(rx_k_operand(a, i), rx_k_operand(b, i))) return false;
    }
    return true;
}

bool rx_k_same_regions(rx_kregions a, rx_kregions b) {
    if (a.count != b.count) return false;
    for (uint32_t i = 0; i < a.count; i++) {
        const rx_kregion *x = &a.items[i], *y = &b.items[i];
        if (x->buffer != y->buffer) return false;
        for (uint32_t j = 0; j < x->buffer->shape.count; j++) {
            if (!rx_k_same_range(x->ranges[j], y->ranges[j])) return false;
        }
    }
    return true;
}

bool rx_k_mentions(const rx_kexpr *expr, const rx_symbol *var) {
    if (expr->kind == RX_K_VAR) return expr->var == var;
    if ((expr->kind == RX_K_LOAD || expr->kind == RX_K_BUFFER) && expr->buffer->data == var)
        return true;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        if (rx_k_mentions(rx_k_operand(expr, i), var)) return true;
    }
    return false;
}
