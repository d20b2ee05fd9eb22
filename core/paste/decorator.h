/* The three decorators that begin a program. */
#ifndef RX_PASTE_DECORATOR_H
#define RX_PASTE_DECORATOR_H
#include "support/span.h"

typedef enum {
    RX_DECORATES_OTHER,
    RX_DECORATES_MODULE,
    RX_DECORATES_FUNCTION,
    RX_DECORATES_KERNEL
} rx_decorator_kind;

rx_decorator_kind rx_decorator_named(const char *text, rx_span word, bool may_be_misspelt);

/* Reads the dotted name after the `@` at `*at`, under any alias, and steps over it. */
rx_decorator_kind rx_read_decorator(const char *text, uint32_t *at);

#endif
