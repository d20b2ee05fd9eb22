/* Calls in destination-passing style: the caller allocates the outputs, and the callee fills them.
 */
#include "ops/calls/kernel_match.h"
#include "ops/kernel_call.h"

enum { SCALARS = RX_KERNEL_ARGS + 1 }; /* among the operands of a call */
/* What the kernel sees of each tensor. */
enum { LOCAL, DISTRIBUTED, LOCAL_VIEW };

static bool check_callee(rx_infer *in) {
    const rx_expr *callee = rx_operand(in, RX_KERNEL);
    rx_global_kind kind = callee->kind == RX_X_GLOBAL ? callee->global->kind : RX_G_EXTERN;
    if (kind == RX_G_KERNEL || kind == RX_G_ABSENT) return true;
    if (kind == RX_G_FUNCTION) {
        rx_refute(in, RX_KERNEL, RX_E_CALLEE,
                  "%s is a Relax function, but %s needs a kernel that writes into its outputs",
                  rx_label(in, RX_KERNEL), rx_callee_text(in));
        rx_help(in, "call a Relax function directly");
        return true;
    }
    rx_reject(in, RX_KERNEL, RX_E_CALLEE, "%s needs a `@T.prim_func` of the module, as in `cls.f`",
              rx_callee_text(in));
    rx_help(in, "`R.call_dps_packed` calls an external function in the same way");
    return false;
}

static bool check_arguments(rx_infer *in) {
    return rx_require_literal(in, RX_KERNEL_ARGS, RX_X_TUPLE, "a tuple such as `(t[0], t[1])`");
}

static bool same_extents(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b) {
    rx_dims dims = rx_known_dims(a);
    if (!dims || a->rank != b->rank) return false;
    for (int32_t i = 0; i < a->rank; i++) {
        if (!rx_dims_equal(cx, dims[i], b->dims[i])) return false;
    }
    return true;
}

