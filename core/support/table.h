/* Open-addressing hash tables inside an arena: a set for interning, and a map between pointers. */
#ifndef RX_SUPPORT_TABLE_H
#define RX_SUPPORT_TABLE_H
#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"

static inline uint32_t rx_hash_mix(uint32_t hash, uint64_t word) {
    return (uint32_t)(((word ^ (word >> 32)) * 0xD6E8FEB86659FD93U + hash) * 0x9E3779B97F4A7C15U >>
                      32);
}

static inline uint32_t rx_hash_pointer(uint32_t hash, const void *pointer) {
    return rx_hash_mix(hash, (uintptr_t)pointer);
}

typedef struct {
    uint32_t hash;
    void *item;
} rx_set_slot;

/* Zero-initialize it. */
typedef struct {
    rx_set_slot *slots;
    uint32_t count, capacity;
} rx_set;

void rx_set_grow(rx_arena *arena, rx_set *set);

static inline rx_set rx_set_copy(rx_arena *arena, const rx_set *set) {
    return (rx_set){RX_COPY(arena, set->slots, set->capacity), set->count, set->capacity};
}

/* The place of the item that `matches` the key. If it holds NULL, the caller must fill it before it
 * uses the set again. Inline, so that `matches` is a direct call. */
static inline void **rx_set_place(rx_arena *arena, rx_set *set, uint32_t hash, const void *key,
                                  bool (*matches)(const void *item, const void *key)) {
    if (2 * set->count >= set->capacity) rx_set_grow(arena, set);
    for (uint32_t i = hash;; i++) {
        rx_set_slot *slot = &set->slots[i & (set->capacity - 1)];
        if (!slot->item) {
            slot->hash = hash;
            set->count++;
            return &slot->item;
        }
        if (slot->hash == hash && matches(slot->item, key)) return &slot->item;
    }
}

typedef struct {
    const void *key;
    union {
        void *value;
        uintptr_t number; /* in a map to counts or indices */
    };
} rx_map_slot;

/* Zero-initialize it. Keys are compared by address and are not NULL. */
typedef struct {
    rx_map_slot *slots;
    uint32_t count, capacity;
} rx_map;

/* NULL if the key is absent. */
void *rx_map_get(const rx_map *map, const void *key);
void rx_map_put(rx_arena *arena, rx_map *map, const void *key, const void *value);
/* 0 if the key is absent. */
uint32_t rx_map_number(const rx_map *map, const void *key);
/* The slot of the key, which is added with a zero value if it is absent. Valid until the next. */
rx_map_slot *rx_map_place(rx_arena *arena, rx_map *map, const void *key);
/* Makes room for `extra` more keys at once. */
void rx_map_reserve(rx_arena *arena, rx_map *map, uint32_t extra);

#endif
