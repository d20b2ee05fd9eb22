/* Comments, which ride on the nodes that they describe. */
#ifndef RX_IR_COMMENTS_H
#define RX_IR_COMMENTS_H
#include "support/name.h"

/* Those of one statement. Each is NULL, or lines that start with `#` and end with a line break. A
 * node without any holds NULL for the whole. */
typedef struct {
    const char *above;
    const char *beside; /* one line, after the code */
    const char *below;
} rx_node_comments;

/* Those of `n = T.int64()` or `cls = Module`, for which the IR has no node. */
typedef struct {
    const rx_name *name;
    rx_node_comments comments;
} rx_declaration_comments;

/* `own` with the lines of another statement's comments put above it, or below. Any may be NULL. */
const rx_node_comments *rx_comments_under(rx_arena *arena, const rx_node_comments *own,
                                          const rx_node_comments *earlier);
const rx_node_comments *rx_comments_over(rx_arena *arena, const rx_node_comments *own,
                                         const rx_node_comments *later);

#endif
