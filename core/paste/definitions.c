/* The Python around the programs: which of its statements give a name that a program can see. */
#include "paste/region.h"
#include "support/name.h"

typedef enum { FUNCTION, CONDITIONAL, UNCONDITIONAL } scope_kind;

struct rx_python_scope {
    scope_kind kind;
    int32_t indent;
    uint32_t first; /* of its regions */
};

static void add(rx_surroundings *around, rx_region region) {
    RX_PUSH(&around->cx->arena, around->regions, (struct rx_scoped_region){.region = region});
}

static void add_runtime_name(rx_surroundings *around, const rx_line_layout *layout, rx_span name) {
    if (rx_span_is_empty(name) || rx_is_digit(layout->text[name.start])) return;
    add(around, (rx_region){.kind = RX_PIECE_RUNTIME_NAME, .layout = layout, .span = name});
}

/* Steps over the next name of a list such as `a, (b, c)`. It is empty at the end of the list. */
static rx_span next_target(const char *text, uint32_t *at) {
    while (rx_is_one_of(text[*at], " \t,()[]*")) ++*at;
    rx_span name = {*at, rx_skip_word(text, *at)};
    *at = name.end;
    return name;
}

static void add_runtime_targets(rx_surroundings *around, const rx_line_layout *layout,
                                uint32_t at) {
    for (rx_span name;
         name = next_target(layout->text, &at),
         !rx_span_is_empty(name) && !rx_starts_with_word(layout->text + name.start, "in");)
        add_runtime_name(around, layout, name);
}

static bool is_import(const char *text, rx_span code) {
    if (rx_starts_with_word(text + code.start, "import")) return true;
    return rx_starts_with_word(text + code.start, "from") && rx_contains(text, code, " import");
}

/* Notes which region binds each name now, so that a function's end can undo it. */
static void bind_names(rx_surroundings *around, uint32_t index) {
    struct rx_scoped_region *scoped = &around->regions.items[index];
    const char *text = scoped->region.layout->text;
    uint32_t at = scoped->region.span.start;
    if (is_import(text, scoped->region.span)) return;
    for (rx_span name; name = next_target(text, &at),
                       !rx_span_is_empty(name) && name.end <= scoped->region.span.end;) {
        const rx_name *key = rx_intern_bytes(around->cx, text + name.start, name.end - name.start);
        const uint32_t *earlier = rx_map_get(&around->latest, key);
        uint32_t position = index + 1;
        if (earlier && !scoped->hidden) scoped->hidden = *earlier;
        rx_map_put(&around->cx->arena, &around->latest, key,
                   RX_COPY(&around->cx->arena, &position, 1));
    }
}

/* Pieces form one list, so what a finished function hid is listed once more. */
static void leave_function(rx_surroundings *around, uint32_t first) {
    if (first >= around->settled) {
        around->regions.count = first;
        return;
    }
    around->regions.count = around->settled;
    for (uint32_t i = first; i < around->settled; i++) {
        struct rx_scoped_region inner = around->regions.items[i];
        around->regions.items[i].is_gone = true;
        if (inner.is_gone || !inner.hidden || inner.hidden > first) continue;
        struct rx_scoped_region outer = around->regions.items[inner.hidden - 1];
        if (outer.is_gone) continue;
        RX_PUSH(&around->cx->arena, around->regions,
                (struct rx_scoped_region){.region = outer.region, .reprises = inner.hidden});
    }
}

/* Whether a branch or a loop ran is known only by running it. Imports are taken to succeed. */
static void leave_conditional(rx_surroundings *around, uint32_t first) {
    uint32_t count = around->regions.count;
    for (uint32_t i = first > around->settled ? first : around->settled; i < count; i++) {
        struct rx_scoped_region *scoped = &around->regions.items[i];
        rx_region *region = &scoped->region;
        if (region->kind != RX_PIECE_DEFINITION || scoped->reprises ||
            is_import(region->layout->text, region->span))
            continue;
        uint32_t at = region->span.start;
        region->kind = RX_PIECE_RUNTIME_NAME;
        region->span = next_target(region->layout->text, &at);
        add_runtime_targets(around, region->layout, at);
    }
}

static void leave_scopes(rx_surroundings *around, int32_t indent) {
    for (; around->scopes.count && RX_LAST(around->scopes).indent >= indent;
         around->scopes.count--) {
        struct rx_python_scope scope = RX_LAST(around->scopes);
        if (scope.kind == FUNCTION) leave_function(around, scope.first);
        if (scope.kind == CONDITIONAL) leave_conditional(around, scope.first);
    }
}

static void add_parameters(rx_surroundings *around, const rx_line_layout *layout,
                           rx_paste_line line, rx_span list) {
    const char *text = layout->text;
    bool expects_name = false;
    int32_t depth = 0;
    for (uint32_t at = list.start; at < list.end; at++) {
        if (at >= line.end || text[at] == '#') {
            line = rx_line_after(layout, &line);
            at = line.code - 1;
        } else if (rx_opens_string(text, at)) {
            at = rx_find_closing_quote(text, (rx_span){at, line.end - 1});
        } else if (rx_is_word(text[at])) {
            if (expects_name)
                add_runtime_name(around, layout, (rx_span){at, rx_skip_word(text, at)});
            expects_name = false;
            at = rx_skip_word(text, at) - 1;
        } else if (rx_is_one_of(text[at], "([{,")) {
            depth += text[at] != ',';
            expects_name = depth == 1;
        } else if (rx_is_one_of(text[at], ")]}") && --depth == 0) {
            return;
        }
    }
}

