/* Typed arrays that grow inside an arena. Zero-initialize one to start it empty. */
#ifndef RX_SUPPORT_VEC_H
#define RX_SUPPORT_VEC_H
#include <stdint.h>

#include "support/arena.h"

#define RX_VEC(type)                                                                               \
    struct {                                                                                       \
        type *items;                                                                               \
        uint32_t count, capacity;                                                                  \
    }

void *rx_vec_grow(rx_arena *arena, void *items, uint32_t *capacity, size_t item_size);

/* The item comes last so that it may be a compound literal. It must not touch `vec`. */
#define RX_PUSH(arena, vec, ...)                                                                   \
    do {                                                                                           \
        if ((vec).count == (vec).capacity)                                                         \
            (vec).items =                                                                          \
                rx_vec_grow(arena, (void *)(vec).items, &(vec).capacity, sizeof *(vec).items);     \
        (vec).items[(vec).count] = (__VA_ARGS__);                                                  \
        (vec).count++;                                                                             \
    } while (0)

#define RX_LAST(vec) ((vec).items[(vec).count - 1])

#endif
