/* Where a program ends. Indentation decides, except that a fault must not turn the rest of a
 * program into prose: a line that is too far left stays in while the function is plainly
 * unfinished. */
#include "paste/region.h"

enum { USUAL_STEP = 4, MAX_STRAY_LINES = 3, UNKNOWN = -1 };

typedef struct {
    rx_found_program *program;
    const rx_line_layout *layout;
    const char *text;
    bool is_class;
    int32_t base, member; /* the indentation of the header, and of what it holds */
    int32_t def, body;    /* the same for the outermost function that is being read */
    bool finished;        /* that function has returned */
    bool in_kernel;
    rx_paste_line last; /* with code */
    char last_character;
    uint32_t quotes_read; /* `triple` is open there */
    char triple;
    uint32_t closer; /* the next triple quotes, as last searched */
} reader;

static char last_character(const char *text, const rx_paste_line *line) {
    char last = text[line->end - 1];
    return last == ')' || last == ':' || last == ']'
               ? last
               : rx_shape_of(text, rx_line_code(line), 0).last;
}

static bool expects_more(char last) { return rx_is_one_of(last, ",([{\\"); }

static rx_decorator_kind decorator_at(const char *text, uint32_t at) {
    return text[at] == '@' ? rx_read_decorator(text, &at) : RX_DECORATES_OTHER;
}

static bool starts_member(const char *text, uint32_t at) {
    return text[at] == '@' ? decorator_at(text, at) != RX_DECORATES_MODULE
                           : rx_starts_with_word(text + at, "def");
}

/* Quotes that nothing closes open no docstring, or they would hide the end of the program. */
static bool is_closed_below(reader *r, const rx_paste_line *line) {
    char quotes[] = {r->triple, r->triple, r->triple, 0};
    if (r->closer < line->start)
        r->closer = rx_find(r->text, (rx_span){line->start, r->layout->length}, quotes);
    return r->closer < r->layout->length;
}

static bool is_in_docstring(reader *r, const rx_paste_line *line) {
    for (rx_paste_line read; r->quotes_read < line->start; r->quotes_read = read.end + 1) {
        read = rx_read_line(r->layout, r->quotes_read);
        r->triple = rx_shape_of(r->text, rx_line_code(&read), r->triple).triple;
    }
    return r->triple && is_closed_below(r, line);
}

/* Only the inside of a function says these things. */
static bool is_body_code(const reader *r, const rx_paste_line *line) {
    const char *code = r->text + line->code;
    if (rx_starts_with_word(code, "return")) return !r->in_kernel;
    if (rx_starts_with(code, "with R.") || rx_starts_with(code, "R.output") ||
        rx_starts_with(code, "cls = "))
        return true;
    if (r->in_kernel || line->start != r->last.end + 1) return false;
    return rx_starts_with(code, "...") || rx_contains(r->text, rx_line_code(line), " = R.");
}

/* Whether the program goes on below a few lines that open no block of their own. */
static bool resumes_below(const reader *r, rx_paste_line line) {
    for (int i = 0; i < MAX_STRAY_LINES; i++) {
        const char *code = r->text + line.code;
        if (rx_is_fence(code) || rx_starts_with_word(code, "class") ||
            decorator_at(r->text, line.code) == RX_DECORATES_MODULE)
            break;
        rx_line_shape shape = rx_shape_of(r->text, rx_line_code(&line), 0);
        rx_paste_line next = rx_next_code_line(r->layout, &line);
        if (next.start == r->layout->length || shape.triple) break;
        if (shape.last == ':' || shape.balance > 0) {
            if (!i && r->member == UNKNOWN) return next.indent > r->base && !rx_is_word(code[0]);
            bool is_block = shape.last == ':' && rx_is_one_of(code[0], "iefw");
            return !i && !r->finished && is_block &&
                   next.indent > (r->body != UNKNOWN ? r->body : r->def + USUAL_STEP);
        }
        if (next.indent >= r->member && r->member != UNKNOWN) {
            if (r->finished || r->in_kernel) {
                bool is_member =
                    r->is_class && next.indent == r->member && starts_member(r->text, next.code);
                return is_member || (r->in_kernel && !i && next.indent > r->member);
            }
            rx_span below = rx_line_code(&next);
            return next.start == line.end + 1 || rx_contains(r->text, below, "=") ||
                   rx_contains(r->text, below, "(") ||
                   rx_starts_with(r->text + next.code, "return") || r->text[next.code] == '@';
        }
        line = next;
    }
    return false;
}

/* For a line that is not indented as far as the program's members. */
static bool belongs(reader *r, const rx_paste_line *line) {
    const char *code = r->text + line->code;
    if (line->indent >= 0) {
        if (r->last_character == '\\' || rx_is_one_of(code[0], ")]}") ||
            rx_starts_with(code, "->")) {
            if (!r->finished || r->last.indent > r->body || expects_more(r->last_character))
                return true;
        }
        if (expects_more(r->last_character)) {
            rx_line_shape shape = rx_shape_of(r->text, rx_line_code(line), 0);
            if (shape.balance < 0 || shape.last == ',') return true;
        }
    }
    if (is_in_docstring(r, line)) return true;
    r->program->misfits += !r->finished && !r->in_kernel;
    if (r->is_class && line->indent >= 0 && starts_member(r->text, line->code)) {
        bool follows_decorator = r->text[r->last.code] == '@';
        bool is_flat = r->member == UNKNOWN || r->member <= r->base;
        if (follows_decorator || is_flat ||
            (line->indent > r->base && r->member - r->base < 2 * USUAL_STEP))
            return true;
    }
    return (!r->finished && line->indent >= 0 && is_body_code(r, line)) || resumes_below(r, *line);
}

