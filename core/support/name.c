#include "support/name.h"

#include "support/ascii.h"
#include "support/buffer.h"

typedef struct {
    const char *bytes;
    size_t length;
    uint64_t last; /* its last word */
} name_key;

static inline uint64_t word_at(const char *bytes) {
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* The last eight bytes, or all if there are fewer. It reads them in pieces that may overlap. */
static inline uint64_t last_word(const char *bytes, size_t length) {
    uint32_t first, last;
    if (length >= sizeof(uint64_t)) return word_at(bytes + length - sizeof(uint64_t));
    if (length < sizeof first) {
        const unsigned char *few = (const unsigned char *)bytes;
        return length ? (uint32_t)few[0] << 16 | (uint32_t)few[length / 2] << 8 | few[length - 1]
                      : 0;
    }
    memcpy(&first, bytes, sizeof first);
    memcpy(&last, bytes + length - sizeof last, sizeof last);
    return (uint64_t)first << 32 | last;
}

static uint32_t hash_of(const name_key *key) {
    uint32_t hash = (uint32_t)key->length;
    for (size_t i = 0; i + sizeof key->last < key->length; i += sizeof key->last)
        hash = rx_hash_mix(hash, word_at(key->bytes + i));
    /* Its two halves may be the same bytes, which would cancel in one step. */
    return rx_hash_mix(rx_hash_mix(hash, key->last >> 32), (uint32_t)key->last);
}

/* WebAssembly's memcmp goes byte by byte. */
static bool has_text(const void *item, const void *wanted) {
    const rx_name *name = item;
    const name_key *key = wanted;
    if (name->length != key->length) return false;
    for (size_t i = 0; i + sizeof key->last < key->length; i += sizeof key->last) {
        if (word_at(name->text + i) != word_at(key->bytes + i)) return false;
    }
    return last_word(name->text, key->length) == key->last;
}

const rx_name *rx_intern_bytes(rx_context *cx, const char *bytes, size_t length) {
    name_key key = {bytes, length, last_word(bytes, length)};
    void **place = rx_set_place(&cx->arena, &cx->names, hash_of(&key), &key, has_text);
    if (!*place) {
        rx_name *name = rx_alloc(&cx->arena, offsetof(rx_name, text) + length + RX_NAME_PADDING);
        name->id = cx->names.count - 1;
        name->length = (uint32_t)length;
        name->dtype = 0;
        name->is_plain = rx_plain_prefix(bytes, length) == length;
        if (length) memcpy(name->text, bytes, length);
        name->text[length] = '\0';
        *place = name;
    }
    return *place;
}

const rx_name *rx_numbered_name(rx_context *cx, const char *first, const char *second,
                                int64_t number) {
    char storage[64];
    rx_buffer text = {.arena = &cx->scratch, .bytes = storage, .capacity = sizeof storage};
    rx_write(&text, first);
    if (*second) rx_write(&text, second);
    if (number >= 0) rx_write_int(&text, number);
    return rx_intern_bytes(cx, text.bytes, text.length);
}

int rx_name_compare(const rx_name *a, const rx_name *b) {
    int order = memcmp(a->text, b->text, a->length < b->length ? a->length : b->length);
    return order ? order : (a->length > b->length) - (a->length < b->length);
}
