/* Opens the strings that hold a program: a value shown at a prompt, JSON, a list of lines. */
#include "paste/decorator.h"
#include "paste/rewrite.h"
#include "paste/scan.h"
#include "paste/unicode.h"

/* The first decorator in `within` that a `\n` escape follows, or `within.end`. */
static uint32_t find_escaped_decorator(const char *text, rx_span within) {
    for (uint32_t at = within.start;
         (at = rx_find_byte(text, (rx_span){at, within.end}, '@')) < within.end;) {
        uint32_t start = at;
        rx_decorator_kind kind = rx_read_decorator(text, &at);
        if (!kind &&
            (rx_starts_with(text + at, "\\x1b[") || rx_starts_with(text + at, "\\u001b["))) {
            /* A colour ends after the first part of the name. */
            while (!rx_is_one_of(text[at], "m\n@") && at < within.end) at++;
            if (text[at] == 'm' && text[++at] == '.') kind = rx_read_decorator(text, &at);
        }
        if (!kind) continue;
        if (text[at] == '(') {
            while (at < within.end && !rx_is_one_of(text[at], "\\\n@")) at++;
        }
        uint32_t letter = at;
        while (text[letter] == '\\') letter++;
        if (letter > at && (text[letter] == 'n' || text[letter] == 'r')) return start;
    }
    return within.end;
}

static bool read_hex(const char *text, uint32_t *at, int digits, uint32_t *code) {
    *code = 0;
    for (int i = 0; i < digits; i++) {
        if (rx_digit_value(text[*at + (uint32_t)i]) > 15) return false;
        *code = *code << 4 | rx_digit_value(text[*at + (uint32_t)i]);
    }
    *at += (uint32_t)digits;
    return true;
}

/* Steps over the escape after a backslash. False if it is none. */
static bool read_escape(const char *text, uint32_t *at, uint32_t *code) {
    char letter = text[(*at)++];
    *code = letter == 'n' ? '\n' : letter == 't' ? '\t' : letter == 'r' ? '\r' : (uint8_t)letter;
    if (rx_is_one_of(letter, "ntr\\'\"/")) return true;
    int digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 0;
    if (!digits || !read_hex(text, at, digits, code)) return false;
    uint32_t next = *at + 2, low;
    if (*code >> 10 == 0x36 && rx_starts_with(text + *at, "\\u") &&
        read_hex(text, &next, 4, &low) && low >> 10 == 0x37) {
        *code = 0x10000 + ((*code & 0x3FF) << 10 | (low & 0x3FF));
        *at = next;
    }
    return *code <= 0x10FFFF;
}

void rx_unescape(rx_rewriter *out, rx_buffer *character, rx_span content) {
    const char *text = out->made.earlier->bytes;
    for (uint32_t at = content.start;
         (at = rx_find_byte(text, (rx_span){at, content.end}, '\\')) + 1 < content.end;) {
        uint32_t start = at++, code;
        if (!read_escape(text, &at, &code)) continue;
        character->length = 0;
        rx_write_code_point(character, code);
        rx_rewrite(out, (rx_span){start, at}, character->bytes, character->length);
    }
}

/* The quotes of the first string in `within`. One that was cut off ends with it. */
static rx_span find_string(const char *text, rx_span within) {
    while (within.start < within.end && !rx_opens_string(text, within.start)) within.start++;
    return (rx_span){within.start, rx_find_closing_quote(text, within)};
}

static bool is_quoted(const char *text, rx_span line, uint32_t at) {
    rx_span quotes = find_string(text, line);
    while (quotes.end < at) quotes = find_string(text, (rx_span){quotes.end + 1, line.end});
    return quotes.start < at;
}

static bool ends_in_line_break(const char *text, rx_span quotes) {
    return quotes.end > quotes.start + 2 && rx_starts_with(text + quotes.end - 2, "\\n");
}

/* Puts the content of a string between fences, with that of the strings that go on from it, as the
 * lines of a notebook's cell do. Gives the offset after the last one. */
static uint32_t open_strings(rx_rewriter *out, rx_buffer *character, rx_span quotes,
                             uint32_t *line_end) {
    static const char fence[] = "\n```\n";
    const rx_text_version *version = out->made.earlier;
    const char *text = version->bytes;
    rx_rewrite(out, (rx_span){quotes.start, quotes.start + 1}, fence, sizeof fence - 1);
    for (;;) {
        rx_unescape(out, character, (rx_span){quotes.start + 1, quotes.end});
        if (quotes.end == *line_end) return quotes.end;
        uint32_t next = quotes.end + 1;
        while (rx_is_one_of(text[next], " \t\n,+\\")) next++;
        if (!ends_in_line_break(text, quotes) || !rx_opens_string(text, next)) break;
        rx_rewrite(out, (rx_span){quotes.end, next + 1}, "", 0);
        if (next > *line_end)
            *line_end = rx_find_byte(text, (rx_span){next, version->length}, '\n');
        quotes = find_string(text, (rx_span){next, *line_end});
    }
    rx_rewrite(out, (rx_span){quotes.end, quotes.end + 1}, fence, sizeof fence - 1);
    return quotes.end + 1;
}

const rx_text_version *rx_unescape_programs(rx_arena *arena, const rx_text_version *version) {
    const char *text = version->bytes;
    if (find_escaped_decorator(text, (rx_span){0, version->length}) == version->length)
        return version;
    rx_rewriter out = rx_rewrite_start(arena, version);
    rx_buffer character = {.arena = arena};
    for (rx_span line = {0, 0}; line.start < version->length; line.start = line.end + 1) {
        line.end = rx_find_byte(text, (rx_span){line.start, version->length}, '\n');
        uint32_t decorator = find_escaped_decorator(text, line);
        if (decorator == line.end) {
            rx_span quotes = find_string(text, line);
            if (quotes.start != rx_skip_blanks(text, line.start) ||
                !ends_in_line_break(text, quotes))
                continue;
        } else if (!is_quoted(text, line, decorator)) {
            rx_unescape(&out, &character, line);
            continue;
        }
        while (line.start < line.end) {
            rx_span quotes = find_string(text, line);
            line.start = rx_contains(text, quotes, "\\n")
                             ? open_strings(&out, &character, quotes, &line.end)
                             : quotes.end + 1;
        }
    }
    return rx_rewrite_finish(&out);
}
