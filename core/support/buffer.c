#include "support/buffer.h"

#include <stdbool.h>

#include "support/ascii.h"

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

/* At most `limit` bytes, and no part of a character. A negative limit is none. */
static void write_cut(rx_buffer *buffer, const char *text, int limit) {
    size_t length = 0;
    while (length != (size_t)limit && text[length]) length++;
    size_t lead = length;
    while (lead && (text[lead - 1] & 0xC0) == 0x80) lead--;
    unsigned char first = lead ? (unsigned char)text[lead - 1] : 0;
    if (first >= 0xC0 && length - lead < 1U + (first >= 0xE0) + (first >= 0xF0)) length = lead - 1;
    rx_write_bytes(buffer, text, length);
}

static void write_unsigned(rx_buffer *buffer, uint64_t value, char conversion, int least_digits) {
    unsigned base = conversion == 'u' ? 10 : 16;
    if (value >= base || least_digits > 1)
        write_unsigned(buffer, value / base, conversion, least_digits - 1);
    rx_write_char(buffer,
                  (conversion == 'X' ? "0123456789ABCDEF" : "0123456789abcdef")[value % base]);
}

static void write_vformat(rx_buffer *buffer, const char *format, va_list arguments) {
    for (;; format++) {
        size_t length = 0;
        while (format[length] && format[length] != '%') length++;
        rx_write_bytes(buffer, format, length);
        if (!*(format += length)) return;

        int number = -1, longs = 0;
        format += 1 + (format[1] == '.');
        if (*format == '*') number = va_arg(arguments, int), format++;
        for (; rx_is_digit(*format); format++)
            number = (number < 0 ? 0 : 10 * number) + *format - '0';
        for (; *format == 'l'; format++) longs++;
        bool is_wide = longs > 1 || (longs && sizeof(long) == sizeof(int64_t));
        if (*format == 's') {

            write_cut(buffer, va_arg(arguments, const char *), number);
        } else if (*format == 'd') {
            rx_write_int(buffer, is_wide ? va_arg(arguments, int64_t) : va_arg(arguments, int));
        } else if (*format == 'c' || *format == '%') {
            rx_write_char(buffer, *format == '%' ? '%' : (char)va_arg(arguments, int));
        } else {
            write_unsigned(buffer,
                           is_wide ? va_arg(arguments, uint64_t) : va_arg(arguments, unsigned),
                           *format, number);
        }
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
