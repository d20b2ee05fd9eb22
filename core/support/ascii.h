/* Classes of characters that do not depend on a locale. */
#ifndef RX_SUPPORT_ASCII_H
#define RX_SUPPORT_ASCII_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool rx_is_digit(char c) { return c >= '0' && c <= '9'; }

/* How many bytes at the start are ASCII from the space up, and so one column each. */
static inline size_t rx_plain_prefix(const char *bytes, size_t length) {
    size_t count = 0;
    while (count < length && (signed char)bytes[count] >= ' ') count++;
    return count;
}

#endif
