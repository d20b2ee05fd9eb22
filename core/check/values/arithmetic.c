/* Python's operators, on numbers, on sequences, on scalar expressions and on tensors. */
#include <math.h>

#include "check/values/evaluate.h"
#include "paste/scan.h"
#include "syntax/parser.h"

static const struct {
    rx_dim_kind on_scalars; /* RX_DIM_INT if there is none */
    const char *on_tensors;
    bool is_sugar; /* else `on_tensors` is what to write in its place */
} meanings[RX_OP_INVERT + 1] = {
    [RX_OP_ADD] = {RX_DIM_ADD, "add", true},
    [RX_OP_SUB] = {RX_DIM_SUB, "subtract", true},
    [RX_OP_MUL] = {RX_DIM_MUL, "multiply", true},
    [RX_OP_DIV] = {RX_DIM_DIV, "divide", true},
    [RX_OP_FLOORDIV] = {RX_DIM_FLOORDIV, "floor_divide", true},
    [RX_OP_MOD] = {RX_DIM_FLOORMOD, "mod", true},
    [RX_OP_POW] = {RX_DIM_INT, "power", true},
    [RX_OP_MATMUL] = {RX_DIM_INT, "matmul", false},
    [RX_OP_SHIFT_LEFT] = {RX_DIM_INT, "left_shift", false},
    [RX_OP_SHIFT_RIGHT] = {RX_DIM_INT, "right_shift", false},
    [RX_OP_BIT_AND] = {RX_DIM_INT, "bitwise_and", false},
    [RX_OP_BIT_OR] = {RX_DIM_INT, "bitwise_or", false},
    [RX_OP_BIT_XOR] = {RX_DIM_INT, "bitwise_xor", false},
    [RX_OP_LT] = {RX_DIM_LT, "less", true},
    [RX_OP_LE] = {RX_DIM_LE, "less_equal", true},
    [RX_OP_GT] = {RX_DIM_GT, "greater", true},
    [RX_OP_GE] = {RX_DIM_GE, "greater_equal", true},
    [RX_OP_EQ] = {RX_DIM_EQ, "equal", false},
    [RX_OP_NE] = {RX_DIM_NE, "not_equal", false},
    [RX_OP_AND] = {RX_DIM_AND, "logical_and", false},
    [RX_OP_OR] = {RX_DIM_OR, "logical_or", false},
    [RX_OP_NOT] = {RX_DIM_INT, "logical_not", false},
    [RX_OP_NEGATE] = {RX_DIM_INT, "negative", true},
    [RX_OP_INVERT] = {RX_DIM_INT, "bitwise_not", false},
};

static bool is_integer(const rx_value *value) {
    return value->kind == RX_V_INT || value->kind == RX_V_BOOL;
}

static bool is_number(const rx_value *value) {
    return is_integer(value) || value->kind == RX_V_FLOAT;
}

static double real_of(const rx_value *value) {
    return is_integer(value) ? (double)value->integer : value->real;
}

static bool is_scalar(const rx_value *value) {
    if (value->kind != RX_V_EXPR) return is_number(value) || value->kind == RX_V_DIM;
    return value->expr->kind == RX_X_PRIM ||
           (value->expr->kind == RX_X_VAR && value->expr->var->potential_symbol);
}

static rx_value reject_operands(rx_checker *ck, const rx_node *node, const rx_value *a,
                                const rx_value *b) {
    if (b) {
        rx_report(ck->cx, RX_E_NOT_RELAX, node->span, "`%s` cannot combine %s with %s",
                  rx_operator_text(node->op), rx_value_kind_text(a), rx_value_kind_text(b));
    } else {
        rx_report(ck->cx, RX_E_NOT_RELAX, node->span, "`%s` does not apply to %s",
                  rx_operator_text(node->op), rx_value_kind_text(a));
    }
    return rx_poison(node->span);
}

