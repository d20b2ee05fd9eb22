#include "check/members/function.h"

#include "check/members/attributes.h"
#include "check/members/frame.h"
#include "check/members/module.h"
#include "check/members/signature.h"
#include "check/names/scope.h"
#include "check/rules/agree.h"
#include "check/statements/emit.h"
#include "check/statements/statement.h"
#include "sinfo/relate.h"

const rx_sinfo *rx_declared_callable(rx_checker *ck, const rx_frame *frame) {
    return rx_callable_of(ck, frame->function,
                          frame->header.result ? frame->header.result : rx_sinfo_object(ck->cx));
}

static void report_missing_return(rx_checker *ck, const rx_frame *frame) {
    rx_context *cx = ck->cx;
    rx_diag *diag = rx_report(cx, RX_E_MISSING_RETURN, frame->function->name_span,
                              "`%.60s` ends without a `return`", frame->function->name->text);
    const rx_node *last = rx_child(frame->def, RX_DEF_BODY)->first;
    while (last && last->next) last = last->next;
    const rx_var *var = ck->builder->at.last ? ck->builder->at.last->var : NULL;
    if (!last || !var || var->is_dataflow || var->is_generated || frame->header.result ||
        last->span.start == frame->def->span.start)
        return;
    const char *result = rx_sinfo_is_void(var->sinfo) ? "R.tuple()" : var->name->text;
    rx_diag_fix(cx, diag,
                rx_span_at(rx_first_line(ck, (rx_span){last->span.end, ck->program->length}).end),
                rx_format(&cx->arena, "%sreturn %s", rx_line_break(ck, last->span.start), result),
                "Return `%.60s`", result);
}

static bool holds_callable(const rx_sinfo *sinfo) {
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++) {
        if (holds_callable(sinfo->fields[i])) return true;
    }
    return sinfo->kind == RX_S_CALLABLE && !sinfo->opaque;
}

bool rx_is_recursive_value(const rx_checker *ck, const rx_sinfo *written, const rx_expr *result) {
    if (!holds_callable(written)) return false;
    const rx_expr *value = rx_expr_resolve(result);
    if (value->kind == RX_X_GLOBAL)
        return value->global->function &&
               (!value->global->function->result || value->global->function == ck->frame->function);
    if (value->kind == RX_X_VAR)
        return value->var->span.start == ck->frame->function->name_span.start;
    for (uint32_t i = 0; value->kind == RX_X_TUPLE && i < value->tuple.count; i++) {
        if (rx_is_recursive_value(ck, value->tuple.fields[i]->sinfo, value->tuple.fields[i]))
            return true;
    }
    return false;
}

/* `R.Tuple` is the empty tuple, but a function that means any tuple by it builds and runs. */
static bool excuse_bare_tuple(rx_checker *ck, const rx_frame *frame, const rx_sinfo *inferred) {
    if (!rx_sinfo_is_void(frame->header.result) || inferred->kind != RX_S_TUPLE || !inferred->count)
        return false;
    rx_diag *diag =
        rx_report(ck->cx, RX_E_EMPTY_TUPLE_RESULT, rx_child(frame->def, RX_DEF_RESULT)->span,
                  "this declares the empty tuple, but `%.60s` returns %u field%s",
                  frame->function->name->text, inferred->count, inferred->count == 1 ? "" : "s");
    rx_diag_help(ck->cx, diag,
                 "in TVM its callers see no fields; list them, or leave the annotation out");
    rx_offer_annotation(ck, diag, inferred, true);
    return true;
}

/* Sets the function's result, and gives the one that its callers may rely on. */
static const rx_sinfo *settle_result(rx_checker *ck, rx_frame *frame) {
    rx_function *function = frame->function;
    const rx_sinfo *inferred =
        rx_sinfo_erase(ck->cx, &ck->builder->env, function->body.result->sinfo);
    function->result = inferred;
    if (!frame->header.result || rx_sinfo_is_poison(frame->header.result)) return inferred;
    if (excuse_bare_tuple(ck, frame, inferred)) return inferred;
    bool is_guess = frame->def->flags & RX_F_RECOVERED;
    bool holds = is_guess || rx_check_return(ck, frame, inferred);
    bool is_base = !is_guess && !rx_sinfo_has_poison(inferred) &&
                   rx_sinfo_match(ck->cx, frame->header.result, inferred).fit == RX_FIT_ALWAYS;
    if (!holds || !is_base ||
        rx_is_recursive_value(ck, frame->header.result, function->body.result))
        function->result = frame->header.result;
    return holds ? function->result : rx_sinfo_poison(ck->cx);
}

