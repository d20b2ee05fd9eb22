/* The statements around the programs, and the suites that they stand in. */
#include "paste/notebook.h"
#include "paste/python.h"

enum { DEEPEST_SUITE = 100 }; /* as in Python */

static uint32_t add(rx_surroundings *around, rx_outer_statement statement) {
    statement.suite = around->suite;
    RX_PUSH(&around->cx->arena, around->statements, statement);
    return around->statements.count;
}

static void close_suites(rx_surroundings *around, int32_t indent) {
    while (around->suite->parent && around->suite->indent >= indent) {
        rx_suite *closed = around->suite;
        around->suite = closed->parent;
        add(around, (rx_outer_statement){.closed = closed});
    }
}

static void open_suite(rx_surroundings *around, rx_suite_kind kind, int32_t indent) {
    rx_suite *parent = around->suite;
    if (kind == RX_OPENS_NOTHING || parent->depth == DEEPEST_SUITE) return;
    rx_suite *suite = RX_NEW(&around->cx->arena, rx_suite);
    *suite = (rx_suite){kind, indent, parent->depth + 1, .parent = parent};
    suite->scope = kind == RX_OPENS_BRANCH || kind == RX_OPENS_LOOP ? parent->scope : suite;
    around->suite = RX_LAST(around->statements).opened = suite;
}

static rx_outer_binding *note(rx_surroundings *around, rx_map *map, const rx_outer_use *use) {
    rx_outer_binding *last = rx_map_get(map, use->name);
    if (!last) {
        last = RX_NEW(&around->cx->arena, rx_outer_binding);
        rx_map_put(&around->cx->arena, map, use->name, last);
    }
    *last = (rx_outer_binding){use->name, use->span, around->statements.count};
    return last;
}

static void note_binding(rx_surroundings *around, rx_suite *scope, const rx_outer_use *use) {
    uint32_t known = scope->last_bindings.count;
    rx_outer_binding *binding = note(around, &scope->last_bindings, use);
    if (scope->last_bindings.count > known) RX_PUSH(&around->cx->arena, scope->bindings, binding);
}

static void add_statement(rx_surroundings *around, rx_region region, rx_python_effects effects) {
    if (!effects.uses.count && !effects.opens && !effects.is_dynamic) return;
    rx_suite *scope = around->suite->scope;
    uint32_t position = add(around, (rx_outer_statement){.region = region, .effects = effects});
    open_suite(around, effects.opens, region.indent);
    if (effects.is_dynamic && scope->kind != RX_OPENS_ASIDE) {
        bool runs_now = !scope->parent && !effects.is_deferred;
        *(runs_now ? &around->last_dynamic : &around->dynamic_inside) =
            (rx_outer_binding){.span = region.span, .position = position};
    }
    for (uint32_t i = 0; i < effects.uses.count; i++) {
        const rx_outer_use *use = &effects.uses.items[i];
        switch (use->kind) {
        case RX_USE_READ:
        case RX_USE_EXPOSE: note(around, &around->last_mentions, use); break;
        case RX_USE_SHARE: note(around, &around->shared, use); break;
        case RX_USE_PARAMETER:
            if (around->suite->scope != scope) note_binding(around, around->suite, use);
            break;
        default: note_binding(around, scope, use);
        }
    }
}

/* Whether the line is one that notebook.c put before a cell or an output. */
static bool read_cell_mark(rx_surroundings *around, const char *line) {
    bool is_aside = rx_starts_with(line, RX_ASIDE_MARK);
    if (!is_aside && !rx_starts_with(line, RX_CELL_MARK)) return false;
    close_suites(around, -1);
    if (is_aside) {
        add(around, (rx_outer_statement){0});
        open_suite(around, RX_OPENS_ASIDE, -1);
    }
    return true;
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
        bool is_past = next.end >= limit || next.start == layout->length;
        if (is_past || rx_is_fence(layout->text + next.code)) break;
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

static void add_lines(rx_surroundings *around, const rx_line_layout *layout, rx_span gap) {
    bool in_string = false; /* the program's own, whose statements count */
    for (rx_paste_line line = rx_read_line(layout, gap.start);
         line.end < gap.end && line.start < layout->length; line = rx_line_after(layout, &line)) {
        if (read_cell_mark(around, layout->text + line.start) || !rx_line_has_code(layout, &line))
            continue;
        /* Code without the margin, as in an earlier fence, has indentation all the same. */
        if (line.indent < 0) line.indent = (int32_t)(line.code - line.start);
        close_suites(around, line.indent);
        rx_line_shape shape = rx_shape_of(layout->text, rx_line_code(&line), 0);
        if (in_string && shape.triple &&
            rx_find_byte(layout->text, rx_line_code(&line), '(') == line.end)
            continue;
        rx_paste_line last = find_last_line(layout, &line, gap.end, &shape);
        if (shape.triple && !in_string) {
            in_string = true;
            continue;
        }
        rx_region region = {.kind = RX_PIECE_DEFINITION,
                            .layout = layout,
                            .span = {line.code, last.end},
                            .indent = line.indent};
        add_statement(around, region, rx_find_effects(around->cx, layout, &line, region.span));
        line = last;
    }
}

void rx_add_program(rx_surroundings *around, uint32_t start, const rx_region *program) {
    if (!around->suite) around->suite = around->top.scope = &around->top;
    add_lines(around, program->layout, (rx_span){start, program->span.start});
    close_suites(around, program->indent);
    around->last_program = add(around, (rx_outer_statement){.region = *program});
    for (rx_suite *suite = around->suite; suite && !suite->first_program; suite = suite->parent)
        suite->first_program = around->last_program;
}

void rx_add_ending(rx_surroundings *around, uint32_t start) {
    if (around->statements.count == 1) return; /* a bare program takes nothing from outside */
    const rx_line_layout *layout = RX_LAST(around->statements).region.layout;
    add_lines(around, layout, (rx_span){start, layout->length + 1});
}
