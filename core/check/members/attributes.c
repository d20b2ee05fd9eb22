#include "check/members/attributes.h"

#include "check/members/frame.h"
#include "check/members/module.h"
#include "check/names/path.h"
#include "check/rules/size.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"
#include "check/values/object.h"
#include "syntax/parser.h"
#include "verify/rules.h"

static bool is_plain(const rx_expr *expr) {
    for (uint32_t i = 0; expr->kind == RX_X_TUPLE && i < expr->tuple.count; i++) {
        if (!is_plain(expr->tuple.fields[i])) return false;
    }
    return rx_expr_is_leaf(expr) && (expr->kind != RX_X_VAR || !expr->var->is_generated);
}

/* TVM keeps integer literals of any dtype as plain numbers, and tuples as lists. */
static bool store(rx_checker *ck, rx_value *value) {
    if (value->kind == RX_V_DIM && rx_dim_is_int(value->dim)) {
        *value = (rx_value){value->dim->dtype == RX_BOOL ? RX_V_BOOL : RX_V_INT, value->span,
                            .integer = value->dim->integer};
    } else if (value->kind == RX_V_PATH) {
        *value = (rx_value){RX_V_SINFO, value->span, .sinfo = rx_to_sinfo(ck, value)};
        return !rx_sinfo_is_poison(value->sinfo);
    } else if (value->kind == RX_V_EXPR && !rx_value_is_poison(value) && !is_plain(value->expr)) {
        rx_report(ck->cx, RX_E_WRONG_VALUE, value->span, "an attribute cannot hold a call");
        return false;
    } else if (rx_value_is_sequence(value) || value->kind == RX_V_DICT) {
        rx_value *items = RX_COPY(&ck->cx->arena, value->items, value->count);
        value->items = items;
        if (value->kind == RX_V_TUPLE) value->kind = RX_V_LIST;
        for (uint32_t i = 0; i < value->count; i++) {
            if (!store(ck, &items[i])) return false;
        }
    }
    return !rx_value_is_poison(value);
}

rx_value rx_read_attrs(rx_checker *ck, const rx_node *call) {
    const rx_node *argument = call->first->next;
    if (!argument || (argument->next && argument->next->kind != RX_N_KEYWORD)) {
        rx_report(ck->cx, RX_E_ARGUMENT_COUNT, rx_first_line(ck, call->span),
                  "`%s` takes one dictionary", rx_path_of(ck, call->first)->text);
        return rx_poison(call->span);
    }
    rx_value attrs = rx_evaluate(ck, argument->kind == RX_N_KEYWORD ? argument->first : argument);
    if (attrs.kind != RX_V_DICT || (attrs.count && attrs.items[0].kind != RX_V_STRING)) {
        rx_reject_value(ck->cx, attrs.kind == RX_V_DICT ? attrs.items : &attrs,
                        attrs.kind == RX_V_DICT ? "a string" : "a dictionary");
        return rx_poison(call->span);
    }
    attrs.span = call->span;
    return store(ck, &attrs) ? attrs : rx_poison(call->span);
}

static void add_function_attr(rx_checker *ck, const rx_value *key, const rx_value *value) {
    rx_context *cx = ck->cx;
    rx_frame *frame = ck->frame;
    const rx_value *earlier = rx_map_get(&frame->attrs.keys, key->string);
    if (earlier) {
        rx_diag *diag = rx_report(cx, RX_E_FUNCTION_ATTRIBUTE, key->span,
                                  "the attribute `%.60s` is given twice", key->string->text);
        rx_diag_related(cx, diag, earlier->span, "it is first given here");
        return;
    }
    rx_map_put(&cx->arena, &frame->attrs.keys, key->string, key);
    rx_attr name = rx_value_to_attr(cx, key), setting = rx_value_to_attr(cx, value);
    if (rx_forces_purity(&name, &setting)) frame->effects.force_pure = key->span;
    RX_PUSH(&cx->arena, frame->attrs.pairs, *key);
    RX_PUSH(&cx->arena, frame->attrs.pairs, *value);
}