const rx_sinfo *rx_check_body(rx_checker *ck, rx_frame *frame) {
    rx_context *cx = ck->cx;
    rx_function *function = frame->function;
    const rx_node *block = rx_child(frame->def, RX_DEF_BODY);
    uint32_t position = rx_scope_position(ck->scopes),
             outer_position = ck->scopes->function_position;
    if (!frame->outer) {
        rx_forget_history(ck->scopes);
        ck->scopes->module_position = position;
    }
    ck->frame = frame;
    ck->scopes->function_position = position;
    for (uint32_t i = 0; i < frame->header.names.count; i++)
        rx_bind(ck->scopes, frame->header.names.items[i].name,
                frame->header.names.items[i].meaning);
    rx_shape_env *env = &ck->builder->env;
    rx_builder_scope scope = rx_begin_function(ck->builder, function);
    for (uint32_t i = 0; i < frame->header.symbols.count; i++)
        rx_env_define(env, frame->header.symbols.items[i].symbol);
    rx_env_mark signature = rx_env_save(env);
    function->body.span = block->span;
    rx_check_block(ck, block);

    if (!function->body.result) {
        if (!frame->recovery.is_damaged && !frame->returns.in_branch &&
            !frame->recovery.has_broken_header)
            report_missing_return(ck, frame);
        function->body.result = rx_expr_poison(cx, rx_span_at(block->span.end));
    }
    rx_finish_function_attrs(ck);
    /* The call graph knows neither local functions nor what a parameter does when it is called. */
    if (ck->members->infers_purity && frame->effects.impure_calls.count) function->is_pure = false;
    rx_env_restore(env, signature);
    const rx_sinfo *callable = rx_callable_of(ck, function, settle_result(ck, frame));
    rx_leave_function(ck->builder, scope);
    rx_end_names(ck->scopes, position, NULL);
    ck->scopes->function_position = outer_position;
    ck->frame = frame->outer;
    RX_PUSH(&cx->arena, ck->members->finished, frame);
    return callable;
}

void rx_check_local_function(rx_checker *ck, const rx_node *def) {
    const rx_node *decorator, *name = rx_child(def, RX_DEF_NAME);
    rx_def_kind kind = rx_kind_of_def(ck, def, &decorator);
    if (kind == RX_DEF_KERNEL || kind == RX_DEF_PYTHON) {
        rx_diag *diag = rx_report(ck->cx, RX_E_DECORATOR, rx_first_line(ck, decorator->span),
                                  "only a Relax function can be defined inside a Relax function");
        rx_diag_help(ck->cx, diag, "move it up into the module, and name it there as `cls.%s`",
                     rx_quote(ck, name->span));
        rx_bind_poison(ck->scopes, name);
        return;
    }
    rx_frame *frame = rx_read_signature(ck, def);
    frame->recovery.has_broken_header |= ck->frame->recovery.has_broken_header;
    rx_var *var =
        rx_var_new(ck->cx, frame->function->name, name->span, rx_declared_callable(ck, frame));
    rx_add_reference(ck, RX_REF_VAR, var->span, var);
    rx_bind_var(ck->scopes, var);
    rx_expr *value = rx_expr_new(ck->cx, RX_X_FUNCTION, def->span, rx_check_body(ck, frame));
    value->function = frame->function;
    /* One that calls itself keeps what it declared, as in TVM. */
    if (!rx_map_get(&ck->normalizer->recursive, var)) var->sinfo = value->sinfo;
    ck->builder->statement = def->span;
    rx_emit_binding(ck, var, value);
}
