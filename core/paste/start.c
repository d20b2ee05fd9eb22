/* Where a program starts, and what margin it has. A decorator gives it away, or else a signature.
 */
#include "paste/region.h"

enum { MAX_MARGIN_BYTES = 300, MAX_DECORATOR_LINES = 12, RETRY_FACTOR = 16 };

static bool starts_header(const char *code) {
    return rx_starts_with_word(code, "def") || rx_starts_with_word(code, "class");
}

/* What stands before `at` in the line, without the last blanks. */
static rx_span prefix_of(const char *text, const rx_paste_line *line, uint32_t at) {
    while (at > line->start && rx_is_blank(text[at - 1])) at--;
    return (rx_span){line->start, at};
}

/* A program that is commented out is none. Docker numbers its lines `#12`. */
static bool is_comment(const char *text, rx_span prefix) {
    uint32_t hash = rx_find_byte(text, prefix, '#');
    if (hash == prefix.end || rx_is_digit(text[hash + 1])) return false;
    return hash == prefix.start || rx_is_blank(text[hash - 1]);
}

static uint32_t find_decorator(const rx_program_search *search, const rx_paste_line *line) {
    const char *text = search->text;
    for (uint32_t at = line->code;
         (at = rx_find_byte(text, (rx_span){at, line->end}, '@')) < line->end;) {
        uint32_t start = at;
        if (!rx_judge_decorator(search, &at)) continue;
        at = rx_skip_blanks(text, at);
        if (at == line->end || start == line->code || rx_is_one_of(text[at], "(#")) return start;
    }
    return line->end;
}

/* `def name` or `class name` behind a margin, or the end of the line. */
static uint32_t find_header(const char *text, const rx_paste_line *line) {
    for (uint32_t at = line->code; at < line->end && at < line->code + MAX_MARGIN_BYTES; at++) {
        if (!starts_header(text + at)) continue;
        if (at == line->code) return at;
        if (rx_is_word(text[at - 1]) && !rx_is_digit(text[at - 1])) continue;
        uint32_t name = rx_skip_blanks(text, rx_skip_word(text, at)),
                 end = rx_skip_word(text, name);
        if (end > name && rx_is_one_of(text[end], "([:\n") &&
            !is_comment(text, (rx_span){line->start, at}))
            return at;
    }
    return line->end;
}

static void set_margin(rx_line_layout *layout, rx_span margin) {
    char first = layout->text[margin.start];
    bool is_diff = margin.end == margin.start + 1 && (first == '+' || first == '-');
    layout->diff_drops = (char)(!is_diff ? 0 : first == '+' ? '-' : '+');
    layout->margin = margin;
    if (!rx_span_is_empty(margin))
        layout->margin.start = rx_skip_blanks(layout->text, margin.start);
}

/* Finds the line that the decorator at `at` belongs to, even if it is damaged or missing. */
static bool follow_decorator(const rx_program_search *search, rx_found_program *program,
                             const rx_paste_line *first, uint32_t at) {
    rx_line_layout *layout = &program->layout;
    const char *text = layout->text;
    rx_span prefix = prefix_of(text, first, at);
    rx_paste_line line = *first;
    int32_t depth = rx_shape_of(text, (rx_span){at, first->end}, 0).balance;
    for (int i = 0; i < MAX_DECORATOR_LINES; i++) {
        line = rx_line_after(layout, &line);
        uint32_t header = find_header(text, &line);
        if (header < line.end) {
            /* Only the first line of a log message has the logger's prefix. */
            set_margin(layout, prefix_of(text, &line, header));
            program->region.header = line.start;
            return true;
        }
        bool is_filler = depth > 0 || rx_contains(text, rx_line_code(&line), "@") ||
                         rx_contains(text, rx_line_code(&line), "#") || text[line.end - 1] == '^' ||
                         line.end - line.code <= rx_span_length(prefix);
        if (!is_filler || rx_is_fence(text + line.code) || find_decorator(search, &line) < line.end)
            break;
        depth += rx_shape_of(text, rx_line_code(&line), 0).balance;
    }
    if (rx_span_length(prefix) > MAX_MARGIN_BYTES) return false;
    set_margin(layout, prefix);
    rx_paste_line decorator = rx_read_line(layout, first->start);
    line = rx_next_code_line(layout, &decorator);
    if (line.start == layout->length || line.indent > decorator.indent) {
        program->region.header = first->start;
        bool is_code = rx_is_word(text[line.code]) || text[line.code] == '@';
        return line.start == layout->length ? rx_span_is_empty(prefix) : is_code;
    }
    program->region.header = line.start;
    return line.indent == decorator.indent && !rx_is_fence(text + line.code) &&
           (rx_next_code_line(layout, &line).indent > line.indent ||
            (rx_span_is_empty(prefix) && line.end + 1 >= layout->length));
}

