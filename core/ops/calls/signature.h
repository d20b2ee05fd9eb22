/* Matching arguments against the signature of a function or a kernel. */
#ifndef RX_OPS_CALLS_SIGNATURE_H
#define RX_OPS_CALLS_SIGNATURE_H
#include "ops/demand.h"
#include "sinfo/relate.h"

/* The StructInfo that an argument is matched by: poison, which fits all, for an omitted constant.
 */
const rx_sinfo *rx_argument_sinfo(rx_context *cx, const rx_expr *argument);

/* The PARAM of a kernel at `index`, or NULL if the callee is no kernel. */
const rx_node *rx_kernel_param(const rx_expr *callee, uint32_t index);

/* Whether TVM accepts the arguments of a rejected call, which were matched against `signature`. */
bool rx_tvm_accepts_arguments(rx_context *cx, const rx_call_match *match, const rx_sinfo *signature,
                              const rx_sinfo *const *arguments);

/* The message for `argument`, which clashes with parameter `index` of `callee`. */
const char *rx_mismatch_text(rx_context *cx, const rx_expr *callee, uint32_t index,
                             const char *argument, const rx_clash *clash);

/* Points from a diagnostic, if there is one, to that parameter and to the origin of the argument's
 * dimension. With an index past the parameters it points to the callee. */
void rx_relate_parameter(rx_context *cx, rx_diag *diag, const rx_expr *callee, uint32_t index,
                         const rx_expr *argument_or_null, const rx_clash *clash);

/* Checks `inplace_indices`, the parameter `param`, against the numbers of arguments and results. */
bool rx_check_in_place_indices(rx_infer *in, int param, uint32_t argument_count);

/* One result is itself, and any other number of them is a Tuple. */
const rx_sinfo *rx_declared_result(rx_infer *in, int param);

/* The number of items of an RX_P_SINFOS, which may be None. */
static inline uint32_t rx_declared_count(const rx_infer *in, int param) {
    return rx_given(in, param) ? in->args[param].count : 0;
}

/* After a fault in what a call declares, its result is poison and not what it declares. */
static inline void rx_poison_argument(rx_infer *in, int param) {
    in->args[param].kind = RX_V_POISON;
}

/* Checks that each item of an `out_sinfo` is of this kind and has its dimensions written out. */
bool rx_check_outputs(rx_infer *in, int param, rx_sinfo_kind kind);

/* Replaces the usual spelling of `sinfo_args`, which is last, by that of `out_sinfo`. */
void rx_spell_outputs(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                      rx_call_spelling *out);

#endif
