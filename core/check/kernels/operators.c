/* Python's operators in a kernel. */
#include "check/fixes.h"
#include "check/kernels/reader.h"
#include "check/values/evaluate.h"
#include "support/element.h"
#include "syntax/parser.h"

static const rx_kexpr *opaque_operator(rx_kreader *r, rx_span span, rx_operator op,
                                       const rx_kexpr *a, const rx_kexpr *b_or_null) {
    return rx_kr_python(r, RX_K_OPERATOR, span, rx_intern(r->cx, rx_operator_text(op)),
                        (rx_kexprs){(const rx_kexpr *[]){a, b_or_null}, b_or_null ? 2 : 1});
}

/* False unless it is a Python literal. */
static bool as_syntax(const rx_kexpr *value, rx_node *node) {
    *node = (rx_node){.span = value->span};
    if (value->kind == RX_K_STRING) {
        node->kind = RX_N_STRING;
        node->name = value->name;
    } else if (!value->is_bare) {
        node->kind = RX_N_NONE;
        return rx_kr_is_none(value);
    } else if (value->dtype == RX_BOOL) {
        node->kind = value->integer ? RX_N_TRUE : RX_N_FALSE;
    } else if (value->kind == RX_K_FLOAT) {
        node->kind = RX_N_FLOAT;
        node->real = value->real;
    } else {
        node->kind = RX_N_INT;
        node->integer = value->integer;
        node->flags = value->dim ? 0 : RX_F_HUGE;
    }
    return true;
}

/* On literals an operator is Python's own, which the checker evaluates. NULL on other operands. */
static const rx_kexpr *fold_python(rx_kreader *r, rx_span span, rx_operator op, const rx_kexpr *a,
                                   const rx_kexpr *b_or_null) {
    rx_node left, right;
    if (!as_syntax(a, &left) || (b_or_null && !as_syntax(b_or_null, &right))) return NULL;
    if (b_or_null) left.next = &right;
    rx_node node = {b_or_null ? RX_N_BINARY : RX_N_UNARY, op, .span = span, .first = &left};
    rx_diag_log outer = rx_divert_diags(r->cx);
    rx_value value = rx_evaluate(r->ck, &node);
    rx_diag_log log = rx_end_diversion(r->cx, outer);
    if (log.diags.count && log.diags.items[0]->code != RX_E_ARITHMETIC)
        return opaque_operator(r, span, op, a, b_or_null);
    rx_publish_diags(r->cx, log);
    return rx_kr_from_python(r, &value, span);
}

const rx_kexpr *rx_kr_concatenate(rx_kreader *r, rx_span span, const rx_kexpr *a,
                                  const rx_kexpr *b) {
    uint32_t count = a->operands.count + b->operands.count;
    if (!rx_spend(r->ck, span, count)) return rx_kr_poison(r, span);
    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] =
            i < a->operands.count ? rx_k_operand(a, i) : rx_k_operand(b, i - a->operands.count);
    return rx_kr_python(r, a->kind, span, NULL, (rx_kexprs){items, count});
}

/* In a comparison, a Python number takes the dtype of the other side. */
static const rx_kexpr *adapt(rx_kreader *r, const rx_kexpr *written, const rx_kexpr *value,
                             const rx_kexpr *other) {
    rx_dtype element = rx_k_with_lanes(other->dtype, 1);
    bool adapts = written->is_bare && element != RX_HANDLE &&
                  (value->kind == RX_K_INT || rx_dtype_is_real(element));
    if (adapts) value = rx_kr_cast(r, value->span, element, value);
    uint32_t lanes = rx_dtype_lanes(other->dtype);
    return lanes > 1 && rx_dtype_lanes(value->dtype) == 1
               ? rx_k_broadcast(RX_KB(r, value->span), value, lanes)
               : value;
}

static const rx_kexpr *compare(rx_kreader *r, rx_koperation at, rx_dim_kind op,
                               const rx_kexpr *const *written, const rx_kexpr *const *scalars) {
    const rx_kexpr *sides[] = {adapt(r, written[0], scalars[0], scalars[1]),
                               adapt(r, written[1], scalars[1], scalars[0])};
    if (rx_kr_is_poison(sides[0]) || rx_kr_is_poison(sides[1])) return rx_kr_poison(r, at.span);
    if (r->k.has_untyped_sizes && sides[0]->dtype != sides[1]->dtype &&
        rx_dtype_is_integer(sides[0]->dtype) && rx_dtype_is_integer(sides[1]->dtype))
        return rx_kr_arithmetic(r, at, op, sides[0], sides[1]);
    return rx_kr_exact(r, at, op, sides);
}

