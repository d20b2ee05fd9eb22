/* Calls in destination-passing style: the caller allocates the outputs, and the callee fills them.
 */
#include "ops/calls/kernel_match.h"
#include "ops/kernel_call.h"

enum { PLAIN, IN_PLACE, WITH_GRAD, DISTRIBUTED, LOCAL_VIEW };
enum { OUTPUTS = 2, IN_PLACE_INDICES = 2, GRAD_KWARGS = 4 };

static rx_kernel_params params_of(const rx_infer *in) {
    bool in_place = in->op->variant == IN_PLACE;
    int scalars = in->op->variant == WITH_GRAD ? GRAD_KWARGS + 1 : OUTPUTS + 1 + in_place;
    return (rx_kernel_params){OUTPUTS + in_place, rx_given(in, scalars) ? scalars : -1,
                              in_place ? IN_PLACE_INDICES : -1};
}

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

static bool check_in_place(rx_infer *in, const rx_value *outputs) {
    const rx_expr *inputs = rx_operand(in, RX_KERNEL_ARGS);
    uint32_t count = in->args[IN_PLACE_INDICES].count;
    if (count != outputs->count) {
        rx_reject(in, IN_PLACE_INDICES, RX_E_IN_PLACE, "the call has %s but %s",
                  rx_counted(in, outputs->count, "output", "outputs"),
                  rx_counted(in, count, "in-place index", "in-place indices"));
        return false;
    }
    if (!rx_check_in_place_indices(in, IN_PLACE_INDICES, inputs->tuple.count)) return false;
    for (uint32_t i = 0; i < count; i++) {
        int64_t index = rx_int_at(in, IN_PLACE_INDICES, i);
        if (index < 0 || rx_expr_is_omitted(inputs->tuple.fields[index])) continue;
        const rx_expr *input = inputs->tuple.fields[index];
        const rx_sinfo *old = input->sinfo, *output = outputs->items[i].sinfo;
        if (old->kind == RX_S_TENSOR && old->dtype != RX_VOID && old->dtype == output->dtype &&
            same_extents(in->cx, old, output)) {
            continue;
        }
        rx_reject(in, OUTPUTS + 1, RX_E_IN_PLACE,
                  "output %u is %s, but it overwrites %s, which is %s", i,
                  rx_sinfo_text(in->cx, output), rx_expr_label(in->cx, input, "an argument"),
                  rx_sinfo_text(in->cx, old));
        rx_help(in, "the two must have the same known shape and dtype");
        rx_poison_argument(in, OUTPUTS + 1);
        return false;
    }
    return true;
}

static bool check_grad_kwargs(rx_infer *in) {
    rx_value *kwargs = &in->args[GRAD_KWARGS];
    if (!rx_given(in, GRAD_KWARGS)) *kwargs = (rx_value){.kind = RX_V_DICT};
    if (kwargs->kind == RX_V_DICT) return true;
    rx_reject(in, GRAD_KWARGS, RX_E_ARGUMENT_KIND, "`te_grad_kwargs` must be a dict, not %s",
              rx_value_kind_text(kwargs));
    return false;
}

static const rx_sinfo *infer_kernel_call(rx_infer *in) {
    int variant = in->op->variant;
    rx_kernel_params params = params_of(in);
    if (!check_callee(in) || !check_arguments(in) ||
        !rx_check_outputs(in, params.outputs,
                          variant >= DISTRIBUTED ? RX_S_DTENSOR : RX_S_TENSOR) ||
        (variant == IN_PLACE && !check_in_place(in, &in->args[params.outputs])) ||
        (variant == WITH_GRAD && !check_grad_kwargs(in))) {
        return NULL;
    }
    if (params.scalars >= 0 && rx_arg(in, params.scalars)->rank == RX_UNKNOWN_RANK) {
        return rx_reject(in, params.scalars, RX_E_SHAPE_NEEDED,
                         "the number of values in %s must be known", rx_label(in, params.scalars));
    }
    const rx_sinfo *signature = rx_arg(in, RX_KERNEL);
    if (variant != LOCAL_VIEW && signature->kind == RX_S_CALLABLE && !signature->opaque) {
        rx_match_kernel(in, params);
    }
    return in->diag ? NULL : rx_declared_result(in, params.outputs);
}

static const rx_sinfo *infer_external_call(rx_infer *in) {
    if (!check_arguments(in) || !rx_check_outputs(in, OUTPUTS, RX_S_TENSOR)) return NULL;
    return rx_declared_result(in, OUTPUTS);
}

