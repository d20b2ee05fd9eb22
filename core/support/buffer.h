/* Text that is being written. */
#ifndef RX_SUPPORT_BUFFER_H
#define RX_SUPPORT_BUFFER_H
#include <stdarg.h>
#include <stdint.h>

#include "support/arena.h"

#define RX_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Start one as `(rx_buffer){.arena = arena}`. */
typedef struct {
    rx_arena *arena;
    char *bytes;
    size_t length, capacity;
} rx_buffer;

void rx_buffer_grow(rx_buffer *buffer, size_t extra);

/* Room for `extra` bytes at the end. The caller adds what it wrote to `length`. */
static inline char *rx_buffer_reserve(rx_buffer *buffer, size_t extra) {
    if (extra >= buffer->capacity - buffer->length) rx_buffer_grow(buffer, extra);
    return buffer->bytes + buffer->length;
}

static inline void rx_write_bytes(rx_buffer *buffer, const char *bytes, size_t length) {
    memcpy(rx_buffer_reserve(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void rx_write(rx_buffer *buffer, const char *text) {
    rx_write_bytes(buffer, text, strlen(text));
}

static inline void rx_write_char(rx_buffer *buffer, char c) {
    *rx_buffer_reserve(buffer, 1) = c;
    buffer->length++;
}

/* The text so far, ended by a NUL. It is valid until the next write. */
static inline const char *rx_buffer_text(rx_buffer *buffer) {
    *rx_buffer_reserve(buffer, 0) = '\0';
    return buffer->bytes;
}

void rx_write_int(rx_buffer *buffer, int64_t value);
/* As printf, but it never ends a string inside a character. No argument may point into `buffer`. */
RX_PRINTF(2) void rx_write_format(rx_buffer *buffer, const char *format, ...);

RX_PRINTF(2) const char *rx_format(rx_arena *arena, const char *format, ...);
const char *rx_vformat(rx_arena *arena, const char *format, va_list arguments);

#endif
