/* Tidying that other passes do as one of their steps. Each may be called between the rewrites of
 * any pass, and gives the next version of the member. Without a `run` it makes no remarks. */
#ifndef RX_PASSES_TIDY_TIDY_H
#define RX_PASSES_TIDY_TIDY_H
#include "passes/pass.h"

/* The first half of CanonicalizeBindings, and all of it. */
const rx_global *rx_canonicalize_symbols(rx_ir_rewriter *rw, const rx_global *global,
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

#endif
