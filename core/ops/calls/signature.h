/* Matching arguments against the signature of a function or a kernel. */
#ifndef RX_OPS_CALLS_SIGNATURE_H
#define RX_OPS_CALLS_SIGNATURE_H
#include "ops/rule.h"
#include "sinfo/relate.h"

/* The StructInfo that an argument is matched by: poison, which fits all, for an omitted constant.
 */
const rx_sinfo *rx_argument_sinfo(rx_context *cx, const rx_expr *argument);

/* The parameter of a kernel at `index`, or NULL if the callee is no kernel. */
const rx_kparam *rx_kernel_param(const rx_expr *callee, uint32_t index);

/* Whether TVM too rejects the arguments of a call, which were matched against `signature`. */
rx_basis rx_mismatch_basis(rx_context *cx, const rx_call_match *match, const rx_sinfo *signature,
                           const rx_sinfo *const *arguments);

/* The message for `argument`, which clashes with parameter `index` of `callee`. */
const char *rx_mismatch_text(rx_context *cx, const rx_expr *callee, uint32_t index,
                             const char *argument, const rx_clash *clash);

/* Points from a diagnostic, if there is one, to that parameter and to the origin of the argument's
 * dimension. With an index past the parameters it points to the callee. */
void rx_relate_parameter(rx_context *cx, rx_diag *diag, const rx_expr *callee, uint32_t index,
                         const rx_expr *argument_or_null, const rx_clash *clash);

/* Checks `inplace_indices` against the number of arguments. */
bool rx_check_in_place_indices(rx_infer *in, uint32_t argument_count);

/* What the call declares. One result is itself, and any other number of them is a Tuple. */
const rx_sinfo *rx_declared_result(rx_infer *in);

/* Checks that each item of `out_sinfo` is of this kind and has its dimensions written out. */
bool rx_check_outputs(rx_infer *in, rx_sinfo_kind kind);

#endif
