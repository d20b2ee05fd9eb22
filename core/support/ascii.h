/* Classes of characters that do not depend on a locale. */
#ifndef RX_SUPPORT_ASCII_H
#define RX_SUPPORT_ASCII_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline bool rx_is_digit(char c) { return c >= '0' && c <= '9'; }

/* Whether eight bytes are all ASCII from the space up, and so one unit and one column each. Such a
 * byte has its top bit clear both before and after a space is taken from it. */
static inline bool rx_are_plain(uint64_t bytes) {
    const uint64_t each_byte = UINT64_MAX / 0xFF;
    return !((bytes | (bytes - ' ' * each_byte)) & 0x80 * each_byte);
}

/* How many such bytes a text starts with. */
static inline size_t rx_plain_prefix(const char *bytes, size_t length) {
    size_t count = 0;
    while (count < length && (signed char)bytes[count] >= ' ') count++;
    return count;
}

#endif
