/* The JSON graph that `tvm.ir.save_json` writes, in its layouts before and since TVM 0.22, as far
 * as constants need it. */
#ifndef RX_CHECK_SAVED_GRAPH_H
#define RX_CHECK_SAVED_GRAPH_H
#include "ir/expr.h"

typedef struct rx_saved_graph rx_saved_graph;

/* NULL if it is not such a graph. It reports nothing. */
rx_saved_graph *rx_read_saved_graph(rx_context *cx, const rx_name *text);

/* The StructInfo of the constant at that table and index, or NULL. It fills in the data. */
const rx_sinfo *rx_saved_constant(rx_context *cx, rx_saved_graph *graph, rx_constant *constant);

#endif
