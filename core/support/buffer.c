#include "support/buffer.h"

#include <stdio.h>

enum { USUAL_LENGTH = 127 };

void rx_buffer_grow(rx_buffer *buffer, size_t extra) {
    if (extra > SIZE_MAX / 4 || buffer->capacity > SIZE_MAX / 4) rx_arena_exhausted(buffer->arena);
    size_t needed = buffer->length + extra + 1;
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : 64;
    if (capacity < needed) capacity = needed;
    buffer->bytes = rx_realloc(buffer->arena, buffer->bytes, buffer->capacity, capacity);
    buffer->capacity = capacity;
}

void rx_write_int(rx_buffer *buffer, int64_t value) {
    enum { MOST_DIGITS = 19 };
    char *start = rx_buffer_reserve(buffer, 1 + MOST_DIGITS), *end = start;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    if (value < 0) *end++ = '-';
    for (uint64_t power = 10; power <= rest; power *= 10) end++;
    buffer->length += (size_t)(end - start) + 1;
    for (; rest >= 10; rest /= 10) *end-- = (char)('0' + rest % 10);
    *end = (char)('0' + rest);
}

/* A precision such as `%.60s` counts bytes, and may leave the start of a character behind. */
static size_t drop_cut_characters(char *text, size_t length) {
    size_t kept = 0;
    for (size_t at = 0, size; at < length; at += size) {
        unsigned char first = (unsigned char)text[at];
        for (size = 1; first >= 0xC0 && at + size < length && (text[at + size] & 0xC0) == 0x80;)
            size++;
        if (size < 1U + (first >= 0xC0) + (first >= 0xE0) + (first >= 0xF0)) continue;
        for (size_t i = 0; i < size; i++) text[kept++] = text[at + i];
    }
    return kept;
}

static void write_vformat(rx_buffer *buffer, const char *format, va_list arguments) {
    for (size_t wanted = USUAL_LENGTH;;) {
        char *text = rx_buffer_reserve(buffer, wanted);
        va_list copy;
        va_copy(copy, arguments);
        int length = vsnprintf(text, wanted + 1, format, copy);
        va_end(copy);
        if (length < 0) rx_arena_exhausted(buffer->arena);
        if ((size_t)length <= wanted) {
            buffer->length += drop_cut_characters(text, (size_t)length);
            return;
        }
        wanted = (size_t)length;
    }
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
    rx_buffer_text(&buffer);
    return rx_realloc(arena, buffer.bytes, buffer.capacity, buffer.length + 1);
}

const char *rx_format(rx_arena *arena, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *text = rx_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
