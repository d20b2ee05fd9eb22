#include "check/members/signature.h"

#include "check/members/calls.h"
#include "check/members/frame.h"
#include "check/members/module.h"
#include "check/names/path.h"
#include "check/names/scope.h"
#include "check/names/sizes.h"
#include "check/recovery.h"
#include "check/rules/symbols.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "check/values/evaluate.h"
#include "syntax/parser.h"

rx_def_kind rx_kind_of_def(rx_checker *ck, const rx_node *def, const rx_node **decorator) {
    rx_def_kind kind = RX_DEF_UNDECORATED;
    *decorator = NULL;
    for (const rx_node *node = def->first->first; node; node = node->next) {
        const rx_path *path = rx_path_of(ck, rx_head_of(node));
        *decorator = node;
        if (rx_path_is(path, "R.function")) return RX_DEF_RELAX;
        if (rx_path_is(path, "T.prim_func")) return RX_DEF_KERNEL;
        if (rx_path_is(path, "I.pyfunc") || rx_path_is(path, "T.macro") ||
            rx_path_is(path, "T.inline"))
            return RX_DEF_PYTHON;
        kind = RX_DEF_UNKNOWN;
    }
    return kind;
}

static void read_decorator(rx_checker *ck, rx_frame *frame) {
    rx_context *cx = ck->cx;
    rx_function *function = frame->function;
    const rx_node *decorator;
    rx_def_kind kind = rx_kind_of_def(ck, frame->def, &decorator);
    if (kind != RX_DEF_RELAX) {
        if (frame->def->flags & RX_F_RECOVERED || (decorator && decorator->kind == RX_N_ERROR))
            return;
        rx_span at = decorator ? decorator->span : rx_span_at(frame->def->span.start);
        rx_diag *diag =
            decorator ? rx_report(cx, RX_E_DECORATOR, rx_first_line(ck, at),
                                  "`@%s` is not `@R.function` or `@T.prim_func`", rx_quote(ck, at))
                      : rx_report(cx, RX_E_DECORATOR, function->name_span,
                                  "`%.60s` has no decorator", function->name->text);
        rx_diag_fix(cx, diag, at,
                    decorator ? "R.function"
                              : rx_format(&cx->arena, "@R.function%s", rx_line_break(ck, at.start)),
                    "Use `@R.function`");
        return;
    }
    frame->header.decorator = decorator;
    for (const rx_node *option = decorator->kind == RX_N_CALL ? decorator->first->next : NULL;
         option; option = option->next) {
        bool is_keyword = option->kind == RX_N_KEYWORD, ignored;
        bool *flag = !is_keyword                                     ? NULL
                     : rx_name_is(option->name, "pure")              ? &function->is_pure
                     : rx_name_is(option->name, "private")           ? &function->is_private
                     : rx_name_is(option->name, "check_well_formed") ? &ignored
                                                                     : NULL;
        rx_value value = flag ? rx_evaluate(ck, option->first) : rx_poison(option->span);
        if (value.kind == RX_V_BOOL && flag) {
            *flag = value.integer;
        } else if (flag) {
            rx_reject_value(cx, &value, "True or False");
        } else if (option->kind != RX_N_ERROR) {
            rx_report(cx, RX_E_DECORATOR, option->span,
                      "`R.function` takes `pure=` and `private=`, but not `%s`",
                      rx_quote(ck, option->span));
        }
        frame->recovery.has_lost_attrs |= value.kind != RX_V_BOOL;
    }
}

/* The body's `name = T.float32()` gives a symbol of the signature its dtype, and in TVM 0.25
 * `name = T.int64(4)` gives it a value. Its `R.is_impure()` is part of the signature too. */
