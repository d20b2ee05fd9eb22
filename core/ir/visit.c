#include "ir/visit.h"

bool rx_skip_value(void *state, const rx_binding *binding) {
    (void)state, (void)binding;
    return false;
}

void rx_visit_sinfo(const rx_visitor *visitor, const rx_sinfo *sinfo) {
    if (!sinfo->has_shape_var || !visitor->shape_var) return;
    if (sinfo->shape_var) visitor->shape_var(visitor->state, sinfo->shape_var);
    for (uint32_t i = 0; i < sinfo->count; i++) rx_visit_sinfo(visitor, sinfo->fields[i]);
    if (sinfo->result) rx_visit_sinfo(visitor, sinfo->result);
}

static bool reads_leaves(const rx_visitor *visitor) { return visitor->leaf || visitor->shape_var; }

static void visit_attr(const rx_visitor *visitor, const rx_attr *attr) {
    if (attr->kind == RX_A_EXPR) rx_visit_expr(visitor, attr->expr);
    if (attr->kind == RX_A_SINFO) rx_visit_sinfo(visitor, attr->sinfo);
    if (!rx_attr_is_sequence(attr) && attr->kind != RX_A_DICT) return;
    for (uint32_t i = 0; i < attr->count; i++) visit_attr(visitor, &attr->items[i]);
}

/* Most operands have no parts, and go straight to the callback. */
static void visit_operands(const rx_visitor *visitor, rx_expr *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const rx_expr *operand = operands[i];
        if (operand->kind == RX_X_POISON || operand->kind >= RX_X_TUPLE)
            rx_visit_expr(visitor, operand);
        else if (visitor->leaf)
            visitor->leaf(visitor->state, operand);
    }
}

static void visit_call(const rx_visitor *visitor, const rx_call *call) {
    if (call->callee) rx_visit_expr(visitor, call->callee);
    visit_operands(visitor, call->operands, call->operand_count);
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
    } else if (expr->kind == RX_X_FIELD) {
        rx_visit_expr(visitor, expr->field.tuple);
    } else {
        if (visitor->leaf) visitor->leaf(visitor->state, expr);
        if (expr->kind == RX_X_TUPLE)
            visit_operands(visitor, expr->tuple.fields, expr->tuple.count);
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

typedef struct {
    bool (*test)(const rx_binding *binding);
    bool is_found;
} search;

static bool try_binding(void *state, const rx_binding *binding) {
    search *s = state;
    s->is_found = s->is_found || s->test(binding);
    return !s->is_found;
}

bool rx_function_has_binding(const rx_function *function, bool (*test)(const rx_binding *binding)) {
    search s = {test, false};
    rx_visit_function(&(rx_visitor){&s, .enter_binding = try_binding}, function);
    return s.is_found;
}

uint32_t rx_count_variables(const rx_function *function) {
    uint32_t count = function->param_count;
    RX_EACH_BINDING(binding, &function->body) count++;
    return count;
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
