/* Undoes what terminals, editors and web pages do to single characters. */
#include "paste/rewrite.h"
#include "paste/scan.h"
#include "paste/unicode.h"
#include "support/bytes.h"

enum { ESCAPE = 0x1B, COLOUR_SAMPLE_BYTES = 256 };

typedef struct {
    rx_rewriter out;
    const char *text;
    uint32_t length;
    bool has_bare_colours; /* whose escape character was lost, or is shown as `^[` */
    uint32_t quotes_read, line_start, line_end; /* see is_quoted */
    rx_span string;
    bool in_comment; /* as far as is_quoted has read */
} cleaner;

/* The next byte that is not printable ASCII or a line feed, or is `&` or `\`. */
static uint32_t skip_ordinary(const cleaner *c, uint32_t at) {
    for (;; at += RX_CHUNK_BYTES) {
        rx_chunk chunk = rx_load_chunk(c->text + at, c->length - at);
        rx_chunk odd = ((chunk < ' ') & (chunk != '\n')) | (chunk == '&') | (chunk == '\\');
        if (c->has_bare_colours) odd |= (chunk == '[') | (chunk == '^');
        uint32_t found = rx_chunk_bits(odd);
        if (found) return at + (uint32_t)__builtin_ctz(found);
    }
}

/* What a string holds is data, and stays as it is. Offsets are asked for in rising order. */
static bool is_quoted(cleaner *c, uint32_t at) {
    if (at >= c->line_end) {
        for (c->quotes_read = at;
             c->quotes_read && !rx_is_one_of(c->text[c->quotes_read - 1], "\r\n");)
            c->quotes_read--;
        c->line_start = c->quotes_read;
        c->in_comment = false;
        for (c->line_end = at;
             c->line_end < c->length && !rx_is_one_of(c->text[c->line_end], "\r\n");)
            c->line_end++;
    }
    for (; c->quotes_read < at; c->quotes_read++) {
        c->in_comment |= c->text[c->quotes_read] == '#';
        if (!rx_opens_string(c->text, c->quotes_read)) continue;
        c->string.start = c->quotes_read;
        c->string.end = c->quotes_read =
            rx_find_closing_quote(c->text, (rx_span){c->quotes_read, c->line_end});
    }
    return at < c->string.end && c->string.end < c->line_end;
}

/* The end of a colour such as `[32;01m` at `at`, or `at`. */
static uint32_t skip_bare_colour(const char *text, uint32_t at) {
    uint32_t end = at + (rx_starts_with(text + at, "^[") ? 2 : 0);
    if (text[end++] != '[' || !rx_is_digit(text[end])) return at;
    while (rx_is_digit(text[end]) || text[end] == ';') end++;
    return text[end] == 'm' ? end + 1 : at;
}

/* The end of the control sequence whose escape character ends at `at`. */
static uint32_t skip_control_sequence(const char *text, uint32_t at) {
    if (text[at] == ']') {
        while ((uint8_t)text[at] >= ' ') at++;
        return at + (text[at] == '\a');
    }
    bool has_parameters = text[at] == '[';
    at += has_parameters;
    while (text[at] >= ' ' && text[at] <= (has_parameters ? '?' : '/')) at++;
    return at + (text[at] >= '0' && text[at] <= '~');
}

/* 0 if the bytes are not UTF-8. */
static uint32_t sequence_length(const char *text) {
    uint8_t lead = (uint8_t)text[0];
    uint32_t length = lead < 0xC2 || lead > 0xF4 ? 0 : lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
    for (uint32_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
    }
    uint8_t second = (uint8_t)text[1];
    if ((lead == 0xE0 && second < 0xA0) || (lead == 0xED && second > 0x9F)) return 0;
    return (lead == 0xF0 && second < 0x90) || (lead == 0xF4 && second > 0x8F) ? 0 : length;
}

static const char *plain_spacing(uint32_t code) {
    if (code == 0xA0 || (code >= 0x2000 && code <= 0x200A) || code == 0x202F || code == 0x205F)
        return " ";
    if (code == 0x3000) return "  "; /* it is two columns wide */
    bool is_invisible = code == 0xAD || (code >= 0x200B && code <= 0x200F) ||
                        (code >= 0x2028 && code <= 0x202E) || (code >= 0x2060 && code <= 0x2069) ||
                        code == 0xFEFF;
    return is_invisible ? "" : NULL;
}

static bool ends_line(const cleaner *c, uint32_t at) {
    at = rx_skip_blanks(c->text, at);
    return at == c->length || rx_is_one_of(c->text[at], "\r\n");
}

