#include "print/printer.h"

static void visit_body(rx_printer *p, const rx_body *body, rx_body_visitor visit, void *state) {
    visit(p, body, state);
    for (const rx_block *block = body->first; block; block = block->next) {
        for (const rx_binding *binding = block->first; binding; binding = binding->next) {
            const rx_expr *value = binding->value;
            if (value->kind == RX_X_FUNCTION) visit_body(p, &value->function->body, visit, state);
            if (value->kind != RX_X_IF) continue;
            visit_body(p, value->branch.then, visit, state);
            visit_body(p, value->branch.otherwise, visit, state);
        }
    }
}

void rx_visit_bodies(rx_printer *p, rx_body_visitor visit, void *state) {
    for (uint32_t i = 0; i < p->module->globals.count; i++) {
        const rx_global *global = p->module->globals.items[i];
        if (global->kind == RX_G_FUNCTION) visit_body(p, &global->function->body, visit, state);
    }
}
