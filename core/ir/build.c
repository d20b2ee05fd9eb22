#include "ir/build.h"

#include "sinfo/relate.h"

/* Alias chains are followed this far, so that a long one costs no quadratic time. */
enum { LONGEST_ALIAS_CHAIN = 64 };

rx_expr *rx_expr_new(rx_context *cx, rx_expr_kind kind, rx_span span, const rx_sinfo *sinfo) {
    rx_expr *expr = rx_alloc(&cx->arena, sizeof *expr);
    *expr = (rx_expr){.kind = kind, .span = span, .sinfo = sinfo, .call = {0}};
    return expr;
}

rx_expr *rx_expr_poison(rx_context *cx, rx_span span) {
    return rx_expr_new(cx, RX_X_POISON, span, rx_sinfo_poison(cx));
}

rx_expr *rx_expr_var(rx_context *cx, rx_span span, rx_var *var) {
    rx_expr *expr = rx_expr_new(cx, RX_X_VAR, span, var->sinfo);
    expr->var = var;
    return expr;
}

rx_expr *rx_expr_use(rx_context *cx, rx_span span, rx_var *var) {
    return rx_sinfo_is_void(var->sinfo) ? rx_expr_tuple(cx, span, NULL, 0)
                                        : rx_expr_var(cx, span, var);
}

rx_expr *rx_expr_global(rx_context *cx, rx_span span, const rx_global *global) {
    rx_expr *expr = rx_expr_new(cx, RX_X_GLOBAL, span, global->sinfo);
    expr->global = global;
    return expr;
}

rx_expr *rx_expr_shape(rx_context *cx, rx_span span, const rx_dim *const *dims, uint32_t count) {
    static const rx_dim *const no_dims[1];
    return rx_expr_new(cx, RX_X_SHAPE, span,
                       rx_sinfo_shape(cx, (int32_t)count, count ? dims : no_dims));
}

rx_expr *rx_expr_prim(rx_context *cx, rx_span span, const rx_dim *value) {
    return rx_expr_new(cx, RX_X_PRIM, span, rx_sinfo_prim(cx, value->dtype, value));
}

rx_expr *rx_expr_string(rx_context *cx, rx_span span, const rx_name *string) {
    rx_expr *expr = rx_expr_new(cx, RX_X_STRING, span, rx_sinfo_object(cx));
    expr->string = string;
    return expr;
}

rx_expr *rx_expr_dtype(rx_context *cx, rx_span span, rx_dtype dtype) {
    rx_expr *expr = rx_expr_new(cx, RX_X_DTYPE, span, rx_sinfo_object(cx));
    expr->dtype = dtype;
    return expr;
}

rx_expr *rx_expr_extern(rx_context *cx, rx_span span, const rx_name *symbol) {
    rx_expr *expr = rx_expr_new(cx, RX_X_EXTERN, span, rx_sinfo_extern(cx));
    expr->string = symbol;
    return expr;
}

static rx_expr *constant_of(rx_context *cx, rx_span span, const rx_tensor *tensor,
                            bool is_computed) {
    rx_constant *constant = RX_NEW(&cx->arena, rx_constant);
    *constant = (rx_constant){.index = -1, .tensor = tensor, .is_computed = is_computed};
    rx_expr *expr = rx_expr_new(cx, RX_X_CONSTANT, span, rx_tensor_sinfo(cx, tensor));
    expr->constant = constant;
    return expr;
}

rx_expr *rx_expr_constant(rx_context *cx, rx_span span, const rx_tensor *tensor) {
    return constant_of(cx, span, tensor, false);
}

rx_expr *rx_expr_computed(rx_context *cx, rx_span span, const rx_tensor *tensor) {
    return constant_of(cx, span, tensor, true);
}

rx_expr *rx_expr_if(rx_context *cx, const rx_shape_env *env, rx_span span, rx_expr *condition,
                    rx_body *then, rx_body *otherwise) {
    rx_expr *expr = rx_expr_new(
        cx, RX_X_IF, span, rx_sinfo_of_if(cx, env, then->result->sinfo, otherwise->result->sinfo));
    expr->branch.condition = rx_leaf(cx, condition);
    expr->branch.then = then;
    expr->branch.otherwise = otherwise;
    return expr;
}

const rx_sinfo *rx_function_sinfo(rx_context *cx, const rx_function *function,
                                  const rx_sinfo *result) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo **params = rx_alloc_array(&cx->scratch, function->param_count, sizeof *params);
    for (uint32_t i = 0; i < function->param_count; i++) params[i] = function->params[i]->sinfo;
    const rx_sinfo *callable =
        rx_sinfo_callable(cx, params, function->param_count, result, function->is_pure);
    rx_arena_restore(&cx->scratch, mark);
    return callable;
}

