/* The primitives that take only a few machine instructions. Each row makes a loop over a strip, and
 * a case of the scalar interpreter, which is spared a call. A row is VECTOR(name, T, arity, result)
 * or SCALAR(name, To, From, arity, result), as loops.h describes them. */
#ifndef RX_RUN_EXECUTOR_SIMD_BASIC_H
#define RX_RUN_EXECUTOR_SIMD_BASIC_H
#include "run/executor/simd/primitive.h"

#define RX_LANES_ADD(T, a, b) ((a) + (b))
#define RX_LANES_MUL(T, a, b) ((a) * (b))
#define RX_LANES_MIN(T, a, b) RX_BLEND(rx_##T##v, (a) < (b), a, b)
#define RX_LANES_MAX(T, a, b) RX_BLEND(rx_##T##v, (b) < (a), a, b)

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

#define RX_WIDE_ORDER_ROWS(VECTOR, SCALAR, T)                                                      \
    RX_EXTREME_ROWS(VECTOR, T)                                                                     \
    SCALAR(eq_##T, i32, T, 2, a == b)                                                              \
    SCALAR(lt_##T, i32, T, 2, a < b)                                                               \
    SCALAR(le_##T, i32, T, 2, a <= b)

#define RX_BIT_ROWS(VECTOR, T)                                                                     \
    VECTOR(and_##T, T, 2, (a & b))                                                                 \
    VECTOR(or_##T, T, 2, a | b)                                                                    \
    VECTOR(xor_##T, T, 2, a ^ b)                                                                   \
    VECTOR(copy_##T, T, 1, a)

#define RX_BASIC_ROWS(VECTOR, SCALAR)                                                              \
    RX_RING_ROWS(VECTOR, u32)                                                                      \
    RX_RING_ROWS(VECTOR, u64)                                                                      \
    RX_RING_ROWS(VECTOR, f32)                                                                      \
    RX_RING_ROWS(VECTOR, f64)                                                                      \
    RX_NARROW_ORDER_ROWS(VECTOR, i32)                                                              \
    RX_NARROW_ORDER_ROWS(VECTOR, u32)                                                              \
    RX_NARROW_ORDER_ROWS(VECTOR, f32)                                                              \
    RX_WIDE_ORDER_ROWS(VECTOR, SCALAR, i64)                                                        \
    RX_WIDE_ORDER_ROWS(VECTOR, SCALAR, u64)                                                        \
    RX_WIDE_ORDER_ROWS(VECTOR, SCALAR, f64)                                                        \
    RX_BIT_ROWS(VECTOR, u32)                                                                       \
    RX_BIT_ROWS(VECTOR, u64)                                                                       \
    VECTOR(div_f32, f32, 2, a / b)                                                                 \
    VECTOR(div_f64, f64, 2, a / b)                                                                 \
    VECTOR(select_u32, u32, 3, RX_BLEND(rx_u32v, 0 - c, a, b))                                     \
    SCALAR(select_u64, u64, u64, 3, b ^ ((a ^ b) & (0 - (uint64_t)c)))                             \
    SCALAR(i32_to_i64, i64, i32, 1, a)                                                             \
    SCALAR(u32_to_i64, i64, u32, 1, a)                                                             \
    SCALAR(i64_to_i32, u32, u64, 1, a)

#define RX_BASIC_NUMBER(name, ...) RX_BASIC_##name,
enum { RX_BASIC_ROWS(RX_BASIC_NUMBER, RX_BASIC_NUMBER) RX_BASIC_COUNT };

/* RX_BASIC_COUNT if it is none of them. */
uint32_t rx_basic_number(rx_lane_loop loop);

#endif