/* Each of these steps over one oddity, and gives its replacement, or NULL to keep it. */

static const char *read_non_ascii(cleaner *c, uint32_t *at) {
    uint32_t start = *at, length = sequence_length(c->text + start);
    if (!length) {
        while ((c->text[*at] & 0x80) && !sequence_length(c->text + *at)) ++*at;
        return "\xEF\xBF\xBD";
    }
    char bytes[5] = {0};
    uint32_t read = 0, code = rx_next_code_point(memcpy(bytes, c->text + start, length), &read);
    *at += length;
    /* An escape character that was shown as a picture, or as damaged. */
    if ((code == 0x241B || code == 0x2190 || code == 0xFFFD) &&
        skip_bare_colour(c->text, *at) > *at) {
        *at = skip_bare_colour(c->text, *at);
        return "";
    }
    /* The right side of a box that a terminal drew around the text. */
    if ((code == 0x2502 || code == 0x2503) && ends_line(c, *at) && !is_quoted(c, start) &&
        rx_contains(c->text, (rx_span){c->line_start, start}, bytes))
        return "";
    const char *plain = plain_spacing(code);
    if (!plain || is_quoted(c, start)) return NULL;
    /* Emoji and scripts such as Persian are written with joiners and non-joiners. */
    bool joins = (code == 0x200C || code == 0x200D) && c->in_comment &&
                 (c->text[start - 1] & c->text[*at] & 0x80);
    return joins ? NULL : plain;
}

static const char *read_entity(cleaner *c, uint32_t *at) {
    static const char entities[][2][7] = {{"&gt;", ">"},   {"&lt;", "<"},  {"&quot;", "\""},
                                          {"&#34;", "\""}, {"&#39;", "'"}, {"&#x27;", "'"},
                                          {"&amp;", "&"},  {"&nbsp;", " "}};
    for (size_t i = 0; i < RX_COUNT(entities); i++) {
        if (!rx_starts_with(c->text + *at, entities[i][0]) || is_quoted(c, *at)) continue;
        *at += (uint32_t)strlen(entities[i][0]);
        return entities[i][1];
    }
    ++*at;
    return NULL;
}

static const char *read_oddity(cleaner *c, uint32_t *at) {
    const char *text = c->text;
    uint32_t start = *at;
    if (text[start] & 0x80) return read_non_ascii(c, at);
    if (text[start] == '&') return read_entity(c, at);
    ++*at;
    switch (text[start]) {
    case '\0': return "";
    case ESCAPE: *at = skip_control_sequence(text, *at); return "";
    case '\r':
        /* Line ends that were converted twice, and UTF-16, have more before the line feed. */
        for (uint32_t end = *at; end < c->length && end < start + 3 && text[end - 1] != '\n';
             end++) {
            if (text[end] == '\n') *at = end + 1;
            if (text[end] && text[end] != '\r') break;
        }
        return "\n";
    case '\f':
    case 0x1A: return is_quoted(c, start) ? NULL : "";
    default:
        if (skip_bare_colour(text, start) == start) return NULL;
        *at = skip_bare_colour(text, start);
        return "";
    }
}

/* Printed programs are coloured from their first line on. */
static bool has_bare_colours(const char *text, uint32_t length) {
    rx_span sample = {0, length < COLOUR_SAMPLE_BYTES ? length : COLOUR_SAMPLE_BYTES};
    if (rx_contains(text, sample, "1b[")) return false; /* inside a string, to be unescaped */
    return rx_contains(text, sample, "[39;00m") || rx_contains(text, sample, "[39m") ||
           rx_contains(text, sample, "[0m");
}

const rx_text_version *rx_clean_characters(rx_arena *arena, const rx_text_version *text,
                                           bool *has_escapes) {
    cleaner c = {.out = rx_rewrite_start(arena, text),
                 .text = text->bytes,
                 .length = text->length,
                 .has_bare_colours = has_bare_colours(text->bytes, text->length)};
    *has_escapes = false;
    for (uint32_t at = 0; (at = skip_ordinary(&c, at)) < c.length;) {
        uint32_t start = at;
        *has_escapes |= c.text[at] == '\\' && c.text[at + 1] == 'n';
        const char *plain = read_oddity(&c, &at);
        if (plain) rx_rewrite(&c.out, (rx_span){start, at}, plain, strlen(plain));
    }
    return rx_rewrite_finish(&c.out);
}
