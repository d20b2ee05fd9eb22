/* What a name stands for, and what to say when it stands for nothing. */
#include "check/names/path.h"
#include "check/names/resolve.h"
#include "check/names/scope.h"
#include "check/values/evaluate.h"
#include "support/bounds.h"
#include "support/suggest.h"

enum { NAMES_SEARCHED = 200, MOST_USES_FIXED = 100, DEEPEST_ALIAS = 8 };

static rx_value use_var(rx_checker *ck, rx_var *var, rx_span span) {
    rx_add_reference(ck, RX_REF_VAR, span, var);
    if (!rx_sinfo_is_void(var->sinfo)) return rx_expr_value(rx_expr_var(ck->cx, span, var));
    return rx_expr_value(rx_expr_tuple(ck->cx, span, NULL, 0));
}

rx_value rx_use_symbol(rx_checker *ck, rx_symbol *symbol, rx_span span) {
    rx_add_reference(ck, RX_REF_SYMBOL, span, symbol);
    if (ck->frame && ck->frame->is_sized && !rx_map_get(&ck->unsized, symbol)) {
        const rx_dim *size = rx_map_get(&ck->sizes, symbol->name);
        if (size && symbol->dtype == RX_INT64) return rx_dim_value(span, size);
    }
    ck->saw_unbound_symbol |= !symbol->defined;
    return rx_dim_value(span, rx_dim_symbol(ck->cx, symbol));
}

static rx_global *add_absent_global(rx_checker *ck, const rx_name *name, rx_span span) {
    rx_context *cx = ck->cx;

    rx_global *global = RX_NEW(&cx->arena, rx_global);
    *global = (rx_global){RX_G_ABSENT, name, span, span, .sinfo = rx_sinfo_unknown_callable(cx)};
    RX_PUSH(&cx->arena, ck->module->globals, global);
    rx_map_put(&cx->arena, &ck->globals, name, global);
    return global;
}

static void reject_global(rx_checker *ck, const rx_name *name, rx_span span) {
    rx_slot *history = rx_history_of(ck, name);
    if (history->complaint || ck->has_lost_members) return;
    rx_diag *diag = rx_report(ck->cx, RX_E_UNKNOWN_FUNCTION, span,
                              "the module has no function `%.60s`", name->text);
    rx_suggestion near = {.word = name->text};
    for (uint32_t i = 0; i < ck->module->globals.count &&
                         ck->cx->diags.count < RX_MOST_SUGGESTIONS && i < 8 * NAMES_SEARCHED;
         i++) {
        rx_suggest(&near, ck->module->globals.items[i]->name->text);
    }
    if (near.best) rx_diag_help(ck->cx, diag, "did you mean `%s`?", near.best);
    if (near.best && !near.tied) rx_diag_fix(ck->cx, diag, span, near.best, "Use `%s`", near.best);
}

rx_value rx_use_global(rx_checker *ck, const rx_name *name, rx_span name_span, rx_span span) {
    rx_global *global = rx_map_get(&ck->globals, name);
    if (!global && !ck->module->name) global = add_absent_global(ck, name, name_span);
    if (!global) {
        reject_global(ck, name, name_span);
        return rx_poison(span);
    }
    if (ck->sizes.count && !rx_map_get(&ck->hindsight.called, name)) {
        rx_map_put(&ck->cx->arena, &ck->hindsight.called, name, name);
        ck->wants_rereading = true;
    }
    rx_add_reference(ck, RX_REF_GLOBAL, name_span, global);
    rx_expr *expr = rx_expr_new(ck->cx, RX_X_GLOBAL, span, global->sinfo);
    expr->global = global;
    return rx_expr_value(expr);
}

bool rx_names_module(rx_checker *ck, const rx_node *node) {
    if (node->kind != RX_N_NAME || !ck->frame) return false;
    rx_meaning_kind kind = rx_slot_of(ck, node->name)->meaning.kind;
    if (kind != RX_MEANS_NOTHING) return kind == RX_MEANS_MODULE;
    /* A lone function names the module that it was taken from. */
    const char *text = node->name->text;
    return !ck->module->name && !rx_path_root(ck, node->name) &&
           (rx_name_is(node->name, "cls") ||
            (text[0] >= 'A' && text[0] <= 'Z' && text[1] && text[1] != '_' &&
             !rx_history_of(ck, node->name)->ended));
}

static uint64_t measure_expr(const rx_expr *expr, uint32_t depth) {
    uint64_t size = 1;
    if (depth > RX_MAX_NESTING) return UINT32_MAX;
    for (uint32_t i = 0; expr->kind == RX_X_TUPLE && i < expr->tuple.count; i++) {
        size += measure_expr(expr->tuple.fields[i], depth + 1);
    }
    return size;
}

