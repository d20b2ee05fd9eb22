#include "support/table.h"

void rx_set_grow(rx_arena *arena, rx_set *set) {
    uint32_t capacity = set->capacity ? 2 * set->capacity : 256;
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

static rx_map_slot *find_slot(const rx_map *map, const void *key) {
    for (uint32_t i = rx_hash_pointer(0, key);; i++) {
        rx_map_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (slot->key == key || !slot->key) return slot;
    }
}

void rx_map_reserve(rx_arena *arena, rx_map *map, uint32_t extra) {
    rx_map old = *map;
    if (!map->capacity) map->capacity = 8;
    while (map->capacity / 2 < map->count + extra) map->capacity *= 2;
    if (map->capacity == old.capacity) return;
    map->slots = RX_NEW_ARRAY(arena, rx_map_slot, map->capacity);
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].key) *find_slot(map, old.slots[i].key) = old.slots[i];
    }
}

void *rx_map_get(const rx_map *map, const void *key) {
    return map->count ? find_slot(map, key)->value : NULL;
}

uint32_t rx_map_number(const rx_map *map, const void *key) {
    return map->count ? (uint32_t)find_slot(map, key)->number : 0;
}

rx_map_slot *rx_map_place(rx_arena *arena, rx_map *map, const void *key) {
    if (2 * map->count >= map->capacity) rx_map_reserve(arena, map, 1);
    rx_map_slot *slot = find_slot(map, key);
    map->count += !slot->key;
    slot->key = key;
    return slot;
}

void rx_map_put(rx_arena *arena, rx_map *map, const void *key, const void *value) {
    rx_map_place(arena, map, key)->value = (void *)value;
}
