/* What a name stands for. */
#include "check/members/frame.h"
#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/recovery.h"
#include "check/rules/symbols.h"
#include "check/statements/emit.h"
#include "check/values/evaluate.h"
#include "support/suggest.h"

enum { FUNCTIONS_SEARCHED = 1600 };

rx_value rx_use_var(rx_checker *ck, rx_var *var, rx_span span) {
    rx_add_reference(ck, RX_REF_VAR, span, var);
    return rx_expr_value(rx_expr_use(ck->cx, span, var));
}

const rx_dim *rx_symbol_value(rx_checker *ck, rx_symbol *symbol) {
    const rx_dim *size = rx_size_of(ck, symbol);
    return size ? size : rx_dim_symbol(symbol);
}

rx_value rx_use_symbol(rx_checker *ck, rx_symbol *symbol, rx_span span) {
    rx_add_reference(ck, RX_REF_SYMBOL, span, symbol);
    ck->normalizer->saw_unbound_symbol |= !rx_is_defined(ck, symbol);
    return rx_dim_value(span, rx_symbol_value(ck, symbol));
}

static rx_global *add_absent_global(rx_checker *ck, rx_map *known, const rx_name *name,
                                    rx_span span) {
    rx_context *cx = ck->cx;
    rx_global *global = RX_NEW(&cx->arena, rx_global);
    *global = (rx_global){RX_G_ABSENT, name, span, span, .sinfo = rx_sinfo_unknown_callable(cx)};
    RX_PUSH(&cx->arena, ck->module->globals, global);
    rx_map_put(&cx->arena, known, name, global);
    return global;
}

static rx_value global_value(rx_checker *ck, const rx_global *global, rx_span span) {
    rx_expr *expr = rx_expr_new(ck->cx, RX_X_GLOBAL, span, global->sinfo);
    expr->global = global;
    return rx_expr_value(expr);
}

static void reject_global(rx_checker *ck, const rx_name *name, rx_span span) {
    rx_name_history *history = rx_history_of(ck->scopes, name);
    if (history->complaint || ck->members->has_lost_members) return;
    rx_diag *diag = rx_report(ck->cx, RX_E_UNKNOWN_FUNCTION, span,
                              "the module has no function `%.60s`", name->text);
    rx_suggestion near = {.word = name->text};
    for (uint32_t i = 0;
         i < ck->module->globals.count && rx_may_suggest(ck) && i < FUNCTIONS_SEARCHED; i++) {
        rx_suggest(&near, ck->module->globals.items[i]->name->text);
    }
    rx_diag_suggest(ck->cx, diag, span, near.best, rx_is_slip(&near));
}

rx_value rx_use_global(rx_checker *ck, const rx_name *name, rx_span name_span, rx_span span) {
    rx_global *global = rx_map_get(&ck->members->globals, name);
    if (!global && !ck->module->name)
        global = add_absent_global(ck, &ck->members->globals, name, name_span);
    if (!global) {
        reject_global(ck, name, name_span);
        return rx_poison(span);
    }

    global->is_hidden = !ck->module->name && rx_path_root(ck, name);
    rx_add_reference(ck, RX_REF_GLOBAL, name_span, global);
    return global_value(ck, global, span);
}

bool rx_names_function(rx_checker *ck, const rx_name *name) {
    return rx_map_get(&ck->members->globals, name) || rx_map_get(&ck->scopes->lone_functions, name);
}

rx_value rx_use_function(rx_checker *ck, const rx_node *name) {
    const rx_global *member = rx_map_get(&ck->members->globals, name->name),
                    *above = rx_map_get(&ck->scopes->lone_functions, name->name);
    if (!above || (member && member->kind != RX_G_ABSENT))
        return rx_use_global(ck, name->name, name->span, name->span);
    rx_global *global = rx_map_get(&ck->members->functions_above, name->name);
    if (!global)
        global = add_absent_global(ck, &ck->members->functions_above, name->name, name->span);
    global->is_above = true;
    global->sinfo = above->sinfo;
    rx_add_reference(ck, RX_REF_GLOBAL, name->span, above);
    return global_value(ck, global, name->span);
}

