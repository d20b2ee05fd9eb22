#include "ir/visit.h"

bool rx_skip_value(void *state, const rx_binding *binding) {
    (void)state, (void)binding;
    return false;
}

void rx_visit_shape_vars(const rx_visitor *visitor, const rx_sinfo *sinfo) {
    if (sinfo->shape_var) visitor->shape_var(visitor->state, sinfo->shape_var);
    for (uint32_t i = 0; i < sinfo->count; i++) rx_visit_sinfo(visitor, sinfo->fields[i]);
    if (sinfo->result) rx_visit_sinfo(visitor, sinfo->result);
}

static bool reads_leaves(const rx_visitor *visitor) {
    return visitor->use || visitor->leaf || visitor->shape_var;
}

static void visit_attr(const rx_visitor *visitor, const rx_attr *attr) {
    if (attr->kind == RX_A_EXPR) rx_visit_expr(visitor, attr->expr);
    if (attr->kind == RX_A_SINFO) rx_visit_sinfo(visitor, attr->sinfo);
    if (!rx_attr_is_sequence(attr) && attr->kind != RX_A_DICT) return;
    for (uint32_t i = 0; i < attr->count; i++) visit_attr(visitor, &attr->items[i]);
}

static void visit_leaves(const rx_visitor *visitor, rx_expr *const *leaves, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const rx_expr *leaf = leaves[i];
        if (leaf->kind == RX_X_POISON || leaf->kind > RX_X_TUPLE) {
            rx_visit_expr(visitor, leaf);
            continue;
        }
        if (visitor->leaf) visitor->leaf(visitor->state, leaf);
        if (leaf->kind == RX_X_VAR && visitor->use) visitor->use(visitor->state, leaf->var);
        if (leaf->kind == RX_X_TUPLE) visit_leaves(visitor, leaf->tuple.fields, leaf->tuple.count);
    }
}

static void visit_call(const rx_visitor *visitor, const rx_call *call) {
    if (call->callee) visit_leaves(visitor, &call->callee, 1);
    visit_leaves(visitor, call->operands, call->operand_count);
    for (uint32_t i = 0; i < call->attr_count; i++) visit_attr(visitor, &call->attrs[i].value);
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++)
        rx_visit_sinfo(visitor, call->sinfo_args[i]);
}

void rx_visit_expr(const rx_visitor *visitor, const rx_expr *expr) {
    if (expr->kind == RX_X_FUNCTION) {
        rx_visit_function(visitor, expr->function);
    } else if (expr->kind == RX_X_IF) {
        rx_visit_expr(visitor, expr->branch.condition);
        rx_visit_body(visitor, expr->branch.then);
        rx_visit_body(visitor, expr->branch.otherwise);
    } else if (!reads_leaves(visitor)) {
        return;
    } else if (expr->kind == RX_X_CALL || expr->kind == RX_X_POISON) {
        visit_call(visitor, &expr->call);
    } else {
        visit_leaves(visitor, expr->kind == RX_X_FIELD ? &expr->field.tuple : (rx_expr **)&expr, 1);
    }
}

void rx_visit_binding(const rx_visitor *visitor, const rx_binding *binding) {
    bool enters = !visitor->enter_binding || visitor->enter_binding(visitor->state, binding);
    if (enters && (reads_leaves(visitor) || rx_expr_holds_body(binding->value))) {
        rx_visit_expr(visitor, binding->value);
        rx_visit_sinfo(visitor, binding->var->sinfo);
    }
    if (visitor->binding) visitor->binding(visitor->state, binding);
}

void rx_visit_body(const rx_visitor *visitor, const rx_body *body) {
    if (visitor->enter_body) visitor->enter_body(visitor->state, body);
    for (const rx_block *block = body->first; block; block = block->next) {
        if (visitor->enter_block) visitor->enter_block(visitor->state, block);
        for (const rx_binding *binding = block->first; binding; binding = binding->next)
            rx_visit_binding(visitor, binding);
    }
    rx_visit_expr(visitor, body->result);
    if (visitor->leave_body) visitor->leave_body(visitor->state, body);
}

void rx_visit_function(const rx_visitor *visitor, const rx_function *function) {
    if (visitor->enter_function) visitor->enter_function(visitor->state, function);
    if (reads_leaves(visitor)) {
        for (uint32_t i = 0; i < function->param_count; i++)
            rx_visit_sinfo(visitor, function->params[i]->sinfo);
        rx_visit_sinfo(visitor, function->result);
        visit_attr(visitor, &function->attrs);
    }
    rx_visit_body(visitor, &function->body);
    if (visitor->leave_function) visitor->leave_function(visitor->state, function);
}

void rx_visit_module(const rx_visitor *visitor, const rx_module *module) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_function *function = module->globals.items[i]->function;
        if (function) rx_visit_function(visitor, function);
    }
}

static bool body_has_binding(const rx_body *body, rx_binding_test test) {
    RX_EACH_BINDING(binding, body) {
        const rx_expr *value = binding->value;
        if (test(binding) ||
            (value->kind == RX_X_FUNCTION && body_has_binding(&value->function->body, test)) ||
            (value->kind == RX_X_IF && (body_has_binding(value->branch.then, test) ||
                                        body_has_binding(value->branch.otherwise, test))))
            return true;
    }
    return false;
}

bool rx_function_has_binding(const rx_function *function, rx_binding_test test) {
    return body_has_binding(&function->body, test);
}

bool rx_module_has_binding(const rx_module *module, rx_binding_test test) {
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_function *function = module->globals.items[i]->function;
        if (function && rx_function_has_binding(function, test)) return true;
    }
    return false;
}

const rx_expr *rx_operand_at(const rx_expr *expr, uint32_t index) {
    switch (expr->kind) {
    case RX_X_TUPLE: return index < expr->tuple.count ? expr->tuple.fields[index] : NULL;
    case RX_X_FIELD: return index == 0 ? expr->field.tuple : NULL;
    case RX_X_FUNCTION: return index == 0 ? expr->function->body.result : NULL;
    case RX_X_IF:
        if (index == 0) return expr->branch.condition;
        if (index > 2) return NULL;
        return (index == 1 ? expr->branch.then : expr->branch.otherwise)->result;
    case RX_X_POISON:
    case RX_X_CALL:
        if (expr->call.callee && index-- == 0) return expr->call.callee;
        return index < expr->call.operand_count ? expr->call.operands[index] : NULL;
    default: return NULL;
    }
}
