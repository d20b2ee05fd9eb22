#include "ir/builder.h"

#include "ir/visit.h"
#include "sinfo/relate.h"
#include "support/invariant.h"

/* As TVM's printer would number it. */
static const rx_name *fresh_name(rx_builder *b) {
    int64_t count = b->counts[b->at.in_dataflow];
    return rx_numbered_name(b->cx, b->at.in_dataflow ? "lv" : "gv", "", count ? count : -1);
}

static bool has_open_block(const rx_insertion_point *at) {
    return at->block && at->block->is_dataflow == at->in_dataflow;
}

static void open_block(rx_builder *b, rx_binding *first) {
    rx_insertion_point *at = &b->at;
    rx_block *block = RX_NEW(&b->cx->arena, rx_block);
    block->first = first;
    block->is_dataflow = at->in_dataflow;
    block->span = at->in_dataflow ? at->dataflow_span : b->statement;
    *(at->block ? &at->block->next : &at->body->first) = block;
    at->block = block;
}

void rx_append_binding(rx_builder *b, rx_binding *binding) {
    rx_insertion_point *at = &b->at;
    RX_ASSERT(at->body && !binding->block && binding->var->binding == binding);
    if (has_open_block(at)) {
        at->last->next = binding;
    } else {
        open_block(b, binding);
    }
    at->last = binding;
    uint32_t end = at->in_dataflow ? at->dataflow_span.end : b->statement.end;
    if (end > at->block->span.end) at->block->span.end = end;
    binding->block = at->block;
    binding->statement = b->statement;
    binding->var->is_dataflow = at->in_dataflow;
    if (!binding->var->name) binding->var->name = fresh_name(b);
    b->counts[at->in_dataflow]++;
}

void rx_remove_last_binding(rx_builder *b) {
    rx_insertion_point *at = &b->at;
    rx_binding **binding = &at->block->first;
    while ((*binding)->next) binding = &(*binding)->next;
    *binding = NULL;
    if (at->block->first) return;
    rx_block **block = &at->body->first;
    while ((*block)->next) block = &(*block)->next;
    *block = NULL;
}

void rx_define_symbols_of(rx_shape_env *env, const rx_var *var) {
    if (!var->binding || var->binding->is_match_cast) rx_env_define_pattern(env, var->sinfo);
    if (var->symbol) rx_env_define(env, var->symbol);
}

static void bind_nested(void *b, const rx_var *var) {
    if (!var->name) rx_build_existing(b, var->binding);
}

/* Only a variable of a body that is still being built can be dataflow here, so it is ours. */
static void make_reachable(void *state, const rx_var *var) {
    const rx_insertion_point *at = &((rx_builder *)state)->at;
    if (var->is_dataflow && !(at->in_dataflow && var->binding->block == at->block))
        var->binding->var->is_dataflow = false;
}

static void prepare_use(void *b, const rx_var *var) {
    bind_nested(b, var);
    make_reachable(b, var);
}

static rx_visitor preparer(rx_builder *b) {
    return (rx_visitor){b, .use = prepare_use, .shape_var = make_reachable};
}

static bool are_prepared(const rx_block *open, rx_expr *const *leaves, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const rx_expr *leaf = leaves[i];
        if (leaf->kind == RX_X_VAR) {
            const rx_var *var = leaf->var;
            if (!var->name || (var->is_dataflow && var->binding->block != open)) return false;
        } else if (leaf->kind == RX_X_TUPLE) {
            if (!are_prepared(open, leaf->tuple.fields, leaf->tuple.count)) return false;
        }
    }
    return true;
}

/* Most bindings are calls of variables that are in reach. This tells so faster than a visitor. */
static bool is_prepared_call(const rx_insertion_point *at, const rx_binding *binding) {
    const rx_call *call = &binding->value->call;
    if (binding->value->kind != RX_X_CALL || call->attr_count ||
        binding->var->sinfo->has_shape_var || (call->callee && call->callee->kind != RX_X_GLOBAL))
        return false;
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++) {
        if (call->sinfo_args[i]->has_shape_var) return false;
    }
    return are_prepared(at->in_dataflow ? at->block : NULL, call->operands, call->operand_count);
}

static void prepare(rx_builder *b, const rx_binding *binding) {
    const rx_expr *value = binding->value;
    RX_ASSERT(value->kind != RX_X_IF || !b->at.in_dataflow);
    rx_visitor visitor = preparer(b);
    /* Bodies were prepared as they were built. */
    if (value->kind != RX_X_FUNCTION)
        rx_visit_expr(&visitor, value->kind == RX_X_IF ? value->branch.condition : value);
    rx_visit_sinfo(&visitor, binding->var->sinfo);
}

