/* Structure, scope and effects. */
#include "ir/builder.h"
#include "ir/visit.h"
#include "ops/ops.h"
#include "verify/rules.h"
#include "verify/verifier.h"

enum { IN_SCOPE = 1, ENDED };

static const char *name_of(const rx_var *var) { return var->name ? var->name->text : "(unnamed)"; }

bool rx_ensure(rx_verifier *v, bool holds, const char *format, ...) {
    if (holds || v->first.message) return holds;
    va_list arguments;
    va_start(arguments, format);
    const char *message = rx_vformat(v->work, format, arguments);
    va_end(arguments);
    v->first = (rx_violation){rx_format(v->work, "%s%s%s: %s", v->global->name->text,
                                        v->binding ? ", " : "",
                                        v->binding ? name_of(v->binding->var) : "", message),
                              v->binding ? v->binding->statement : v->global->name_span};
    return false;
}

static void bind(rx_verifier *v, const rx_var *var) {
    rx_map_slot *life = rx_map_place(v->work, &v->lives, var);
    rx_ensure(v, var->name, "a variable has no name");
    rx_ensure(v, !life->number, "`%s` is bound twice", name_of(var));
    life->number = IN_SCOPE;
    RX_PUSH(v->work, v->scope, var);
}

static void end_scope(rx_verifier *v, uint32_t count) {
    while (v->scope.count > count)
        rx_map_place(v->work, &v->lives, v->scope.items[--v->scope.count])->number = ENDED;
}

static void verify_use(void *state, const rx_var *var) {
    rx_verifier *v = state;
    if (!rx_ensure(v, rx_map_number(&v->lives, var) == IN_SCOPE, "`%s` is not in scope",
                   name_of(var)))
        return;
    rx_ensure(v, !var->is_dataflow || (v->binding && v->binding->block == var->binding->block),
              "`%s` is used outside its dataflow block", name_of(var));
}

static void verify_leaves(rx_verifier *v, rx_expr *const *exprs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        rx_ensure(v, rx_expr_is_leaf(exprs[i]), "an operand, a field or a result is not a leaf");
}

static void verify_leaf(void *state, const rx_expr *leaf) {
    rx_verifier *v = state;
    if (leaf->kind == RX_X_VAR) verify_use(v, leaf->var);
    if (leaf->kind == RX_X_TUPLE) verify_leaves(v, leaf->tuple.fields, leaf->tuple.count);
    if (leaf->kind == RX_X_GLOBAL) {
        const rx_global *member = rx_map_get(&v->members, leaf->global->name);
        rx_ensure(v, member == leaf->global,
                  member ? "`%s` is an older version of the member" : "the module has no `%s`",
                  leaf->global->name->text);
    }
    rx_verify_leaf_sinfo(v, leaf);
}

static rx_visitor leaf_verifier(rx_verifier *v) {
    return (rx_visitor){v, .leaf = verify_leaf, .shape_var = verify_use};
}

static void verify_operands(rx_verifier *v, const rx_expr *expr) {
    rx_visitor visitor = leaf_verifier(v);
    rx_ensure(v, expr->kind != RX_X_POISON, "an expression has an error");
    if (!v->first.message) rx_visit_expr(&visitor, expr);
}

static void verify_shape_vars(rx_verifier *v, const rx_sinfo *sinfo) {
    rx_visitor visitor = leaf_verifier(v);
    rx_visit_sinfo(&visitor, sinfo);
}

static void verify_call(rx_verifier *v, const rx_call *call) {
    if (!rx_ensure(v, !call->op != !call->callee,
                   "a call needs an operator or a callee, and not both"))
        return;
    verify_leaves(v, &call->callee, call->callee != NULL);
    verify_leaves(v, call->operands, call->operand_count);
    if (!rx_call_is_impure(call)) return;
    rx_ensure(v, !v->binding->block->is_dataflow, "an impure call stands in a dataflow block");
    rx_ensure(v, !v->function->is_pure || rx_is_forced_pure(v->function),
              "an impure call stands in a pure function");
}

static void verify_body(rx_verifier *v, const rx_body *body);
static void verify_function(rx_verifier *v, const rx_function *function);

static void verify_if(rx_verifier *v, const rx_expr *choice) {
    rx_ensure(v, !v->binding->block->is_dataflow, "an `if` stands in a dataflow block");
    verify_leaves(v, &choice->branch.condition, 1);
    verify_operands(v, choice->branch.condition);
    verify_body(v, choice->branch.then);
    verify_body(v, choice->branch.otherwise);
}

