/* Random dimensions, and their values at a point. */
#ifndef TESTS_RANDOM_DIM_H
#define TESTS_RANDOM_DIM_H
#include "read_dim.h"

__extension__ typedef __int128 wide;

static const char *letters = "nmkP"; /* four, of which the first two are the commonest */
static uint64_t seed = 20250101;
static wide values[128];

static inline int below(int bound) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (int)((seed >> 33) % (uint64_t)bound);
}

static inline const rx_dim *random_literal(void) {
    static const int64_t extremes[] = {INT64_MAX, INT64_MIN, INT64_MAX - 1, 1LL << 62, 1LL << 32};
    if (!below(60)) return rx_dim_int(cx, extremes[below(RX_COUNT(extremes))]);
    return rx_dim_int(cx, below(6) ? below(9) : -below(5));
}

static inline const rx_dim *random_dim(int depth) {
    static const rx_dim_kind kinds[] = {
        RX_DIM_ADD, RX_DIM_ADD, RX_DIM_ADD,      RX_DIM_SUB,      RX_DIM_SUB,
        RX_DIM_MUL, RX_DIM_MUL, RX_DIM_FLOORDIV, RX_DIM_FLOORDIV, RX_DIM_FLOORMOD,
        RX_DIM_MIN, RX_DIM_MAX, RX_DIM_SELECT,   RX_DIM_DIV};
    if (!depth || !below(8))
        return below(5) ? symbol_named(letters[below(below(2) ? 2 : 4)]) : random_literal();
    rx_dim_kind kind = kinds[below(RX_COUNT(kinds))];
    const rx_dim *a = random_dim(depth - 1);
    const rx_dim *b = below(2) ? random_literal() : random_dim(depth - 1);
    if (kind != RX_DIM_SELECT) return rx_dim_binary(cx, kind, a, b);
    const rx_dim *test = rx_dim_binary(cx, (rx_dim_kind)(RX_DIM_EQ + below(6)), a, b);
    const rx_dim *then = random_dim(depth - 1);
    return rx_dim_choice(cx, kind, test, then, random_dim(depth - 1));
}

/* Unrelated expressions rarely compare, so most are compared with a variation of themselves. */
static inline const rx_dim *random_relative(const rx_dim *a) {
    if (a->kind < RX_DIM_ADD || a->kind > RX_DIM_MAX || !below(4))
        return rx_dim_binary(cx, (rx_dim_kind)(RX_DIM_ADD + below(8)), a, random_dim(below(2)));
    const rx_dim *operands[] = {a->operands[0], a->operands[1]};
    int varied = below(2);
    operands[varied] = random_relative(operands[varied]);
    return rx_dim_binary(cx, a->kind, operands[0], operands[1]);
}

static inline void pick_point(void) {
    int spread = below(2) ? 4 : 40;
    for (const char *letter = letters; *letter; letter++)
        values[(int)*letter] = islower(*letter) ? below(spread) : below(2 * spread) - spread;
}

static inline wide operate(rx_dim_kind kind, wide a, wide b) {
    wide remainder = b ? (a % b + b) % b : 0;
    switch (kind) {
    case RX_DIM_ADD: return a + b;
    case RX_DIM_SUB: return a - b;
    case RX_DIM_MUL: return a * b;
    case RX_DIM_DIV: return a / b;
    case RX_DIM_FLOORDIV: return (a - remainder) / b;
    case RX_DIM_FLOORMOD: return remainder;
    case RX_DIM_MIN: return a < b ? a : b;
    case RX_DIM_MAX: return a > b ? a : b;
    case RX_DIM_EQ: return a == b;
    case RX_DIM_NE: return a != b;
    case RX_DIM_LT: return a < b;
    case RX_DIM_LE: return a <= b;
    case RX_DIM_GT: return a > b;
    default: return a >= b;
    }
}

typedef enum { HAS_VALUE, DIVIDES_BY_ZERO, OVERFLOWS } outcome;

static inline outcome evaluate(const rx_dim *node, wide *value) {
    if (node->size == 1) {
        *value = rx_dim_is_int(node) ? node->integer : values[node->symbol->id];
        return HAS_VALUE;
    }
    wide a, b;
    outcome result = evaluate(node->operands[0], &a);
    if (result) return result;
    if (node->kind == RX_DIM_SELECT) return evaluate(node->operands[a ? 1 : 2], value);
    result = evaluate(node->operands[1], &b);
    if (result) return result;
    if (!b && node->kind >= RX_DIM_DIV && node->kind <= RX_DIM_FLOORMOD) return DIVIDES_BY_ZERO;
    *value = operate(node->kind, a, b);
    return *value < INT64_MIN || *value > INT64_MAX ? OVERFLOWS : HAS_VALUE;
}

#endif
