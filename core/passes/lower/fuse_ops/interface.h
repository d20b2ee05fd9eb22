/* What passes into the function of a group. */
#ifndef RX_PASSES_LOWER_FUSE_OPS_INTERFACE_H
#define RX_PASSES_LOWER_FUSE_OPS_INTERFACE_H
#include "passes/analysis/free_symbols.h"
#include "passes/lower/fuse_ops/graph.h"

/* A parameter, or the result of a member. */
typedef struct {
    const rx_expr *argument; /* of a parameter, in the input: a leaf, or a field of a tuple */
    const rx_name *name;     /* NULL for `param_0` and so on */
    uint32_t number;         /* in that name */
    rx_expr *use;            /* in the function, once that is built */
} rx_group_value;

typedef struct {
    RX_VEC(rx_group_value *) params;
    rx_map values;
    /* Its `env` has the symbols of the parameters; those `found` come as parameters too. */
    rx_free_symbols symbols;
} rx_group_interface;

rx_group_interface rx_interface_of(rx_context *cx, rx_arena *arena, const rx_fusion_group *group);

/* The value that a member's operand stands for. NULL for a literal that stays in place. */
rx_group_value *rx_value_of_leaf(rx_context *cx, const rx_group_interface *interface,
                                 const rx_expr *leaf);

/* A parameter, if the member only takes a field of a tuple from outside the group. */
static inline rx_group_value *rx_value_of_member(const rx_group_interface *interface,
                                                 const rx_fusion_node *member) {
    return rx_map_get(&interface->values, member->binding->var);
}

/* The inputs of a member's kernel, or the tuple that it takes a field of. */
rx_expr *const *rx_member_operands(const rx_fusion_node *member, uint32_t *count);

#endif