static void verify_binding(rx_verifier *v, const rx_binding *binding, const rx_block *block) {
    const rx_expr *value = binding->value;
    const rx_var *var = binding->var;
    v->binding = binding;
    if (!rx_ensure(v, var->binding == binding && binding->block == block,
                   "the variable, its binding and its block do not point to one another"))
        return;
    rx_ensure(v, block->is_dataflow || !var->is_dataflow,
              "a dataflow variable is bound outside a dataflow block");
    if (value->kind == RX_X_FUNCTION) {
        rx_ensure(v, value->function->is_local, "a function in a body is not marked local");
        bind(v, var);
        verify_function(v, value->function);
    } else {
        if (value->kind == RX_X_CALL) verify_call(v, &value->call);
        if (value->kind == RX_X_FIELD) verify_leaves(v, &value->field.tuple, 1);
        (value->kind == RX_X_IF ? verify_if : verify_operands)(v, value);
        bind(v, var);
    }
    if (v->first.message) return;
    rx_verify_value_sinfo(v, value);
    rx_define_symbols_of(&v->env, var);
    verify_shape_vars(v, var->sinfo);
    rx_verify_binding_sinfo(v, binding);
}

static void verify_body(rx_verifier *v, const rx_body *body) {
    const rx_binding *outer = v->binding;
    uint32_t scope = v->scope.count;
    rx_env_mark mark = rx_env_save(&v->env);
    for (const rx_block *block = body->first; block && !v->first.message; block = block->next) {
        rx_ensure(v, block->first, "a block is empty");
        rx_ensure(v, !block->next || block->next->is_dataflow != block->is_dataflow,
                  "two blocks of one kind are neighbours");
        for (const rx_binding *binding = block->first; binding && !v->first.message;
             binding = binding->next)
            verify_binding(v, binding, block);
    }
    v->binding = NULL;
    verify_leaves(v, &body->result, 1);
    verify_operands(v, body->result);
    rx_env_restore(&v->env, mark);
    end_scope(v, scope);
    v->binding = outer;
}

static void verify_function(rx_verifier *v, const rx_function *function) {
    const rx_function *outer = v->function;
    uint32_t scope = v->scope.count;
    rx_env_mark mark = rx_env_save(&v->env);
    v->function = function;
    rx_ensure(v, function->is_pure || !rx_is_forced_pure(function),
              "an impure function has `relax.force_pure`");
    for (uint32_t i = 0; i < function->param_count; i++) {
        const rx_var *param = function->params[i];
        if (!rx_ensure(v, !param->binding && !param->is_dataflow,
                       "the parameter `%s` is also bound", name_of(param)))
            return;
        bind(v, param);
        rx_define_symbols_of(&v->env, param);
    }
    for (uint32_t i = 0; i < function->param_count; i++) {
        verify_shape_vars(v, function->params[i]->sinfo);
        rx_verify_symbols(v, function->params[i]->sinfo);
    }
    verify_body(v, &function->body);
    verify_shape_vars(v, function->result);
    if (!v->first.message) rx_verify_result_sinfo(v, function);
    rx_env_restore(&v->env, mark);
    end_scope(v, scope);
    v->function = outer;
}

static void verify_member(rx_verifier *v, const rx_global *global) {
    const rx_function *function = global->function;
    rx_ensure(v, global->sinfo->kind == RX_S_CALLABLE, "a member is not a Callable");
    rx_ensure(v, (global->kind == RX_G_FUNCTION) == (function != NULL),
              "a member does not hold what its kind says");
    if (!function) return;
    rx_ensure(v, function->name == global->name && !function->is_local,
              "the function is local, or has another name");
    rx_ensure(v, global->sinfo == rx_function_sinfo(v->cx, function, function->result),
              "the StructInfo of the member is not that of its function");
    verify_function(v, function);
}

rx_violation rx_verify(rx_context *cx, rx_arena *work, const rx_module *module) {
    rx_verifier v = {.cx = cx, .work = work, .env = {.arena = work}};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        v.global = module->globals.items[i];
        rx_ensure(&v, !rx_map_get(&v.members, v.global->name), "two members have this name");
        rx_map_put(work, &v.members, v.global->name, v.global);
    }
    for (uint32_t i = 0; i < module->globals.count && !v.first.message; i++)
        verify_member(&v, v.global = module->globals.items[i]);
    return v.first;
}
