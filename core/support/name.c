#include "support/name.h"

#include "support/ascii.h"
#include "support/buffer.h"

typedef struct {
    const char *bytes;
    size_t length;
} name_key;

static uint32_t hash_bytes(const char *bytes, size_t length) {
    uint32_t hash = (uint32_t)length;
    uint64_t word = 0;
    for (; length >= sizeof word; bytes += sizeof word, length -= sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = rx_hash_mix(hash, word);
    }
    for (word = 0; length; length--) word = word << 8 | (unsigned char)*bytes++;
    return rx_hash_mix(hash, word);
}

static bool has_text(const void *item, const void *key) {
    const rx_name *name = item;
    const name_key *text = key;
    if (name->length != text->length) return false;
    /* WebAssembly's memcmp goes byte by byte. */
    size_t i = 0;
    for (uint64_t a, b; i + sizeof a <= text->length; i += sizeof a) {
        memcpy(&a, name->text + i, sizeof a);
        memcpy(&b, text->bytes + i, sizeof b);
        if (a != b) return false;
    }
    for (; i < text->length; i++) {
        if (name->text[i] != text->bytes[i]) return false;
    }
    return true;
}

const rx_name *rx_intern_bytes(rx_context *cx, const char *bytes, size_t length) {
    name_key key = {bytes, length};
    void **place = rx_set_place(&cx->arena, &cx->names, hash_bytes(bytes, length), &key, has_text);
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
