/* Makes an expression that is read later stand on its own: import aliases become the usual names,
 * and constants from above the module become their values. */
#ifndef RX_CHECK_RESOLVE_H
#define RX_CHECK_RESOLVE_H
#include "check/checker.h"

/* Changes the tree in place, and gives it back. */
const rx_node *rx_resolve_names(rx_checker *ck, const rx_node *tree);

uint32_t rx_tree_size(const rx_node *tree);

#endif
