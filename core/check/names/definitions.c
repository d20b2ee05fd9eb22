#include "check/names/definitions.h"

#include "check/names/exposure.h"
#include "check/names/path.h"
#include "check/names/resolve.h"
#include "check/names/scope.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"
#include "check/values/metadata.h"
#include "paste/scan.h"
#include "syntax/parser.h"

static void bind_runtime(rx_checker *ck, const rx_node *target, const rx_diag *failure) {
    if (target->kind == RX_N_NAME) {
        rx_bind(ck->scopes, target->name,
                (rx_meaning){.kind = RX_MEANS_RUNTIME, .span = target->span, .failure = failure});
    }
    for (const rx_node *part = rx_first_target(target); part; part = part->next)
        bind_runtime(ck, part, failure);
}

static void read_import(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    for (const rx_node *alias = node->first; alias; alias = alias->next) {
        if (alias->kind != RX_N_ALIAS || rx_name_is(alias->name, "*")) continue;
        const rx_node *renamed = rx_optional_child(alias, 0);
        const rx_name *imported = alias->name;
        if (!renamed && !node->name)
            imported = rx_intern_bytes(cx, imported->text, strcspn(imported->text, "."));
        const char *dotted = node->name
                                 ? rx_format(&cx->arena, "%s.%s", node->name->text, imported->text)
                                 : imported->text;
        rx_node name = {
            .kind = RX_N_NAME, .span = alias->span, .name = renamed ? renamed->name : imported};
        rx_path *path = rx_path_named(ck, dotted);
        /* `Tensor` and `Tuple` from `typing` or `torch` would hide the 2022 course's. */
        if (path->kind == RX_PATH_FOREIGN && rx_name_is(name.name, "Tuple")) continue;
        if (path->kind == RX_PATH_MISSING) {
            bind_runtime(ck, &name, NULL);
            continue;
        }
        ck->scopes->has_aliases |=
            path->kind != RX_PATH_FOREIGN && !rx_name_is(name.name, path->text);
        rx_value value = rx_path_value(path, alias->span);
        rx_bind_alias(ck, &name, &value);
    }
}

static bool has_poison(const rx_value *value) {
    for (uint32_t i = 0;
         (rx_value_is_sequence(value) || value->kind == RX_V_DICT) && i < value->count; i++) {
        if (has_poison(&value->items[i])) return true;
    }
    return rx_value_is_poison(value);
}

static void define(rx_checker *ck, const rx_node *target, const rx_value *value,
                   const rx_diag *failure) {
    bool unpacks = (target->kind == RX_N_TUPLE || target->kind == RX_N_LIST) &&
                   rx_value_is_sequence(value) && rx_sibling_count(target->first) == value->count;
    if (unpacks) {
        const rx_value *item = value->items;
        for (const rx_node *part = target->first; part; part = part->next)
            define(ck, part, item++, failure);
    } else if (target->kind != RX_N_NAME || has_poison(value)) {
        bind_runtime(ck, target, failure);
    } else if (rx_is_new_symbol(value)) {
        rx_bind_declaration(ck, target, value);
    } else {
        rx_bind_alias(ck, target, value);
    }
}

static const rx_diag *first_of(rx_diag_log log) {
    return log.diags.count ? log.diags.items[0] : NULL;
}

/* It is never reported itself, but becomes a related place of the error where a name is needed. */
static const rx_diag *new_cause(rx_checker *ck, rx_span span, const char *text) {
    rx_diag cause = {.code = RX_E_NEEDS_PYTHON, .span = span, .message = text};
    return RX_COPY(&ck->cx->arena, &cause, 1);
}

/* Python runs what has no value here, and that may change whatever it names. It goes by the text,
 * since not all of Python is parsed. */
static void expose_names(rx_checker *ck, rx_span code) {
    const char *text = ck->program->text;
    const rx_diag *cause = new_cause(ck, code, "this code may change it");
    for (uint32_t at = code.start, end; at < code.end; at = end + 1) {
        end = rx_skip_word(text, at);
        if (end > at) rx_expose(ck, rx_intern_bytes(ck->cx, text + at, end - at), cause);
    }
}

static void read_assignment(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    const rx_node *value = node->first;
    while (value->next) value = value->next;
    if (value->kind == RX_N_ABSENT || rx_read_metadata_section(ck, node, value)) return;
    rx_diag_log outer = rx_divert_diags(cx);
    ck->eval->overspent = (rx_span){0};
    ck->eval->needs_its_use = false;
    rx_value result = rx_evaluate(ck, value);
    const rx_diag *failure = first_of(rx_end_diversion(cx, outer));
    bool is_deferred = ck->eval->needs_its_use && rx_span_is_empty(ck->eval->overspent);
    if (!is_deferred && has_poison(&result)) expose_names(ck, value->span);
    ck->scopes->has_aliases = true;
    for (const rx_node *target = node->first; target != value; target = target->next) {
        if (is_deferred && target->kind == RX_N_NAME) {
            rx_resolve_names(ck, value);
            rx_bind(
                ck->scopes, target->name,
                (rx_meaning){RX_MEANS_DEFERRED, rx_tree_size(value), target->span, .node = value});
        } else {
            define(ck, target, &result, failure);
        }
        if (node->kind != RX_N_ASSIGN) break;
    }
}

static void read_definition(rx_checker *ck, rx_span span) {
    rx_context *cx = ck->cx;
    rx_diag_log outer = rx_divert_diags(cx);
    const rx_node *block = rx_parse(cx, ck->program->text, span, NULL);
    const rx_diag *syntax_error = first_of(rx_end_diversion(cx, outer));
    if (syntax_error) expose_names(ck, span);
    outer = rx_divert_diags(cx);

    ck->eval->place = RX_IN_DEFINITION;
    for (const rx_node *node = block->first; node; node = node->next) {
        rx_forget_history(ck->scopes);
        ck->builder->statement = node->span;
        bool is_assignment = node->kind == RX_N_ASSIGN || node->kind == RX_N_ANNOTATED;
        if (node->kind == RX_N_ERROR) {
            bind_runtime(ck, node, syntax_error);
        } else if (node->kind == RX_N_IMPORT) {
            read_import(ck, node);
        } else if (is_assignment && node->flags & RX_F_RECOVERED) {
            bind_runtime(ck, node->first, syntax_error);
        } else if (is_assignment) {
            read_assignment(ck, node);
        }
    }
    ck->eval->place = RX_IN_STATEMENT;
    rx_end_diversion(cx, outer);
}

void rx_read_surrounding(rx_checker *ck, const rx_piece *piece) {
    rx_scopes *scopes = ck->scopes;
    const rx_diag *cause = piece->cause ? new_cause(ck, piece->span, piece->cause) : NULL;
    switch (piece->kind) {
    case RX_PIECE_RUNTIME_NAME:
        rx_bind(scopes, piece->name,
                (rx_meaning){.kind = RX_MEANS_RUNTIME, .span = piece->span, .failure = cause});
        break;
    case RX_PIECE_EXPOSED_NAME: rx_expose(ck, piece->name, cause); break;
    case RX_PIECE_SCOPE_START:
        RX_PUSH(&ck->cx->arena, scopes->python_positions, rx_scope_position(scopes));
        break;
    case RX_PIECE_SCOPE_END:
        rx_end_names(scopes, scopes->python_positions.items[--scopes->python_positions.count],
                     NULL);
        break;
    default: read_definition(ck, piece->span);
    }
}
