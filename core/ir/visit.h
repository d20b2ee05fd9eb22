/* Walking the IR. */
#ifndef RX_IR_VISIT_H
#define RX_IR_VISIT_H
#include "ir/module.h"

/* The bindings of one body in order, across its blocks and without those nested in them. */
static inline rx_binding *rx_first_binding(const rx_body *body) {
    return body->first ? body->first->first : NULL;
}

static inline rx_binding *rx_next_binding(const rx_binding *binding) {
    if (binding->next) return binding->next;
    return binding->block->next ? binding->block->next->first : NULL;
}

#define RX_EACH_BINDING(name, body)                                                                \
    for (const rx_binding *(name) = rx_first_binding(body); (name); (name) = rx_next_binding(name))

typedef void (*rx_var_visitor)(void *state, const rx_var *var);

/* A walk goes in the order of evaluation. Any callback may be NULL. */
typedef struct {
    void *state;
    void (*enter_function)(void *state, const rx_function *function);
    void (*leave_function)(void *state, const rx_function *function);
    void (*enter_body)(void *state, const rx_body *body);
    void (*leave_body)(void *state, const rx_body *body);
    void (*enter_block)(void *state, const rx_block *block);
    /* Before its value. False skips that: its leaves, its branches or its local function. */
    bool (*enter_binding)(void *state, const rx_binding *binding);
    void (*binding)(void *state, const rx_binding *binding); /* after its value */
    /* Each leaf that is read: as an operand, a result or an attribute, or as a field of such. */
    void (*leaf)(void *state, const rx_expr *leaf);
    rx_var_visitor use; /* each such leaf that is a variable */
    /* Each mention of a variable as a tensor's shape, where StructInfo is declared. */
    rx_var_visitor shape_var;
} rx_visitor;

/* As `enter_binding`, it keeps a walk out of what is nested. */
bool rx_skip_value(void *state, const rx_binding *binding);

void rx_visit_module(const rx_visitor *visitor, const rx_module *module);

static inline bool rx_expr_holds_body(const rx_expr *expr) {
    return expr->kind == RX_X_IF || expr->kind == RX_X_FUNCTION;
}

void rx_visit_function(const rx_visitor *visitor, const rx_function *function);
void rx_visit_body(const rx_visitor *visitor, const rx_body *body);
void rx_visit_binding(const rx_visitor *visitor, const rx_binding *binding);
void rx_visit_expr(const rx_visitor *visitor, const rx_expr *expr);
void rx_visit_shape_vars(const rx_visitor *visitor, const rx_sinfo *sinfo);

static inline void rx_visit_sinfo(const rx_visitor *visitor, const rx_sinfo *sinfo) {
    if (sinfo->has_shape_var && visitor->shape_var) rx_visit_shape_vars(visitor, sinfo);
}

/* Whether `test` holds for any binding, in branches and local functions too. */
typedef bool (*rx_binding_test)(const rx_binding *binding);
bool rx_function_has_binding(const rx_function *function, rx_binding_test test);
bool rx_module_has_binding(const rx_module *module, rx_binding_test test);

/* Enough to size a table by. */
static inline uint32_t rx_count_variables(const rx_function *function) {
    return function->param_count + function->binding_count;
}

/* The leaves that give an expression its value, one for each index until NULL. Those of an If are
 * its condition and the results of its branches; that of a function is its result. */
const rx_expr *rx_operand_at(const rx_expr *expr, uint32_t index);

#endif
