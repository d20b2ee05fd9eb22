/* The shapes of loop that primitives are made from, and the tables of the files that make them. */
#ifndef RX_RUN_EXECUTOR_SIMD_LOOPS_H
#define RX_RUN_EXECUTOR_SIMD_LOOPS_H
#include <string.h>

#include "run/executor/simd/primitive.h"

#define RX_LANE_LOOP(name)                                                                         \
    static void name(char *out, const rx_lanes *first,                                             \
                     __attribute__((unused)) const rx_lanes *second,                               \
                     __attribute__((unused)) const rx_lanes *third, uint32_t count)

#define RX_VECTOR_STEP(T, result, i)                                                               \
    do {                                                                                           \
        __attribute__((unused)) rx_##T##v a = ((const rx_##T##v *)x.data)[i],                      \
                                          b = ((const rx_##T##v *)y.data)[i],                      \
                                          c = ((const rx_##T##v *)z.data)[i];                      \
        ((rx_u32v *)out)[i] = (rx_u32v)(result);                                                   \
    } while (0)

#define RX_EACH_VECTOR(T, result)                                                                  \
    for (; out < end; out += RX_VECTOR_BYTES) {                                                    \
        RX_VECTOR_STEP(T, result, 0);                                                              \
        x.data += x.step, y.data += y.step, z.data += z.step;                                      \
    }

/* `result` is an expression of the vectors `a`, `b` and `c` of type `T`, of which the first `arity`
 * are given. It is a vector of any type with lanes as wide. */
#define RX_VECTOR_LOOP(name, T, arity, result)                                                     \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lanes x = *first, y = *((arity) > 1 ? second : first),                                  \
                 z = *((arity) > 2 ? third : first);                                               \
        char *end = out + count * sizeof(rx_##T);                                                  \
        RX_EACH_VECTOR(T, result)                                                                  \
    }

/* The same for a result of few instructions, where counting would cost as much. The commonest,
 * which are float32 arithmetic and fills, go four vectors at a time. A uniform operand is first
 * made that long. */
#define RX_IS_UNROLLED(T, arity) (sizeof(rx_##T) == 4 && ((rx_##T)0.5 != 0 || (arity) == 1))
#define RX_UNROLLED_LOOP(name, T, arity, result)                                                   \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lanes x = *first, y = *((arity) > 1 ? second : first),                                  \
                 z = *((arity) > 2 ? third : first);                                               \
        char *end = out + count * sizeof(rx_##T);                                                  \
        rx_u32v room[3][4];                                                                        \
        if (RX_IS_UNROLLED(T, arity) && count >= 16) {                                             \
            x.data = rx_lengthened(first, room[0]);                                                \
            if ((arity) > 1) y.data = rx_lengthened(second, room[1]);                              \
            if ((arity) > 2) z.data = rx_lengthened(third, room[2]);                               \
            for (char *last = end - sizeof *room; out <= last; out += sizeof *room) {              \
                RX_VECTOR_STEP(T, result, 0);                                                      \
                RX_VECTOR_STEP(T, result, 1);                                                      \
                RX_VECTOR_STEP(T, result, 2);                                                      \
                RX_VECTOR_STEP(T, result, 3);                                                      \
                x.data += 4 * x.step, y.data += 4 * y.step, z.data += 4 * z.step;                  \
            }                                                                                      \
        }                                                                                          \
        RX_EACH_VECTOR(T, result)                                                                  \
    }

/* Its data, or if it is uniform four copies in `room`. */
const char *rx_lengthened(const rx_lanes *lanes, rx_u32v *room);

#define RX_LANE_OF(T, lanes, index) (((const rx_##T *)(lanes).data)[(lanes).step ? (index) : 0])

/* For lanes of different widths, two at a time. `a` and `b` are vectors of `From`, `c` is one of
 * booleans, and `result` one of `To`. Of a vector of narrow lanes, the first two count. */
#define RX_PAIR_LOOP(name, To, From, arity, result)                                                \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lanes x = *first, y = *((arity) > 1 ? second : first),                                  \
                 z = *((arity) > 2 ? third : first);                                               \
        x.step /= 8 / sizeof(rx_##From), y.step /= 8 / sizeof(rx_##From), z.step /= 2;             \
        for (char *at = out; at < out + count * sizeof(rx_##To); at += 2 * sizeof(rx_##To)) {      \
            __attribute__((unused)) rx_##From##v a = RX_PAIR_AT(From, x), b = RX_PAIR_AT(From, y); \
            __attribute__((unused)) rx_u32v c = RX_PAIR_AT(u32, z);                                \
            rx_u64v pair = (rx_u64v)(result);                                                      \
            memcpy(at, &pair, 2 * sizeof(rx_##To));                                                \
            x.data += x.step, y.data += y.step, z.data += z.step;                                  \
        }                                                                                          \
        if (count == 1) rx_spread_first_lane(out, sizeof(rx_##To));                                \
    }

#define RX_PAIR_AT(T, lanes)                                                                       \
    (rx_##T##v)(sizeof(rx_##T) == 8 ? *(const rx_u64v *)(lanes).data                               \
                                    : rx_u64_splat(*(const rx_u64 *)(lanes).data))

/* For what has no vector form: `result` is a `To`, from the scalars `a` and `b` of type `From`. */
#define RX_SCALAR_LOOP(name, To, From, arity, result)                                              \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lanes x = *first, y = *((arity) > 1 ? second : first);                                  \
        x.step /= RX_VECTOR_BYTES / sizeof(rx_##From);                                             \
        y.step /= RX_VECTOR_BYTES / sizeof(rx_##From);                                             \
        for (uint32_t i = 0; i < count; i++, x.data += x.step, y.data += y.step) {                 \
            __attribute__((unused)) rx_##From a = *(const rx_##From *)x.data,                      \
                                              b = *(const rx_##From *)y.data;                      \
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

rx_primitive_entry rx_find_real_cast(rx_primitive primitive, rx_lane_type type);
rx_primitive_entry rx_find_math(rx_primitive primitive, rx_lane_type type);

#endif