rx_expr *rx_expr_function(rx_context *cx, rx_function *function) {
    rx_expr *expr = rx_expr_new(cx, RX_X_FUNCTION, function->span,
                                rx_function_sinfo(cx, function, function->result));
    expr->function = function;
    return expr;
}

rx_expr *rx_expr_tuple(rx_context *cx, rx_span span, rx_expr *const *fields, uint32_t count) {
    rx_expr **leaves = rx_alloc_array(&cx->arena, count, sizeof *leaves);
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo **sinfos = rx_alloc_array(&cx->scratch, count, sizeof *sinfos);
    for (uint32_t i = 0; i < count; i++) {
        leaves[i] = rx_leaf(cx, fields[i]);
        sinfos[i] = leaves[i]->sinfo;
    }
    rx_expr *expr = rx_expr_new(cx, RX_X_TUPLE, span, rx_sinfo_tuple(cx, sinfos, count));
    rx_arena_restore(&cx->scratch, mark);
    expr->tuple.fields = leaves;
    expr->tuple.count = count;
    return expr;
}

rx_expr *rx_expr_field(rx_context *cx, rx_span span, rx_expr *tuple, uint32_t index) {
    rx_expr *expr = rx_expr_new(cx, RX_X_FIELD, span, tuple->sinfo->fields[index]);
    expr->field.tuple = rx_leaf(cx, tuple);
    expr->field.index = index;
    return expr;
}

rx_var *rx_var_new(rx_context *cx, const rx_name *name, rx_span span, const rx_sinfo *sinfo) {
    rx_var *var = rx_alloc(&cx->arena, sizeof *var);
    *var = (rx_var){.name = name, .sinfo = sinfo, .span = span};
    return var;
}

rx_binding *rx_binding_new(rx_context *cx, rx_var *var, rx_expr *value) {
    rx_binding *binding = rx_alloc(&cx->arena, sizeof *binding);
    *binding = (rx_binding){.var = var, .value = value};
    return var->binding = binding;
}

const rx_program *rx_program_of(rx_context *cx, const rx_program *source_or_null,
                                const rx_module *module) {
    rx_program *program = RX_NEW(&cx->arena, rx_program);
    program->text = source_or_null ? source_or_null->text : "";
    program->length = source_or_null ? source_or_null->length : 0;
    RX_PUSH(&cx->arena, program->modules, (rx_module *)module);
    return program;
}

rx_expr *rx_leaf(rx_context *cx, rx_expr *expr) {
    if (rx_expr_is_leaf(expr)) return expr;
    rx_var *var = rx_var_new(cx, NULL, expr->span, expr->sinfo);
    var->is_generated = true;
    rx_binding_new(cx, var, expr);
    return rx_expr_var(cx, expr->span, var);
}

const rx_expr *rx_expr_resolve(const rx_expr *expr) {
    for (int step = 0; step < LONGEST_ALIAS_CHAIN && expr->kind == RX_X_VAR; step++) {
        const rx_binding *binding = expr->var->binding;
        if (!binding || binding->is_match_cast || !binding->value) break;
        expr = binding->value;
    }
    return expr;
}

const rx_tensor *rx_scalar_constant(const rx_expr *expr) {
    const rx_tensor *tensor = expr->kind == RX_X_CONSTANT ? expr->constant->tensor : NULL;
    return tensor && tensor->rank == 0 && rx_dtype_has_elements(tensor->dtype) ? tensor : NULL;
}

const rx_global *rx_called_global(const rx_expr *expr) {
    const rx_expr *callee = expr->kind == RX_X_CALL ? expr->call.callee : NULL;
    return callee && callee->kind == RX_X_GLOBAL ? callee->global : NULL;
}

bool rx_expr_is_omitted(const rx_expr *expr) {
    if (expr->kind == RX_X_TUPLE) {
        for (uint32_t i = 0; i < expr->tuple.count; i++) {
            if (rx_expr_is_omitted(expr->tuple.fields[i])) return true;
        }
        return false;
    }
    const rx_expr *value = rx_expr_resolve(expr);
    return value->kind == RX_X_CONSTANT && !value->constant->tensor && value->sinfo == expr->sinfo;
}

const rx_sinfo *rx_sinfo_unknown_callable(rx_context *cx) {
    return rx_sinfo_intern(cx, &(rx_sinfo){.kind = RX_S_CALLABLE,
                                           .pure = true,
                                           .opaque = true,
                                           .result = rx_sinfo_object(cx)});
}

const rx_dim *const *rx_known_dims(const rx_sinfo *sinfo) {
    return sinfo->shape_var ? sinfo->shape_var->sinfo->dims : sinfo->dims;
}
