/* Dimensions from text, for tests. A lower-case letter is an extent; an upper-case one may be
 * negative. */
#ifndef TESTS_READ_DIM_H
#define TESTS_READ_DIM_H
#include <ctype.h>
#include <stdlib.h>

#include "arith/dim.h"

static rx_context context, *const cx = &context;
static rx_symbol *symbols[128];

static inline const rx_dim *symbol_named(char letter) {
    rx_symbol **symbol = &symbols[(int)letter];
    if (!*symbol) {
        *symbol = rx_symbol_new(cx, rx_intern_bytes(cx, &letter, 1), RX_INT64, (rx_span){0});
        (*symbol)->id = (uint32_t)letter;
        (*symbol)->is_extent = islower(letter);
    }
    return rx_dim_symbol(*symbol);
}

static inline bool skip(const char **text, const char *token) {
    *text += strspn(*text, " ");
    if (strncmp(*text, token, strlen(token)) != 0) return false;
    *text += strlen(token);
    return true;
}

static inline const rx_dim *read_operation(const char **text, int least_precedence);

static inline const rx_dim *read_argument(const char **text) {
    const rx_dim *argument = read_operation(text, 0);
    if (!skip(text, ",") && !skip(text, ")")) abort();
    return argument;
}

static inline const rx_dim *read_operand(const char **text) {
    if (skip(text, "(")) return read_argument(text);
    if (skip(text, "T.if_then_else(")) {
        const rx_dim *condition = read_argument(text), *then = read_argument(text);
        return rx_dim_choice(cx, RX_DIM_IF_THEN_ELSE, condition, then, read_argument(text));
    }
    bool least = skip(text, "T.min(");
    if (least || skip(text, "T.max(")) {
        const rx_dim *first = read_argument(text);
        return rx_dim_binary(cx, least ? RX_DIM_MIN : RX_DIM_MAX, first, read_argument(text));
    }
    if (isalpha(**text)) return symbol_named(*(*text)++);
    char *end;
    int64_t value = strtoll(*text, &end, 10);
    *text = end;
    return rx_dim_int(cx, value);
}

static inline const rx_dim *read_operation(const char **text, int least_precedence) {
    static const struct {
        const char *token;
        rx_dim_kind kind;
        int precedence;
    } operators[] = {{"==", RX_DIM_EQ, 0},     {"<=", RX_DIM_LE, 0}, {">=", RX_DIM_GE, 0},
                     {"<", RX_DIM_LT, 0},      {">", RX_DIM_GT, 0},  {"+", RX_DIM_ADD, 1},
                     {"-", RX_DIM_SUB, 1},     {"*", RX_DIM_MUL, 2}, {"//", RX_DIM_FLOORDIV, 2},
                     {"%", RX_DIM_FLOORMOD, 2}};
    const rx_dim *left = read_operand(text);
    for (size_t i = 0; i < RX_COUNT(operators);) {
        if (operators[i].precedence < least_precedence || !skip(text, operators[i].token)) {
            i++;
            continue;
        }
        const rx_dim *right = read_operation(text, operators[i].precedence + 1);
        left = rx_dim_binary(cx, operators[i].kind, left, right);
        i = 0;
    }
    return left;
}

static inline const rx_dim *dim(const char *text) { return read_operation(&text, 0); }

#endif
