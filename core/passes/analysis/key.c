#include "passes/analysis/key.h"

typedef struct {
    const uint64_t *words;
    uint32_t count;
    const void *value;
} entry;

bool rx_key_local(rx_keys *keys, const void *local) {
    rx_map_slot *slot = rx_map_place(keys->arena, &keys->positions, local);
    bool is_new = slot->number <= keys->start;
    if (is_new) slot->number = keys->start + keys->words.count + 1;
    rx_key_word(keys, slot->number - keys->start);
    return is_new;
}

static bool has_same_words(const void *item, const void *key) {
    const entry *a = item, *b = key;
    return a->count == b->count && memcmp(a->words, b->words, a->count * sizeof *a->words) == 0;
}

const void **rx_key_entry(rx_keys *keys) {
    entry key = {keys->words.items, keys->words.count, NULL};
    keys->start += key.count;
    keys->words.count = 0;
    uint32_t hash = 0;
    for (uint32_t i = 0; i < key.count; i++) hash = rx_hash_mix(hash, key.words[i]);
    entry **found = (entry **)rx_set_place(keys->arena, &keys->entries, hash, &key, has_same_words);
    if (!*found) {
        key.words = RX_COPY(keys->arena, key.words, key.count);
        *found = RX_COPY(keys->arena, &key, 1);
    }
    return &(*found)->value;
}