/* TVM takes several outputs as a list, and not as a tuple. */
static void prepare_outputs(rx_infer *in) {
    int param = OUTPUTS + (in->op->variant == IN_PLACE);
    rx_span span = in->args[param].span;
    if (in->args[param].kind != RX_V_TUPLE) return;
    rx_reject(in, param, RX_E_ARGUMENT_KIND, "%s takes its outputs as a list, not as a tuple",
              rx_callee_text(in));
    rx_diag *diag = rx_last_fault(in);
    /* A tuple that is reached through a name has no brackets here to replace. */
    uint32_t first = in->args[param].count ? in->args[param].items[0].span.start : 0;
    if (!diag || first <= span.start || first >= span.end) return;
    rx_diag_fix(in->cx, diag, (rx_span){span.start, span.start + 1}, "[", "Make it a list");
    rx_diag_edit(in->cx, diag, (rx_span){span.end - 1, span.end}, "]");
}

/* The 2022 spelling gives the outputs as a shape and a dtype, or as a tuple of each. */
enum { SCALARS = OUTPUTS + 1, OLD_DTYPE };

static bool holds(const rx_value *value, rx_value_kind kind) {
    return rx_value_is_sequence(value) && value->count && value->items[0].kind == kind;
}

static rx_value old_output(rx_infer *in, const rx_value *shape, const rx_value *dtype_name) {
    rx_value output = {.span = shape->span};
    rx_dtype dtype;
    if (!rx_value_to_dtype(in->cx, dtype_name, &dtype)) return output;
    const rx_sinfo *extents =
        (shape->kind == RX_V_EXPR ? shape->expr : rx_value_to_shape(in->cx, shape))->sinfo;
    if (rx_sinfo_is_poison(extents)) return output;
    output.kind = RX_V_SINFO;
    output.sinfo = rx_sinfo_tensor(in->cx, dtype, extents->rank, extents->dims, NULL);
    return output;
}

static void read_old_outputs(rx_infer *in) {
    rx_value *shapes = &in->args[OUTPUTS], *dtypes = &in->args[OLD_DTYPE];
    bool are_several = holds(shapes, RX_V_TUPLE) || holds(shapes, RX_V_LIST);
    uint32_t count = are_several ? shapes->count : 1;
    bool each_has_dtype = rx_value_is_sequence(dtypes) && dtypes->count == count;
    rx_value *outputs = RX_NEW_ARRAY(&in->cx->arena, rx_value, count);
    for (uint32_t i = 0; i < count && !in->failed; i++) {
        outputs[i] = old_output(in, are_several ? &shapes->items[i] : shapes,
                                each_has_dtype ? &dtypes->items[i] : dtypes);
        in->failed = outputs[i].kind == RX_V_POISON;
    }
    *shapes = (rx_value){.kind = RX_V_LIST, .span = shapes->span, .count = count, .items = outputs};
}

static void prepare_call_tir(rx_infer *in) {
    rx_value *args = in->args;
    if (args[SCALARS].kind == RX_V_STRING || holds(&args[SCALARS], RX_V_STRING)) {
        rx_value dtype = args[SCALARS];
        args[SCALARS] = args[OLD_DTYPE];
        args[OLD_DTYPE] = dtype;
    }
    if (rx_given(in, OLD_DTYPE) && args[OUTPUTS].kind != RX_V_SINFO) {
        read_old_outputs(in);
    } else if (rx_given(in, OLD_DTYPE)) {
        rx_reject(in, OLD_DTYPE, RX_E_ARGUMENT_COUNT,
                  "`out_sinfo` gives the dtype, so there is no use for this argument");
    }
    prepare_outputs(in);
    if (args[RX_KERNEL].kind == RX_V_STRING && !rx_given(in, SCALARS)) {
        in->op = rx_op_find("call_dps_packed");
    }
}

rx_moved_scalars rx_call_moved_scalars(const rx_call *call) {
    if (!call->op || call->op->rule != infer_kernel_call || call->operand_count != 3 ||
        call->operands[RX_KERNEL]->kind != RX_X_GLOBAL || !call->operands[2]->sinfo->dims ||
        call->operands[RX_KERNEL_ARGS]->kind != RX_X_TUPLE) {
        return (rx_moved_scalars){0};
    }
    return (rx_moved_scalars){call->operands[RX_KERNEL]->global,
                              call->operands[RX_KERNEL_ARGS]->tuple.count,
                              (uint32_t)call->operands[2]->sinfo->rank};
}

