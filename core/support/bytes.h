/* Looking at sixteen bytes of a text at once, in the vector extensions of GCC and Clang. */
#ifndef RX_SUPPORT_BYTES_H
#define RX_SUPPORT_BYTES_H
#include <stddef.h>
#include <stdint.h>

enum { RX_CHUNK_BYTES = 16 };

/* Signed, so the bytes that are not ASCII are negative. A comparison gives a chunk too. */
typedef signed char rx_chunk __attribute__((vector_size(RX_CHUNK_BYTES)));

rx_chunk rx_load_last_chunk(const char *text, size_t length);

/* The first bytes of a text that has `length` of them. Past its end they are 0. */
static inline rx_chunk rx_load_chunk(const char *text, size_t length) {
    typedef rx_chunk unaligned __attribute__((aligned(1), may_alias));
    if (length < RX_CHUNK_BYTES) return rx_load_last_chunk(text, length);
    return *(const unaligned *)text;
}

/* A bit for each byte for which a comparison held, the lowest for the first. */
static inline uint32_t rx_chunk_bits(rx_chunk held) {
#if defined(__wasm_simd128__)
    return __builtin_wasm_bitmask_i8x16(held);
#elif defined(__SSE2__)
    typedef char plain_chunk __attribute__((vector_size(RX_CHUNK_BYTES)));
    return (uint32_t)__builtin_ia32_pmovmskb128((plain_chunk)held);
#else
    uint32_t bits = 0;
    for (int i = 0; i < RX_CHUNK_BYTES; i++) bits |= (uint32_t)(held[i] < 0) << i;
    return bits;
#endif
}

#endif
