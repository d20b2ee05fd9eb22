#include "check/members/python.h"

#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "syntax/parser.h"

/* Whether the code around the module gave `name` a meaning that a print, which leaves that code
 * out, would lose. If so, the module notes it. */
static bool note_if_outer(rx_checker *ck, const rx_name *name, rx_span span) {
    const rx_meaning *meaning = rx_look_up(ck, name);
    if (meaning->kind == RX_MEANS_NOTHING || meaning->kind == RX_MEANS_MODULE) return false;
    if (meaning->kind == RX_MEANS_VALUE && meaning->value->kind == RX_V_PATH &&
        (rx_name_is(name, meaning->value->path->text) || rx_path_root(ck, name)))
        return false;
    if (!rx_map_get(&ck->members->outer_names, name)) {
        rx_map_put(&ck->cx->arena, &ck->members->outer_names, name, name);
        RX_PUSH(&ck->cx->arena, ck->module->outer_names, (rx_outer_name){name, span});
    }
    return true;
}

void rx_note_outer_names_of_kernels(rx_checker *ck) {
    for (uint32_t i = 0; i < ck->module->globals.count; i++) {
        const rx_kernel *kernel = ck->module->globals.items[i]->kernel;
        for (uint32_t j = 0; kernel && j < kernel->unchecked_count; j++) {
            const rx_unchecked *part = &kernel->unchecked[j];
            if (part->is_outer) note_if_outer(ck, rx_intern(ck->cx, part->what), part->span);
        }
    }
}

typedef struct {
    rx_checker *ck;
    rx_python *code;
    rx_python_line line; /* the open one */
    rx_buffer tokens;
    RX_VEC(int32_t) columns; /* of the blocks around it */
    bool follows_dot;
} reader;

static void end_line(reader *r, int32_t next_column) {
    rx_context *cx = r->ck->cx;
    r->line.tokens = rx_intern_bytes(cx, rx_buffer_text(&r->tokens), r->tokens.length);
    RX_PUSH(&cx->arena, r->code->lines, r->line);
    while (r->columns.count > 1 && RX_LAST(r->columns) > next_column) r->columns.count--;
    if (next_column > RX_LAST(r->columns)) RX_PUSH(&cx->scratch, r->columns, next_column);
    r->line = (rx_python_line){.depth = r->columns.count - 1};
    r->tokens.length = 0;
}

static void read_token(void *state, const rx_lexer *lexer) {
    reader *r = state;
    rx_token token = lexer->token;
    if (token.kind == RX_T_NEWLINE || token.kind == RX_T_END) {
        end_line(r, lexer->indent);
        return;
    }
    const char *text = lexer->text + token.span.start;
    size_t length = rx_span_length(token.span);
    r->line.span = r->tokens.length ? rx_span_join(r->line.span, token.span) : token.span;
    rx_write_bytes(&r->tokens, text, length);
    rx_write_char(&r->tokens, ' ');
    if (memchr(text, '\n', length)) RX_PUSH(&r->ck->cx->arena, r->code->long_strings, token.span);
    if (token.kind == RX_T_NAME && !r->follows_dot &&
        note_if_outer(r->ck, token.name, token.span) && !r->code->outer)
        r->code->outer = token.name;
    r->follows_dot = token.kind == RX_T_DOT;
}

const rx_python *rx_read_python(rx_checker *ck, rx_span span) {
    rx_context *cx = ck->cx;
    const char *text = ck->program->text;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    reader r = {ck, RX_NEW(&cx->arena, rx_python), .tokens = {.arena = &cx->scratch}};
    r.code->span = span;
    while (r.code->margin < span.start && strchr(" \t", text[span.start - r.code->margin - 1]))
        r.code->margin++;
    int32_t column = 0;
    for (uint32_t at = span.start - r.code->margin; at < span.start; at++)
        column = text[at] == '\t' ? (column | 7) + 1 : column + 1;
    RX_PUSH(&cx->scratch, r.columns, column);
    rx_visit_tokens(cx, text, span, read_token, &r);
    rx_arena_restore(&cx->scratch, mark);
    return r.code;
}