static uint64_t measure(const rx_value *value, uint32_t depth) {
    if (depth > RX_MAX_NESTING) return UINT32_MAX;
    if (value->kind == RX_V_EXPR) return measure_expr(value->expr, depth);
    if (value->kind == RX_V_SINFO)
        return value->sinfo->height > RX_MAX_NESTING ? UINT32_MAX : value->sinfo->size;
    if (value->kind == RX_V_STRING) return 1 + value->string->length / 8;
    if (value->kind == RX_V_SYNTAX) return rx_tree_size(value->syntax);
    uint64_t size = 1;
    if (!rx_value_is_sequence(value) && value->kind != RX_V_DICT) return size;
    for (uint32_t i = 0; i < value->count && size < UINT32_MAX; i++)
        size += measure(&value->items[i], depth + 1);
    return size;
}

uint32_t rx_measure(const rx_value *value) {
    uint64_t size = measure(value, 0);
    return size < UINT32_MAX ? (uint32_t)size : UINT32_MAX;
}

void rx_bind_alias(rx_checker *ck, const rx_node *name, const rx_value *value) {
    rx_meaning meaning = {RX_MEANS_VALUE, rx_measure(value), name->span,
                          .value = RX_COPY(&ck->cx->arena, value, 1)};
    if (value->kind == RX_V_POISON) meaning.kind = RX_MEANS_POISON;
    rx_bind(ck, name->name, meaning);
}

static rx_value reject_runtime(rx_checker *ck, const rx_node *node, rx_meaning meaning) {
    rx_slot *history = rx_history_of(ck, node->name);
    if (history->complaint) return rx_poison(node->span);
    const rx_diag *failure = meaning.failure;
    if (failure && failure->code != RX_E_NEEDS_PYTHON && failure->code != RX_E_UNDEFINED_NAME &&
        failure->code != RX_E_UNKNOWN_MEMBER && failure->code != RX_E_SYNTAX &&
        failure->code != RX_E_NOT_RELAX) {
        /* Its definition is at fault, not beyond us. */
        history->complaint =
            rx_report(ck->cx, failure->code, failure->span, "%s", failure->message);
        *history->complaint = *failure;
        history->complaint->related = NULL;
        rx_diag_related(ck->cx, history->complaint, node->span, "the program needs its value here");
        return rx_poison(node->span);
    }
    rx_diag *diag = history->complaint =
        rx_report(ck->cx, RX_E_NEEDS_PYTHON, node->span,
                  "the value of `%.60s` is needed here, but only running the Python around the "
                  "program would give it",
                  node->name->text);
    rx_diag_help(ck->cx, diag, "nothing is executed here; assign it a literal above the program");
    if (meaning.failure) {
        rx_diag_related(ck->cx, diag, meaning.failure->span, "%s", meaning.failure->message);
    } else {
        rx_diag_related(ck->cx, diag, meaning.span, "`%.60s` is introduced here", node->name->text);
    }
    return rx_poison(node->span);
}

static rx_value reject_escape(rx_checker *ck, const rx_node *node, const rx_slot *history) {
    rx_context *cx = ck->cx;
    rx_var *var = history->ended;
    const rx_dataflow *block = history->ended_by;
    const char *name = var->name->text;
    if (!var->is_dataflow) return use_var(ck, var, node->span);
    rx_diag *diag = rx_report(cx, RX_E_DATAFLOW_ESCAPE, node->span,
                              "`%.60s` is used outside its dataflow block", name);
    rx_diag_help(cx, diag, "only the variables that are passed to `R.output` outlive the block");
    rx_diag_related(cx, diag, var->span, "it is bound inside the block here");
    const rx_node *last = block->output ? block->output->first : NULL;
    while (last && last->next) last = last->next;
    if (!last) {
        rx_diag_fix(
            cx, diag,
            rx_span_at(
                rx_first_line(ck, (rx_span){block->last_statement.end, ck->program->length}).end),
            rx_format(&cx->arena, "%sR.output(%s)", rx_line_break(ck, block->last_statement.start),
                      name),
            "Add `R.output(%.60s)`", name);
    } else {
        bool is_empty = last == block->output->first;
        rx_diag_fix(cx, diag, rx_span_at(is_empty ? block->output->span.end - 1 : last->span.end),
                    rx_format(&cx->arena, "%s%s", is_empty ? "" : ", ", name),
                    "Add `%.60s` to `R.output`", name);
    }
    var->is_dataflow = false; /* go on as if it had been fixed */
    return use_var(ck, var, node->span);
}

