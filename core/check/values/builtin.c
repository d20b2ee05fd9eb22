#include "check/values/builtin.h"

#include "check/members/frame.h"
#include "check/names/resolve.h"
#include "check/values/evaluate.h"
#include "support/suggest.h"

static const rx_builtin_family *const families[] = {&rx_annotation_builtins, &rx_value_builtins,
                                                    &rx_scalar_builtins};

uint32_t rx_builtin_count(void) {
    uint32_t count = 0;
    for (size_t i = 0; i < RX_COUNT(families); i++) count += families[i]->count;
    return count;
}

const rx_builtin *rx_builtin_at(uint32_t index) {
    const rx_builtin_family *const *family = families;
    for (; index >= (*family)->count; family++) index -= (*family)->count;
    return &(*family)->entries[index];
}

const rx_builtin *rx_find_builtin(const char *name) {
    if (!name[0] || !name[1]) return NULL;
    for (size_t i = 0; i < RX_COUNT(families); i++) {
        const rx_builtin *entry = families[i]->entries, *end = entry + families[i]->count;
        for (; entry < end; entry++) {
            if (entry->name[2] == name[2] && entry->name[0] == name[0] &&
                strcmp(entry->name, name) == 0)
                return entry;
        }
    }
    return NULL;
}

/* The index of the parameter with that name, or -1. With NULL, the number of parameters. */
static int parameter_index(const char *params, const char *keyword) {
    int index = 0;
    for (const char *at = params; *at; index++) {
        const char *rest = keyword;
        for (; rest && *rest && *rest == *at; at++) rest++;
        if (rest && !*rest && (*at == ' ' || !*at)) return index;
        while (*at && *at++ != ' ') continue;
    }
    return keyword ? -1 : index;
}

static const char *parameter_name(rx_context *cx, const char *params, int index) {
    for (; index; index--) params = strchr(params, ' ') + 1;
    return rx_format(&cx->arena, "%.*s", (int)strcspn(params, " "), params);
}

static void reject_keyword(rx_context *cx, const rx_builtin *builtin, const rx_argument *argument) {
    rx_span span = {argument->span.start,
                    argument->span.start + (uint32_t)strlen(argument->keyword)};
    if (span.end > argument->span.end) span = argument->span;
    rx_diag *diag = rx_report(cx, RX_E_UNKNOWN_KEYWORD, span, "`%s` has no parameter `%.60s`",
                              builtin->name, argument->keyword);
    rx_suggestion near = {.word = argument->keyword};
    for (int i = 0; i < parameter_index(builtin->params, NULL); i++)
        rx_suggest(&near, parameter_name(cx, builtin->params, i));
    if (near.best && !near.tied) rx_diag_fix(cx, diag, span, near.best, "Use `%s`", near.best);
    if (builtin->params[0] && builtin->params[0] != '*')
        rx_diag_help(cx, diag, "its parameters are: %s", builtin->params);
}

static bool bind_variadic(rx_builtin_call *call, const rx_arguments *arguments) {
    rx_value *items = rx_alloc_array(call->ck->eval->values, arguments->count, sizeof *items);
    for (uint32_t i = 0; i < arguments->count; i++) {
        items[i] = arguments->items[i].value;
        if (!arguments->items[i].keyword) continue;
        reject_keyword(call->cx, call->builtin, &arguments->items[i]);
        return false;
    }
    call->args[0] = (rx_value){RX_V_TUPLE, call->span, arguments->count, .items = items};
    return true;
}

static bool bind_named(rx_builtin_call *call, const rx_arguments *arguments) {
    const rx_builtin *builtin = call->builtin;
    unsigned given = 0;
    for (uint32_t i = 0; i < arguments->count; i++) {
        const rx_argument *argument = &arguments->items[i];
        int index =
            argument->keyword ? parameter_index(builtin->params, argument->keyword) : (int)i;
        if (index < 0) {
            reject_keyword(call->cx, builtin, argument);
            return false;
        }
        if (!argument->keyword && (i || !builtin->params[0]) &&
            index >= parameter_index(builtin->params, NULL)) {
            rx_report(call->cx, RX_E_ARGUMENT_COUNT, argument->span,
                      "`%s` takes at most %d arguments, but has %u", builtin->name,
                      parameter_index(builtin->params, NULL), arguments->count);
            return false;
        }
        if (given >> index & 1) {
            rx_report(call->cx, RX_E_ARGUMENT_COUNT, argument->span, "`%s` is given `%s` twice",
                      builtin->name, parameter_name(call->cx, builtin->params, index));
            return false;
        }
        given |= 1U << index;
        call->args[index] = argument->value;
        if (argument->value.kind == RX_V_POISON) return false;
    }
    for (int i = 0; i < builtin->required; i++) {
        if (given >> i & 1) continue;
        rx_report(call->cx, RX_E_ARGUMENT_COUNT, call->span, "`%s` needs the argument `%s`",
                  builtin->name, parameter_name(call->cx, builtin->params, i));
        return false;
    }
    return true;
}

bool rx_bind_builtin(rx_checker *ck, const rx_builtin *builtin, const rx_node *node,
                     const rx_node *arguments, rx_builtin_call *call) {
    call->ck = ck;
    call->cx = ck->cx;
    call->builtin = builtin;
    call->node = node;
    call->span = node->span;
    for (int i = 0; i < RX_MOST_BUILTIN_PARAMS; i++)
        call->args[i] = (rx_value){.kind = RX_V_NONE, .span = node->span};
    rx_arguments evaluated = {0};
    if (!rx_evaluate_arguments(ck, arguments, &evaluated)) return false;
    return builtin->params[0] == '*' ? bind_variadic(call, &evaluated)
                                     : bind_named(call, &evaluated);
}

rx_value rx_call_builtin(rx_checker *ck, const rx_builtin *builtin, const rx_node *node,
                         const rx_node *arguments) {
    if (builtin->kind == RX_B_SYNTAX && !(builtin->apply && ck->frame))
        return (rx_value){RX_V_SYNTAX, node->span, .syntax = rx_resolve_names(ck, node)};
    if (builtin->kind == RX_B_STATEMENT) {
        rx_report(ck->cx, RX_E_NOT_RELAX, node->span, "`%s` belongs %s", builtin->name,
                  builtin->params);
        if (ck->frame) ck->frame->recovery.is_damaged = true;
        return rx_poison(node->span);
    }
    /* A StructInfo is interned, so nothing that is made on the way to it needs to last. */
    rx_arena *values = ck->eval->values;
    bool is_temporary = builtin->kind == RX_B_STRUCT_INFO || values != &ck->cx->scratch;
    bool was_in_sequence = ck->eval->in_sequence;
    if (builtin->kind == RX_B_STRUCT_INFO) {
        ck->eval->values = &ck->cx->scratch;
        ck->eval->in_sequence = false;
    }
    /* A Callable's parameters define symbols of its own, in a result too. */
    rx_name_context place = ck->eval->place;
    if (place == RX_IN_RESULT && strcmp(builtin->name, "R.Callable") == 0)
        ck->eval->place = RX_IN_PARAMETERS;
    rx_arena_mark mark = rx_arena_save(&ck->cx->scratch);
    rx_builtin_call call;
    rx_value result = rx_bind_builtin(ck, builtin, node, arguments, &call) ? builtin->apply(&call)
                                                                           : rx_poison(node->span);
    if (is_temporary) rx_arena_restore(&ck->cx->scratch, mark);
    ck->eval->place = place;
    ck->eval->values = values;
    ck->eval->in_sequence = was_in_sequence;
    result.span = node->span;
    return result;
}
