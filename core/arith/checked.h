/* int64 arithmetic that says when it overflows, and division that rounds down. */
#ifndef RX_ARITH_CHECKED_H
#define RX_ARITH_CHECKED_H
#include <stdbool.h>
#include <stdint.h>

/* Each is false on overflow. */
static inline bool rx_add_fits(int64_t a, int64_t b, int64_t *sum) {
    return !__builtin_add_overflow(a, b, sum);
}

static inline bool rx_sub_fits(int64_t a, int64_t b, int64_t *difference) {
    return !__builtin_sub_overflow(a, b, difference);
}

static inline bool rx_mul_fits(int64_t a, int64_t b, int64_t *product) {
    /* WebAssembly has no overflow flag, so the general test is a call. */
    if (a != (int32_t)a || b != (int32_t)b) return !__builtin_mul_overflow(a, b, product);
    *product = a * b;
    return true;
}

/* `b` is not 0, and the two are not INT64_MIN and -1. */
static inline int64_t rx_floor_div(int64_t a, int64_t b) {
    return a / b - (a % b != 0 && (a < 0) != (b < 0));
}

/* `b` is not 0. */
static inline int64_t rx_floor_mod(int64_t a, int64_t b) {
    int64_t rest = b == -1 ? 0 : a % b;
    return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

#endif
