/* Which members of a module a pass works on. */
#ifndef RX_PASSES_MEMBERS_H
#define RX_PASSES_MEMBERS_H
#include "ir/call_graph.h"
#include "ir/members.h"
#include "passes/pass.h"

/* The member that an argument names. If there is none, or `needs_function` and it is no Relax
 * function, that is reported and the result is NULL. */
const rx_global *rx_named_member(rx_pass_run *run, const rx_name *name, bool needs_function);

/* Whether code outside the module may call it. A lone function counts, even a private one. */
bool rx_is_exposed(const rx_module *module, const rx_global *global);

/* The Relax functions in the order of their names, in which TVM numbers what it adds for them. */
rx_members rx_functions_by_name(rx_arena *arena, const rx_module *module);

/* Calls `rewrite` on each Relax function that `is_reached` marks, by its index in `graph`, and then
 * marks and rewrites all that the new versions still name. */
void rx_rewrite_reachable(rx_ir_rewriter *rw, const rx_call_graph *graph, bool *is_reached,
                          const rx_global *(*rewrite)(rx_ir_rewriter *rw, const rx_global *global));

#endif
