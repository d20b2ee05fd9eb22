/* Characters, for the stages that read text. */
#ifndef RX_PASTE_UNICODE_H
#define RX_PASTE_UNICODE_H
#include "support/buffer.h"

/* Decodes one character of valid UTF-8 and steps over it. */
static inline uint32_t rx_next_code_point(const char *text, uint32_t *offset) {
    uint32_t code = (uint8_t)text[(*offset)++];
    if (code < 0xC0) return code;
    code &= code < 0xE0 ? 0x1F : code < 0xF0 ? 0x0F : 0x07;
    while ((text[*offset] & 0xC0) == 0x80) code = code << 6 | (text[(*offset)++] & 0x3F);
    return code;
}

static inline void rx_write_code_point(rx_buffer *buffer, uint32_t code) {
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    rx_write_char(buffer, (char)(tail ? 0xFF80U >> tail | code >> 6 * tail : code));
    while (tail--) rx_write_char(buffer, (char)(0x80 | (code >> 6 * tail & 0x3F)));
}

/* Past 15 if `c` is no hexadecimal digit. */
static inline unsigned rx_digit_value(char c) {
    if (c >= '0' && c <= '9') return (unsigned)(c - '0');
    return (c | 0x20) >= 'a' ? (unsigned)((c | 0x20) - 'a' + 10) : 16;
}

#endif