static void note_declarations(rx_checker *ck, rx_frame *frame) {
    for (const rx_node *node = rx_child(frame->def, RX_DEF_BODY)->first; node; node = node->next) {
        if (rx_special_call(ck, node) == RX_DECLARE_IMPURE) frame->function->is_pure = false;
        if (node->kind != RX_N_ASSIGN || node->first->kind != RX_N_NAME) continue;
        const rx_node *value = node->first->next;
        const rx_node *argument = value->kind == RX_N_CALL ? value->first->next : NULL;
        if (value->kind != RX_N_CALL || (argument && argument->kind != RX_N_INT)) continue;
        const rx_path *path = rx_path_of(ck, value->first);
        if (!path || path->kind != RX_PATH_DTYPE) continue;
        if (argument && ck->module->dialect == RX_TVM_0_25)
            rx_map_put(&ck->cx->arena, &frame->header.pinned, node->first->name, node);
        if (!argument && path->dtype != RX_INT64)
            rx_map_put(&ck->cx->arena, &frame->header.declared_dtypes, node->first->name, path);
    }
}

static void declare_in_signature(rx_checker *ck, const rx_name *name, rx_span span) {
    const rx_node *pin = ck->frame ? rx_map_get(&ck->frame->header.pinned, name) : NULL;
    if (pin) {
        rx_value value = rx_evaluate(ck, pin->first->next);
        rx_bind_alias(ck, pin->first, &value);
        return;
    }
    const rx_path *declared =
        ck->frame ? rx_map_get(&ck->frame->header.declared_dtypes, name) : NULL;
    rx_symbol *symbol =
        rx_declare_symbol(ck->scopes, name, declared ? declared->dtype : RX_INT64, span);
    if (ck->frame && ck->frame->outer)
        rx_map_put(&ck->cx->arena, &ck->sizing->unsized, symbol, symbol);
}

void rx_declare_quoted_names(rx_checker *ck, const rx_node *tree, bool stands_alone) {
    if (ck->eval->place != RX_IN_PARAMETERS) return;
    if (tree->kind != RX_N_NAME) {
        const rx_node *child = rx_first(tree);
        if (tree->kind == RX_N_ATTRIBUTE || tree->kind == RX_N_CALL) child = child->next;
        for (; child; child = child->next) rx_declare_quoted_names(ck, child, false);
        return;
    }

    rx_meaning meaning = *rx_look_up(ck, tree->name);
    bool is_own = rx_is_bound_since(ck->scopes, tree->name, ck->scopes->function_position);
    bool is_free_symbol = meaning.kind == RX_MEANS_SYMBOL && !rx_is_defined(ck, meaning.symbol);
    /* Standing alone, it hides whatever the name means outside the signature. */
    if (meaning.kind == RX_MEANS_NOTHING || (stands_alone && !is_own && !is_free_symbol) ||
        (is_own && meaning.kind == RX_MEANS_VAR && !meaning.var->potential_symbol))
        declare_in_signature(ck, tree->name, tree->span);
}

/* An annotation with a fault still meant to declare the names that it quotes. */
static void salvage_names(rx_checker *ck, const rx_node *node) {
    if (node->kind == RX_N_REPEATED) node = rx_repeated_tree(ck->cx, ck->program->text, node);
    if (node->kind != RX_N_STRING) {
        for (const rx_node *child = rx_first(node); child; child = child->next)
            salvage_names(ck, child);
    } else if (rx_look_up(ck, node->name)->kind == RX_MEANS_NOTHING &&
               !rx_path_root(ck, node->name)) {
        declare_in_signature(ck, node->name, node->span);
    }
}

static const rx_sinfo *read_annotation(rx_checker *ck, const rx_node *param) {
    const rx_node *annotation = rx_optional_child(param, 0),
                  *fallback = rx_optional_child(param, 1);
    rx_span name = {param->span.start, param->span.start + (param->name ? param->name->length : 1)};
    if (param->op || !param->name || fallback) {
        rx_report(ck->cx, RX_E_NOT_RELAX, fallback ? fallback->span : param->span,
                  "a Relax function has no %s",
                  fallback ? "default values" : "`*` or `**` parameters");
    } else if (!annotation) {
        rx_diag *diag = rx_report(ck->cx, RX_E_MISSING_ANNOTATION, name,
                                  "the parameter `%.60s` has no annotation", param->name->text);
        rx_diag_help(ck->cx, diag, "%s",
                     rx_name_is(param->name, "self")
                         ? "the functions of a module take no `self`"
                         : "say what it holds, as in `x: R.Tensor((2, 3), \"float32\")`, or "
                           "`R.Object` for anything");
    }
    if (!annotation) return rx_sinfo_poison(ck->cx);
    const rx_sinfo *sinfo = rx_evaluate_sinfo(ck, annotation);
    if (rx_sinfo_is_poison(sinfo)) salvage_names(ck, annotation);
    return sinfo;
}

