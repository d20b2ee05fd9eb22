#include "paste/notebook.h"
#include "paste/python.h"
#include "paste/rewrite.h"
#include "support/diag.h"

/* A string inside a string inside a string is deep enough. */
enum { MAX_UNESCAPES = 3 };

static const rx_text_version *normalize(rx_arena *arena, const rx_text_version *text) {
    text = rx_open_notebook(arena, text);
    for (int round = 0;; round++) {
        bool has_escapes;
        text = rx_clean_characters(arena, text, &has_escapes);
        const rx_text_version *opened =
            has_escapes && round < MAX_UNESCAPES ? rx_unescape_programs(arena, text) : text;
        if (opened == text) return text;
        text = opened;
    }
}

/* Takes away the margin and `indent` columns, and turns the other tabs into spaces. */
static void trim_line(rx_rewriter *out, const rx_line_layout *layout, const rx_paste_line *line,
                      uint32_t indent) {
    static const char spaces[] = "        ";
    if (line->code == line->end) indent = UINT32_MAX;
    uint32_t at = line->content, column = line->column;
    for (; at < line->code && rx_column_after(layout, column, layout->text[at]) <= indent; at++)
        column = rx_column_after(layout, column, layout->text[at]);
    rx_rewrite(out, (rx_span){line->start, line->code == line->end ? line->end : at}, "", 0);
    for (; at < line->code && line->code < line->end; at++) {
        uint32_t next = rx_column_after(layout, column, layout->text[at]);
        if (layout->text[at] == '\t')
            rx_rewrite(out, (rx_span){at, at + 1}, spaces,
                       next - (column > indent ? column : indent));
        column = next;
    }
}

/* Gives the region's span in the clean text. */
static rx_span trim_region(rx_rewriter *out, const rx_region *region) {
    const rx_line_layout *layout = region->layout;
    rx_span span = region->span;
    rx_paste_line line = rx_read_line(layout, rx_line_start(layout->text, span.start));
    rx_rewrite(out, (rx_span){line.start, span.start}, "", 0);
    uint32_t start = rx_rewritten_offset(out, span.start);
    while (line.end < span.end && !region->is_plain) {
        line = rx_line_after(layout, &line);
        bool is_decoration =
            line.start < region->header && rx_is_one_of(layout->text[line.code], "@#");
        trim_line(out, layout, &line, is_decoration ? UINT32_MAX : (uint32_t)region->indent);
    }
    return (rx_span){start,
                     rx_rewritten_offset(out, span.end > out->copied ? span.end : out->copied)};
}

/* Lists the lines of `gap`, in runs that only the printer's own comments break. */
static void add_skipped(rx_arena *arena, rx_paste *paste, const rx_text_version *text,
                        rx_span gap) {
    bool in_run = false;
    for (rx_span line = gap; line.start < gap.end; line.start = line.end + 1) {
        line.end = rx_find_byte(text->bytes, (rx_span){line.start, gap.end}, '\n');
        line.start = rx_skip_blanks(text->bytes, line.start);
        if (line.start >= line.end) continue;
        bool was_in_run = in_run;
        in_run = !rx_is_printers_comment(text->bytes, line);
        if (!in_run) continue;
        rx_span span = rx_span_in_source(text, line);
        if (was_in_run) {
            RX_LAST(paste->skipped).end = span.end;
        } else {
            RX_PUSH(arena, paste->skipped, span);
        }
    }
}

static void report_no_program(rx_context *cx, const rx_text_version *text) {
    static const struct {
        const char *sign, *message;
    } guesses[] = {
        {"def @",
         "this looks like Relay, the IR that Relax replaced, and the playground reads only Relax"},
        {"#[version", NULL},
        {"fn (%", NULL},
        {"free_var %", NULL},
        {"primfn(", "this looks like TIR in its old text form, which is not TVMScript"},
        {"Traceback (most recent",
         "this looks like a Python traceback, without the program that it is about"},
        {"BlockBuilder(",
         "this Python builds a module when it runs, and the playground runs nothing"},
        {"nn.Module", NULL},
        {"= R.", "these look like the statements of a Relax function, without its `@R.function` "
                 "and `def` lines"},
        {"R.dataflow(", NULL},
    };
    rx_span all = {0, text->length}, first = {0, 0};
    while (rx_is_one_of(text->bytes[first.start], " \t\n")) first.start++;
    first.end = rx_find_byte(text->bytes, (rx_span){first.start, all.end}, '\n');
    const char *message = rx_span_is_empty(first)
                              ? "there is no program yet"
                              : "this text has no Relax module, function or kernel";
    for (size_t i = RX_COUNT(guesses); i--;) {
        if (!rx_contains(text->bytes, all, guesses[i].sign)) continue;
        while (!guesses[i].message) i--;
        message = guesses[i].message;
    }

    rx_diag *diag = rx_report(cx, RX_E_NO_PROGRAM, rx_span_is_empty(first) ? rx_span_at(0) : first,
                              "%s", message);
    rx_diag_help(cx, diag,
                 "write or paste an `@R.function`, a `@T.prim_func` or an `@I.ir_module` class, as "
                 "`print(mod)` shows it");
}

