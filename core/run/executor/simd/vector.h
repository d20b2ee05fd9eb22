/* Vectors of 16 bytes, as GCC's and Clang's extensions give them on every target. They may lie at
 * any address and overlay any type, so tensors are read and written through them in place. */
#ifndef RX_RUN_EXECUTOR_SIMD_VECTOR_H
#define RX_RUN_EXECUTOR_SIMD_VECTOR_H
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

static inline rx_f32v rx_f32_splat(float x) { return (rx_f32v){x, x, x, x}; }
static inline rx_u32v rx_u32_splat(uint32_t x) { return (rx_u32v){x, x, x, x}; }
static inline rx_u64v rx_u64_splat(uint64_t x) { return (rx_u64v){x, x}; }

#endif
