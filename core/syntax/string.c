#include "syntax/literal.h"

/* Decodes the escape after a backslash. The closing quote stops every run of digits. */
static rx_string_status read_escape(const char **cursor, rx_buffer *content) {
    static const char letters[] = "abfnrtv\\'\"", meanings[] = "\a\b\f\n\r\t\v\\'\"";
    char c = *(*cursor)++;
    const char *letter = memchr(letters, c, sizeof letters - 1);
    unsigned digits = c == 'x' ? 2 : c == 'u' ? 4 : c == 'U' ? 8 : 0;
    uint32_t code = 0;
    if (letter) {
        code = (uint32_t)meanings[letter - letters];
    } else if (digits) {
        for (; digits; digits--) {
            if (rx_digit_value(**cursor) > 15) return RX_STRING_BAD_ESCAPE;
            code = code << 4 | rx_digit_value(*(*cursor)++);
        }
    } else if (rx_digit_value(c) < 8) {
        code = rx_digit_value(c);
        for (int i = 0; i < 2 && rx_digit_value(**cursor) < 8; i++)
            code = code << 3 | rx_digit_value(*(*cursor)++);
    } else if (c == '\n') {
        return RX_STRING_DECODED;
    } else if (c == 'N') {
        return **cursor == '{' ? RX_STRING_OPAQUE : RX_STRING_BAD_ESCAPE;
    } else {
        code = '\\';
        --*cursor;
    }
    if (code > 0x10FFFF) return RX_STRING_BAD_ESCAPE;
    if (code >= 0xD800 && code <= 0xDFFF) return RX_STRING_OPAQUE; /* UTF-8 cannot hold it */
    rx_write_code_point(content, code);
    return RX_STRING_DECODED;
}

rx_string_status rx_read_string(const char *text, uint32_t length, rx_buffer *content) {
    const char *end = text + length;
    bool raw = false;
    for (; *text != '"' && *text != '\''; text++) {
        if ((*text | 0x20) == 'b' || (*text | 0x20) == 'f') return RX_STRING_OPAQUE;
        raw |= (*text | 0x20) == 'r';
    }
    int quotes = end - text >= 6 && text[1] == text[0] ? 3 : 1;
    end -= quotes;
    for (text += quotes; text < end;) {
        const char *backslash = raw ? NULL : memchr(text, '\\', (size_t)(end - text));
        rx_write_bytes(content, text, (size_t)((backslash ? backslash : end) - text));
        if (!backslash) break;
        text = backslash + 1;
        rx_string_status status = read_escape(&text, content);
        if (status != RX_STRING_DECODED) return status;
    }
    return RX_STRING_DECODED;
}