static bool has_relax_annotation(const char *text, rx_span code) {
    return rx_contains(text, code, ": R.") || rx_contains(text, code, ":R.") ||
           rx_contains(text, code, "-> R.");
}

static bool has_kernel_annotation(const char *text, rx_span code) {
    return rx_contains(text, code, ": T.Buffer") || rx_contains(text, code, ": T.handle");
}

/* A function with TVMScript's annotations, whose decorator is damaged or missing. */
static bool follow_signature(rx_found_program *program, const rx_paste_line *line, uint32_t floor) {
    rx_line_layout *layout = &program->layout;
    const char *text = layout->text;
    uint32_t at = rx_find(text, rx_line_code(line), "def ");
    if (at == line->end || at != find_header(text, line)) return false;
    rx_paste_line next = rx_line_after(layout, line);
    rx_span signature = {at, text[line->end - 1] == '(' ? next.end : line->end};
    program->is_kernel = has_kernel_annotation(text, signature);
    if (!program->is_kernel && !has_relax_annotation(text, signature)) return false;
    set_margin(layout, prefix_of(text, line, at));
    rx_paste_line header = rx_read_line(layout, line->start);
    if (rx_next_code_line(layout, &header).indent <= header.indent) return false;
    program->region.header = line->start;
    program->region.span.start = at;
    if (line->start <= floor) return true;
    rx_paste_line above = rx_line_before(layout, line);
    return !rx_contains(text, rx_line_code(&above), "macro") &&
           !rx_contains(text, rx_line_code(&above), "inline") &&
           !rx_contains(text, rx_line_code(&above), "jit") &&
           !rx_contains(text, rx_line_code(&above), "pyfunc");
}

/* A function directly inside a class makes that class the module, whatever its decorator. */
static void widen_to_class(rx_found_program *program, uint32_t floor) {
    const rx_line_layout *layout = &program->layout;
    rx_paste_line line = rx_read_line(layout, program->region.header);
    if (rx_starts_with_word(layout->text + line.code, "class")) return;
    for (int32_t indent = line.indent; indent > 0 && line.start > floor;) {
        line = rx_line_before(layout, &line);
        if (!rx_line_has_code(layout, &line) || line.indent >= indent ||
            line.end > program->region.span.start)
            continue;
        if (rx_is_one_of(layout->text[line.code], ")]}")) continue;
        uint32_t header = find_header(layout->text, &line);
        bool is_damaged = header == line.end && layout->text[line.end - 1] == ':' &&
                          line.start > floor &&
                          layout->text[rx_line_before(layout, &line).code] == '@';
        if (is_damaged) header = line.code;
        if (!is_damaged && !rx_starts_with_word(layout->text + header, "class")) return;
        program->region.span.start = header;
        program->region.header = line.start;
        return;
    }
}

static bool is_damaged_decorator(const char *text, const rx_paste_line *line) {
    rx_span code = rx_line_code(line);
    bool is_one_word = rx_find_byte(text, code, ' ') >= rx_find_byte(text, code, '(') ||
                       rx_contains(text, code, "@");
    return is_one_word && line->end - line->code < 40 &&
           (rx_contains(text, code, "ir_module") || rx_contains(text, code, "func"));
}

/* Takes in the other decorators, and the comments above them. */
static void widen_to_comments(rx_found_program *program, uint32_t floor) {
    const rx_line_layout *layout = &program->layout;
    const char *text = layout->text;
    rx_paste_line line = rx_read_line(layout, rx_line_start(text, program->region.span.start));
    if (line.code != program->region.span.start) return;
    bool is_adjacent = true, lacks_decorator = text[line.code] != '@';
    for (int32_t indent = line.indent; line.start > floor; lacks_decorator = false) {
        line = rx_line_before(layout, &line);
        if (line.code == line.end) {
            is_adjacent = false;
            continue;
        }
        if (text[line.code] == '#') {
            if (line.indent != indent || text[line.code + 1] == '!' ||
                rx_is_printers_comment(text, rx_line_code(&line)))
                return;
        } else if (!is_adjacent || !lacks_decorator || line.indent < 0 ||
                   ((text[line.code] != '@' || text[line.code + 1] == '@') &&
                    !is_damaged_decorator(text, &line))) {
            return;
        }
        program->region.span.start = line.code;
    }
}