static rx_regions find_pieces(rx_context *cx, const rx_text_version *text) {
    rx_program_search search = {.text = text->bytes, .length = text->length, .cx = cx};
    rx_surroundings around = {.cx = cx};

    rx_found_program found;
    uint32_t gap = 0;
    for (; rx_find_program(&search, &found); gap = search.at) {
        found.region.layout = RX_COPY(&cx->arena, &found.layout, 1);
        rx_add_program(&around, gap, &found.region);
    }
    if (!around.last_program) {
        report_no_program(cx, text);
        return (rx_regions){0};
    }
    rx_add_ending(&around, gap);
    return rx_list_pieces(&around);
}

const rx_paste *rx_read_paste(rx_context *cx, const char *source, uint32_t length) {
    rx_arena *arena = &cx->arena;
    const rx_text_version original = {.bytes = source, .length = length};
    const rx_text_version *text = normalize(arena, RX_COPY(arena, &original, 1));

    rx_regions regions = find_pieces(cx, text);

    rx_paste *paste = RX_NEW(arena, rx_paste);
    rx_rewriter out = rx_rewrite_start(arena, text);
    uint32_t used = 0;
    for (uint32_t i = 0; i < regions.count; i++) {
        const rx_region *region = &regions.items[i];
        rx_piece piece = {region->kind, region->span, region->name, region->cause};
        if (region->layout) {
            piece.span = trim_region(&out, region);
            add_skipped(arena, paste, text,
                        (rx_span){used, rx_line_start(text->bytes, region->span.start)});
            used = region->span.end;
        }
        RX_PUSH(arena, paste->pieces, piece);
    }
    if (regions.count) add_skipped(arena, paste, text, (rx_span){used, text->length});
    paste->offsets = rx_rewrite_finish(&out);
    for (uint32_t i = 0; i < regions.count && paste->offsets != text; i++) {
        rx_piece *piece = &paste->pieces.items[i];
        if (piece->name) piece->span = rx_span_from_earlier(paste->offsets, piece->span);
    }
    paste->text = paste->offsets->bytes;
    paste->length = paste->offsets->length;
    return paste;
}

rx_span rx_paste_source_span(const rx_paste *paste, rx_span clean) {
    return rx_span_in_source(paste->offsets, clean);
}

uint32_t rx_paste_clean_offset(const rx_paste *paste, uint32_t source_offset) {
    return rx_offset_from_source(paste->offsets, source_offset);
}

/* The columns that the first tab of the line stands for, or 0 if it is indented with spaces. */
static uint32_t tab_width(const rx_paste *paste, const char *source, uint32_t line) {
    if (paste->text[line] != ' ') return 0;
    uint32_t tab = rx_paste_source_span(paste, (rx_span){line, line + 1}).start, width = 1;
    if (source[tab] != '\t') return 0;
    while (rx_paste_source_span(paste, (rx_span){line + width, line + width + 1}).start == tab)
        width++;
    return width;
}

const char *rx_paste_source_text(rx_arena *arena, const rx_paste *paste, rx_span clean,
                                 const char *replacement) {
    const rx_text_version *source = paste->offsets;
    if (!source->earlier) return replacement;
    while (source->earlier) source = source->earlier;
    /* A new line break is a copy of a nearby one, with all that was removed around it. */
    uint32_t line = strchr(replacement, '\n') ? rx_line_start(paste->text, clean.start) : 0;
    if (!line) line = rx_find_byte(paste->text, (rx_span){clean.start, paste->length}, '\n') + 1;
    if (line > paste->length) line = rx_line_start(paste->text, clean.start);
    if (!line) return replacement;
    uint32_t start = rx_paste_source_span(paste, rx_span_at(line - 1)).start;
    if (line == 1 || paste->text[line - 2] == '\n')
        start = rx_paste_source_span(paste, (rx_span){line - 1, line}).start;
    uint32_t end = rx_paste_source_span(paste, rx_span_at(line)).start;
    rx_buffer text = {.arena = arena};
    uint32_t own_line = rx_line_start(paste->text, clean.start);
    uint32_t tab = tab_width(paste, source->bytes, own_line);
    for (bool is_indentation = clean.start == own_line; *replacement; replacement++) {
        if (is_indentation && tab && strspn(replacement, " ") >= tab) {
            rx_write_char(&text, '\t');
            replacement += tab - 1;
            continue;
        }
        is_indentation = *replacement == '\n';
        if (*replacement == '"' && source->bytes[start] == '\\') rx_write_char(&text, '\\');
        rx_write_bytes(&text, is_indentation ? source->bytes + start : replacement,
                       is_indentation ? end - start : 1);
    }
    return rx_buffer_text(&text);
}