bool rx_names_module(rx_checker *ck, const rx_node *node) {
    if (node->kind != RX_N_NAME || !ck->frame || ck->eval->place != RX_IN_STATEMENT) return false;
    rx_meaning_kind kind = rx_look_up(ck, node->name)->kind;
    if (kind != RX_MEANS_NOTHING) return kind == RX_MEANS_MODULE;
    /* A lone function names the module that it was taken from. */
    const char *text = node->name->text;
    return !ck->module->name && !rx_path_root(ck, node->name) &&
           (rx_name_is(node->name, "cls") ||
            (text[0] >= 'A' && text[0] <= 'Z' && text[1] && text[1] != '_' &&
             !rx_history_of(ck->scopes, node->name)->ended));
}

rx_value rx_evaluate_name(rx_checker *ck, const rx_node *node) {
    const rx_meaning *meaning = rx_look_up(ck, node->name);
    switch (meaning->kind) {
    case RX_MEANS_VAR: return rx_use_var(ck, meaning->var, node->span);
    case RX_MEANS_SYMBOL: return rx_use_symbol(ck, meaning->symbol, node->span);
    case RX_MEANS_VALUE:
    case RX_MEANS_DEFERRED: return rx_expand_alias(ck, node, *meaning);
    case RX_MEANS_RUNTIME: return rx_reject_runtime(ck, node, *meaning);
    case RX_MEANS_MODULE:
        rx_report(ck->cx, RX_E_WRONG_VALUE, node->span,
                  "`%.60s` is the module, which is not a value; name one of its functions",
                  node->name->text);
        return rx_poison(node->span);
    case RX_MEANS_POISON: return rx_poison(node->span);
    default: break;
    }
    rx_path *path =
        rx_history_of(ck->scopes, node->name)->ended ? NULL : rx_path_root(ck, node->name);
    return path ? (rx_value){RX_V_PATH, node->span, .path = path} : rx_evaluate_unbound(ck, node);
}

/* `add(x, y)` or `relu(x)`, without `R.`: the 2022 course's spelling, and a slip since. */
static rx_path *bare_operator(rx_checker *ck, const rx_name *name) {
    rx_path *path = rx_path_member(ck, rx_path_named(ck, "R"), name);
    if (path->kind == RX_PATH_MISSING) path = rx_path_member(ck, rx_path_named(ck, "R.nn"), name);
    return path->kind == RX_PATH_MISSING ? NULL : path;
}

rx_value rx_evaluate_callee_name(rx_checker *ck, const rx_node *node) {
    const rx_name *name = node->name;
    if (rx_look_up(ck, name)->kind != RX_MEANS_NOTHING || rx_history_of(ck->scopes, name)->ended ||
        !ck->frame || rx_names_function(ck, name) || rx_path_root(ck, name)) {
        return rx_evaluate_name(ck, node);
    }
    rx_path *path = ck->eval->place == RX_IN_STATEMENT ? bare_operator(ck, name) : NULL;
    if (path && !ck->members->is_old) {
        rx_diag *diag = rx_report(ck->cx, RX_E_UNDEFINED_NAME, node->span,
                                  "`%s` is not defined, but `%s` is", name->text, path->text);
        rx_diag_fix(ck->cx, diag, node->span, path->text, "Use `%s`", path->text);
    }
    if (path) return (rx_value){RX_V_PATH, node->span, .path = path};
    bool may_be_absent =
        !ck->module->name && ck->eval->place == RX_IN_STATEMENT && !rx_name_is(name, "range");
    return may_be_absent ? rx_use_global(ck, name, node->span, node->span)
                         : rx_evaluate_name(ck, node);
}
