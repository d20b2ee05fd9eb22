/* Which members of a module name which others. Any mention counts as a call. */
#ifndef RX_IR_CALL_GRAPH_H
#define RX_IR_CALL_GRAPH_H
#include "ir/module.h"

typedef struct rx_call_node {
    const rx_global *global;
    RX_VEC(struct rx_call_node *) callees; /* one for each mention */
    uint32_t caller_count;                 /* mentions of it */
    uint32_t index;                        /* in the module */
    bool is_recursive;                     /* it lies on a cycle */
} rx_call_node;

typedef struct {
    rx_call_node *nodes;  /* in the module's order */
    rx_call_node **order; /* callees before their callers, apart from cycles */
    uint32_t count;
    rx_map by_name;
} rx_call_graph;

rx_call_graph rx_call_graph_of(rx_context *cx, rx_arena *arena, const rx_module *module);

/* NULL if the module has no member of that name. */
static inline rx_call_node *rx_call_node_of(const rx_call_graph *graph, const rx_name *name) {
    return rx_map_get(&graph->by_name, name);
}

#endif
