/* A kernel's syntax tree in another dialect. Its body is unchecked, so each construct is
 * recognized by its own spelling. */
#ifndef RX_PRINT_RESPELL_H
#define RX_PRINT_RESPELL_H
#include "ir/module.h"
#include "syntax/tree.h"

/* Fill in the first five fields. */
typedef struct {
    rx_context *cx;
    rx_arena *arena; /* for new nodes, whose spans are empty */
    const char *text;
    rx_dialect from, to;
    /* The last `moved_count` parameters go to the index `moved_position`. */
    uint32_t moved_position, moved_count;
    /* Set by the call: the names that the result expects to be TypeVars. */
    RX_VEC(const rx_name *) type_vars;
} rx_respelling;

/* The result shares nodes with `def`, and is `def` itself if nothing changes. Kernels that differ
 * only in their dialect come out alike in 0.25, but for the names of their handles. */
const rx_node *rx_respell_kernel(rx_respelling *job, const rx_node *def);

#endif
