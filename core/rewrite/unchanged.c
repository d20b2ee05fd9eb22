/* Whether a pass moved, added, removed or renamed anything. */
#include "ir/visit.h"
#include "rewrite/steps.h"

static bool same_var(const rx_var *copy, const rx_var *input) {
    return copy->origin == input && copy->name == input->name &&
           copy->is_dataflow == input->is_dataflow;
}

static bool same_body(const rx_body *copy, const rx_body *input);

static bool same_binding(const rx_binding *copy, const rx_binding *input) {
    const rx_expr *a = copy->value, *b = input->value;
    if (!same_var(copy->var, input->var) || copy->block->is_dataflow != input->block->is_dataflow ||
        a->kind != b->kind)
        return false;
    if (a->kind == RX_X_FUNCTION) return rx_has_same_form(a->function, b->function);
    return a->kind != RX_X_IF || (same_body(a->branch.then, b->branch.then) &&
                                  same_body(a->branch.otherwise, b->branch.otherwise));
}

static bool same_body(const rx_body *copy, const rx_body *input) {
    const rx_binding *next = rx_first_binding(copy);
    RX_EACH_BINDING(binding, input) {
        if (!next || !same_binding(next, binding)) return false;
        next = rx_next_binding(next);
    }
    return !next;
}

bool rx_has_same_form(const rx_function *copy, const rx_function *input) {
    if (copy->name != input->name || copy->param_count != input->param_count ||
        copy->is_pure != input->is_pure || copy->is_private != input->is_private)
        return false;
    for (uint32_t i = 0; i < input->param_count; i++) {
        if (!same_var(copy->params[i], input->params[i])) return false;
    }
    return same_body(&copy->body, &input->body);
}