static bool integer_power(int64_t base, int64_t exponent, int64_t *power) {
    for (*power = 1; exponent; exponent >>= 1) {
        if (exponent & 1 && __builtin_mul_overflow(*power, base, power)) return false;
        if (exponent > 1 && __builtin_mul_overflow(base, base, &base)) return false;
    }
    return true;
}

static rx_value reject_overflow(rx_checker *ck, rx_span span) {
    rx_report(ck->cx, RX_E_ARITHMETIC, span, "`%s` does not fit in 64 bits", rx_quote(ck, span));
    return rx_poison(span);
}

static rx_value from_literal(rx_checker *ck, rx_span span, const rx_dim *dim) {
    if (dim->kind == RX_DIM_FAULT && dim->fault != RX_FAULT_ZERO_DIVISOR)
        return reject_overflow(ck, span);
    if (!rx_check_dim(ck->cx, span, dim)) return rx_poison(span);
    if (dim->kind == RX_DIM_FLOAT) return (rx_value){RX_V_FLOAT, span, .real = dim->real};
    if (dim->kind != RX_DIM_INT) return rx_dim_value(span, dim);
    return (rx_value){dim->dtype == RX_BOOL ? RX_V_BOOL : RX_V_INT, span, .integer = dim->integer};
}

static rx_value combine_bits(rx_checker *ck, const rx_node *node, const rx_value *a,
                             const rx_value *b) {
    int64_t x = a->integer, y = b->integer, result = 0;
    bool fits = true;
    if (y < 0 && (node->op == RX_OP_SHIFT_LEFT || node->op == RX_OP_SHIFT_RIGHT))
        return reject_operands(ck, node, a, b);
    switch (node->op) {
    case RX_OP_POW: fits = integer_power(x, y, &result); break;
    case RX_OP_SHIFT_LEFT:
        fits = integer_power(2, y, &result) && !__builtin_mul_overflow(x, result, &result);
        break;
    case RX_OP_SHIFT_RIGHT: result = x >> (y < 63 ? y : 63); break;
    case RX_OP_BIT_AND: result = x & y; break;
    case RX_OP_BIT_OR: result = x | y; break;
    case RX_OP_BIT_XOR: result = x ^ y; break;
    default: return reject_operands(ck, node, a, b);
    }
    if (fits) return (rx_value){RX_V_INT, node->span, .integer = result};
    return reject_overflow(ck, node->span);
}

/* What `a * b` loses to rounding, by Dekker's splitting. */
static double product_error(double a, double b) {
    const double splitter = 0x1p27 + 1;
    double a_high = a * splitter - (a * splitter - a), a_low = a - a_high;
    double b_high = b * splitter - (b * splitter - b), b_low = b - b_high;
    return a_high * b_high - a * b + a_high * b_low + a_low * b_high + a_low * b_low;
}

/* Only the powers that programs use and that can be rounded correctly: `d ** -0.5`,
 * `d ** 0.5` and whole ones such as `10 ** -5`. The C library's `pow` would add 6 kB of tables. */
static rx_value real_power(rx_checker *ck, const rx_node *node, double base, double exponent) {
    enum { LARGEST_EXPONENT = 200 };
    double size = fabs(exponent), power = size == 0.5 ? sqrt(base) : 1;
    bool is_exact = size == 0.5 ? base > 0 : size == floor(size) && size <= LARGEST_EXPONENT;
    for (int i = 0; is_exact && i < (int)size; i++) {
        is_exact = product_error(power, base) == 0 || (i + 1 == (int)size && exponent > 0);
        power *= base;
    }
    if (exponent < 0) power = 1 / power;
    if (exponent == -0.5) {
        double square = power * power;
        power +=
            power / 2 *
            (1 - base * square - product_error(base, square) - base * product_error(power, power));
    }
    if (is_exact && isfinite(power)) return (rx_value){RX_V_FLOAT, node->span, .real = power};
    return rx_needs_python(ck, node->span);
}

