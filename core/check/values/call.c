/* Calls: of operators, of functions and of the builtins. */
#include "check/members/frame.h"
#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/rules/size.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"
#include "check/values/object.h"
#include "ops/python/releases.h"
#include "verify/rules.h"

static bool spread_argument(rx_checker *ck, const rx_node *node, rx_arguments *arguments) {
    rx_value value = rx_evaluate(ck, node->first), items;
    rx_arena *scratch = &ck->cx->scratch;
    if (node->op == RX_OP_MUL && rx_spread(ck, &value, &items)) {
        for (uint32_t i = 0; i < items.count; i++)
            RX_PUSH(scratch, *arguments, (rx_argument){NULL, node->span, items.items[i]});
        return true;
    }
    bool has_keywords = node->op == RX_OP_POW && value.kind == RX_V_DICT &&
                        (!value.count || value.items[0].kind == RX_V_STRING);
    for (uint32_t i = 0; has_keywords && i < value.count; i += 2) {
        RX_PUSH(scratch, *arguments,
                (rx_argument){value.items[i].string->text, node->span, value.items[i + 1]});
    }
    if (!has_keywords)
        rx_reject_value(ck->cx, &value,
                        node->op == RX_OP_MUL ? "a tuple or a list" : "a dictionary of keywords");
    return has_keywords;
}

bool rx_evaluate_arguments(rx_checker *ck, const rx_node *first, rx_arguments *arguments) {
    rx_arena *scratch = &ck->cx->scratch;
    bool is_whole = true;
    if (!arguments->items) {
        arguments->capacity = rx_sibling_count(first);
        arguments->items = rx_alloc_array(scratch, arguments->capacity, sizeof *arguments->items);
    }
    for (const rx_node *node = first; node; node = node->next) {
        if (node->kind == RX_N_STARRED) {
            is_whole &= spread_argument(ck, node, arguments);
            continue;
        }
        bool is_keyword = node->kind == RX_N_KEYWORD;
        rx_value value = rx_evaluate(ck, is_keyword ? node->first : node);
        RX_PUSH(scratch, *arguments,
                (rx_argument){is_keyword ? node->name->text : NULL, node->span, value});
    }
    return is_whole;
}

/* An operator takes `R.Tensor` without a call for a StructInfo, also inside a list. */
static void complete_struct_infos(rx_checker *ck, rx_value *value, bool into_items) {
    if (value->kind == RX_V_PATH) {
        const rx_sinfo *sinfo = rx_to_sinfo(ck, value);
        *value = rx_sinfo_is_poison(sinfo) ? rx_poison(value->span)
                                           : (rx_value){RX_V_SINFO, value->span, .sinfo = sinfo};
    } else if (value->kind == RX_V_SINFO && !rx_check_size(ck, value->span, value->sinfo)) {
        *value = rx_poison(value->span);
    }
    for (uint32_t i = 0; into_items && rx_value_is_sequence(value) && i < value->count; i++) {
        complete_struct_infos(ck, (rx_value *)&value->items[i], false);
    }
}

/* What a function that was not pasted returns is unknown, and an operator takes it for a tensor. */
static void assume_tensor(rx_checker *ck, const rx_value *value) {
    for (uint32_t i = 0; rx_value_is_sequence(value) && i < value->count; i++)
        assume_tensor(ck, &value->items[i]);
    if (value->kind != RX_V_EXPR || value->expr->sinfo->kind != RX_S_OBJECT) return;
    const rx_global *callee = rx_called_global(rx_expr_resolve(value->expr));
    if (!callee || callee->kind != RX_G_ABSENT || callee->is_above) return;
    value->expr->sinfo = rx_sinfo_tensor(ck->cx, RX_VOID, RX_UNKNOWN_RANK, NULL, NULL);
    if (value->expr->kind == RX_X_VAR) value->expr->var->sinfo = value->expr->sinfo;
}