static const rx_kexpr *divide(rx_kreader *r, rx_koperation at, const rx_kexpr *a,
                              const rx_kexpr *b) {
    if (rx_dtype_kind_of(a->dtype) != RX_KIND_INT || rx_dtype_kind_of(b->dtype) != RX_KIND_INT)
        return rx_kr_arithmetic(r, at, RX_DIM_DIV, a, b);
    rx_diag *diag =
        rx_report(r->cx, RX_E_SCALAR_DTYPE, at.span, "`/` on integers does not say how to round");
    rx_diag_help(r->cx, diag, "`//` rounds down; for a fraction, cast to a float first");
    if (at.span.start <= a->span.end && b->span.start <= at.span.end)
        rx_offer_floor_division(r->cx, diag, r->ck->program->text, a->span, b->span);
    return rx_kr_poison(r, at.span);
}

static const rx_kexpr *connect(rx_kreader *r, rx_koperation at, bool is_and,
                               const rx_kexpr *const *sides) {
    if (rx_dtype_lanes(sides[0]->dtype) == 1 && rx_dtype_lanes(sides[1]->dtype) == 1)
        return rx_kr_exact(r, at, is_and ? RX_DIM_AND : RX_DIM_OR, sides);
    return rx_kr_intrinsic(r, at, is_and ? RX_I_BITWISE_AND : RX_I_BITWISE_OR, sides[0], sides[1]);
}

static const rx_kexpr *apply_typed(rx_kreader *r, rx_koperation at, rx_operator op,
                                   const rx_kexpr *const *written, const rx_kexpr *const *scalars) {
    const rx_kexpr *a = scalars[0], *b = scalars[1];
    switch (op) {
    case RX_OP_ADD: return rx_kr_arithmetic(r, at, RX_DIM_ADD, a, b);
    case RX_OP_SUB: return rx_kr_arithmetic(r, at, RX_DIM_SUB, a, b);
    case RX_OP_MUL: return rx_kr_arithmetic(r, at, RX_DIM_MUL, a, b);
    case RX_OP_DIV: return divide(r, at, a, b);
    case RX_OP_FLOORDIV: return rx_kr_arithmetic(r, at, RX_DIM_FLOORDIV, a, b);
    case RX_OP_MOD: return rx_kr_arithmetic(r, at, RX_DIM_FLOORMOD, a, b);
    case RX_OP_SHIFT_LEFT: return rx_kr_intrinsic(r, at, RX_I_SHIFT_LEFT, a, b);
    case RX_OP_SHIFT_RIGHT: return rx_kr_intrinsic(r, at, RX_I_SHIFT_RIGHT, a, b);
    case RX_OP_BIT_AND: return rx_kr_intrinsic(r, at, RX_I_BITWISE_AND, a, b);
    case RX_OP_BIT_OR: return rx_kr_intrinsic(r, at, RX_I_BITWISE_OR, a, b);
    case RX_OP_BIT_XOR: return rx_kr_intrinsic(r, at, RX_I_BITWISE_XOR, a, b);
    case RX_OP_LT: return compare(r, at, RX_DIM_LT, written, scalars);
    case RX_OP_LE: return compare(r, at, RX_DIM_LE, written, scalars);
    case RX_OP_GT: return compare(r, at, RX_DIM_GT, written, scalars);
    case RX_OP_GE: return compare(r, at, RX_DIM_GE, written, scalars);
    case RX_OP_EQ: return compare(r, at, RX_DIM_EQ, written, scalars);
    case RX_OP_NE: return compare(r, at, RX_DIM_NE, written, scalars);
    case RX_OP_AND:
    case RX_OP_OR: return connect(r, at, op == RX_OP_AND, scalars);
    default: break;
    }
    rx_diag *diag =
        rx_report(r->cx, RX_E_SCALAR_DTYPE, at.span, "a kernel's scalars have no `%s`", at.what);
    if (op == RX_OP_POW) rx_diag_help(r->cx, diag, "write `T.pow(a, b)`, or multiply");
    return rx_kr_poison(r, at.span);
}