static rx_value combine_numbers(rx_checker *ck, const rx_node *node, const rx_value *a,
                                const rx_value *b) {
    rx_context *cx = ck->cx;
    rx_dim_kind kind = meanings[node->op].on_scalars;
    bool whole = is_integer(a) && is_integer(b) && node->op != RX_OP_DIV &&
                 (node->op != RX_OP_POW || b->integer >= 0);
    double x = real_of(a), y = real_of(b);
    if (node->op == RX_OP_AND || node->op == RX_OP_OR) {
        rx_value chosen = (x != 0) == (node->op == RX_OP_OR) ? *a : *b;
        chosen.span = node->span;
        return chosen;
    }
    if (whole && kind == RX_DIM_INT) return combine_bits(ck, node, a, b);
    if (whole)
        return from_literal(
            ck, node->span,
            rx_dim_binary(cx, kind, rx_dim_int(cx, a->integer), rx_dim_int(cx, b->integer)));
    if (node->op == RX_OP_POW) return real_power(ck, node, x, y);
    if (kind == RX_DIM_INT || kind == RX_DIM_FLOORDIV || kind == RX_DIM_FLOORMOD)
        return reject_operands(ck, node, a, b);
    return from_literal(
        ck, node->span,
        rx_dim_binary(cx, kind, rx_dim_float(cx, x, RX_FLOAT64), rx_dim_float(cx, y, RX_FLOAT64)));
}

/* `a + b` and `a * count`, on Python's sequences. */
static rx_value combine_sequences(rx_checker *ck, const rx_node *node, const rx_value *a,
                                  const rx_value *b) {
    bool repeats = node->op == RX_OP_MUL;
    uint64_t times = !repeats                  ? 1
                     : b->integer < 0          ? 0
                     : b->integer < UINT32_MAX ? (uint64_t)b->integer
                                               : UINT32_MAX;
    uint64_t count = a->count * times + (repeats ? 0 : b->count);
    /* The items of a repeated list may be lists, and each copy is walked later. */
    if (!rx_spend(ck, node->span, repeats ? rx_measure(a) * times : count))
        return rx_poison(node->span);
    rx_value *items = rx_alloc_array(ck->eval->values, count, sizeof *items);
    for (uint32_t i = 0; i < count; i++)
        items[i] = repeats || i < a->count ? a->items[i % a->count] : b->items[i - a->count];
    return (rx_value){a->kind, node->span, (uint32_t)count, .items = items};
}

static rx_value join_strings(rx_checker *ck, rx_span span, const rx_name *a, const rx_name *b) {
    if (!rx_spend(ck, span, (uint64_t)a->length + b->length)) return rx_poison(span);
    rx_buffer text = {.arena = ck->eval->values};
    rx_write_bytes(&text, a->text, a->length);
    rx_write_bytes(&text, b->text, b->length);
    return (rx_value){RX_V_STRING, span,
                      .string = rx_intern_bytes(ck->cx, text.bytes, text.length)};
}

static void offer_call(rx_checker *ck, rx_diag *diag, const rx_node *node) {
    rx_context *cx = ck->cx;
    const char *name = meanings[node->op].on_tensors, *text = ck->program->text;
    const rx_node *left = node->first, *right = left->next;
    rx_diag_help(cx, diag, "write `R.%s(%s%s%s)`", name, rx_quote(ck, left->span),
                 right ? ", " : "", right ? rx_quote(ck, right->span) : "");
    const char *sign = rx_operator_text(node->op);
    uint32_t at = right ? left->span.end : node->span.start;
    while (text[at] == ' ' || text[at] == ')') at++;
    if (!rx_starts_with(text + at, sign)) return;
    rx_span gap = {at, at + (uint32_t)strlen(sign)};
    while (right && text[gap.start - 1] == ' ') gap.start--;
    while (text[gap.end] == ' ') gap.end++;
    rx_diag_fix(cx, diag, right ? rx_span_at(node->span.start) : gap,
                rx_format(&cx->arena, "R.%s(", name), "Use `R.%s`", name);
    if (right) rx_diag_edit(cx, diag, gap, ", ");
    rx_diag_edit(cx, diag, rx_span_at(node->span.end), ")");
}