/* A text of 2022 writes a constant of rank 0 as a bare number. */
static void number_to_constant(rx_checker *ck, rx_value *value, bool into_items) {
    if (value->kind == RX_V_INT || value->kind == RX_V_FLOAT || value->kind == RX_V_BOOL) {
        *value = rx_expr_value(rx_value_to_constant(ck->cx, value->span, value, RX_VOID));
    } else if (into_items && rx_value_is_sequence(value)) {
        rx_value *items = RX_COPY(&ck->cx->arena, value->items, value->count);
        for (uint32_t i = 0; i < value->count; i++) number_to_constant(ck, &items[i], false);
        value->items = items;
    }
}

static void update_old_argument(rx_checker *ck, const rx_op *op, uint32_t position,
                                rx_argument *argument) {
    if (argument->keyword) {
        /* `R.call_tir(f, args, shape=(2, 3), dtype=...)` */
        if (op && rx_op_has(op, RX_CALLS_KERNEL) && strcmp(argument->keyword, "shape") == 0)
            argument->keyword = "out_sinfo";
    } else if (!op || rx_takes_tensors_at(op, position)) {
        number_to_constant(ck, &argument->value, op != NULL);
    }
}

/* Before purity was tracked, a dataflow block could hold a packed call, and so promised it pure. */
static const rx_op *todays_operator(rx_checker *ck, const rx_op *op) {
    bool is_promised = ck->members->infers_purity && ck->frame && ck->frame->dataflow;
    return is_promised && op == rx_op_find("call_packed") ? rx_op_find("call_pure_packed") : op;
}

/* The function further down whose result is among the arguments and is not known yet, or NULL. */
static const rx_global *find_unread_callee(const rx_call_site *site) {
    for (uint32_t i = 0; i < site->argument_count; i++) {
        const rx_value *value = &site->arguments[i].value;
        if (value->kind != RX_V_EXPR || value->expr->sinfo->kind != RX_S_OBJECT) continue;
        const rx_global *callee = rx_called_global(rx_expr_resolve(value->expr));
        if (callee && callee->function && !callee->function->result) return callee;
    }
    return NULL;
}

static rx_expr *apply_op(rx_checker *ck, const rx_op *op, const rx_call_site *site) {
    rx_context *cx = ck->cx;
    const rx_global *unread = find_unread_callee(site);
    if (!unread) return rx_apply_op(cx, op, site);
    rx_diag_log outer = rx_divert_diags(cx);
    rx_expr *result = rx_apply_op(cx, op, site);
    rx_diag_log faults = rx_end_diversion(cx, outer);
    for (uint32_t i = 0; i < faults.diags.count; i++)
        rx_diag_help(cx, faults.diags.items[i],
                     "`%.60s` is not read yet, so only what it declares is known; give it a "
                     "return annotation, or move it up",
                     unread->name->text);
    rx_publish_diags(cx, faults);
    return result;
}

static rx_value apply(rx_checker *ck, const rx_node *node, const rx_op *op, rx_expr *callee,
                      const rx_value *receiver) {
    rx_context *cx = ck->cx;
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    rx_arena *values = ck->eval->values;
    ck->eval->values = &cx->arena;
    rx_arguments arguments = {0};
    const rx_node *first = node->first->next;
    if (receiver) RX_PUSH(&cx->scratch, arguments, (rx_argument){NULL, receiver->span, *receiver});
    if (op && first && first->kind == RX_N_NAME &&
        rx_look_up(ck, first->name)->kind == RX_MEANS_NOTHING && rx_op_has(op, RX_CALLS_KERNEL) &&
        ck->module && !ck->module->name) {
        rx_value kernel = rx_use_global(ck, first->name, first->span, first->span);
        RX_PUSH(&cx->scratch, arguments, (rx_argument){NULL, first->span, kernel});
        first = first->next;
    }

    bool is_whole = rx_evaluate_arguments(ck, first, &arguments);

    for (uint32_t i = 0; i < arguments.count; i++) {
        complete_struct_infos(ck, &arguments.items[i].value, true);
        rx_read_objects(ck, &arguments.items[i].value);
        if (op && !ck->module->name && ck->module->globals.count > 1 && !rx_op_has(op, RX_CALLS))
            assume_tensor(ck, &arguments.items[i].value);
        if (ck->members->is_old) update_old_argument(ck, op, i, &arguments.items[i]);
    }
    rx_call_site site = {ck->module, node->span, node->first->span, arguments.items,
                         arguments.count};
    rx_expr *call = !is_whole || (!op && !callee) ? rx_expr_poison(cx, node->span)
                    : op                          ? apply_op(ck, todays_operator(ck, op), &site)
                                                  : rx_apply_function(cx, callee, &site);
    /* An undefined symbol among the arguments has to stay, for its error. */
    if (!ck->normalizer->saw_unbound_symbol) rx_confine_result(cx, &ck->builder->env, call);
    ck->eval->values = values;
    rx_arena_restore(&cx->scratch, mark);
    return rx_expr_value(call);
}

