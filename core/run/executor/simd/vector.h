/* Vectors of 16 bytes, as GCC's and Clang's extensions give them on every target. They may lie at
 * any address and overlay any type, so tensors are read and written through them in place. */
#ifndef RX_RUN_EXECUTOR_SIMD_VECTOR_H
#define RX_RUN_EXECUTOR_SIMD_VECTOR_H
#include <stddef.h>
#include <stdint.h>

enum { RX_VECTOR_BYTES = 16 };

#define RX_LANE_TYPE(name, type)                                                                   \
    typedef type rx_##name __attribute__((aligned(1), may_alias));                                 \
    typedef type rx_##name##v __attribute__((vector_size(16), aligned(1), may_alias))
RX_LANE_TYPE(u8, uint8_t);
RX_LANE_TYPE(u16, uint16_t);
RX_LANE_TYPE(i32, int32_t);
RX_LANE_TYPE(u32, uint32_t);
RX_LANE_TYPE(i64, int64_t);
RX_LANE_TYPE(u64, uint64_t);
RX_LANE_TYPE(f32, float);
RX_LANE_TYPE(f64, double);
#undef RX_LANE_TYPE

/* `mask` is what a comparison of vectors gives: all ones or all zeros in each lane. */
#define RX_BLEND(type, mask, then, otherwise)                                                      \
    ((type)(((rx_u32v)(mask) & (rx_u32v)(then)) | (~(rx_u32v)(mask) & (rx_u32v)(otherwise))))

/* The vector whose lane `i` is `AT(with, i)`. A loop over the lanes would go through memory. */
#define RX_VECTOR_OF(T, AT, with) ((rx_##T##v){RX_EACH_LANE_##T(AT, with)})
#define RX_EACH_LANE_u64(AT, with) AT(with, 0), AT(with, 1)
#define RX_EACH_LANE_u32(AT, with) AT(with, 0), AT(with, 1), AT(with, 2), AT(with, 3)
#define RX_EACH_LANE_i64 RX_EACH_LANE_u64
#define RX_EACH_LANE_f64 RX_EACH_LANE_u64
#define RX_EACH_LANE_i32 RX_EACH_LANE_u32
#define RX_EACH_LANE_f32 RX_EACH_LANE_u32

/* Four of the eight lanes of two rx_u32v. */
#ifdef __clang__
#define RX_SHUFFLE(a, b, ...) ((rx_u32v)__builtin_shufflevector(a, b, __VA_ARGS__))
#else
#define RX_SHUFFLE(a, b, ...) __builtin_shuffle(a, b, (rx_u32v){__VA_ARGS__})
#endif

/* Lanes of 4 bytes that lie 8 apart. The second load starts one early, so as not to pass the last.
 */
static inline rx_u32v rx_every_other(const char *from) {
    return RX_SHUFFLE(*(const rx_u32v *)from, *(const rx_u32v *)(from + 12), 0, 2, 5, 7);
}

/* Four lanes by four. */
typedef struct {
    rx_u32v a, b, c, d;
} rx_square;

static inline rx_square rx_square_transposed(rx_square s) {
    rx_u32v low_ab = RX_SHUFFLE(s.a, s.b, 0, 4, 1, 5), high_ab = RX_SHUFFLE(s.a, s.b, 2, 6, 3, 7);
    rx_u32v low_cd = RX_SHUFFLE(s.c, s.d, 0, 4, 1, 5), high_cd = RX_SHUFFLE(s.c, s.d, 2, 6, 3, 7);
    return (rx_square){
        RX_SHUFFLE(low_ab, low_cd, 0, 1, 4, 5), RX_SHUFFLE(low_ab, low_cd, 2, 3, 6, 7),
        RX_SHUFFLE(high_ab, high_cd, 0, 1, 4, 5), RX_SHUFFLE(high_ab, high_cd, 2, 3, 6, 7)};
}

/* Copies a square with its rows as columns. The four rows that it reads start at
 * `from + offsets[i]`, and those that it writes are `stride` bytes apart. */
static inline void rx_transpose_square(char *to, ptrdiff_t stride, const char *from,
                                       const ptrdiff_t *offsets) {
    rx_square s = rx_square_transposed(
        (rx_square){*(const rx_u32v *)(from + offsets[0]), *(const rx_u32v *)(from + offsets[1]),
                    *(const rx_u32v *)(from + offsets[2]), *(const rx_u32v *)(from + offsets[3])});
    *(rx_u32v *)to = s.a;
    *(rx_u32v *)(to + stride) = s.b;
    *(rx_u32v *)(to + 2 * stride) = s.c;
    *(rx_u32v *)(to + 3 * stride) = s.d;
}

static inline rx_f32v rx_f32_splat(float x) { return (rx_f32v){x, x, x, x}; }
static inline rx_u32v rx_u32_splat(uint32_t x) { return (rx_u32v){x, x, x, x}; }
static inline rx_u64v rx_u64_splat(uint64_t x) { return (rx_u64v){x, x}; }

#endif