static rx_value reject_number_operand(rx_checker *ck, const rx_node *node, const rx_value *number,
                                      const rx_value *tensor) {
    rx_context *cx = ck->cx;
    rx_diag *diag =
        rx_report(cx, RX_E_NOT_RELAX, number->span,
                  "`%s` is a Python number, which cannot be an operand of tensor arithmetic",
                  rx_quote(ck, number->span));
    rx_dtype dtype = tensor->expr->sinfo->dtype;
    const char *end =
        dtype ? rx_format(&cx->arena, ", \"%s\")", rx_dtype_text(&cx->arena, dtype)) : ")";
    rx_diag_help(cx, diag, "write `R.const(%s%s`", rx_quote(ck, number->span), end);
    if (number->kind != RX_V_FLOAT || !rx_dtype_is_integer(dtype)) {
        rx_diag_fix(cx, diag, rx_span_at(number->span.start), "R.const(", "Wrap it in `R.const`");
        rx_diag_edit(cx, diag, rx_span_at(number->span.end), end);
    }
    return rx_poison(node->span);
}

static rx_value combine_tensors(rx_checker *ck, const rx_node *node, const rx_value *a,
                                const rx_value *b) {
    const char *name = meanings[node->op].on_tensors;
    if (!name) return reject_operands(ck, node, a, b);
    if (b && (is_number(a) || is_number(b)))
        return is_number(a) ? reject_number_operand(ck, node, a, b)
                            : reject_number_operand(ck, node, b, a);
    if (b && a->kind != b->kind) return reject_operands(ck, node, a, b);
    if (meanings[node->op].is_sugar) return rx_call_sugar(ck, name, node->span, a, b);
    if (node->op == RX_OP_EQ || node->op == RX_OP_NE) {
        bool same =
            a->expr->kind == RX_X_VAR && b->expr->kind == RX_X_VAR && a->expr->var == b->expr->var;
        bool truth = same == (node->op == RX_OP_EQ);
        offer_call(
            ck,
            rx_report(
                ck->cx, RX_E_TENSOR_EQUALITY, node->span,
                "`%s` does not compare the elements of tensors: TVM reads this as the constant %s",
                rx_operator_text(node->op), truth ? "True" : "False"),
            node);
        return (rx_value){RX_V_BOOL, node->span, .integer = truth};
    }
    offer_call(ck,
               rx_report(ck->cx, RX_E_NOT_RELAX, node->span, "Relax has no `%s` on tensors",
                         rx_operator_text(node->op)),
               node);
    return rx_poison(node->span);
}

rx_value rx_evaluate_binary(rx_checker *ck, const rx_node *node) {
    rx_value a = rx_evaluate(ck, node->first), b = rx_evaluate(ck, node->first->next), fields;
    rx_operator op = node->op;
    if (rx_value_is_poison(&a) || rx_value_is_poison(&b)) {
        bool is_call = meanings[op].is_sugar && a.kind == RX_V_EXPR && b.kind == RX_V_EXPR;
        return is_call ? rx_call_sugar(ck, meanings[op].on_tensors, node->span, &a, &b)
                       : rx_poison(node->span);
    }
    if (node->flags & RX_F_CHAINED) {
        rx_report(ck->cx, RX_E_NOT_RELAX, node->span,
                  "comparisons cannot be chained; join them with `and`");
        return rx_poison(node->span);
    }
    if (is_number(&a) && is_number(&b)) return combine_numbers(ck, node, &a, &b);
    if (is_scalar(&a) && is_scalar(&b) && meanings[op].on_scalars != RX_DIM_INT)
        return rx_combine_scalars(ck, node->span, meanings[op].on_scalars, &a, &b);
    if (op == RX_OP_ADD && rx_value_is_sequence(&b) && rx_spread(ck, &a, &fields))
        return combine_sequences(ck, node, &fields, &b);
    if (op == RX_OP_MUL && rx_value_is_sequence(&a) && is_integer(&b))
        return combine_sequences(ck, node, &a, &b);
    if (op == RX_OP_MUL && rx_value_is_sequence(&b) && is_integer(&a))
        return combine_sequences(ck, node, &b, &a);
    if (a.kind == RX_V_STRING && b.kind == RX_V_STRING) {
        if (op == RX_OP_ADD) return join_strings(ck, node->span, a.string, b.string);
        if (op == RX_OP_EQ || op == RX_OP_NE)
            return (rx_value){RX_V_BOOL, node->span,
                              .integer = (a.string == b.string) == (op == RX_OP_EQ)};
    }
    if (is_scalar(&a) && is_scalar(&b) && op >= RX_OP_SHIFT_LEFT && op <= RX_OP_BIT_XOR) {
        static const char *const intrinsics[] = {"shift_left", "shift_right", "bitwise_and",
                                                 "bitwise_or", "bitwise_xor"};
        return rx_call_intrinsic(ck, node->span, intrinsics[op - RX_OP_SHIFT_LEFT], &a, &b);
    }
    if (a.kind == RX_V_EXPR || b.kind == RX_V_EXPR) return combine_tensors(ck, node, &a, &b);
    return reject_operands(ck, node, &a, &b);
}