static void report_clash(rx_checker *ck, const rx_var *var, rx_meaning other) {
    rx_diag *diag =
        rx_report(ck->cx, RX_E_DUPLICATE_NAME, var->span, "`%.60s` names %s", var->name->text,
                  other.kind == RX_MEANS_SYMBOL ? "both a parameter and a symbolic dimension"
                                                : "two parameters");
    rx_diag_related(ck->cx, diag, other.span, "the other one is here");
}

static rx_var *read_parameter(rx_checker *ck, const rx_node *param) {
    const rx_sinfo *sinfo = read_annotation(ck, param);
    rx_var *var = rx_var_new(ck->cx, param->name, param->span, sinfo);
    var->span = (rx_span){param->span.start,
                          param->op ? param->span.end : param->span.start + param->name->length};
    if (var->span.end > param->span.end) var->span.end = param->span.end;
    if (!sinfo->value) rx_allow_as_dimension(ck, var);
    rx_meaning other = *rx_look_up(ck, var->name);
    bool clashes = rx_is_bound_since(ck->scopes, var->name, ck->scopes->function_position);
    if (clashes) {
        if (var->potential_symbol && other.kind == RX_MEANS_SYMBOL &&
            other.symbol->dtype == sinfo->dtype) {
            clashes = false;
            var->symbol = var->potential_symbol = other.symbol;
            var->sinfo = rx_sinfo_prim(ck->cx, sinfo->dtype, rx_dim_symbol(other.symbol));
        } else {
            report_clash(ck, var, other);
        }
    }
    rx_add_reference(ck, RX_REF_VAR, var->span, var);
    if (clashes) {
        rx_bind(ck->scopes, var->name, (rx_meaning){.kind = RX_MEANS_POISON, .span = var->span});
    } else {
        rx_bind_var(ck->scopes, var);
    }
    return var;
}

static void read_parameters(rx_checker *ck, rx_frame *frame) {
    rx_function *function = frame->function;
    const rx_node *type_params = rx_optional_child(frame->def, RX_DEF_TYPE_PARAMS),
                  *params = rx_child(frame->def, RX_DEF_PARAMS);
    for (const rx_node *param = type_params ? type_params->first : NULL; param;
         param = param->next) {
        if (param->kind != RX_N_PARAM || !param->name) continue;
        rx_span span = rx_name_span(param);
        const rx_path *bound = rx_path_of(ck, param->first);
        if (bound && bound->kind == RX_PATH_DTYPE)
            rx_map_put(&ck->cx->arena, &frame->header.declared_dtypes, param->name, bound);

        declare_in_signature(ck, param->name, span);
        rx_add_reference(ck, RX_REF_SYMBOL, span, rx_look_up(ck, param->name)->symbol);
    }
    function->params =
        rx_alloc_array(&ck->cx->arena, rx_sibling_count(params->first), sizeof *function->params);
    for (const rx_node *param = params->first; param; param = param->next) {
        if (param->kind != RX_N_PARAM) continue;
        if (param->name) {
            function->params[function->param_count++] = read_parameter(ck, param);
        } else {
            read_annotation(ck, param);
        }
    }
    for (uint32_t i = 0; i < function->param_count; i++) {
        rx_var *var = function->params[i];
        rx_meaning meaning = *rx_look_up(ck, var->name);
        if (meaning.kind == RX_MEANS_SYMBOL) {
            report_clash(ck, var, meaning);
            rx_bind(ck->scopes, var->name,
                    (rx_meaning){.kind = RX_MEANS_POISON, .span = var->span});
        }
        /* It may have defined any symbol. */
        frame->recovery.is_damaged |= rx_sinfo_is_poison(var->sinfo);
        rx_define_symbols(ck, var->sinfo);
    }
    for (uint32_t i = 0; i < function->param_count; i++) {
        rx_span end = i + 1 < function->param_count ? function->params[i + 1]->span
                                                    : rx_span_at(params->span.end);
        rx_check_symbols(ck, function->params[i]->sinfo,
                         (rx_span){function->params[i]->span.start, end.start}, RX_TVM_RULE);
    }
}

