#include "ir/uses.h"

#include "ir/visit.h"

static void count(rx_uses *uses, const void *target) {
    rx_map_place(uses->arena, &uses->counts, target)->number++;
}

static void count_leaf(void *uses, const rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR) count(uses, leaf->var);
    if (leaf->kind == RX_X_GLOBAL) count(uses, leaf->global);
}

static void count_shape_var(void *uses, const rx_var *var) { count(uses, var); }

static rx_visitor counter(rx_uses *uses) {
    return (rx_visitor){uses, .leaf = count_leaf, .shape_var = count_shape_var};
}

void rx_count_uses(rx_uses *uses, const rx_function *function) {
    rx_visitor visitor = counter(uses);
    rx_map_reserve(uses->arena, &uses->counts, rx_count_variables(function));
    rx_visit_function(&visitor, function);
}

void rx_count_module_uses(rx_uses *uses, const rx_module *module) {
    rx_visitor visitor = counter(uses);
    rx_visit_module(&visitor, module);
}