static void read_header(rx_surroundings *around, const rx_line_layout *layout,
                        const rx_paste_line *line, rx_span span) {
    static const char conditionals[][7] = {"if", "elif", "else", "for", "while", "except"};
    const char *text = layout->text, *code = text + span.start;
    uint32_t after = rx_skip_blanks(text, rx_skip_word(text, span.start));
    bool is_def = rx_starts_with_word(code, "def");
    scope_kind kind = is_def || rx_starts_with_word(code, "class") ? FUNCTION : UNCONDITIONAL;
    for (size_t i = 0; i < RX_COUNT(conditionals); i++) {
        if (rx_starts_with_word(code, conditionals[i])) kind = CONDITIONAL;
    }
    if (kind == FUNCTION)
        add_runtime_name(around, layout, (rx_span){after, rx_skip_word(text, after)});
    if (rx_starts_with_word(code, "for") && rx_contains(text, span, " in "))
        add_runtime_targets(around, layout, after);
    RX_PUSH(&around->cx->arena, around->scopes,
            (struct rx_python_scope){kind, line->indent, around->regions.count});
    if (is_def) add_parameters(around, layout, *line, (rx_span){after, span.end});
}

static void read_assignment(rx_surroundings *around, const rx_line_layout *layout,
                            const rx_paste_line *line, rx_span span) {
    const char *text = layout->text;
    uint32_t at = span.start;
    bool is_definition = is_import(text, rx_line_code(line));
    while (!is_definition) {
        rx_span name = next_target(text, &at);
        if (rx_span_is_empty(name) || rx_is_digit(text[name.start])) return;
        uint32_t sign = at = rx_skip_blanks(text, at);
        if (text[at] == ')' || text[at] == ',') {
            while (rx_is_one_of(text[sign], " ,)")) sign++;
            if (text[sign] != '=') continue;
        }
        if (text[sign] == ':') sign = rx_find(text, (rx_span){sign, line->end}, "= ");
        is_definition = text[sign] == '=' && text[sign + 1] != '=';
        if (is_definition) break;
        while (rx_is_one_of(text[sign], "+-*/%")) sign++;
        if (sign > at && text[sign] == '=') add_runtime_name(around, layout, name);
        return;
    }
    add(around, (rx_region){.kind = RX_PIECE_DEFINITION,
                            .layout = layout,
                            .span = span,
                            .indent = line->indent < 0 ? 0 : line->indent});
}

/* The last line of the statement, and its shape. Prose has brackets too, so an open one continues a
 * line only with the layout's consent. */
static rx_paste_line find_last_line(const rx_line_layout *layout, const rx_paste_line *first,
                                    uint32_t limit, rx_line_shape *shape) {
    rx_paste_line line = *first;
    *shape = rx_shape_of(layout->text, rx_line_code(first), 0);
    while (shape->triple || shape->balance > 0 || shape->last == '\\') {
        rx_paste_line next =
            shape->triple ? rx_line_after(layout, &line) : rx_next_code_line(layout, &line);
        if (next.end >= limit || rx_is_fence(layout->text + next.code)) break;
        bool is_implied = shape->triple || rx_is_one_of(shape->last, ",([{\\");
        if (!is_implied && next.indent <= first->indent &&
            !rx_is_one_of(layout->text[next.code], ")]}"))
            break;
        int32_t balance = shape->balance;
        line = next;
        *shape = rx_shape_of(layout->text, rx_line_code(&line), shape->triple);
        shape->balance += balance;
    }
    return line;
}

void rx_add_program(rx_surroundings *around, uint32_t start, const rx_region *program) {
    const rx_line_layout *layout = program->layout;
    bool in_string = false; /* the program's own, whose statements count */
    for (rx_paste_line line = rx_read_line(layout, start); line.end < program->span.start;
         line = rx_line_after(layout, &line)) {
        if (!rx_line_has_code(layout, &line)) continue;
        /* Code without the margin, as in an earlier fence, has indentation all the same. */
        if (line.indent < 0) line.indent = (int32_t)(line.code - line.start);
        leave_scopes(around, line.indent);
        rx_line_shape shape = rx_shape_of(layout->text, rx_line_code(&line), 0);
        if (in_string && shape.triple &&
            rx_find_byte(layout->text, rx_line_code(&line), '(') == line.end)
            continue;
        rx_paste_line last = find_last_line(layout, &line, program->span.start, &shape);
        if (shape.triple && !in_string) {
            in_string = true;
            continue;
        }
        rx_span span = {line.code, last.end};
        if (shape.last == ':') {
            read_header(around, layout, &line, span);
        } else {
            read_assignment(around, layout, &line, span);
        }
        line = last;
    }
    leave_scopes(around, program->indent);
    for (uint32_t i = around->settled; i < around->regions.count; i++) bind_names(around, i);
    add(around, *program);
    around->settled = around->regions.count;
}