rx_frame *rx_read_signature(rx_checker *ck, const rx_node *def) {
    rx_context *cx = ck->cx;
    const rx_node *name = rx_child(def, RX_DEF_NAME),
                  *result = rx_optional_child(def, RX_DEF_RESULT);
    const rx_call_graph_node *calls =
        ck->frame || name->kind != RX_N_NAME ? NULL : rx_map_get(&ck->members->calls, name->name);
    rx_function *function = RX_NEW(&cx->arena, rx_function);
    *function =
        (rx_function){.name = name->kind == RX_N_NAME ? name->name : rx_intern(cx, "_"),
                      .span = def->span,
                      .name_span = name->span,
                      .is_pure = !(ck->members->infers_purity && calls && calls->has_effects),
                      .is_local = ck->frame != NULL,
                      .attrs = {.kind = RX_A_DICT}};
    function->header =
        (rx_span){def->span.start, (result ? result : rx_child(def, RX_DEF_PARAMS))->span.end};
    const rx_node *opening = rx_child(def, RX_DEF_BODY)->first;
    if (opening && opening->kind == RX_N_STRING) function->docstring = opening->span;
    rx_frame *frame = RX_NEW(&cx->arena, rx_frame);
    *frame = (rx_frame){
        .outer = ck->frame,
        .function = function,
        .def = def,
        .depth = 2 + (ck->frame ? ck->frame->depth + ck->frame->returns.branch_depth : 0),
        .recovery.has_broken_header = def->flags & RX_F_RECOVERED};
    frame->is_sized =
        ck->frame ? ck->frame->is_sized : ck->sizing->sizes.count && !(calls && calls->is_called);
    rx_map_put(&cx->arena, &ck->members->frames, function, frame);

    uint32_t position = rx_scope_position(ck->scopes),
             outer_position = ck->scopes->function_position;
    rx_shape_env *env = &ck->builder->env;
    rx_env_mark outside = rx_env_save(env);
    rx_guess guess = rx_begin_guess(cx, def);
    ck->frame = frame;
    ck->scopes->function_position = position;
    ck->builder->statement = function->header;

    ck->eval->place = RX_IN_PARAMETERS;
    read_decorator(ck, frame);
    note_declarations(ck, frame);
    read_parameters(ck, frame);
    ck->eval->place = RX_IN_RESULT;
    if (result)
        rx_check_symbols(ck, frame->header.result = rx_evaluate_sinfo(ck, result), result->span,
                         RX_TVM_RULE);
    ck->eval->place = RX_IN_STATEMENT;
    rx_end_guess(cx, guess);

    frame->header.names.count = frame->header.names.capacity =
        rx_scope_position(ck->scopes) - position;
    frame->header.names.items =
        rx_alloc_array(&cx->arena, frame->header.names.count, sizeof *frame->header.names.items);
    for (uint32_t i = 0; i < frame->header.names.count; i++) {
        const rx_name *bound = ck->scopes->shadowed.items[position + i].name;
        frame->header.names.items[i] = (rx_named){bound, *rx_look_up(ck, bound)};
    }
    frame->header.symbols.count = env->definitions.count - outside.count;
    frame->header.symbols.items = frame->header.symbols.count
                                      ? RX_COPY(&cx->arena, env->definitions.items + outside.count,
                                                frame->header.symbols.count)
                                      : NULL;
    rx_end_names(ck->scopes, position, NULL);
    rx_env_restore(env, outside);
    ck->scopes->function_position = outer_position;
    ck->frame = frame->outer;
    return frame;
}

const rx_sinfo *rx_callable_of(rx_checker *ck, const rx_function *function,
                               const rx_sinfo *result) {
    const rx_frame *frame = rx_map_get(&ck->members->frames, function);
    return frame->def->flags & RX_F_RECOVERED ? rx_sinfo_poison(ck->cx)
                                              : rx_function_sinfo(ck->cx, function, result);
}
