/* Building syntax trees, for the two steps of respelling a kernel. */
#ifndef RX_PRINT_REWRITE_H
#define RX_PRINT_REWRITE_H
#include "print/respell.h"

/* Links `first` and `second`, which may be NULL, as its children. */
rx_node *rx_node_new(rx_respelling *job, rx_node_kind kind, const char *name, rx_node *first,
                     rx_node *second);
/* `T.name` */
rx_node *rx_node_tir(rx_respelling *job, const char *name);
/* It has no sibling, and shares its children. */
rx_node *rx_node_copy(rx_respelling *job, const rx_node *node);

/* The `name` of `T.name` or `Ts.name`, or NULL. */
static inline const rx_name *rx_tir_name(const rx_node *node) {
    if (node->kind != RX_N_ATTRIBUTE || node->first->kind != RX_N_NAME) return NULL;
    const rx_name *base = node->first->name;
    return rx_name_is(base, "T") || rx_name_is(base, "Ts") ? node->name : NULL;
}

static inline bool rx_calls_tir(const rx_node *node, const char *name) {
    const rx_name *callee = node->kind == RX_N_CALL ? rx_tir_name(node->first) : NULL;
    return callee && rx_name_is(callee, name);
}

/* buffers.c: spells the symbolic dimensions of buffer parameters, and moves scalar ones. */
const rx_node *rx_respell_signature(rx_respelling *job, const rx_node *def);

#endif