/* The argument tuple with the values of `tir_vars` at its end. */
static rx_value with_scalars(rx_context *cx, const rx_expr *inputs, const rx_expr *scalars) {
    uint32_t count = inputs->tuple.count + (uint32_t)scalars->sinfo->rank;
    rx_value *items = RX_NEW_ARRAY(&cx->scratch, rx_value, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i < inputs->tuple.count
                       ? rx_expr_value(inputs->tuple.fields[i])
                       : (rx_value){.kind = RX_V_DIM,
                                    .span = scalars->span,
                                    .dim = scalars->sinfo->dims[i - inputs->tuple.count]};
    }
    return (rx_value){.kind = RX_V_TUPLE, .span = inputs->span, .count = count, .items = items};
}

/* From (kernel, args, scalars?, attribute*, outputs) to TVM's order, with the outputs third. */
static void spell_kernel_call(rx_context *cx, const rx_expr *expr, rx_dialect dialect,
                              rx_call_spelling *out) {
    const rx_call *call = &expr->call;
    rx_spell_outputs(cx, expr, dialect, out);
    out->repeats_sinfo = call->op->variant == PLAIN || call->op->variant == DISTRIBUTED;
    rx_argument *items = out->arguments.items, outputs = RX_LAST(out->arguments);
    uint32_t end = out->arguments.count - 1;
    if (call->op->variant == WITH_GRAD && !items[end - 1].value.count) end--;
    rx_argument scalars = items[2];
    if (call->operand_count == 2) memmove(items + 3, items + 2, (end++ - 2) * sizeof *items);
    items[2] = outputs;
    out->arguments.count = end;
    if (call->operand_count == 2) return;
    if (dialect > RX_TVM_0_25 && rx_call_moved_scalars(call).kernel) {
        items[RX_KERNEL_ARGS].value = with_scalars(cx, call->operands[1], call->operands[2]);
        return;
    }
    if (dialect > RX_TVM_0_25) out->obstacle = "it has no `tir_vars`, and these values are unknown";
    scalars.keyword = "tir_vars";
    items[out->arguments.count++] = scalars;
}

#define KERNEL RX_PARAM(EXPR, "gvar", .words = "kernel"), RX_PARAM(ARGUMENTS, "args")
#define OUT_SINFO RX_PARAM(SINFOS, "out_sinfo")
#define TIR_VARS RX_OPTIONAL(SHAPE, "tir_vars", "None")

static const rx_param call_tir[] = {
    KERNEL, OUT_SINFO, TIR_VARS, RX_PARAM(RAW, "dtype", .flags = RX_OBSOLETE, .fallback = "None")};
static const rx_param in_place[] = {KERNEL, RX_PARAM(INTS, "inplace_indices"), OUT_SINFO, TIR_VARS};
static const rx_param with_grad[] = {
    KERNEL, OUT_SINFO, RX_PARAM(STRING, "te_grad_name"),
    RX_PARAM(RAW, "te_grad_kwargs", .fallback = "None", .words = "dict"), TIR_VARS};
static const rx_param distributed[] = {KERNEL, OUT_SINFO, TIR_VARS};
static const rx_param external[] = {RX_PARAM(FUNCTION, "func"), RX_PARAM(ARGUMENTS, "args"),
                                    OUT_SINFO};

static const rx_op_hooks hooks = {.prepare = prepare_outputs, .spell = spell_kernel_call};
#define KERNEL_CALL(name, summary, params, kind)                                                   \
    RX_OP(name, summary, params, infer_kernel_call, .variant = (kind), .hooks = &hooks)

static const rx_op ops[] = {
    RX_OP("call_tir", "Allocates the outputs and calls a kernel of the module to fill them.",
          call_tir, infer_kernel_call,
          RX_HOOKS(.prepare = prepare_call_tir, .spell = spell_kernel_call)),
    KERNEL_CALL("call_tir_inplace", "Calls a kernel that writes outputs over some of its inputs.",
                in_place, IN_PLACE),
    KERNEL_CALL("call_tir_with_grad",
                "Calls a kernel, and names the function that gives its gradient.", with_grad,
                WITH_GRAD),
    KERNEL_CALL("dist.call_tir", "Calls a kernel on whole distributed tensors.", distributed,
                DISTRIBUTED),
    KERNEL_CALL("dist.call_tir_local_view", "Calls a kernel on each worker's shard of the tensors.",
                distributed, LOCAL_VIEW),
    RX_OP("call_dps_packed", "Allocates the outputs and calls an external function to fill them.",
          external, infer_external_call, .hooks = &hooks),
};
RX_DEFINE_FAMILY(kernel_call, "Kernel calls", ops);