void rx_build_existing(rx_builder *b, rx_binding *binding) {
    if (!is_prepared_call(&b->at, binding)) prepare(b, binding);
    rx_append_binding(b, binding);
    if (binding->is_match_cast || binding->var->symbol) rx_define_symbols_of(&b->env, binding->var);
}

static rx_expr *build(rx_builder *b, const rx_name *name, rx_expr *value, const rx_sinfo *pattern) {
    rx_span span = rx_span_is_empty(value->span) ? b->statement : value->span;
    rx_var *var = rx_var_new(b->cx, name, span, pattern ? pattern : value->sinfo);
    var->is_generated = true;
    rx_binding_new(b->cx, var, value)->is_match_cast = pattern != NULL;
    rx_build_existing(b, var->binding);
    return rx_expr_use(b->cx, span, var);
}

rx_expr *rx_build_binding(rx_builder *b, const rx_name *name_or_null, rx_expr *value) {
    return build(b, name_or_null, value, NULL);
}

rx_expr *rx_build_match_cast(rx_builder *b, const rx_name *name_or_null, rx_expr *value,
                             const rx_sinfo *pattern) {
    return build(b, name_or_null, value, pattern);
}

rx_expr *rx_build_leaf(rx_builder *b, rx_expr *value) {
    if (!rx_expr_is_leaf(value)) return rx_build_binding(b, NULL, value);
    rx_visit_expr(&(rx_visitor){b, .use = bind_nested}, value);
    return value;
}

static rx_builder_scope enter(rx_builder *b, rx_body *body) {
    rx_builder_scope scope = {
        b->at, b->statement, {b->counts[0], b->counts[1]}, .outside = rx_env_save(&b->env)};
    body->first = NULL;
    b->at = (rx_insertion_point){.body = body};
    return scope;
}

static void set_result(rx_builder *b, rx_expr *result) {
    result = rx_build_leaf(b, result);
    b->at.in_dataflow = false;
    rx_visitor visitor = preparer(b);
    rx_visit_expr(&visitor, result);
    b->at.body->result = result;
}

rx_builder_scope rx_begin_branch(rx_builder *b, rx_body *body, const rx_expr *condition,
                                 bool holds) {
    rx_builder_scope scope = enter(b, body);
    const rx_dim *value = condition->sinfo->value;
    if (value && value->dtype == RX_BOOL)
        b->env.assumed = rx_assume(b->cx, b->env.arena, b->env.assumed, value, holds);
    return scope;
}

void rx_leave_branch(rx_builder *b, rx_builder_scope scope) {
    b->at = scope.at;
    b->statement = scope.statement;
    rx_env_restore(&b->env, scope.outside);
}

void rx_end_branch(rx_builder *b, rx_builder_scope scope, rx_expr *result) {
    set_result(b, result);
    rx_leave_branch(b, scope);
}

rx_function *rx_function_new(rx_context *cx, const rx_name *name, rx_var *const *params,
                             uint32_t count) {
    rx_function *function = RX_NEW(&cx->arena, rx_function);
    *function = (rx_function){.name = name,
                              .params = RX_COPY(&cx->arena, params, count),
                              .param_count = count,
                              .is_pure = true,
                              .attrs = {.kind = RX_A_DICT}};
    return function;
}

rx_builder_scope rx_begin_function(rx_builder *b, rx_function *function) {
    rx_builder_scope scope = enter(b, &function->body);
    scope.function = function;
    b->counts[0] = b->counts[1] = 0;
    if (!function->is_local) rx_env_isolate(&b->env);
    for (uint32_t i = 0; i < function->param_count; i++)
        rx_define_symbols_of(&b->env, function->params[i]);
    scope.signature = rx_env_save(&b->env);
    return scope;
}

void rx_leave_function(rx_builder *b, rx_builder_scope scope) {
    scope.function->binding_count = b->counts[0] + b->counts[1];
    rx_leave_branch(b, scope);
    memcpy(b->counts, scope.counts, sizeof b->counts);
}

void rx_end_function(rx_builder *b, rx_builder_scope scope, rx_function *function,
                     rx_expr *result) {
    RX_ASSERT(b->at.body == &function->body);
    set_result(b, result);
    rx_env_restore(&b->env, scope.signature);
    function->result = rx_sinfo_erase(b->cx, &b->env, function->body.result->sinfo);
    rx_leave_function(b, scope);
}
