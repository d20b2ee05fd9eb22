#include "query/place.h"

#include "query/walk.h"
#include "query/words.h"

bool rx_continues(const char *text, rx_span span, uint32_t indentation, uint32_t offset) {
    if (offset < span.start) return false;
    for (uint32_t at = span.end; at < offset; at++) {
        if (text[at] != '\n') continue;
        uint32_t first = rx_skip_blanks(text, at + 1);
        if (first >= offset) return offset - (at + 1) >= indentation;
        bool is_code = text[first] != '\n' && text[first] != '#';
        if (is_code && first - (at + 1) < indentation) return false;
    }
    return true;
}

bool rx_is_inside(const char *text, rx_span statement, uint32_t offset) {
    return rx_continues(text, statement, rx_indentation(text, statement.start) + 1, offset);
}

rx_span rx_parameter_span(const char *text, const rx_function *function, uint32_t index) {
    rx_span span = function->params[index]->span;
    uint32_t end = rx_item_end(text, (rx_span){span.end, function->header.end});
    while (end > span.end && (text[end - 1] == ' ' || text[end - 1] == '\n')) end--;
    if (end > span.end) span.end = end;
    return span;
}

rx_span rx_binding_span(const rx_binding *binding) {
    bool is_nested = binding->var->is_generated && !rx_span_is_empty(binding->value->span);
    return is_nested ? binding->value->span : binding->statement;
}

typedef struct {
    rx_place place;
    uint32_t offset;
} search;

static void find_expr(search *s, const rx_expr *expr) {
    if (expr->kind == RX_X_VAR && expr->var->is_generated) return;
    bool is_written = expr->kind != RX_X_IF && expr->kind != RX_X_FUNCTION;
    if (is_written && !rx_span_is_empty(expr->span) && rx_span_touches(expr->span, s->offset)) {
        /* Among equals the last wins: an operand that a helper made shares the span of its call. */
        const rx_expr *best = s->place.expr;
        if (!best || rx_span_length(expr->span) < rx_span_length(best->span) ||
            (rx_span_length(expr->span) == rx_span_length(best->span) && !rx_expr_is_leaf(expr)))
            s->place.expr = expr;
    }
    const rx_expr *operand;
    for (uint32_t i = 0; (operand = rx_operand_at(expr, i)); i++) find_expr(s, operand);
}

static void find_in_binding(void *state, const rx_binding *binding) {
    search *s = state;
    if (!rx_span_touches(binding->statement, s->offset)) return;
    find_expr(s, binding->value);
    rx_span span = rx_binding_span(binding);
    const rx_var *best = s->place.var;
    if (rx_span_touches(span, s->offset) &&
        (!best || rx_span_length(span) <= rx_span_length(rx_binding_span(best->binding))))
        s->place.var = binding->var;
    if (binding->value->kind == RX_X_FUNCTION && !s->place.function)
        s->place.function = binding->value->function;
}

static void find_in_function(search *s, const char *text, const rx_function *outer) {
    rx_visit_function(&(rx_visitor){s, .binding = find_in_binding}, outer);
    find_expr(s, outer->body.result);
    if (!s->place.function) s->place.function = outer;
    const rx_function *function = s->place.function;
    if (!rx_span_touches(function->header, s->offset)) return;
    uint32_t count = 0;
    while (count < function->param_count && function->params[count]->span.start <= s->offset)
        count++;
    if (count && rx_span_touches(rx_parameter_span(text, function, count - 1), s->offset))
        s->place.var = function->params[count - 1];
}

rx_place rx_place_at(const rx_program *program, uint32_t offset) {
    search s = {.offset = offset};
    const rx_module *module = NULL;
    for (uint32_t i = 0; i < program->modules.count; i++) {
        if (program->modules.items[i]->span.start <= offset) module = program->modules.items[i];
    }
    if (!module || !rx_is_inside(program->text, module->span, offset)) return s.place;
    s.place.module = module;

    const rx_global *global = NULL;
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *candidate = module->globals.items[i];
        /* What a pass has added comes from a part of an earlier member. */
        if (global && rx_span_holds(global->span, candidate->span)) continue;
        if (candidate->kind != RX_G_ABSENT && candidate->span.start <= offset) global = candidate;
    }
    if (!global || !rx_is_inside(program->text, global->span, offset)) return s.place;
    s.place.global = global;
    if (global->function) find_in_function(&s, program->text, global->function);
    return s.place;
}

const rx_reference *rx_reference_at(const rx_program *program, uint32_t offset) {
    const rx_reference *found = NULL;
    for (uint32_t i = 0; i < program->references.count; i++) {
        const rx_reference *reference = &program->references.items[i];
        if (!rx_span_touches(reference->span, offset)) continue;
        if (!found || rx_span_length(reference->span) < rx_span_length(found->span))
            found = reference;
    }
    return found;
}

const rx_name *rx_reference_name(const rx_reference *reference) {
    if (reference->kind == RX_REF_VAR) return ((const rx_var *)reference->target)->name;
    if (reference->kind == RX_REF_BUFFER) return ((const rx_kbuffer *)reference->target)->name;
    if (reference->kind != RX_REF_GLOBAL) return ((const rx_symbol *)reference->target)->name;
    return ((const rx_global *)reference->target)->name;
}

rx_span rx_definition_span(const rx_reference *reference) {
    if (reference->kind == RX_REF_VAR) return ((const rx_var *)reference->target)->span;
    if (reference->kind == RX_REF_BUFFER) return ((const rx_kbuffer *)reference->target)->name_span;
    if (reference->kind != RX_REF_GLOBAL) return ((const rx_symbol *)reference->target)->span;
    return ((const rx_global *)reference->target)->name_span;
}