static void take_line(reader *r, const rx_paste_line *line) {
    rx_found_program *program = r->program;
    const char *code = r->text + line->code;
    bool opened = r->last_character == ':', continued = expects_more(r->last_character);
    int32_t step = r->member - r->base;
    bool is_off_grid = step > 0 && (line->indent - r->base) % step;
    program->misfits += !continued && (is_off_grid || opened != (line->indent > r->last.indent));
    if (opened && r->member == UNKNOWN) r->member = line->indent;
    if (opened && r->def != UNKNOWN && r->body == UNKNOWN) r->body = line->indent;
    bool is_outermost = r->is_class && (r->def == UNKNOWN || r->finished || line->indent <= r->def);
    if (code[0] == '@' && is_outermost) {
        rx_decorator_kind kind = decorator_at(r->text, line->code);
        r->in_kernel = kind == RX_DECORATES_KERNEL;

        r->finished = false;
        r->def = r->body = UNKNOWN;
    } else if (code[0] == 'd' && is_outermost && rx_starts_with_word(code, "def")) {
        r->in_kernel &= r->def == UNKNOWN;

        r->finished = false;
        r->def = line->indent;
        r->body = UNKNOWN;
    } else if (code[0] == 'r' && rx_starts_with_word(code, "return")) {
        program->has_return = true;
        r->finished = line->indent <= r->body || r->body == UNKNOWN;
    }
    r->last = *line;
    r->last_character = last_character(r->text, line);
}

/* Where the fence, the tag or the string around the program ends inside the line, or its end. */
static uint32_t find_closing_mark(reader *r, const rx_paste_line *line, char triple) {
    const char *text = r->text;
    rx_span code = rx_line_code(line);
    char quotes[] = {triple, triple, triple, 0}, last = text[line->end - 1];
    bool opens_docstring = r->last_character == ':' && rx_starts_with(text + code.start, quotes);
    if (triple && !opens_docstring && !is_in_docstring(r, line))
        code.end = rx_find(text, code, quotes);
    bool is_fence = rx_is_fence(text + code.start);
    if (!is_fence && (last != '`' && last != '>')) return code.end;
    if (is_in_docstring(r, line) || (!is_fence && rx_shape_of(text, code, 0).last != last))
        return code.end;
    if (is_fence) return code.start;
    bool is_inline = rx_starts_with_word(text + code.start, "return");
    return rx_find(text, code, last == '>' ? "</" : is_inline ? "`" : "```");
}

/* A header that is as deep as its body is the line that is wrong, and not its decorator. */
static int32_t find_base(const rx_found_program *program, const rx_paste_line *header) {
    const rx_line_layout *layout = &program->layout;
    rx_paste_line first =
        rx_read_line(layout, rx_line_start(layout->text, program->region.span.start));
    int32_t below = rx_next_code_line(layout, header).indent;
    bool is_too_deep = first.indent >= 0 && first.indent < below && below <= header->indent;
    return is_too_deep ? first.indent : header->indent < 0 ? 0 : header->indent;
}

void rx_find_extent(rx_found_program *program, char triple) {
    const rx_line_layout *layout = &program->layout;
    const char *text = layout->text;
    rx_region *region = &program->region;
    rx_paste_line line = rx_read_line(layout, region->header);
    bool is_def = rx_starts_with_word(text + line.code, "def");
    reader r = {.program = program,
                .layout = layout,
                .text = text,
                .is_class = !is_def,
                .base = find_base(program, &line),
                .member = UNKNOWN,
                .def = is_def ? line.indent : UNKNOWN,
                .body = UNKNOWN,
                .in_kernel = program->is_kernel,
                .last = line,
                .last_character = last_character(text, &line),
                .quotes_read = line.start};
    region->indent = r.base;
    region->span.end = line.end;
    program->region.is_plain = !r.base && !layout->diff_drops && rx_span_is_empty(layout->margin) &&
                               (!region->span.start || text[region->span.start - 1] == '\n');
    while (line.end < layout->length) {
        line = rx_line_after(layout, &line);
        if (line.code == line.end || rx_underline_length(text + line.code)) continue;
        uint32_t end = text[line.code] == '#' ? line.end : find_closing_mark(&r, &line, triple);
        if (end == line.code) break;
        /* A first line that lost its indentation leaves room for other code left of the members. */
        bool is_roomy = (r.finished || r.in_kernel) && r.member >= r.base + 2 * USUAL_STEP;
        bool is_inside = line.indent > r.base && !(is_roomy && line.indent < r.member);
        if (is_roomy && !is_inside && r.is_class && line.indent > r.base &&
            decorator_at(text, line.code) > RX_DECORATES_MODULE) {
            is_inside = true;
            r.member = line.indent;
        }
        if (text[line.code] != '#') {
            if (!is_inside && !belongs(&r, &line)) break;
            take_line(&r, &line);
        } else if (!is_inside || rx_is_printers_comment(text, rx_line_code(&line))) {
            continue;
        }
        program->region.is_plain &=
            rx_find_byte(text, (rx_span){line.start, line.code}, '\t') == line.code;
        region->span.end = end;
        if (end < line.end) break;
    }
}
