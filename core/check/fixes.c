#include "check/fixes.h"

#include "ir/visit.h"
#include "paste/scan.h"
#include "support/diag.h"
#include "syntax/comments.h"

void rx_offer_floor_division(rx_context *cx, rx_diag *diag, const char *text, rx_span left,
                             rx_span right) {
    uint32_t slash = rx_find_byte(text, (rx_span){left.end, right.start}, '/');
    if (slash < right.start) rx_diag_fix(cx, diag, rx_span_at(slash), "/", "Use `//`");
}

bool rx_touches_comment(const rx_comments *comments, rx_span span) {
    uint32_t next = rx_first_comment_past(comments, span.start);
    return next < comments->count && comments->items[next].span.start < span.end;
}

/* Takes the next name off the front of `rest`. Empty at its end. */
static rx_span next_name(const char *code, rx_span *rest) {
    while (rest->start < rest->end) {
        rx_span word = {rest->start, rx_skip_word(code, rest->start)};
        if (rx_is_one_of(code[word.start], "\"'")) rest->start = rx_find_closing_quote(code, *rest);
        rest->start = word.end > word.start ? word.end : rest->start + 1;
        bool is_label = (word.start && code[word.start - 1] == '.') || code[word.end] == '=';
        if (word.end > word.start && !is_label) return word;
    }
    return (rx_span){0};
}

bool rx_code_uses_name(const char *code, const char *name) {
    rx_span rest = {0, (uint32_t)strlen(code)};
    for (rx_span word; !rx_span_is_empty(word = next_name(code, &rest));)
        if (rx_starts_with_word(code + word.start, name)) return true;
    return false;
}

typedef struct {
    rx_context *cx;
    rx_map variables, dimensions; /* the names in the function at hand */
    rx_map doubtful;              /* the names that somewhere mean other than a fix would mean */
    const rx_name *discard;
} survey;

static void add(survey *s, rx_map *names, const rx_name *name) {
    rx_map_put(&s->cx->scratch, names, name, name);
}

static void note_dimension(void *state, rx_symbol *symbol) {
    survey *s = state;
    add(s, &s->dimensions, symbol->name);
    if (rx_map_get(&s->variables, symbol->name)) add(s, &s->doubtful, symbol->name);
}

static void note_variable(survey *s, const rx_var *var) {
    rx_sinfo_visit_symbols(var->sinfo, note_dimension, s);
    if (var->symbol) return;
    add(s, &s->variables, var->name);
    if (rx_map_get(&s->dimensions, var->name) || rx_name_is(var->name, "R") ||
        rx_name_is(var->name, "T"))
        add(s, &s->doubtful, var->name);
}

static void note_parameters(void *state, const rx_function *function) {
    for (uint32_t i = 0; i < function->param_count; i++) note_variable(state, function->params[i]);
}

static void note_binding(void *state, const rx_binding *binding) {
    note_variable(state, binding->var);
}

/* A fix binds a result to `_` only to be rid of it. */
static void note_leaf(void *state, const rx_expr *leaf) {
    survey *s = state;
    if (leaf->kind == RX_X_VAR && leaf->var->name == s->discard) add(s, &s->doubtful, s->discard);
}

static void survey_program(survey *s, const rx_program *program) {
    rx_visitor visitor = {s, note_parameters, .binding = note_binding, .leaf = note_leaf};
    for (uint32_t i = 0; i < program->modules.count; i++) {
        const rx_module *module = program->modules.items[i];
        for (uint32_t k = 0; k < module->globals.count; k++) {
            s->variables = s->dimensions = (rx_map){0};
            if (module->globals.items[k]->function)
                rx_visit_function(&visitor, module->globals.items[k]->function);
        }
    }
}

static bool is_safe(const survey *s, const rx_program *program, const rx_note *edit) {
    rx_span rest = {0, (uint32_t)strlen(edit->text)};
    for (rx_span word; !rx_span_is_empty(word = next_name(edit->text, &rest));) {
        const rx_name *name = rx_intern_bytes(s->cx, edit->text + word.start, rx_span_length(word));
        if (rx_map_get(&s->doubtful, name)) return false;
    }
    return !rx_touches_comment(&program->comments, edit->span);
}

void rx_withdraw_unsafe_fixes(rx_context *cx, const rx_program *program) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    survey s = {.cx = cx};
    for (uint32_t i = 0; i < cx->diags.count; i++) {
        rx_diag *diag = cx->diags.items[i];
        if (diag->fix_title && !s.discard) {
            s.discard = rx_intern(cx, "_");
            survey_program(&s, program);
        }
        for (const rx_note *edit = diag->edits; edit && diag->fix_title; edit = edit->next)
            if (!is_safe(&s, program, edit)) diag->fix_title = NULL;
    }
    rx_arena_restore(&cx->scratch, mark);
}
