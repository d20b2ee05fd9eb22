/* What stands at an offset. */
#ifndef RX_QUERY_PLACE_H
#define RX_QUERY_PLACE_H
#include "ir/module.h"

/* From the outside in. Each is NULL where there is none. */
typedef struct {
    const rx_module *module;
    const rx_global *global;
    const rx_function *function; /* the innermost */
    /* The parameter, or the variable of the innermost binding: within a nested call, the one that
     * normalization made for it. */
    const rx_var *var;
    const rx_expr *expr; /* the innermost */
} rx_place;

rx_place rx_place_at(const rx_program *program, uint32_t offset);

/* Whether a cursor is in `span`, or goes on with it: no line between them, nor the cursor's, is
 * indented by less than `indentation`. */
bool rx_continues(const char *text, rx_span span, uint32_t indentation, uint32_t offset);

/* The same for a compound statement, whose lines are indented more than its first. */
bool rx_is_inside(const char *text, rx_span statement, uint32_t offset);

/* The name at `offset`, or NULL. */
const rx_reference *rx_reference_at(const rx_program *program, uint32_t offset);
const rx_name *rx_reference_name(const rx_reference *reference);
/* Where what it names is defined. */
rx_span rx_definition_span(const rx_reference *reference);

/* Whether normalization made it, or it stands for a statement that is only an expression. */
static inline bool rx_is_nameless(const rx_var *var) {
    return var->binding && (var->is_generated || rx_span_is_empty(var->span));
}

/* A parameter with its annotation. */
rx_span rx_parameter_span(const char *text, const rx_function *function, uint32_t index);

/* The text that a binding stands for: its statement, or the sub-expression that was nested. */
rx_span rx_binding_span(const rx_binding *binding);

#endif
