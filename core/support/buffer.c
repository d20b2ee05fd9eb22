#include "support/buffer.h"

#include <stdio.h>

void rx_buffer_grow(rx_buffer *buffer, size_t extra) {
    if (extra > SIZE_MAX / 4 || buffer->capacity > SIZE_MAX / 4) rx_arena_exhausted(buffer->arena);
    size_t needed = buffer->length + extra + 1;
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : 64;
    if (capacity < needed) capacity = needed;
    buffer->bytes = rx_realloc(buffer->arena, buffer->bytes, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void rx_write_int(rx_buffer *buffer, int64_t value) {
    char digits[20];
    size_t first = sizeof digits;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do {
        digits[--first] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest);
    if (value < 0) digits[--first] = '-';
    rx_write_bytes(buffer, digits + first, sizeof digits - first);
}

static void write_vformat(rx_buffer *buffer, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    char *end = rx_buffer_reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    size_t length = (size_t)vsnprintf(end, room, format, arguments);
    if (length >= room)
        (void)vsnprintf(rx_buffer_reserve(buffer, length), length + 1, format, again);
    buffer->length += length;
    va_end(again);
}

void rx_write_format(rx_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    write_vformat(buffer, format, arguments);
    va_end(arguments);
}

const char *rx_vformat(rx_arena *arena, const char *format, va_list arguments) {
    rx_buffer buffer = {.arena = arena};
    write_vformat(&buffer, format, arguments);
    return buffer.bytes;
}

const char *rx_format(rx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = rx_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
