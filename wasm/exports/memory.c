/* Copying, filling and searching memory. The core mostly moves a few unaligned bytes, for which the
 * C library goes byte by byte and the bulk instructions leave the module. So short runs take 16
 * bytes a step, and only long ones use those instructions. This file alone is compiled with them.
 * With the C library's routines, `analyze` takes up to a tenth longer. */
#include <stdint.h>
#include <string.h>
#include <wasm_simd128.h>

typedef unsigned char block __attribute__((vector_size(16), aligned(1), may_alias));
typedef uint64_t word __attribute__((aligned(1), may_alias));
typedef uint32_t half_word __attribute__((aligned(1), may_alias));

enum { LONG_RUN = 256 };

/* The first and the last piece, which may overlap. */
#define MOVE_ENDS(type)                                                                            \
    do {                                                                                           \
        type first = *(const type *)from, last = *(const type *)(from + size - sizeof(type));      \
        *(type *)to = first;                                                                       \
        *(type *)(to + size - sizeof(type)) = last;                                                \
    } while (0)

void *memcpy(void *restrict target, const void *restrict source, size_t size) {
    unsigned char *to = target;
    const unsigned char *from = source;
    if (size >= LONG_RUN) return __builtin_memcpy(target, source, size);
    if (size >= sizeof(block)) {
        MOVE_ENDS(block);
        for (size_t i = sizeof(block); i + sizeof(block) < size; i += sizeof(block))
            *(block *)(to + i) = *(const block *)(from + i);
    } else if (size >= sizeof(word)) {
        MOVE_ENDS(word);
    } else if (size >= sizeof(half_word)) {
        MOVE_ENDS(half_word);
    } else if (size) {
        to[size / 2] = from[size / 2];
        MOVE_ENDS(unsigned char);
    }
    return target;
}

void *memmove(void *target, const void *source, size_t size) {
    return __builtin_memmove(target, source, size);
}

void *memset(void *target, int value, size_t size) {
    unsigned char *to = target;
    if (size >= LONG_RUN) return __builtin_memset(target, value, size);
    if (size < sizeof(block)) {
        for (size_t i = 0; i < size; i++) to[i] = (unsigned char)value;
        return target;
    }
    block filled = (block){0} + (unsigned char)value;
    for (size_t i = 0; i + sizeof filled < size; i += sizeof filled) *(block *)(to + i) = filled;
    *(block *)(to + size - sizeof filled) = filled;
    return target;
}

/* An aligned block never reaches past the end of the memory. */
size_t strlen(const char *text) {
    size_t skipped = (uintptr_t)text % sizeof(block);
    for (const char *at = text - skipped;; at += sizeof(block), skipped = 0) {
        unsigned ends = wasm_i8x16_bitmask((v128_t)(*(const block *)at == 0)) >> skipped;
        if (ends) return (size_t)(at - text) + skipped + (size_t)__builtin_ctz(ends);
    }
}

void *memchr(const void *source, int value, size_t size) {
    const unsigned char *at = source;
    for (; size >= sizeof(block); at += sizeof(block), size -= sizeof(block)) {
        unsigned found = wasm_i8x16_bitmask((v128_t)(*(const block *)at == (unsigned char)value));
        if (found) return (void *)(at + __builtin_ctz(found));
    }
    for (; size; at++, size--) {
        if (*at == (unsigned char)value) return (void *)at;
    }
    return NULL;
}
