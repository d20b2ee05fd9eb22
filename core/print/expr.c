/* Relax expressions. */
#include "ops/python/spell.h"
#include "paste/scan.h"
#include "print/printer.h"

static rx_list open_call(rx_printer *p, const char *callee) {
    rx_list arguments = rx_list_call(&p->doc, callee);
    rx_list_item(&arguments);
    return arguments;
}

static void print_string_call(rx_printer *p, const char *callee, const rx_name *string) {
    rx_list arguments = open_call(p, callee);
    rx_print_string(p, string);
    rx_list_close(&arguments);
}

static void print_global(rx_printer *p, const rx_global *global) {
    if (global->is_above) {
        /* Its bare name is in scope. */
    } else if (p->module && p->module->name && p->place == RX_IN_BODY) {
        p->uses_cls = true;
        rx_doc_ascii(&p->doc, "cls.");
    } else if (p->module && (p->module->name || global->kind == RX_G_ABSENT || global->is_hidden)) {
        rx_print_name(p, p->module_name);
        rx_doc_char(&p->doc, '.');
    }
    rx_print_name(p, global->name);
}

static void print_prim(rx_printer *p, const rx_dim *value, rx_expr_place place) {
    bool is_bare = rx_dialect_of(p) >= RX_TVM_0_26 && place < RX_AS_EXPLICIT;
    /* Elsewhere TVM takes `True` for the integer 1. */
    bool reads_bool = is_bare && (place == RX_AS_ARGUMENT || place == RX_AS_ANNOTATED);
    rx_list around = {0};
    if (!is_bare)
        around = open_call(p, "R.prim_value");
    else if (place >= RX_AS_RESULT && value->kind > RX_DIM_SYMBOL)
        around = rx_list_wrap(&p->doc, 0);
    if (value->dtype == RX_BOOL && !reads_bool)
        rx_spell_typed(&p->speller, value);
    else
        rx_spell_dim(&p->speller, value);
    if (around.count) rx_list_close(&around);
}

static void print_tuple(rx_printer *p, const rx_expr *tuple, rx_expr_place place) {
    bool is_call = place == RX_AS_RELAX || !tuple->tuple.count;
    rx_list fields =
        is_call ? rx_list_call(&p->doc, "R.tuple") : rx_list_open(&p->doc, '(', RX_LIST_TUPLE);
    for (uint32_t i = 0; i < tuple->tuple.count && !rx_doc_is_full(&p->doc); i++) {
        rx_list_item(&fields);
        rx_print_expr(p, tuple->tuple.fields[i], is_call ? RX_AS_RELAX : RX_AS_OPERAND);
    }
    rx_list_close(&fields);
}

static void print_field(rx_printer *p, const rx_expr *expr) {
    /* Python would pick the field of its own tuple by itself, and leave no TupleGetItem. */
    rx_print_expr(p, expr->field.tuple, RX_AS_RELAX);
    rx_doc_char(&p->doc, '[');
    rx_write_int(&p->doc.text, expr->field.index);
    rx_doc_char(&p->doc, ']');
}

/* `x.ndim`, `x.shape[i]` */
static void print_property(rx_printer *p, const rx_call_spelling *spelling) {
    rx_print_value(p, &spelling->arguments.items[0].value);
    rx_doc_ascii(&p->doc, spelling->property);
    if (spelling->arguments.count < 2) return;
    rx_list index = rx_list_wrap(&p->doc, '[');
    rx_print_value(p, &spelling->arguments.items[1].value);
    rx_list_close(&index);
}

/* TVM converts a function's arguments less than an operator's. A module's function takes a tuple
 * but no number; any other takes no tuple, and a number as an int32. */
static rx_expr_place place_of(const rx_expr *argument, const rx_expr *callee) {
    if (!callee) return RX_AS_ARGUMENT;
    bool is_global = callee->kind == RX_X_GLOBAL;
    if (argument->kind == RX_X_TUPLE) return is_global ? RX_AS_ARGUMENT : RX_AS_RELAX;
    bool is_number = argument->kind == RX_X_PRIM && !argument->sinfo->has_symbols &&
                     rx_dtype_is_integer(argument->sinfo->dtype);
    return is_number && (is_global || !callee->sinfo->opaque) ? RX_AS_EXPLICIT : RX_AS_ARGUMENT;
}

/* What a call declares. No release reads `T.int64` there. */
static void print_declared(rx_printer *p, const rx_attr *results, bool needs_calls) {
    rx_list list = rx_list_open(&p->doc, '(', RX_LIST_TUPLE);
    for (uint32_t i = 0; i < results->count; i++) {
        const rx_sinfo *sinfo = results->items[i].sinfo;
        rx_list_item(&list);
        if (sinfo->kind == RX_S_PRIM)
            rx_spell_part(&p->speller, sinfo);
        else
            rx_print_sinfo(p, sinfo);
        if (needs_calls && p->doc.text.bytes[p->doc.text.length - 1] != ')')
            rx_doc_ascii(&p->doc, "()");
    }
    rx_list_close(&list);
}

static void print_argument(rx_printer *p, const rx_named_attr *argument, const rx_expr *callee,
                           const rx_call_spelling *spelling) {
    const rx_attr *value = &argument->value;
    if (value->kind == RX_A_TUPLE && value->items == spelling->declared && value->count) {
        print_declared(p, value, spelling->needs_called_types);
    } else if (argument->value.kind == RX_A_EXPR) {
        const rx_expr *expr = argument->value.expr;
        bool is_spelled_out = (spelling->needs_relax_tuples && expr->kind == RX_X_TUPLE) ||
                              (spelling->takes_function && argument == spelling->arguments.items);
        rx_print_expr(p, expr, is_spelled_out ? RX_AS_RELAX : place_of(expr, callee));
    } else {
        rx_print_value(p, &argument->value);
    }
}