const rx_kexpr *rx_kr_apply(rx_kreader *r, rx_span span, rx_operator op, const rx_kexpr *a,
                            const rx_kexpr *b) {
    if (rx_kr_is_poison(a) || rx_kr_is_poison(b)) return rx_kr_poison(r, span);
    const rx_kexpr *folded = fold_python(r, span, op, a, b);
    if (folded) return folded;
    if (op == RX_OP_ADD && rx_kr_is_sequence(a) && a->kind == b->kind)
        return rx_kr_concatenate(r, span, a, b);
    /* `(1,) * rank`, `dtype in (...)` and `x is None` are Python's business. */
    bool is_python = (op >= RX_OP_IN && op <= RX_OP_IS_NOT) ||
                     (rx_kr_is_sequence(a) && (b->is_bare || rx_k_is_python(b)));
    if (is_python) rx_kr_note_unchecked(r, span, rx_operator_text(op), false);
    if (is_python || (rx_kr_is_opaque(a) && a->kind != RX_K_INDEX) ||
        (rx_kr_is_opaque(b) && b->kind != RX_K_INDEX))
        return opaque_operator(r, span, op, a, b);
    const rx_kexpr *scalars[2] = {rx_kr_scalar(r, a)};
    scalars[1] = rx_kr_is_poison(scalars[0]) ? scalars[0] : rx_kr_scalar(r, b);
    if (rx_kr_is_poison(scalars[1])) return rx_kr_poison(r, span);
    if (!scalars[0]->dtype || !scalars[1]->dtype) return opaque_operator(r, span, op, a, b);
    return apply_typed(r, (rx_koperation){span, rx_operator_text(op)}, op,
                       (const rx_kexpr *[]){a, b}, scalars);
}

/* `a < b < c` is `a < b and b < c`. Gives the last operand too. */
static const rx_kexpr *chain(rx_kreader *r, const rx_node *node, const rx_kexpr **last) {
    const rx_kexpr *earlier = NULL, *left;
    if (node->flags & RX_F_CHAINED) {
        earlier = chain(r, node->first, last);
        left = rx_kr_repeat(r, *last, (*last)->span);
    } else {
        left = rx_kr_expr(r, node->first);
    }
    *last = rx_kr_expr(r, node->first->next);
    const rx_kexpr *value = rx_kr_apply(r, node->span, node->op, left, *last);
    return earlier ? rx_kr_apply(r, node->span, RX_OP_AND, earlier, value) : value;
}

const rx_kexpr *rx_kr_binary(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *last;
    return chain(r, node, &last);
}

const rx_kexpr *rx_kr_unary(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *written = rx_kr_expr(r, node->first);
    const rx_kexpr *folded = fold_python(r, node->span, node->op, written, NULL);
    if (folded) return folded;
    const rx_kexpr *a = rx_kr_scalar(r, written);
    if (rx_kr_is_poison(a)) return a;
    if (!a->dtype) return opaque_operator(r, node->span, node->op, a, NULL);
    rx_koperation at = {node->span, rx_operator_text(node->op)};
    switch (node->op) {
    case RX_OP_NOT: return rx_kr_exact(r, at, RX_DIM_NOT, &a);
    case RX_OP_INVERT: return rx_kr_intrinsic(r, at, RX_I_BITWISE_NOT, a, NULL);
    case RX_OP_NEGATE: return rx_k_negate(RX_KB(r, node->span), a);
    default: return a;
    }
}

const rx_kexpr *rx_kr_conditional(rx_kreader *r, const rx_node *node) {
    const rx_kexpr *condition = rx_kr_expr(r, rx_child(node, 1));
    if (condition->is_bare && condition->kind == RX_K_INT)
        return rx_kr_expr(r, rx_child(node, condition->integer ? 0 : 2));
    const rx_kexpr *parts[] = {condition, rx_kr_expr(r, node->first),
                               rx_kr_expr(r, rx_child(node, 2))};
    bool is_opaque = false;
    for (size_t i = 0; i < RX_COUNT(parts); i++) {
        if (rx_kr_is_poison(parts[i])) return parts[i];
        is_opaque |= rx_kr_is_opaque(parts[i]);
    }
    if (is_opaque) return rx_kr_text(r, node);
    for (size_t i = 0; i < RX_COUNT(parts); i++) {
        parts[i] = rx_kr_scalar(r, parts[i]);
        if (rx_kr_is_poison(parts[i])) return parts[i];
    }
    return rx_kr_choice(r, (rx_koperation){node->span, "if"}, parts);
}
