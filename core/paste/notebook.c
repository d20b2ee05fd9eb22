#include "paste/notebook.h"

#include "paste/scan.h"

enum { DEEPEST_KEY = 8, CELL = 3, OUTPUT = 5, OUTPUT_DATA = 6 };

/* The strings of one "source" or one output. */
typedef struct {
    uint32_t first, end; /* among the notebook's strings */
    bool is_source, is_html, is_code;
} part;

typedef struct {
    rx_arena *arena;
    const char *text;
    uint32_t length;
    rx_span keys[DEEPEST_KEY]; /* by the depth of their object, with quotes */
    RX_VEC(rx_span) strings;   /* without quotes */
    RX_VEC(part) parts;
    uint32_t part_key;   /* where the key of the last part stands */
    uint32_t cell_parts; /* the first of the cell at hand */
    bool is_code_cell, has_cells;
} notebook;

static bool key_is(const notebook *n, int depth, const char *quoted) {
    return !rx_span_is_empty(n->keys[depth]) &&
           rx_starts_with(n->text + n->keys[depth].start, quoted);
}

/* The depth of the key whose value is text to keep, or 0. */
static int kept_key(const notebook *n) {
    if (key_is(n, CELL, "\"source\"")) return CELL;
    if (!key_is(n, CELL, "\"outputs\"")) return 0;
    if (key_is(n, OUTPUT, "\"text\"")) return OUTPUT;
    bool is_text =
        key_is(n, OUTPUT_DATA, "\"text/plain\"") || key_is(n, OUTPUT_DATA, "\"text/html\"");
    return key_is(n, OUTPUT, "\"data\"") && is_text ? OUTPUT_DATA : 0;
}

static void read_value(notebook *n, rx_span quotes) {
    if (!key_is(n, 1, "\"cells\"")) return;
    if (key_is(n, CELL, "\"cell_type\""))
        n->is_code_cell = rx_starts_with(n->text + quotes.start, "\"code\"");
    int depth = kept_key(n);
    if (!depth) return;
    if (n->part_key != n->keys[depth].start) {
        n->part_key = n->keys[depth].start;
        RX_PUSH(n->arena, n->parts,
                (part){.first = n->strings.count,
                       .is_source = depth == CELL,
                       .is_html = key_is(n, depth, "\"text/html\"")});
    }
    RX_PUSH(n->arena, n->strings, (rx_span){quotes.start + 1, quotes.end});
    RX_LAST(n->parts).end = n->strings.count;
}

/* A cell's keys come in any order, so its type is known only at its end. */
static void end_cell(notebook *n) {
    for (; n->cell_parts < n->parts.count; n->cell_parts++) {
        part *it = &n->parts.items[n->cell_parts];
        const char *start = n->text + n->strings.items[it->first].start;
        bool is_python = !rx_starts_with(start, "%%") || rx_starts_with_word(start, "%%time") ||
                         rx_starts_with_word(start, "%%capture");
        it->is_code = it->is_source && n->is_code_cell && is_python;
    }
    n->is_code_cell = false;
}

static void read_json(notebook *n, uint32_t at) {
    const char *text = n->text;
    for (int32_t depth = 0; at < n->length; at++) {
        if (text[at] == '{' || text[at] == '[') {
            n->has_cells |= ++depth == CELL && key_is(n, 1, "\"cells\"");
        } else if (text[at] == '}' || text[at] == ']') {
            if (depth == CELL) end_cell(n);
            if (depth < DEEPEST_KEY) n->keys[depth] = (rx_span){0};
            if (--depth == 0) break;
        } else if (text[at] == '"') {
            rx_span quotes = {at, rx_find_closing_quote(text, (rx_span){at, n->length})};
            at = quotes.end;
            bool is_key = at < n->length && text[at + 1 + strspn(text + at + 1, " \t\r\n")] == ':';
            if (!is_key) read_value(n, quotes);
            if (is_key && depth < DEEPEST_KEY) n->keys[depth] = quotes;
        }
    }
    end_cell(n);
}

/* Leaves the text between the tags. A tag may go on from the string before. */
static void strip_tags(rx_rewriter *out, rx_buffer *character, rx_span html, bool *in_tag) {
    const char *text = out->made.earlier->bytes;
    while (html.start < html.end) {
        uint32_t mark = rx_find_byte(text, html, *in_tag ? '>' : '<');
        uint32_t end = mark + (*in_tag && mark < html.end);
        if (*in_tag) {
            rx_rewrite(out, (rx_span){html.start, end}, "", 0);
        } else {
            rx_unescape(out, character, (rx_span){html.start, end});
        }
        *in_tag ^= mark < html.end;
        html.start = end;
    }
}

const rx_text_version *rx_open_notebook(rx_arena *arena, const rx_text_version *version) {
    notebook n = {.arena = arena, .text = version->bytes, .length = version->length};
    uint32_t start = (uint32_t)strspn(n.text, " \t\r\n\xEF\xBB\xBF");
    if (n.text[start] == '{') read_json(&n, start);
    if (!n.has_cells) return version;

    rx_rewriter out = rx_rewrite_start(arena, version);
    rx_buffer character = {.arena = arena};
    uint32_t used = 0;
    for (const part *it = n.parts.items; n.parts.count && it <= &RX_LAST(n.parts); it++) {
        const char *mark = it->is_code ? "\n" RX_CELL_MARK "\n" : "\n" RX_ASIDE_MARK "\n";
        bool in_tag = false;
        for (uint32_t i = it->first; i < it->end; i++, mark = "") {
            rx_span content = n.strings.items[i];
            rx_rewrite(&out, (rx_span){used, content.start}, mark, strlen(mark));
            if (it->is_html) {
                strip_tags(&out, &character, content, &in_tag);
            } else {
                rx_unescape(&out, &character, content);
            }
            used = content.end;
        }
    }
    rx_rewrite(&out, (rx_span){used, n.length}, "\n", 1);
    return rx_rewrite_finish(&out);
}
