#include "run/interpret.h"

#include "ir/visit.h"
#include "kernel/build.h"
#include "run/arguments.h"
#include "run/builtins/builtin.h"
#include "run/fault.h"
#include "run/frame.h"
#include "run/inputs/constants.h"
#include "run/kernel_call.h"
#include "run/match.h"
#include "run/operator.h"
#include "run/text.h"

enum { WORK_PER_BINDING = 200 };

rx_run_value *rx_read_var(rx_run *run, const rx_var *var) {
    const rx_run_frame *frame = run->top ? run->top->frame : NULL;
    const rx_frame_slot *slot = frame ? rx_frame_slot_of(frame->layout, var) : NULL;
    /* A part of the expression that replaces an operator. */
    if (!slot && var->binding && !var->binding->block) return rx_run_expr(run, var->binding->value);
    if (slot && frame->values[slot->index]) return frame->values[slot->index];
    return rx_run_fail(run, RX_E_RUN_ARGUMENT, "`%s` is read after it was killed", var->name->text);
}

rx_run_values rx_run_exprs(rx_run *run, rx_expr *const *exprs, uint32_t count) {
    rx_run_value **values = rx_value_array(run, count + 1);
    for (uint32_t i = 0; i < count; i++)
        if (!(values[i] = rx_run_expr(run, exprs[i]))) return (rx_run_values){0};
    return (rx_run_values){values, count};
}

bool rx_read_condition(rx_run *run, const rx_run_value *condition, bool *holds) {
    if (condition->kind == RX_R_SCALAR) {
        *holds = rx_scalar_real(condition->scalar) != 0;
        return true;
    }
    if (condition->kind != RX_R_TENSOR || condition->tensor.elements != 1)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT, "the condition is %s, but it must be one value",
                           rx_value_description(&run->cx.scratch, condition));
    if (!rx_require_written(run, condition, "the condition")) return false;
    rx_tensor elements = rx_elements_of(condition);
    *holds = rx_tensor_real(&elements, 0) != 0;
    return true;
}

/* ---- Functions */

static bool is_own_name(const rx_frame_slot *capture, const rx_function *function) {
    const rx_binding *binding = capture->var->binding;
    return binding && binding->value->kind == RX_X_FUNCTION && binding->value->function == function;
}

static rx_run_value *make_function(rx_run *run, const rx_function *function, bool is_local) {
    rx_frame_layout *layout = rx_frame_layout_of(run, function);
    const rx_symbol_table *symbols = &run->symbols;
    uint32_t first = is_local ? symbols->base : symbols->definitions.count, count = 0;
    rx_run_value **captured =
        rx_value_array(run, layout->captures.count + symbols->definitions.count - first);
    for (uint32_t i = 0; i < layout->captures.count; i++) {
        const rx_frame_slot *capture = layout->captures.items[i];
        if (is_own_name(capture, function)) continue;
        if (!(captured[count++] = rx_read_var(run, capture->var))) return NULL;
    }
    for (uint32_t i = first; i < symbols->definitions.count; i++) {
        rx_run_value *scalar = rx_new_scalar(run, symbols->definitions.items[i].value);
        if (!scalar) return NULL;
        scalar->symbol = symbols->definitions.items[i].symbol;
        captured[count++] = scalar;
    }
    rx_run_value *value = rx_new_compound(run, RX_R_FUNCTION, (rx_run_values){captured, count});
    if (value) value->layout = layout;
    return value;
}

static void restore_captures(rx_run *run, rx_run_value *callee) {
    const rx_frame_layout *layout = callee->layout;
    uint32_t next = 0;
    for (uint32_t i = 0; i < layout->captures.count; i++) {
        const rx_frame_slot *capture = layout->captures.items[i];
        bool is_self = is_own_name(capture, layout->function);
        rx_store_slot(run, capture, is_self ? callee : callee->fields[next++]);
    }
    for (; next < callee->count; next++)
        rx_give_symbol(run, callee->fields[next]->symbol, callee->fields[next]->scalar);
}

static void start_call(rx_run *run, rx_run_value *callee, rx_run_values arguments) {
    rx_frame_layout *layout = callee->layout;
    const rx_function *function = layout->function;
    if (arguments.count != function->param_count) {
        rx_run_fail(run, RX_E_RUN_ARGUMENT, "`%s` takes %u arguments, but it is given %u",
                    function->name->text, function->param_count, arguments.count);
        return;
    }
    rx_code code = run->top ? RX_E_RUN_ARGUMENT : RX_E_RUN_INPUT;
    if (!rx_enter_call(run, layout)) return;
    restore_captures(run, callee);
    rx_value_match *matches = RX_NEW_ARRAY(&run->cx.scratch, rx_value_match, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const rx_var *param = function->params[i];
        if (!rx_bind_slot(run, layout->slots.items[i], arguments.items[i])) return;
        matches[i] =
            (rx_value_match){arguments.items[i], param->sinfo, param->name, .place = param->span};
    }
    rx_match_values(run, code, matches, arguments.count);
}

