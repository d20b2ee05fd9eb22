/* The primitives that take only a few machine instructions. Each row makes a loop over a strip, and
 * a case of the scalar interpreter, which is spared a call. A row is VECTOR(name, T, arity, result)
 * or PAIR(name, To, From, arity, result), as loops.h describes them. */
#ifndef RX_RUN_EXECUTOR_SIMD_BASIC_H
#define RX_RUN_EXECUTOR_SIMD_BASIC_H
#include "run/executor/simd/primitive.h"

#define RX_LANES_ADD(T, a, b) ((a) + (b))
#define RX_LANES_MUL(T, a, b) ((a) * (b))
#define RX_LANES_MIN(T, a, b) RX_BLEND(rx_##T##v, (a) < (b), a, b)
#define RX_LANES_MAX(T, a, b) RX_BLEND(rx_##T##v, (b) < (a), a, b)

/* Two lanes of 8 bytes from their low and high halves, and back. */
#define RX_WIDENED(low, high) RX_SHUFFLE((rx_u32v)(low), (rx_u32v)(high), 0, 4, 1, 5)
#define RX_NARROWED(wide) RX_SHUFFLE((rx_u32v)(wide), (rx_u32v)(wide), 0, 2, 0, 2)

/* Signed integers use the unsigned rows, which wrap. */
#define RX_RING_ROWS(VECTOR, T)                                                                    \
    VECTOR(add_##T, T, 2, RX_LANES_ADD(T, a, b))                                                   \
    VECTOR(sub_##T, T, 2, a - b)                                                                   \
    VECTOR(mul_##T, T, 2, RX_LANES_MUL(T, a, b))                                                   \
    VECTOR(add_product_##T, T, 3, a + RX_LANES_MUL(T, b, c))

#define RX_EXTREME_ROWS(VECTOR, T)                                                                 \
    VECTOR(min_##T, T, 2, RX_LANES_MIN(T, a, b))                                                   \
    VECTOR(max_##T, T, 2, RX_LANES_MAX(T, a, b))

#define RX_NARROW_ORDER_ROWS(VECTOR, T)                                                            \
    RX_EXTREME_ROWS(VECTOR, T)                                                                     \
    VECTOR(eq_##T, T, 2, -(a == b))                                                                \
    VECTOR(lt_##T, T, 2, -(a < b))                                                                 \
    VECTOR(le_##T, T, 2, -(a <= b))

#define RX_WIDE_ORDER_ROWS(VECTOR, PAIR, T)                                                        \
    RX_EXTREME_ROWS(VECTOR, T)                                                                     \
    PAIR(eq_##T, i32, T, 2, RX_NARROWED(a == b) & 1)                                               \
    PAIR(lt_##T, i32, T, 2, RX_NARROWED(a < b) & 1)                                                \
    PAIR(le_##T, i32, T, 2, RX_NARROWED(a <= b) & 1)

#define RX_BIT_ROWS(VECTOR, T)                                                                     \
    VECTOR(and_##T, T, 2, (a & b))                                                                 \
    VECTOR(or_##T, T, 2, a | b)                                                                    \
    VECTOR(xor_##T, T, 2, a ^ b)                                                                   \
    VECTOR(copy_##T, T, 1, a)

#define RX_BASIC_ROWS(VECTOR, PAIR)                                                                \
    RX_RING_ROWS(VECTOR, u32)                                                                      \
    RX_RING_ROWS(VECTOR, u64)                                                                      \
    RX_RING_ROWS(VECTOR, f32)                                                                      \
    RX_RING_ROWS(VECTOR, f64)                                                                      \
    RX_NARROW_ORDER_ROWS(VECTOR, i32)                                                              \
    RX_NARROW_ORDER_ROWS(VECTOR, u32)                                                              \
    RX_NARROW_ORDER_ROWS(VECTOR, f32)                                                              \
    RX_WIDE_ORDER_ROWS(VECTOR, PAIR, i64)                                                          \
    RX_WIDE_ORDER_ROWS(VECTOR, PAIR, u64)                                                          \
    RX_WIDE_ORDER_ROWS(VECTOR, PAIR, f64)                                                          \
    RX_BIT_ROWS(VECTOR, u32)                                                                       \
    RX_BIT_ROWS(VECTOR, u64)                                                                       \
    VECTOR(div_f32, f32, 2, a / b)                                                                 \
    VECTOR(div_f64, f64, 2, a / b)                                                                 \
    VECTOR(select_u32, u32, 3, RX_BLEND(rx_u32v, 0 - c, a, b))                                     \
    PAIR(select_u64, u64, u64, 3, RX_BLEND(rx_u64v, RX_WIDENED(0 - c, 0 - c), a, b))               \
    PAIR(i32_to_i64, i64, i32, 1, RX_WIDENED(a, a >> 31))                                          \
    PAIR(u32_to_i64, i64, u32, 1, RX_WIDENED(a, rx_u32_splat(0)))                                  \
    PAIR(i64_to_i32, u32, u64, 1, RX_NARROWED(a))

#define RX_BASIC_NUMBER(name, ...) RX_BASIC_##name,
enum { RX_BASIC_ROWS(RX_BASIC_NUMBER, RX_BASIC_NUMBER) RX_BASIC_COUNT };

/* RX_BASIC_COUNT if it is none of them. */
uint32_t rx_basic_number(rx_lane_loop loop);

#endif
