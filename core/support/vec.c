#include "support/vec.h"

void *rx_vec_grow(rx_arena *arena, void *items, uint32_t *capacity, size_t item_size) {
    uint32_t old = *capacity;
    if (old > UINT32_MAX / 4 / item_size) rx_arena_exhausted(arena);
    *capacity = old ? 2 * old : 8;
    return rx_realloc(arena, items, old * item_size, *capacity * item_size);
}
