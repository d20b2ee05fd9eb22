/* Opens the strings that hold a program: a value shown at a prompt, JSON, a notebook's lines. */
#include "paste/rewrite.h"
#include "paste/scan.h"
#include "paste/unicode.h"

/* The first decorator in `within` that a `\n` escape follows, or `within.end`. */
static uint32_t find_escaped_decorator(const char *text, rx_span within) {
    for (uint32_t at = within.start;
         (at = rx_find_byte(text, (rx_span){at, within.end}, '@')) < within.end;) {
        uint32_t start = at;
        if (!rx_read_decorator(text, &at)) continue;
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

static void unescape(rx_rewriter *out, rx_buffer *character, rx_span content) {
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

/* The quotes around `at`, or an empty span. A string that was cut off ends with its line. */
static rx_span find_string_around(const char *text, rx_span line, uint32_t at) {
    for (uint32_t start = line.start; start < at; start++) {
        if (!rx_opens_string(text, start)) continue;
        uint32_t end = rx_find_closing_quote(text, (rx_span){start, line.end});
        if (end > at) return (rx_span){start, end};
        start = end;
    }
    return rx_span_at(at);
}

/* A line that is one string of a list, such as `"class Module:\n",`. */
static bool is_listed_string(const char *text, rx_span line, bool follows_one, rx_span *quotes) {
    quotes->start = rx_skip_blanks(text, line.start);
    if (!rx_opens_string(text, quotes->start)) return false;
    quotes->end = rx_find_closing_quote(text, (rx_span){quotes->start, line.end});
    if (quotes->end == line.end) return false;
    for (uint32_t at = quotes->end + 1; at < line.end; at++) {
        if (!rx_is_one_of(text[at], " ,+\\)];")) return false;
    }
    return follows_one ||
           (quotes->end > quotes->start + 2 && rx_starts_with(text + quotes->end - 2, "\\n"));
}

const rx_text_version *rx_unescape_programs(rx_arena *arena, const rx_text_version *version) {
    const char *text = version->bytes;
    if (find_escaped_decorator(text, (rx_span){0, version->length}) == version->length)
        return version;
    rx_rewriter out = rx_rewrite_start(arena, version);
    rx_buffer character = {.arena = arena};
    bool in_list = false;
    for (rx_span line = {0, 0}, quotes; line.start < version->length; line.start = line.end + 1) {
        line.end = rx_find_byte(text, (rx_span){line.start, version->length}, '\n');
        if (is_listed_string(text, line, in_list, &quotes)) {
            in_list = quotes.end > quotes.start + 2 && rx_starts_with(text + quotes.end - 2, "\\n");
            rx_rewrite(&out, (rx_span){line.start, quotes.start + 1}, "", 0);
            unescape(&out, &character, (rx_span){quotes.start + 1, quotes.end - 2 * in_list});
            rx_rewrite(&out, (rx_span){quotes.end - 2 * in_list, line.end}, "", 0);
            continue;
        }
        in_list = false;
        for (rx_span rest = line; rest.start < line.end; rest.start = quotes.end + 1) {
            uint32_t decorator = find_escaped_decorator(text, rest);
            if (decorator == rest.end) break;
            quotes = find_string_around(text, rest, decorator);
            if (rx_span_is_empty(quotes)) {
                unescape(&out, &character, rest);
                break;
            }
            rx_rewrite(&out, (rx_span){quotes.start, quotes.start + 1}, "\n", 1);
            unescape(&out, &character, (rx_span){quotes.start + 1, quotes.end});
            if (quotes.end == line.end) break;
            in_list = rx_starts_with(text + quotes.end - 2, "\\n") &&
                      rx_skip_blanks(text, quotes.end + 1) + 1 >= line.end;
            /* What follows starts with the quote, so that it is never taken for indented code. */
            rx_rewrite(&out, (rx_span){quotes.end, in_list ? line.end : quotes.end}, "\n",
                       !in_list);
        }
    }
    return rx_rewrite_finish(&out);
}