static void note_statement(rx_checker *ck, rx_span span) {
    if (rx_span_is_empty(ck->frame->function->attrs.span)) ck->frame->function->attrs.span = span;
}

void rx_check_function_attrs(rx_checker *ck, const rx_node *call) {
    rx_value attrs = rx_read_attrs(ck, call);
    note_statement(ck, call->span);
    if (!rx_read_objects(ck, &attrs) || attrs.kind != RX_V_DICT)
        ck->frame->recovery.has_lost_attrs = true;
    for (uint32_t i = 0; attrs.kind == RX_V_DICT && i < attrs.count; i += 2)
        add_function_attr(ck, &attrs.items[i], &attrs.items[i + 1]);
}

void rx_force_pure(rx_checker *ck, rx_span span) {
    rx_value key = {RX_V_STRING, span, .string = rx_intern(ck->cx, "relax.force_pure")};
    note_statement(ck, span);
    add_function_attr(ck, RX_COPY(&ck->cx->arena, &key, 1),
                      &(rx_value){RX_V_BOOL, span, .integer = 1});
}

/* True if the attribute says no more than the function's name does. */
static bool check_global_symbol(rx_checker *ck, const rx_value *symbol) {
    rx_context *cx = ck->cx;
    rx_function *function = ck->frame->function;
    const char *name = function->name->text;
    if (function->is_private || function->is_local) {
        rx_report(cx, RX_E_FUNCTION_ATTRIBUTE, symbol->span,
                  "`%.60s` is %s, so it cannot have a `global_symbol`", name,
                  function->is_local ? "a local function" : "private");
    } else if (symbol->kind != RX_V_STRING) {
        rx_reject_value(cx, symbol, "a string");
    } else if (symbol->string != function->name && ck->module->name) {
        rx_diag *diag = rx_report(cx, RX_E_FUNCTION_ATTRIBUTE, symbol->span,
                                  "the `global_symbol` of `%.60s` must be its name, but is `%.60s`",
                                  name, symbol->string->text);
        rx_diag_fix(cx, diag, symbol->span, rx_format(&cx->arena, "\"%s\"", name),
                    "Use the function's name");
    } else if (symbol->string != function->name) {
        /* The symbol is all that TVM keeps of a lone function's name. */
        if (rx_is_identifier(cx, symbol->string) &&
            !rx_map_get(&ck->members->globals, symbol->string))
            ck->module->globals.items[0]->name = function->name = symbol->string;
    }
    return symbol->kind == RX_V_STRING && symbol->string == function->name;
}

void rx_finish_function_attrs(rx_checker *ck) {
    rx_frame *frame = ck->frame;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < frame->attrs.pairs.count; i += 2) {
        const rx_value *pair = &frame->attrs.pairs.items[i];
        if (rx_name_is(pair[0].string, "global_symbol") && check_global_symbol(ck, &pair[1]))
            continue;
        memmove(&frame->attrs.pairs.items[kept], pair, 2 * sizeof *pair);
        kept += 2;
    }
    rx_value attrs = rx_make_dict(ck, frame->function->attrs.span, frame->attrs.pairs.items, kept);
    frame->function->attrs = rx_value_to_attr(ck->cx, &attrs);
    rx_check_attrs_size(ck, &frame->function->attrs);
}

void rx_check_module_attrs(rx_checker *ck, const rx_node *call) {
    if (ck->module->attrs.count) {
        rx_diag *diag = rx_report(ck->cx, RX_E_DUPLICATE_NAME, call->first->span,
                                  "a module has only one `I.module_attrs`");
        rx_diag_related(ck->cx, diag, rx_first_line(ck, ck->module->attrs.span),
                        "put all its attributes here");
        return;
    }
    rx_value attrs = rx_read_attrs(ck, call);
    if (rx_read_objects(ck, &attrs) && attrs.kind == RX_V_DICT)
        ck->module->attrs = rx_value_to_attr(ck->cx, &attrs);
    rx_check_attrs_size(ck, &ck->module->attrs);
}