static bool check_in_place(rx_infer *in) {
    const rx_expr *inputs = rx_operand(in, RX_KERNEL_ARGS);
    uint32_t count = rx_attr_of(in, "inplace_indices")->count;
    if (count != in->call->sinfo_arg_count) {
        rx_reject(in, rx_param_of(in, "inplace_indices"), RX_E_IN_PLACE, "the call has %s but %s",
                  rx_counted(in, in->call->sinfo_arg_count, "output", "outputs"),
                  rx_counted(in, count, "in-place index", "in-place indices"));
        return false;
    }
    if (!rx_check_in_place_indices(in, inputs->tuple.count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        int64_t index = rx_int_at(in, "inplace_indices", i);
        if (index < 0 || rx_expr_is_omitted(inputs->tuple.fields[index])) continue;
        const rx_expr *input = inputs->tuple.fields[index];
        const rx_sinfo *old = input->sinfo, *output = in->call->sinfo_args[i];
        if (old->kind == RX_S_TENSOR && old->dtype != RX_VOID && old->dtype == output->dtype &&
            same_extents(in->cx, old, output)) {
            continue;
        }
        rx_reject(in, rx_param_of(in, "out_sinfo"), RX_E_IN_PLACE,
                  "output %u is %s, but it overwrites %s, which is %s", i,
                  rx_sinfo_text(in->cx, output), rx_expr_label(in->cx, input, "an argument"),
                  rx_sinfo_text(in->cx, old));
        rx_help(in, "the two must have the same known shape and dtype");
        in->declares_wrongly = true;
        return false;
    }
    return true;
}

static const rx_sinfo *infer_kernel_call(rx_infer *in) {
    if (!check_callee(in) || !check_arguments(in) ||
        !rx_check_outputs(in, in->op->variant == LOCAL ? RX_S_TENSOR : RX_S_DTENSOR) ||
        (rx_op_has(in->op, RX_WRITES_IN_PLACE) && !check_in_place(in))) {
        return NULL;
    }
    const rx_expr *scalars = in->call->operand_count > SCALARS ? in->call->operands[SCALARS] : NULL;
    if (scalars && scalars->sinfo->rank == RX_UNKNOWN_RANK) {
        int param = rx_param_of(in, "tir_vars");
        return rx_reject(in, param, RX_E_SHAPE_NEEDED, "the number of values in %s must be known",
                         rx_label(in, param));
    }
    const rx_sinfo *signature = rx_arg(in, RX_KERNEL);
    if (in->op->variant != LOCAL_VIEW && signature->kind == RX_S_CALLABLE && !signature->opaque) {
        rx_match_kernel(in, scalars);
    }
    return in->diag ? NULL : rx_declared_result(in);
}

static const rx_sinfo *infer_external_call(rx_infer *in) {
    if (!check_arguments(in) || !rx_check_outputs(in, RX_S_TENSOR)) return NULL;
    return rx_declared_result(in);
}

rx_moved_scalars rx_call_moved_scalars(const rx_call *call) {
    if (!rx_call_has(call, RX_CALLS_KERNEL) || call->operand_count != 3 ||
        call->operands[RX_KERNEL]->kind != RX_X_GLOBAL || !call->operands[SCALARS]->sinfo->dims ||
        call->operands[RX_KERNEL_ARGS]->kind != RX_X_TUPLE) {
        return (rx_moved_scalars){0};
    }
    return (rx_moved_scalars){call->operands[RX_KERNEL]->global,
                              call->operands[RX_KERNEL_ARGS]->tuple.count,
                              (uint32_t)call->operands[SCALARS]->sinfo->rank};
}

#define KERNEL RX_PARAM(EXPR, "gvar", .words = "kernel"), RX_PARAM(ARGUMENTS, "args")
#define OUT_SINFO RX_PARAM(SINFOS, "out_sinfo")
#define TIR_VARS RX_OPTIONAL(SHAPE, "tir_vars", "None")

static const rx_param call_tir[] = {
    KERNEL, OUT_SINFO, TIR_VARS,
    RX_PARAM(CUSTOM, "dtype", .flags = RX_OBSOLETE, .fallback = "None")};
static const rx_param in_place[] = {KERNEL, RX_PARAM(INTS, "inplace_indices"), OUT_SINFO, TIR_VARS};
static const rx_param with_grad[] = {
    KERNEL, OUT_SINFO, RX_PARAM(STRING, "te_grad_name"),
    RX_PARAM(CUSTOM, "te_grad_kwargs", .fallback = "None", .words = "dict"), TIR_VARS};
static const rx_param distributed[] = {KERNEL, OUT_SINFO, TIR_VARS};
static const rx_param external[] = {RX_PARAM(FUNCTION, "func"), RX_PARAM(ARGUMENTS, "args"),
                                    OUT_SINFO};

#define KERNEL_CALL(name, summary, params, more, ...)                                              \
    RX_OP(name, summary, params, infer_kernel_call, .traits = RX_CALLS | RX_CALLS_KERNEL | (more), \
          __VA_ARGS__)

static const rx_op ops[] = {
    KERNEL_CALL("call_tir", "Allocates the outputs and calls a kernel of the module to fill them.",
                call_tir, 0, .python = &rx_call_tir_form),
    KERNEL_CALL("call_tir_inplace", "Calls a kernel that writes outputs over some of its inputs.",
                in_place, RX_WRITES_IN_PLACE, .python = &rx_annotated_call_form),
    KERNEL_CALL("call_tir_with_grad",
                "Calls a kernel, and names the function that gives its gradient.", with_grad, 0,
                .python = &rx_call_tir_with_grad_form),
    KERNEL_CALL("dist.call_tir", "Calls a kernel on whole distributed tensors.", distributed, 0,
                .variant = DISTRIBUTED, .python = &rx_destination_call_form),
    KERNEL_CALL("dist.call_tir_local_view", "Calls a kernel on each worker's shard of the tensors.",
                distributed, 0, .variant = LOCAL_VIEW, .python = &rx_annotated_call_form),
    RX_OP("call_dps_packed", "Allocates the outputs and calls an external function to fill them.",
          external, infer_external_call, .traits = RX_CALLS, .python = &rx_destination_call_form),
};
RX_DEFINE_FAMILY(kernel_call, "Kernel calls", ops);