rx_value rx_evaluate_unary(rx_checker *ck, const rx_node *node) {
    const rx_node *operand = node->first;
    /* The least int64 is written as the negation of a number that is no int64. */
    if (node->op == RX_OP_NEGATE && operand->kind == RX_N_INT && operand->integer == INT64_MIN)
        return (rx_value){RX_V_INT, node->span, .integer = INT64_MIN};
    rx_value value = rx_evaluate(ck, operand);
    if (rx_value_is_poison(&value)) return rx_poison(node->span);
    if (!is_scalar(&value))
        return value.kind == RX_V_EXPR ? combine_tensors(ck, node, &value, NULL)
                                       : reject_operands(ck, node, &value, NULL);
    value.span = node->span;
    if (node->op == RX_OP_PLUS) return value;
    if (node->op == RX_OP_NEGATE) {
        rx_value minus_one = {RX_V_INT, node->span, .integer = -1};
        if (value.kind == RX_V_FLOAT)
            return (rx_value){RX_V_FLOAT, node->span, .real = -value.real};
        if (is_integer(&value) && value.integer != INT64_MIN)
            return (rx_value){RX_V_INT, node->span, .integer = -value.integer};
        return rx_combine_scalars(ck, node->span, RX_DIM_MUL, &value, &minus_one);
    }
    if (node->op == RX_OP_INVERT && is_integer(&value))
        return (rx_value){RX_V_INT, node->span, .integer = ~value.integer};
    if (node->op == RX_OP_NOT && is_number(&value))
        return (rx_value){RX_V_BOOL, node->span, .integer = real_of(&value) == 0};
    if (node->op == RX_OP_INVERT)
        return rx_call_intrinsic(ck, node->span, "bitwise_not", &value, NULL);
    return rx_negate_scalar(ck, node->span, &value);
}

rx_value rx_evaluate_conditional(rx_checker *ck, const rx_node *node) {
    const rx_node *then = node->first, *condition = then->next, *otherwise = condition->next;
    rx_value parts[3] = {rx_evaluate(ck, condition)};
    if (is_number(&parts[0])) return rx_evaluate(ck, real_of(&parts[0]) != 0 ? then : otherwise);
    parts[1] = rx_evaluate(ck, then);
    parts[2] = rx_evaluate(ck, otherwise);
    for (int i = 0; i < 3; i++) {
        if (is_scalar(&parts[i])) continue;
        if (!rx_value_is_poison(&parts[i])) {
            rx_diag *diag = rx_report(ck->cx, RX_E_NOT_RELAX, node->span,
                                      "`a if c else b` chooses only between scalars");
            rx_diag_help(ck->cx, diag,
                         "use an `if` statement, or `R.where` to choose element by element");
        }
        return rx_poison(node->span);
    }
    return rx_choose_scalar(ck, node->span, RX_DIM_IF_THEN_ELSE, parts);
}