/* A bare name in a shape that nothing declares. The 2022 course declares dimensions so. */
static rx_value declare_by_use(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    const char *name = node->name->text;
    if (!rx_is_old_text(ck) && !ck->frame->has_broken_header && !ck->frame->is_damaged) {
        rx_diag *diag = rx_report(cx, RX_E_UNDEFINED_SYMBOL, node->span,
                                  "the dimension `%.60s` is not declared", name);
        if (ck->place == RX_IN_PATTERN) {
            rx_diag_fix(cx, diag, rx_span_at(ck->statement.start),
                        rx_format(&cx->arena, "%s = T.int64()%s", name,
                                  rx_line_break(ck, ck->statement.start)),
                        "Declare `%.60s = T.int64()`", name);
        } else {
            rx_diag_help(cx, diag,
                         "quote it to make it symbolic, or assign it a number above the program");
            const char *after = ck->program->text + node->span.end,
                       *before = ck->program->text + node->span.start - 1;
            while (*before == ' ') before--;
            if (strchr(",)]", *after) && strchr(",([\n", *before))
                rx_diag_fix(cx, diag, node->span, rx_format(&cx->arena, "\"%s\"", name),
                            "Make `%.60s` symbolic", name);
        }
    }
    return rx_use_symbol(ck, rx_declare_symbol(ck, node->name, RX_INT64, node->span), node->span);
}

static void suggest_name(rx_checker *ck, rx_diag *diag, const rx_node *node) {
    rx_context *cx = ck->cx;
    if (rx_name_is(node->name, "cls") && ck->module && ck->module->name &&
        ck->place == RX_IN_BODY && ck->frame) {
        const rx_frame *top = ck->frame;
        while (top->outer) top = top->outer;
        uint32_t start = rx_child(top->def, RX_DEF_BODY)->first->span.start;
        rx_diag_help(cx, diag,
                     "`cls` is an ordinary name, which a function assigns before it uses it");
        rx_diag_fix(
            cx, diag, rx_span_at(start),
            rx_format(&cx->arena, "cls = %s%s", ck->module->name->text, rx_line_break(ck, start)),
            "Add `cls = %.60s`", ck->module->name->text);
        return;
    }
    rx_suggestion near = {.word = node->name->text};
    uint32_t count = cx->diags.count < RX_MOST_SUGGESTIONS ? ck->shadowed.count : 0;
    for (uint32_t i = 0; i < count; i++) {
        if (i == NAMES_SEARCHED && count > 2 * NAMES_SEARCHED) i = count - NAMES_SEARCHED;
        rx_suggest(&near, ck->shadowed.items[i].name->text);
    }
    if (near.best) rx_diag_help(cx, diag, "did you mean `%s`?", near.best);
    if (near.best && !near.tied)
        rx_diag_fix(cx, diag, node->span, near.best, "Use `%s`", near.best);
}

/* Later uses of an undefined name join the first one's error, and its fix. */
static void add_use(rx_checker *ck, rx_slot *history, const rx_node *node) {
    rx_diag *diag = history->complaint;
    bool renames = diag->fix_title && !rx_span_is_empty(diag->edits->span);
    if (history->complaint_uses == MOST_USES_FIXED) {
        if (renames) diag->fix_title = NULL;
        return;
    }
    history->complaint_uses++;
    if (renames) rx_diag_edit(ck->cx, diag, node->span, diag->edits->text);
    if (history->complaint_uses <= 3)
        rx_diag_related(ck->cx, diag, node->span, "it is also used here");
}

static rx_value evaluate_unbound(rx_checker *ck, const rx_node *node) {
    rx_slot *history = rx_history_of(ck, node->name);
    if (history->ended && history->ended_by) return reject_escape(ck, node, history);
    if (ck->frame && rx_map_get(&ck->globals, node->name)) {
        if (ck->module->name) rx_notice_old_text(ck);
        return rx_use_global(ck, node->name, node->span, node->span);
    }
    if (rx_name_is(node->name, "_") && ck->values == &ck->cx->scratch)
        return (rx_value){.kind = RX_V_NONE, .span = node->span};
    bool may_declare = ck->place == RX_IN_PATTERN || ck->place == RX_IN_PARAMETERS;
    if (may_declare && ck->in_sequence && !ck->in_kernel && !history->ended)
        return declare_by_use(ck, node);

    if (history->complaint) {
        add_use(ck, history, node);
    } else if (ck->frame && ck->frame->lost_names && !history->ended) {
        ck->frame->lost_names--;
        rx_bind_poison(ck, node);
    } else if (ck->place == RX_IN_RESULT && ck->in_sequence && !ck->frame->has_broken_header) {
        history->complaint =
            rx_report(ck->cx, RX_E_UNDEFINED_SYMBOL, node->span,
                      "the result uses `%.60s`, but no parameter defines it", node->name->text);
        rx_diag_help(ck->cx, history->complaint,
                     "for a size that callers cannot know, give only the rank, with `ndim=`");
    } else if (!ck->frame || !ck->frame->has_broken_header) {
        rx_diag *diag =
            rx_report(ck->cx, RX_E_UNDEFINED_NAME, node->span, "`%.60s` is not defined%s",
                      node->name->text, history->ended ? " here" : "");
        history->complaint = diag;
        if (history->ended) {
            rx_diag_related(ck->cx, diag, history->ended->span,
                            "it is bound here, and ends with this branch or function");
            rx_diag_help(ck->cx, diag,
                         "only the name that both branches bind last outlives an `if`");
        } else if (ck->place != RX_IN_DEFINITION) {
            suggest_name(ck, diag, node);
        }
    }
    return rx_poison(node->span);
}

