#include "query/cursor.h"

#include "ops/python/spell.h"
#include "query/operators.h"
#include "query/walk.h"
#include "query/words.h"
#include "support/bounds.h"

typedef struct {
    uint32_t offset, start;
} statement_search;

static void find_statement(void *state, const rx_binding *binding) {
    statement_search *s = state;
    uint32_t start = binding->statement.start;
    if (start <= s->offset && start > s->start) s->start = start;
}

/* A place before the cursor that is outside any bracket or string. */
static uint32_t scan_start(const rx_program *program, rx_place place, uint32_t offset) {
    if (!place.global) return place.module ? place.module->span.start : 0;
    statement_search s = {offset, place.global->span.start};
    rx_visit_program(&(rx_visitor){&s, .binding = find_statement}, program, rx_span_at(s.start));
    return s.start;
}

static void read_mark(const rx_query *q, rx_cursor *cursor, uint32_t at, rx_word previous) {
    const char *text = q->program->text;
    if (rx_is_opener(text[at])) {
        rx_span callee = {text[at] == '(' ? rx_path_start(text, at) : at, at};
        RX_PUSH(q->scratch, cursor->brackets,
                (rx_open_bracket){.callee = callee, .bracket = at, .argument = at + 1});
    }
    if (!cursor->brackets.count) return;
    rx_open_bracket *open = &RX_LAST(cursor->brackets);
    if (rx_is_closer(text[at])) {
        cursor->brackets.count--;
    } else if (text[at] == ',') {
        open->commas++;
        open->argument = at + 1;
        open->follows_keyword |= !rx_span_is_empty(open->keyword);
        open->keyword = (rx_span){0};
    } else if (text[at] == '=' && text[at + 1] != '=' && previous.kind == RX_W_WORD) {
        open->keyword = previous.span;
    }
}

rx_cursor rx_cursor_at(const rx_query *q, uint32_t offset) {
    const char *text = q->program->text;
    rx_cursor cursor = {.place = rx_place_at(q->program, offset)};
    rx_span rest = {scan_start(q->program, cursor.place, offset), offset};
    uint32_t indentation = rx_indentation(text, rest.start), words = 0;
    rx_word last = {RX_W_END, {0}};
    uint32_t code_end = 0;
    for (rx_word word; (word = rx_next_word(text, &rest)).kind != RX_W_END; last = word) {
        words++;
        bool is_typed = word.kind == RX_W_WORD && word.span.end == offset;
        if (!is_typed && word.kind != RX_W_NEWLINE && word.kind != RX_W_COMMENT)
            code_end = word.span.end;
        if (word.kind == RX_W_MARK) read_mark(q, &cursor, word.span.start, last);
        if (word.kind != RX_W_NEWLINE) continue;
        /* A line that is indented no more than the statement ends it, closed or not. */
        uint32_t first = rx_skip_blanks(text, word.span.end);
        bool is_code = text[first] != '\n' && text[first] != '#' && !rx_is_closer(text[first]);
        if (cursor.brackets.count && (!is_code || first - word.span.end > indentation)) continue;
        cursor.brackets.count = words = 0;
        indentation = first - word.span.end;
    }
    bool in_word = last.kind == RX_W_WORD && last.span.end == offset;
    cursor.in_comment = last.kind == RX_W_COMMENT;
    cursor.in_string = last.kind == RX_W_OPEN_STRING;
    cursor.starts_argument = cursor.brackets.count && RX_LAST(cursor.brackets).argument == code_end;
    cursor.starts_statement = words == in_word;
    return cursor;
}

int rx_active_parameter(const rx_query *q, const rx_op *op, const rx_open_bracket *call) {
    bool has_keyword = !rx_span_is_empty(call->keyword);
    if (call->follows_keyword && !has_keyword) return -1;
    for (uint32_t i = 0; i < rx_op_param_count(op); i++) {
        rx_param_info param = rx_op_param(op, i);
        if (!has_keyword && (i == call->commas || param.is_variadic)) return (int)i;
        for (int dialect = 0; has_keyword && dialect < RX_DIALECT_COUNT; dialect++) {
            const char *keyword = rx_dialect_keyword(param.name, (rx_dialect)dialect);
            if (rx_text_is(q->program->text, call->keyword, keyword)) return (int)i;
        }
    }
    return -1;
}

void rx_query_signature(const rx_query *q, uint32_t offset) {
    rx_cursor cursor = rx_cursor_at(q, offset);
    uint32_t count = cursor.in_comment ? 0 : cursor.brackets.count;
    for (uint32_t out = 1; out <= count && out <= RX_MAX_NESTING; out++) {
        const rx_open_bracket *call = &cursor.brackets.items[count - out];
        const rx_op *op = rx_op_written(q, call->callee);
        if (!op) continue;
        rx_json_open(q->json, NULL, '{');
        rx_json_operator(q, "operator", op);
        rx_json_int(q->json, "active", rx_active_parameter(q, op, call));
        rx_json_close(q->json, '}');
        return;
    }
    rx_json_null(q->json, NULL);
}
