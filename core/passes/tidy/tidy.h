/* Tidying that other passes do as one of their steps. Each may be called between the rewrites of
 * any pass, and gives the next version of the member. Without a `run` it makes no remarks. */
#ifndef RX_PASSES_TIDY_TIDY_H
#define RX_PASSES_TIDY_TIDY_H
#include "ir/call_graph.h"
#include "passes/pass.h"

/* The two halves of CanonicalizeBindings, in order, and both together. */
const rx_global *rx_canonicalize_symbols(rx_ir_rewriter *rw, const rx_global *global,
                                         rx_pass_run *run_or_null);
const rx_global *rx_canonicalize_variables(rx_ir_rewriter *rw, const rx_global *global,
                                           rx_pass_run *run_or_null);
const rx_global *rx_canonicalize_member(rx_ir_rewriter *rw, const rx_global *global,
                                        rx_pass_run *run_or_null);

/* Whether those may make known what was not. A pass that calls them then `has_specialized`. */
bool rx_canonical_form_may_specialize(const rx_module *module);

/* A `visit_binding` for a pass that replaces symbols. As in TVM, a cast whose StructInfo has
 * changed gives the call that it holds a binding of its own. */
void rx_unnest_retyped_cast(rx_ir_rewriter *rw, const rx_binding *binding);

/* Removes the bindings that nothing reads, apart from casts and those with effects. `writers`
 * is from rx_find_writers. */
const rx_global *rx_remove_unused_bindings(rx_ir_rewriter *rw, const rx_global *global,
                                           rx_map writers, rx_pass_run *run_or_null);

/* Calls `rewrite` on each Relax function that `is_reached` marks, by its index in `graph`, and then
 * marks and rewrites all that the new versions still name. */
void rx_rewrite_reachable(rx_ir_rewriter *rw, const rx_call_graph *graph, bool *is_reached,
                          const rx_global *(*rewrite)(rx_ir_rewriter *rw, const rx_global *global));

/* rx_rewrite_member, with another state for the hooks than the rewriter's own. */
const rx_global *rx_rewrite_member_with(rx_ir_rewriter *rw, const rx_global *global,
                                        const rx_rewrite_hooks *hooks, void *state);

#endif