static void print_call(rx_printer *p, const rx_expr *expr, const rx_call_spelling *spelling) {
    if (spelling->obstacle) rx_no_spelling(p, expr->span, spelling->obstacle);
    if (spelling->property) {
        print_property(p, spelling);
        return;
    }
    if (spelling->name) {
        rx_doc_ascii(&p->doc, "R.");
        rx_doc_ascii(&p->doc, spelling->name);
    } else {
        rx_print_expr(p, expr->call.callee, RX_AS_EXPLICIT);
    }
    const rx_expr *callee = spelling->name ? NULL : expr->call.callee;
    rx_list arguments = rx_list_open(&p->doc, '(', RX_LIST_ARGUMENTS);
    for (uint32_t i = 0; i < spelling->arguments.count; i++) {
        const rx_named_attr *argument = &spelling->arguments.items[i];
        if (argument->name)
            rx_list_keyword(&arguments, argument->name);
        else
            rx_list_item(&arguments);
        print_argument(p, argument, callee, spelling);
    }
    rx_list_close(&arguments);
}

static rx_call_spelling spell_call(rx_printer *p, const rx_expr *call) {
    return p->speller.is_for_all ? rx_spell_call_for_all(p->cx, call)
                                 : rx_spell_call(p->cx, call, rx_dialect_of(p));
}

void rx_print_annotation(rx_printer *p, const rx_sinfo *sinfo) {
    if (!sinfo || rx_sinfo_is_poison(sinfo)) return;
    rx_doc_ascii(&p->doc, ": ");
    rx_print_sinfo(p, sinfo);
}

void rx_print_assigned_call(rx_printer *p, const rx_expr *call, const rx_sinfo *annotation) {
    rx_arena_mark mark = rx_arena_save(&p->cx->scratch);
    rx_call_spelling spelling = spell_call(p, call);
    if (!spelling.repeats_sinfo || annotation != call->sinfo) rx_print_annotation(p, annotation);
    rx_doc_ascii(&p->doc, " = ");
    rx_doc_position start = rx_doc_here(&p->doc);
    rx_link_open(p, RX_LINK_EXPRESSION, call->span, false);
    print_call(p, call, &spelling);
    rx_link_close(p);
    rx_end_assigned_value(p, start);
    rx_arena_restore(&p->cx->scratch, mark);
}

static void print_unassigned_call(rx_printer *p, const rx_expr *call) {
    rx_arena_mark mark = rx_arena_save(&p->cx->scratch);
    rx_call_spelling spelling = spell_call(p, call);
    print_call(p, call, &spelling);
    rx_arena_restore(&p->cx->scratch, mark);
}

static void print_wrapped_leaf(rx_printer *p, const rx_expr *expr) {
    bool is_shape = expr->kind == RX_X_SHAPE;
    rx_list arguments = open_call(p, is_shape ? "R.shape" : "R.dtype");
    if (is_shape)
        rx_spell_dims(&p->speller, '[', expr->sinfo->dims, (uint32_t)expr->sinfo->rank);
    else
        rx_spell_dtype(&p->speller, expr->dtype);
    rx_list_close(&arguments);
}

static void print_unread(rx_printer *p, rx_span span) {
    rx_print_source(p, span);
    if (!p->module || !p->module->name || rx_doc_is_full(&p->doc)) return;
    for (uint32_t at = span.start; at < span.end && !p->uses_cls; at++)
        p->uses_cls = rx_starts_with(p->program->text + at, "cls.");
}

void rx_print_expr(rx_printer *p, const rx_expr *expr, rx_expr_place place) {
    if (expr->kind == RX_X_VAR && rx_is_folded(p, expr->var)) {
        rx_link_open_binding(p, expr->var->binding);
        rx_print_expr(p, expr->var->binding->value, place);
        rx_link_close(p);
        return;
    }
    bool is_linked = p->page.records_marks && !rx_span_is_empty(expr->span);
    if (is_linked) rx_link_open(p, RX_LINK_EXPRESSION, expr->span, false);
    bool is_unknown =
        (expr->kind == RX_X_SHAPE || expr->kind == RX_X_PRIM || expr->kind == RX_X_CONSTANT) &&
        rx_sinfo_is_poison(expr->sinfo);
    switch (is_unknown ? RX_X_POISON : expr->kind) {
    case RX_X_VAR: rx_print_var(p, expr->var); break;
    case RX_X_GLOBAL: print_global(p, expr->global); break;
    case RX_X_CONSTANT: rx_print_constant(p, expr); break;
    case RX_X_SHAPE:
    case RX_X_DTYPE: print_wrapped_leaf(p, expr); break;
    case RX_X_PRIM: print_prim(p, expr->sinfo->value, place); break;
    case RX_X_STRING: print_string_call(p, "R.str", expr->string); break;
    case RX_X_EXTERN: print_string_call(p, "R.ExternFunc", expr->string); break;
    case RX_X_TUPLE: print_tuple(p, expr, place); break;
    case RX_X_FIELD: print_field(p, expr); break;
    case RX_X_CALL: print_unassigned_call(p, expr); break;
    case RX_X_POISON:
    case RX_X_IF: /* these two are statements, which function.c prints */
    case RX_X_FUNCTION: print_unread(p, expr->span); break;
    }
    if (is_linked) rx_link_close(p);
}
