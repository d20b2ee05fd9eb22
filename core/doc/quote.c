/* Strings between quotes, with escapes for what cannot be seen. */
#include "doc/columns.h"
#include "doc/literal.h"

static bool is_invisible(uint32_t c) {
    return c < ' ' || (c >= 0x7F && c <= 0xA0) || c == 0xAD || c == 0x61C ||
           (c >= 0x2000 && c <= 0x200F) || (c >= 0x2028 && c <= 0x202F) ||
           (c >= 0x205F && c <= 0x206F) || c == 0x3000 || (c >= 0xD800 && c <= 0xDFFF) ||
           c == 0xFEFF;
}

static void write_escape(rx_buffer *buffer, uint32_t c) {
    rx_write_char(buffer, '\\');
    if (c == '\n' || c == '\r' || c == '\t') {
        rx_write_char(buffer, c == '\n' ? 'n' : c == '\r' ? 'r' : 't');
        return;
    }
    rx_write_char(buffer, c > 0xFF ? 'u' : 'x');
    for (int shift = c > 0xFF ? 12 : 4; shift >= 0; shift -= 4)
        rx_write_char(buffer, "0123456789abcdef"[c >> shift & 0xF]);
}

static void write_content(rx_buffer *buffer, const char *bytes, size_t length, char quote) {
    for (size_t offset = 0; offset < length;) {
        size_t start = offset;
        char first = bytes[offset];
        uint32_t c = rx_next_character(bytes, length, &offset);
        if (is_invisible(c)) {
            write_escape(buffer, c);
            continue;
        }
        if (first == '\\' || first == quote) rx_write_char(buffer, '\\');
        for (; start < offset; start++) rx_write_char(buffer, bytes[start]);
    }
}

void rx_write_quoted(rx_buffer *buffer, const char *bytes, size_t length) {
    bool is_plain = true;
    ptrdiff_t excess_doubles = 0;
    for (size_t i = 0; i < length; i++) {
        char c = bytes[i];
        is_plain &= c >= ' ' && c <= '~' && c != '"' && c != '\\';
        excess_doubles += (c == '"') - (c == '\'');
    }
    char quote = excess_doubles > 0 ? '\'' : '"';
    rx_write_char(buffer, quote);
    if (is_plain)
        rx_write_bytes(buffer, bytes, length);
    else
        write_content(buffer, bytes, length, quote);
    rx_write_char(buffer, quote);
}

void rx_doc_quoted(rx_doc *doc, const char *bytes, size_t length) {
    if (rx_doc_is_full(doc)) return;
    size_t start = doc->text.length;
    rx_write_quoted(&doc->text, bytes, length);
    rx_doc_measure(doc, start);
}
