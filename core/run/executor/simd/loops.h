/* The shapes of loop that primitives are made from, and the tables of the files that make them. */
#ifndef RX_RUN_EXECUTOR_SIMD_LOOPS_H
#define RX_RUN_EXECUTOR_SIMD_LOOPS_H
#include <stddef.h>

#include "run/executor/simd/primitive.h"

#define RX_LANE_LOOP(name)                                                                         \
    static void name(char *out, const rx_lanes *first,                                             \
                     __attribute__((unused)) const rx_lanes *second,                               \
                     __attribute__((unused)) const rx_lanes *third, uint32_t count)

/* `result` is an expression of the vectors `a`, `b` and `c` of type `T`, of which the first `arity`
 * are given. It is a vector of any type with lanes as wide. */
#define RX_VECTOR_LOOP(name, T, arity, result)                                                     \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lanes x = *first, y = *((arity) > 1 ? second : first),                                  \
                 z = *((arity) > 2 ? third : first);                                               \
        for (char *end = out + count * sizeof(rx_##T); out < end; out += RX_VECTOR_BYTES) {        \
            __attribute__((unused)) rx_##T##v a = *(const rx_##T##v *)x.data,                      \
                                              b = *(const rx_##T##v *)y.data,                      \
                                              c = *(const rx_##T##v *)z.data;                      \
            *(rx_u32v *)out = (rx_u32v)(result);                                                   \
            x.data += x.step, y.data += y.step, z.data += z.step;                                  \
        }                                                                                          \
    }

#define RX_LANE_OF(T, lanes, index) (((const rx_##T *)(lanes).data)[(lanes).step ? (index) : 0])

/* For what has no vector form: `result` is a `To`, from the scalars `a` and `b` of type `From`, and
 * the boolean `c`. */
#define RX_SCALAR_LOOP(name, To, From, arity, result)                                              \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lanes x = *first, y = *((arity) > 1 ? second : first),                                  \
                 z = *((arity) > 2 ? third : first);                                               \
        for (uint32_t i = 0; i < count; i++) {                                                     \
            __attribute__((unused)) rx_##From a = RX_LANE_OF(From, x, i),                          \
                                              b = RX_LANE_OF(From, y, i);                          \
            __attribute__((unused)) int32_t c = RX_LANE_OF(i32, z, i);                             \
            ((rx_##To *)out)[i] = (rx_##To)(result);                                               \
        }                                                                                          \
        if (count == 1) rx_spread_first_lane(out, sizeof(rx_##To));                                \
    }

static inline void rx_spread_first_lane(char *vector, size_t lane_bytes) {
    if (lane_bytes == 4)
        *(rx_u32v *)vector = rx_u32_splat(*(rx_u32 *)vector);
    else
        *(rx_u64v *)vector = rx_u64_splat(*(rx_u64 *)vector);
}

/* Work for 16 lanes. */
enum {
    RX_COST_VECTOR = 2,
    RX_COST_WIDE = 5,
    RX_COST_SCALAR = 12,
    RX_COST_DIVISION = 40,
    RX_COST_LIBRARY = 200
};

rx_primitive_entry rx_find_real_cast(rx_primitive primitive, rx_lane_type type);
rx_primitive_entry rx_find_math(rx_primitive primitive, rx_lane_type type);

#endif
