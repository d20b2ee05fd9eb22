/* Casts to and from floats, and the bit patterns of narrow floats. The common cases have
 * vector forms; support/element.h defines the meaning, and takes the rest. */
#include <math.h>

#include "run/executor/simd/loops.h"
#include "support/element.h"

static inline int64_t truncate_to(rx_dtype dtype, double value) {
    if (fabs(value) < 0x1p63) return (int64_t)value;
    int64_t bits;
    rx_store_real(dtype, &bits, value);
    return bits;
}

static inline rx_i32v truncate_floats(rx_f32v x) {
    rx_u64v is_large = (rx_u64v)(((rx_i32v)x & INT32_MAX) >= (rx_i32v)rx_f32_splat(0x1p31F));
    if (!(is_large[0] | is_large[1])) return __builtin_convertvector(x, rx_i32v);
    rx_i32v lanes = {0};
    for (int i = 0; i < 4; i++) lanes[i] = (int32_t)truncate_to(RX_INT64, x[i]);
    return lanes;
}

RX_VECTOR_LOOP(i32_to_f32, i32, 1, __builtin_convertvector(a, rx_f32v))
RX_VECTOR_LOOP(u32_to_f32, u32, 1, __builtin_convertvector(a, rx_f32v))
RX_SCALAR_LOOP(i64_to_f32, f32, i64, 1, a)
RX_SCALAR_LOOP(u64_to_f32, f32, u64, 1, a)
RX_SCALAR_LOOP(i64_to_f64, f64, i64, 1, a)
RX_SCALAR_LOOP(u64_to_f64, f64, u64, 1, a)
RX_VECTOR_LOOP(f32_to_i32, f32, 1, truncate_floats(a))
RX_SCALAR_LOOP(f32_to_f64, f64, f32, 1, a)
RX_SCALAR_LOOP(f64_to_f32, f32, f64, 1, a)
RX_SCALAR_LOOP(f32_to_i64, i64, f32, 1, truncate_to(RX_INT64, a))
RX_SCALAR_LOOP(f64_to_i64, i64, f64, 1, truncate_to(RX_INT64, a))
RX_SCALAR_LOOP(f64_to_u64, i64, f64, 1, truncate_to(RX_DTYPE(RX_KIND_UINT, 64, 1), a))

enum { HALF_INFINITY = 0x7C00, HALF_NAN = 0x7E00, HALF_SHIFT = 13, HALF_REBIAS = (127 - 15) << 23 };

/* Drops the lowest `bits`, to nearest and ties to even. */
static inline rx_u32v round_off(rx_u32v x, int bits) {
    return (x + ((1U << (bits - 1)) - 1) + ((x >> bits) & 1)) >> bits;
}

static inline rx_u32v encode_half(rx_f32v x) {
    rx_u32v bits = (rx_u32v)x & INT32_MAX;
    rx_f32v size = (rx_f32v)bits;
    /* Adding a half leaves a subnormal's steps of 2^-24 in the last bits, rounded. */
    rx_u32v subnormal = (rx_u32v)(size + 0.5F) - (rx_u32v)rx_f32_splat(0.5F);
    rx_u32v normal = round_off(bits - HALF_REBIAS, HALF_SHIFT);
    rx_u32v finite = RX_BLEND(rx_u32v, size < 0x1p-14F, subnormal, normal);
    rx_u32v other =
        RX_BLEND(rx_u32v, size <= INFINITY, rx_u32_splat(HALF_INFINITY), rx_u32_splat(HALF_NAN));
    return RX_BLEND(rx_u32v, size < 0x1p16F, finite, other) | (((rx_u32v)x >> 16) & 0x8000);
}

static inline rx_u32v decode_half(rx_u32v half) {
    rx_i32v size = (rx_i32v)(half & 0x7FFF);
    rx_u32v normal = ((rx_u32v)size << HALF_SHIFT) + HALF_REBIAS;
    normal += (rx_u32v)(size >= HALF_INFINITY) & HALF_REBIAS;
    rx_f32v subnormal = __builtin_convertvector(size, rx_f32v) * 0x1p-24F;
    return RX_BLEND(rx_u32v, size < 0x400, subnormal, normal) | (half & 0x8000) << 16;
}

static inline rx_u32v encode_brain(rx_f32v x) {
    rx_f32v size = (rx_f32v)((rx_u32v)x & INT32_MAX);
    return RX_BLEND(rx_u32v, size <= INFINITY, round_off((rx_u32v)x, 16), rx_u32_splat(0x7FC0));
}

#define FORMAT RX_LANE_OF(u32, *second, 0)
RX_VECTOR_LOOP(encode_halves, f32, 1, encode_half(a))
RX_VECTOR_LOOP(decode_halves, u32, 1, decode_half(a))
RX_VECTOR_LOOP(encode_brains, f32, 1, encode_brain(a))
RX_VECTOR_LOOP(decode_brains, u32, 1, a << 16)
RX_SCALAR_LOOP(encode_others, u32, f32, 1, rx_float_encode(FORMAT, a))
RX_SCALAR_LOOP(decode_others, f32, u32, 1, rx_float_decode(FORMAT, a))
RX_SCALAR_LOOP(encode_f64, u32, f64, 1, rx_float_encode(FORMAT, a))

#define BY_FORMAT(name)                                                                            \
    RX_LANE_LOOP(name) {                                                                           \
        rx_lane_loop loop = FORMAT == RX_FLOAT16                         ? name##_halves           \
                            : rx_dtype_kind_of(FORMAT) == RX_KIND_BFLOAT ? name##_brains           \
                                                                         : name##_others;          \
        loop(out, first, second, third, count);                                                    \
    }
BY_FORMAT(encode)
BY_FORMAT(decode)

uint32_t rx_cost_of_format(rx_dtype format, rx_lane_type type) {
    return rx_dtype_bits(format) == 16 && type != RX_F64 ? 3 * RX_COST_VECTOR : 2 * RX_COST_LIBRARY;
}

rx_primitive_entry rx_find_real_cast(rx_primitive primitive, rx_lane_type type) {
#define TO(name) [RX_P_##name - RX_P_TO_I32]
    static const rx_lane_loop loops[][RX_LANE_TYPE_COUNT] = {
        TO(TO_I32) = {[RX_F32] = f32_to_i32},
        TO(TO_U32) = {[RX_F32] = f32_to_i32},
        TO(TO_I64) = {[RX_F32] = f32_to_i64, f64_to_i64},
        TO(TO_U64) = {[RX_F64] = f64_to_u64},
        TO(TO_F32) = {i32_to_f32, u32_to_f32, i64_to_f32, u64_to_f32, [RX_F64] = f64_to_f32},
        TO(TO_F64) = {[RX_I64] = i64_to_f64, [RX_U64] = u64_to_f64, [RX_F32] = f32_to_f64},
        TO(ENCODE) = {[RX_F32] = encode, [RX_F64] = encode_f64},
        TO(DECODE) = {[RX_I32] = decode},
    };
    bool is_narrow =
        rx_lane_bytes(type) == 4 && primitive != RX_P_TO_I64 && primitive != RX_P_TO_F64;
    return (rx_primitive_entry){loops[primitive - RX_P_TO_I32][type],
                                is_narrow ? 2 * RX_COST_VECTOR : RX_COST_SCALAR};
}
