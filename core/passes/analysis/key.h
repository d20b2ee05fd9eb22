/* Keys: a thing is spelt as a list of words, and things that are spelt alike share one entry. */
#ifndef RX_PASSES_ANALYSIS_KEY_H
#define RX_PASSES_ANALYSIS_KEY_H
#include "support/table.h"
#include "support/vec.h"

/* Start one as `(rx_keys){.arena = arena}`. */
typedef struct {
    rx_arena *arena;
    rx_set entries;
    RX_VEC(uint64_t) words; /* of the key at hand */
    /* Where each local was first spelt, counted over all keys so that it is never emptied. */
    rx_map positions;
    uintptr_t start;
} rx_keys;

static inline void rx_key_word(rx_keys *keys, uint64_t word) {
    RX_PUSH(keys->arena, keys->words, word);
}

/* For what is interned, or equals only itself. */
static inline void rx_key_address(rx_keys *keys, const void *address) {
    rx_key_word(keys, (uintptr_t)address);
}

/* For what may be renamed: it is spelt as its first place in this key. True if that is here. */
bool rx_key_local(rx_keys *keys, const void *local);

/* Ends the key at hand. Its entry is the caller's to fill: it holds NULL at first. */
const void **rx_key_entry(rx_keys *keys);

#endif
