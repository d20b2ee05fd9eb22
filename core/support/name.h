/* Interned identifiers and strings: equal text is the same pointer. */
#ifndef RX_SUPPORT_NAME_H
#define RX_SUPPORT_NAME_H
#include "support/context.h"

/* This many bytes can be read past a name's text, so that it may be copied in words. */
enum { RX_NAME_PADDING = 8 };

typedef struct {
    uint32_t id; /* counts up from 0, so that a stage can keep an array by name */
    uint32_t length;
    uint32_t dtype; /* the dtype that it spells, once that was asked; else 0 */
    bool is_plain;  /* all ASCII from the space up */
    char text[];    /* ends in a NUL; a string may hold others */
} rx_name;

const rx_name *rx_intern_bytes(rx_context *cx, const char *bytes, size_t length);

static inline const rx_name *rx_intern(rx_context *cx, const char *text) {
    return rx_intern_bytes(cx, text, strlen(text));
}

/* The two texts and then the number, unless that is negative. */
const rx_name *rx_numbered_name(rx_context *cx, const char *first, const char *second,
                                int64_t number);

static inline const rx_name *rx_joined_name(rx_context *cx, const char *first, const char *second) {
    return rx_numbered_name(cx, first, second, -1);
}

static inline bool rx_name_is(const rx_name *name, const char *text) {
    return name->length == strlen(text) && memcmp(name->text, text, name->length) == 0;
}

/* Byte order, as strcmp gives it. */
int rx_name_compare(const rx_name *a, const rx_name *b);

#endif
