#include "query/walk.h"

void rx_visit_bindings(const rx_body *body, rx_binding_visitor visit, void *state) {
    for (const rx_block *block = body->first; block; block = block->next) {
        for (const rx_binding *binding = block->first; binding; binding = binding->next) {
            const rx_expr *value = binding->value;
            if (value->kind == RX_X_IF) {
                rx_visit_bindings(value->branch.then, visit, state);
                rx_visit_bindings(value->branch.otherwise, visit, state);
            } else if (value->kind == RX_X_FUNCTION) {
                rx_visit_bindings(&value->function->body, visit, state);
            }
            visit(state, binding);
        }
    }
}

void rx_visit_program(const rx_program *program, rx_span within, rx_binding_visitor visit,
                      void *state) {
    for (uint32_t m = 0; m < program->modules.count; m++) {
        const rx_module *module = program->modules.items[m];
        for (uint32_t g = 0; g < module->globals.count; g++) {
            const rx_global *global = module->globals.items[g];
            if (global->function && rx_spans_touch(global->span, within))
                rx_visit_bindings(&global->function->body, visit, state);
        }
    }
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

void rx_visit_uses(const rx_expr *expr, rx_use_visitor visit, void *state) {
    if (expr->kind == RX_X_VAR) visit(state, expr);
    const rx_expr *operand;
    for (uint32_t i = 0; (operand = rx_operand_at(expr, i)); i++)
        rx_visit_uses(operand, visit, state);
}