rx_run_value *rx_call_value(rx_run *run, rx_run_value *callee, rx_run_values arguments) {
    switch (callee->kind) {
    case RX_R_FUNCTION: start_call(run, callee, arguments); return NULL;
    case RX_R_KERNEL: return rx_run_kernel(run, callee->global, arguments, 0, 0);
    case RX_R_EXTERN: return rx_call_packed(run, callee->string, arguments);
    case RX_R_CLOSURE: {
        rx_run_values bound = {callee->fields + 1, callee->count - 1};
        return rx_call_value(run, callee->fields[0], rx_join_values(run, arguments, bound));
    }
    default:
        return rx_run_fail(run, RX_E_RUN_ARGUMENT, "the callee is %s, which cannot be called",
                           rx_value_description(&run->cx.scratch, callee));
    }
}

/* A lone function may call one that stands earlier in the text. */
static const rx_global *defined_above(const rx_program *program, const rx_global *global) {
    const rx_global *found = global;
    for (uint32_t i = 0; i < program->modules.count; i++) {
        const rx_module *module = program->modules.items[i];
        for (uint32_t k = 0; k < module->globals.count; k++)
            if (module->globals.items[k] == global) return found;
        if (!module->name && module->globals.count &&
            module->globals.items[0]->name == global->name)
            found = module->globals.items[0];
    }
    return global;
}

static rx_run_value *make_named(rx_run *run, rx_run_kind kind, const rx_name *name) {
    rx_run_value *value = rx_new_value(run, kind, 0);
    if (value) value->string = name;
    return value;
}

rx_run_value *rx_run_global(rx_run *run, const rx_global *global) {
    if (global->is_above && run->program && rx_run_spend(run, run->program->modules.count))
        global = defined_above(run->program, global);
    if (global->kind == RX_G_FUNCTION) return make_function(run, global->function, false);
    if (global->kind == RX_G_EXTERN) return make_named(run, RX_R_EXTERN, global->extern_symbol);
    if (!global->kernel)
        return rx_run_fail(run, RX_E_CANNOT_RUN, "`%s` cannot be run, since %s", global->name->text,
                           global->kind == RX_G_ABSENT ? "its definition is not in the text"
                                                       : "Python is never executed");
    rx_run_value *value = rx_new_value(run, RX_R_KERNEL, 0);
    if (value) value->global = global;
    return value;
}

const rx_global *rx_exported_as(rx_run *run, const rx_name *symbol) {
    const rx_module *module = run->module;
    for (uint32_t i = 0; module && i < module->globals.count; i++) {
        const rx_global *global = module->globals.items[i];
        const rx_name *name = NULL;
        if (global->kernel && !global->kernel->is_private) {
            const rx_kexpr *given = rx_k_attr(global->kernel->attrs, "global_symbol");
            name = given && given->kind == RX_K_STRING ? given->name : global->name;
        } else if (global->kind == RX_G_FUNCTION && !global->function->is_private) {
            const rx_attr *given = rx_dict_get(&global->function->attrs, "global_symbol");
            name = given && given->kind == RX_A_STRING ? given->string : global->name;
        }
        if (name == symbol) return rx_run_spend(run, i) ? global : NULL;
    }
    return NULL;
}

/* ---- Expressions */

static rx_run_value *evaluate_field(rx_run *run, const rx_expr *expr) {
    rx_run_value *tuple = rx_run_expr(run, expr->field.tuple);
    return tuple ? rx_field_of(run, tuple, expr->field.index) : NULL;
}

static rx_run_value *evaluate_call(rx_run *run, const rx_expr *expr) {
    const rx_call *call = &expr->call;
    if (!rx_make_up_operands(run, expr)) return NULL;
    const rx_run_builtin *builtin = call->op ? rx_builtin_for(run, call->op) : NULL;
    if (builtin) return rx_invoke_builtin(run, builtin, expr);
    if (call->op) return rx_call_operator(run, expr);
    rx_run_value *callee = rx_run_expr(run, call->callee);
    if (!callee) return NULL;
    rx_run_values arguments = rx_run_exprs(run, call->operands, call->operand_count);
    return arguments.items ? rx_call_value(run, callee, arguments) : NULL;
}

static void start_branch(rx_run *run, const rx_expr *expr) {
    const rx_expr *leaf = expr->branch.condition;
    if (!rx_span_is_empty(leaf->span)) run->place = leaf->span;
    const rx_run_value *condition = rx_run_expr(run, leaf);
    bool holds = false;
    if (condition && rx_read_condition(run, condition, &holds))
        rx_enter_branch(run, holds ? expr->branch.then : expr->branch.otherwise);
}

