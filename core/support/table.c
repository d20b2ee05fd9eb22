#include "support/table.h"

/* While a table is small, moving its items costs more than the memory that it would save. */
static uint32_t next_capacity(uint32_t capacity) {
    enum { SMALL_TABLE = 1024 };
    return capacity * (capacity <= SMALL_TABLE ? 4 : 2);
}

void rx_set_grow(rx_arena *arena, rx_set *set) {
    uint32_t capacity = set->capacity ? next_capacity(set->capacity) : 256;
    rx_set_slot *slots = RX_NEW_ARRAY(arena, rx_set_slot, capacity);
    for (uint32_t old = 0; old < set->capacity; old++) {
        if (!set->slots[old].item) continue;
        uint32_t i = set->slots[old].hash;
        while (slots[i & (capacity - 1)].item) i++;
        slots[i & (capacity - 1)] = set->slots[old];
    }
    set->slots = slots;
    set->capacity = capacity;
}

/* Fibonacci hashing: the top bits of the product spread evenly spaced addresses evenly. */
static inline rx_map_slot *find_slot(const rx_map *map, const void *key) {
    uint32_t mask = map->capacity - 1;
    for (uint32_t i = (uint32_t)(uintptr_t)key * 0x9E3779B9U >> __builtin_clz(mask);; i++) {
        rx_map_slot *slot = &map->slots[i & mask];
        if (slot->key == key || !slot->key) return slot;
    }
}

static void resize(rx_arena *arena, rx_map *map, uint32_t capacity) {
    rx_map old = *map;
    map->capacity = capacity;
    map->slots = RX_NEW_ARRAY(arena, rx_map_slot, capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key) *find_slot(map, old.slots[i].key) = old.slots[i];
    }
}

enum { FIRST_MAP_CAPACITY = 16 };

void rx_map_reserve(rx_arena *arena, rx_map *map, uint32_t extra) {
    uint32_t capacity = map->capacity ? map->capacity : FIRST_MAP_CAPACITY;
    while (capacity / 2 < map->count + extra) capacity *= 2;
    if (capacity != map->capacity) resize(arena, map, capacity);
}

void *rx_map_get(const rx_map *map, const void *key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

uint32_t rx_map_number(const rx_map *map, const void *key) {
    return map->count ? (uint32_t)find_slot(map, key)->number : 0;
}

static inline rx_map_slot *place(rx_arena *arena, rx_map *map, const void *key) {
    if (2 * map->count >= map->capacity)
        resize(arena, map, map->capacity ? next_capacity(map->capacity) : FIRST_MAP_CAPACITY);
    rx_map_slot *slot = find_slot(map, key);
    map->count += !slot->key;
    slot->key = key;
    return slot;
}

rx_map_slot *rx_map_place(rx_arena *arena, rx_map *map, const void *key) {
    return place(arena, map, key);
}

void rx_map_put(rx_arena *arena, rx_map *map, const void *key, const void *value) {
    place(arena, map, key)->value = (void *)value;
}