rx_value rx_call_sugar(rx_checker *ck, const char *name, rx_span span, const rx_value *a,
                       const rx_value *b_or_null) {
    if (ck->frame && !ck->module->name) {
        assume_tensor(ck, a);
        if (b_or_null) assume_tensor(ck, b_or_null);
    }
    rx_argument arguments[2] = {{NULL, a->span, *a}};
    if (b_or_null) arguments[1] = (rx_argument){NULL, b_or_null->span, *b_or_null};
    rx_call_site site = {ck->module, span, span, arguments, b_or_null ? 2 : 1};
    const rx_op *op = rx_map_get(&ck->paths->sugar, name);
    if (!op) rx_map_put(&ck->cx->arena, &ck->paths->sugar, name, op = rx_op_find(name));
    return ck->frame ? rx_expr_value(apply_op(ck, op, &site)) : rx_poison(span);
}

static rx_value call_astype(rx_checker *ck, const rx_node *node) {
    rx_value owner = rx_evaluate(ck, node->first->first);
    const rx_node *argument = node->first->next;
    rx_dtype dtype;
    if (owner.kind != RX_V_DIM || !argument || argument->next)
        return apply(ck, node, ck->frame ? rx_op_find("astype") : NULL, NULL, &owner);
    rx_value name = rx_evaluate(ck, argument);
    if (!rx_value_to_dtype(ck->cx, &name, &dtype)) return rx_poison(node->span);
    return rx_cast_scalar(ck, node->span, dtype ? dtype : owner.dim->dtype, &owner);
}

static rx_value call_path(rx_checker *ck, const rx_node *node, const rx_path *path) {
    switch (path->kind) {
    case RX_PATH_BUILTIN: return rx_call_builtin(ck, path->builtin, node, node->first->next);
    case RX_PATH_DTYPE: return rx_call_dtype(ck, path->dtype, node);
    case RX_PATH_OPERATOR:
        if (ck->frame) return apply(ck, node, path->op, NULL, NULL);
        rx_report(ck->cx, RX_E_NOT_RELAX, node->first->span,
                  "`%s` can be called only inside a Relax function", path->text);
        return rx_poison(node->span);
    case RX_PATH_NAMESPACE:
        rx_report(ck->cx, RX_E_UNKNOWN_MEMBER, node->first->span,
                  "`%s` is a namespace; call one of its members", path->text);
        return rx_poison(node->span);
    default: rx_reject_path(ck, path, node->first->span);
    }
    /* What a foreign function is given is not TVMScript either. */
    return path->kind == RX_PATH_FOREIGN || !ck->frame ? rx_poison(node->span)
                                                       : apply(ck, node, NULL, NULL, NULL);
}

rx_value rx_evaluate_call(rx_checker *ck, const rx_node *node) {
    const rx_node *head = node->first;
    const rx_path *path = rx_path_of(ck, head);
    if (path) return call_path(ck, node, path);
    if (head->kind == RX_N_ATTRIBUTE && rx_name_is(head->name, "astype") &&
        !rx_names_module(ck, head->first))
        return call_astype(ck, node);
    rx_value callee =
        head->kind == RX_N_NAME ? rx_evaluate_callee_name(ck, head) : rx_evaluate(ck, head);
    if (callee.kind == RX_V_PATH) return call_path(ck, node, callee.path);
    if (callee.kind == RX_V_EXPR && ck->frame) return apply(ck, node, NULL, callee.expr, NULL);
    rx_reject_value(ck->cx, &callee, "a function");
    return ck->frame && ck->eval->place == RX_IN_STATEMENT ? apply(ck, node, NULL, NULL, NULL)
                                                           : rx_poison(node->span);
}