rx_run_value *rx_run_expr(rx_run *run, const rx_expr *expr) {
    rx_kernel_scalar scalar;
    rx_run_values fields;
    rx_run_value *value;
    switch (expr->kind) {
    case RX_X_VAR: return rx_read_var(run, expr->var);
    case RX_X_GLOBAL: return rx_run_global(run, expr->global);
    case RX_X_CONSTANT:
        return expr->constant->tensor ? rx_borrow_tensor(run, expr->constant->tensor)
                                      : rx_omitted_constant(run, expr);
    case RX_X_SHAPE: return rx_evaluate_shape(run, expr->sinfo->dims, (uint32_t)expr->sinfo->rank);
    case RX_X_PRIM:
        return rx_evaluate_dim(run, expr->sinfo->value, &scalar) ? rx_new_scalar(run, scalar)
                                                                 : NULL;
    case RX_X_STRING: return make_named(run, RX_R_STRING, expr->string);
    case RX_X_EXTERN: return make_named(run, RX_R_EXTERN, expr->string);
    case RX_X_DTYPE:
        if ((value = rx_new_value(run, RX_R_DTYPE, 0))) value->dtype = expr->dtype;
        return value;
    case RX_X_TUPLE:
        fields = rx_run_exprs(run, expr->tuple.fields, expr->tuple.count);
        return fields.items ? rx_new_compound(run, RX_R_TUPLE, fields) : NULL;
    case RX_X_FIELD: return evaluate_field(run, expr);
    case RX_X_CALL: return evaluate_call(run, expr);
    case RX_X_IF: start_branch(run, expr); return NULL;
    case RX_X_FUNCTION: return make_function(run, expr->function, true);
    default: return rx_adopt_fault(run);
    }
}

/* ---- Bodies */

static void go_to(rx_run *run, const rx_binding *binding) {
    run->binding = binding;
    rx_span place = rx_binding_place(binding);
    if (!rx_span_is_empty(place)) run->place = place;
}

static rx_run_value *evaluate_as(rx_run *run, const rx_expr *expr, const rx_sinfo *annotation) {
    return rx_make_up_annotated(run, expr, annotation) ? rx_run_expr(run, expr) : NULL;
}

static bool check_cast(rx_run *run, const rx_binding *binding, const rx_run_value *value) {
    rx_value_match match = {value, binding->var->sinfo, .label = "the value"};
    if (binding->value->kind == RX_X_VAR && !binding->value->var->is_generated)
        match.name = binding->value->var->name;
    return rx_match_values(run, RX_E_RUN_CAST, &match, 1);
}

static void finish_binding(rx_run *run, rx_run_value *value) {
    rx_activation *top = run->top;
    const rx_binding *binding = top->binding;
    rx_frame_slot *slot = rx_frame_slot_of(top->frame->layout, binding->var);
    go_to(run, binding);
    if (binding->is_match_cast && !check_cast(run, binding, value)) return;
    if (!rx_bind_slot(run, slot, value)) return;
    slot->cost.operations += run->cost.operations - top->cost_before.operations;
    slot->cost.traffic += run->cost.traffic - top->cost_before.traffic;
    for (const rx_frame_slot *dying = slot->first_dying; dying; dying = dying->next_dying)
        rx_store_slot(run, dying, NULL);
    top->binding = rx_next_binding(binding);
}

/* The result of the body on top, which it leaves. The caller releases it. */
static rx_run_value *finish_body(rx_run *run) {
    const rx_activation *top = run->top;
    const rx_function *function = top->frame->layout->function;
    run->binding = NULL;
    if (!rx_span_is_empty(top->body->result_statement)) run->place = top->body->result_statement;
    const rx_sinfo *declared = top->is_call ? function->result : top->caller->binding->var->sinfo;
    rx_run_value *result = evaluate_as(run, top->body->result, declared);
    rx_value_match match = {result, function->result, .label = "the result"};
    if (!result || (top->is_call && !rx_match_values(run, RX_E_RUN_CAST, &match, 1))) return NULL;
    rx_retain(result);
    rx_leave_body(run);
    return result;
}

static rx_run_value *interpret(rx_run *run) {
    rx_arena_mark mark = rx_arena_save(&run->cx.scratch);
    while (!run->has_stopped && rx_run_spend(run, WORK_PER_BINDING) && rx_charge_context(run)) {
        rx_release_temporaries(run);
        rx_arena_restore(&run->cx.scratch, mark);
        rx_activation *top = run->top;
        if (top->binding) {
            go_to(run, top->binding);
            top->cost_before = run->cost;
            rx_run_value *value = evaluate_as(run, top->binding->value, top->binding->var->sinfo);
            if (value) finish_binding(run, value);
            continue;
        }
        rx_run_value *result = finish_body(run);
        if (!result || !run->top) return result;
        finish_binding(run, result);
        rx_release_value(run, result);
    }
    return NULL;
}

rx_run_value *rx_run_entry(rx_run *run, const rx_global *entry, rx_run_values inputs) {
    run->place = entry->name_span;
    rx_run_value *callee = rx_run_global(run, entry), *result = NULL;
    if (!callee) return NULL;
    rx_call_value(run, callee, inputs);
    if (run->has_stopped) return NULL;
    if (callee->kind == RX_R_FUNCTION)
        result = interpret(run);
    else if ((result = rx_new_compound(run, RX_R_TUPLE, inputs)))
        rx_retain(result);
    return result && (run->options.is_dry || rx_require_written(run, result, "the result")) ? result
                                                                                            : NULL;
}
