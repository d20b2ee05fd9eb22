/* Which functions of a module call which, from the syntax tree: what must be known of a function
 * before any body is read. To name a function counts as calling it. */
#ifndef RX_CHECK_CALLS_H
#define RX_CHECK_CALLS_H
#include "check/checker.h"

typedef struct rx_call_graph_node {
    RX_VEC(struct rx_call_graph_node *) callers; /* from outside their dataflow blocks */
    bool is_called;
    bool is_relax;
    bool has_effects; /* it makes an impure call, or calls a function that has effects */
} rx_call_graph_node;

/* A map from each member's name to its rx_call_graph_node. `module` is a CLASS or a DEF. */
rx_map rx_build_call_graph(rx_checker *ck, const rx_node *module);

#endif