static rx_value expand(rx_checker *ck, const rx_node *node, rx_meaning meaning) {
    rx_value value = rx_poison(node->span);
    if (meaning.kind == RX_MEANS_VALUE && meaning.value->kind == RX_V_PATH &&
        meaning.value->path->kind == RX_PATH_OPERATOR && ck->frame) {
        rx_diag *diag =
            rx_report(ck->cx, RX_E_WRONG_VALUE, meaning.value->span,
                      "`%s` is not called here, so `%.60s` is the operator and not its result",
                      meaning.value->path->text, node->name->text);
        rx_diag_related(ck->cx, diag, node->span, "it is used as a value here");
        rx_slot_of(ck, node->name)->meaning.kind = RX_MEANS_POISON;
        return value;
    }
    if (meaning.kind == RX_MEANS_DEFERRED && ck->depth >= DEEPEST_ALIAS) meaning.cost = UINT32_MAX;
    if (meaning.cost > 1 && !rx_spend(ck, node->span, meaning.cost)) return value;
    if (meaning.kind == RX_MEANS_VALUE) {
        value = *meaning.value;
        ck->saw_unbound_symbol |= value.kind != RX_V_PATH;
    } else {
        ck->depth++;
        value = rx_evaluate(ck, meaning.node);
        ck->depth--;
    }
    value.span = node->span;
    if (value.kind == RX_V_EXPR) {
        value.expr = RX_COPY(&ck->cx->arena, value.expr, 1);
        value.expr->span = node->span;
    }
    return value;
}

rx_value rx_evaluate_name(rx_checker *ck, const rx_node *node) {
    const rx_meaning *meaning = &rx_slot_of(ck, node->name)->meaning;
    switch (meaning->kind) {
    case RX_MEANS_VAR: return use_var(ck, meaning->var, node->span);
    case RX_MEANS_SYMBOL: return rx_use_symbol(ck, meaning->symbol, node->span);
    case RX_MEANS_VALUE:
    case RX_MEANS_DEFERRED: return expand(ck, node, *meaning);
    case RX_MEANS_RUNTIME: return reject_runtime(ck, node, *meaning);
    case RX_MEANS_MODULE:
        rx_report(ck->cx, RX_E_WRONG_VALUE, node->span,
                  "`%.60s` is the module, which is not a value; name one of its functions",
                  node->name->text);
        return rx_poison(node->span);
    case RX_MEANS_POISON: return rx_poison(node->span);
    default: break;
    }
    rx_path *path = rx_history_of(ck, node->name)->ended ? NULL : rx_path_root(ck, node->name);
    return path ? (rx_value){RX_V_PATH, node->span, .path = path} : evaluate_unbound(ck, node);
}

/* `add(x, y)` or `relu(x)`, without `R.`: the 2022 course's spelling, and a slip since. */
static rx_path *bare_operator(rx_checker *ck, const rx_name *name) {
    rx_path *path = rx_path_member(ck, rx_path_named(ck, "R"), name);
    if (path->kind == RX_PATH_MISSING) path = rx_path_member(ck, rx_path_named(ck, "R.nn"), name);
    return path->kind == RX_PATH_MISSING ? NULL : path;
}

rx_value rx_evaluate_callee_name(rx_checker *ck, const rx_node *node) {
    const rx_name *name = node->name;
    const rx_slot *history = rx_history_of(ck, name);
    if (history->meaning.kind != RX_MEANS_NOTHING || history->ended || !ck->frame ||
        rx_map_get(&ck->globals, name) || rx_path_root(ck, name)) {
        return rx_evaluate_name(ck, node);
    }
    rx_path *path = ck->place == RX_IN_BODY ? bare_operator(ck, name) : NULL;
    if (path && !rx_is_old_text(ck)) {
        rx_diag *diag = rx_report(ck->cx, RX_E_UNDEFINED_NAME, node->span,
                                  "`%s` is not defined, but `%s` is", name->text, path->text);
        rx_diag_fix(ck->cx, diag, node->span, path->text, "Use `%s`", path->text);
    }
    if (path) return (rx_value){RX_V_PATH, node->span, .path = path};
    bool may_be_absent = !ck->module->name && ck->place == RX_IN_BODY && !rx_name_is(name, "range");
    return may_be_absent ? rx_use_global(ck, name, node->span, node->span)
                         : rx_evaluate_name(ck, node);
}