/* Tabs, padded line numbers and the context lines of a diff can be read in several ways. The one
 * that makes the most sense of the indentation wins. */
static void settle_layout(rx_program_search *search, rx_found_program *program) {
    static const struct {
        uint8_t tab;
        bool padded, diff;
    } others[] = {
        {8, false, false}, {2, false, false}, {4, true, false}, {8, true, false}, {4, false, true}};
    const rx_found_program start = *program;
    bool has_margin = !rx_span_is_empty(start.layout.margin);
    rx_find_extent(program, search->triple);
    for (size_t i = 0; i < RX_COUNT(others) && program->misfits; i++) {
        if (search->retried > (uint64_t)RETRY_FACTOR * search->length) return;
        if (others[i].diff ? has_margin || search->text[start.region.header] != ' '
                           : others[i].padded && !has_margin)
            continue;
        rx_found_program other = start;
        other.layout.tab = others[i].tab;
        other.layout.padded = others[i].padded;
        if (others[i].diff) other.layout.diff_drops = '-';
        rx_find_extent(&other, search->triple);
        search->retried +=
            other.region.span.end + program->region.span.end - 2 * start.region.header;
        if (other.misfits < program->misfits) *program = other;
    }
}

static bool marks_traceback(const char *text, const rx_paste_line *line) {
    rx_span whole = {line->start, line->end};
    return rx_contains(text, whole, "File \"") || rx_contains(text, whole, "--> ") ||
           rx_contains(text, whole, "^^^") || rx_contains(text, whole, "Cell In");
}

/* A few lines that a traceback or a compiler's message quotes. */
static bool is_excerpt(const rx_found_program *program, uint32_t floor) {
    const rx_line_layout *layout = &program->layout;
    rx_span span = program->region.span;
    if (program->has_return || program->region.is_plain) return false;
    rx_paste_line line = rx_read_line(layout, rx_line_start(layout->text, span.start));
    bool has_margin = !rx_span_is_empty(layout->margin);
    for (int i = 0; i < (has_margin ? 3 : 1) && line.start > floor; i++)
        line = rx_line_before(layout, &line);
    for (uint32_t end = has_margin ? span.end + 1 : span.start;
         line.start <= end && line.start < layout->length; line = rx_line_after(layout, &line)) {
        if (marks_traceback(layout->text, &line)) return true;
    }
    return false;
}

static bool starts_program(rx_program_search *search, const rx_paste_line *line,
                           rx_found_program *program) {
    const char *text = search->text;
    uint32_t at = find_decorator(search, line), name = at;
    program->region.span.start = at;
    if (at == line->end) {
        if (!follow_signature(program, line, search->floor)) return false;
    } else if (is_comment(text, (rx_span){line->start, at}) ||
               !follow_decorator(search, program, line, at)) {
        return false;
    }
    rx_decorator_kind kind =
        at < line->end ? rx_judge_decorator(search, &name) : RX_DECORATES_FUNCTION;
    program->is_kernel |= kind == RX_DECORATES_KERNEL;
    if (kind != RX_DECORATES_MODULE) widen_to_class(program, search->floor);
    if (at < line->end)
        search->triple = rx_shape_of(text, (rx_span){line->start, at}, search->triple).triple;
    settle_layout(search, program);
    return true;
}

bool rx_find_program(rx_program_search *search, rx_found_program *program) {
    const rx_line_layout bare = {.text = search->text, .length = search->length, .tab = 4};
    while (search->at < search->length) {
        rx_paste_line line = rx_read_line(&bare, search->at);
        *program = (rx_found_program){.layout = bare};
        if (line.code == line.end || !starts_program(search, &line, program)) {
            rx_note_aliases(search, rx_line_code(&line));
            search->triple =
                (char)(rx_is_fence(search->text + line.code)
                           ? 0
                           : rx_shape_of(search->text, rx_line_code(&line), search->triple).triple);
            search->at = line.end + 1;
            continue;
        }
        bool is_quoted = is_excerpt(program, search->floor);
        widen_to_comments(program, search->floor);
        uint32_t end = program->region.span.end > line.end ? program->region.span.end : line.end;
        search->at = search->floor =
            rx_find_byte(search->text, (rx_span){end, search->length}, '\n') + 1;
        search->triple =
            rx_shape_of(search->text, (rx_span){end, search->at - 1}, search->triple).triple;
        if (!is_quoted) return true;
    }
    return false;
}
