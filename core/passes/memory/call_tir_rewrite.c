/* y = R.call_tir(cls.f, (x,), ...)  becomes  alloc = ...; cls.f(x, alloc); y = alloc */
#include "ops/ops.h"
#include "passes/lower/kernels.h"
#include "passes/memory/explicit.h"
#include "passes/progress.h"
#include "passes/table.h"

typedef RX_VEC(rx_expr *) exprs;

/* The index of the tensor's device, or else of the first with global memory. */
static int64_t device_index(const rx_module *module, const rx_vdevice *device) {
    for (uint32_t i = 0; i < module->vdevices.count; i++) {
        const rx_vdevice *listed = module->vdevices.items[i];
        if (device ? listed == device : rx_name_is(listed->memory_scope, "global")) return i;
    }
    return 0;
}

static rx_expr *allocate(rx_ir_rewriter *rw, rx_span span, const rx_sinfo *tensor) {
    rx_context *cx = rw->cx;
    const rx_vdevice *device = tensor->vdevice;
    rx_expr *allocation = RX_NORMAL_CALL(
        cx, span, "builtin.alloc_tensor",
        RX_OPERANDS(
            rx_expr_shape(cx, span, rx_known_dims(tensor), (uint32_t)tensor->rank),
            rx_expr_dtype(cx, span, tensor->dtype),
            rx_expr_prim(cx, span, rx_dim_int(cx, device_index(rw->module, device))),
            rx_expr_string(cx, span, device ? device->memory_scope : rx_intern(cx, "global"))),
        .result = rx_sinfo_tensor(cx, tensor->dtype, tensor->rank, rx_known_dims(tensor), NULL));
    rx_expr *use = rx_build_binding(&rw->builder, rx_intern(cx, "alloc"), allocation);
    if (device) use->sinfo = use->var->sinfo = tensor;
    return use;
}

static bool can_be_allocated(const rx_sinfo *sinfo) {
    return sinfo->kind == RX_S_TENSOR && rx_known_dims(sinfo) && sinfo->dtype != RX_VOID;
}

/* `call` is the callee, its inputs and its outputs. Any `tir_vars` come last. */
static rx_expr *explicit_call(rx_ir_rewriter *rw, const rx_expr *value, exprs call) {
    rx_context *cx = rw->cx;
    if (value->call.operand_count <= RX_TIR_VARS)
        return rx_plain_call(cx, value->span,
                             (rx_call_parts){call.items, .operand_count = call.count});
    RX_PUSH(rw->work, call, value->call.operands[RX_TIR_VARS]);
    rx_expr *arguments = rx_expr_tuple(cx, value->span, call.items + 1, call.count - 1);
    return RX_CALL(cx, value->span, "vm.call_tir_dyn", RX_OPERANDS(call.items[0], arguments));
}

static exprs callee_and_inputs(rx_ir_rewriter *rw, const rx_expr *value) {
    rx_expr *inputs = value->call.operands[RX_KERNEL_INPUTS];
    exprs list = {0};
    RX_PUSH(rw->work, list, value->call.operands[RX_CALLED_KERNEL]);
    if (inputs->kind != RX_X_TUPLE) RX_PUSH(rw->work, list, inputs);
    for (uint32_t i = 0; inputs->kind == RX_X_TUPLE && i < inputs->tuple.count; i++)
        RX_PUSH(rw->work, list, inputs->tuple.fields[i]);
    return list;
}

/* Only a kernel that writes nothing is pure. */
static bool will_have_effect(const rx_expr *value) {
    return value->call.operand_count > RX_TIR_VARS ||
           !value->call.operands[RX_CALLED_KERNEL]->sinfo->pure;
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_pass_run *run = rw->state;
    const rx_expr *value = binding->value;
    if (!rx_allocates_outputs(value)) return;
    bool is_tuple = value->sinfo->kind == RX_S_TUPLE;
    const rx_sinfo *const *results = is_tuple ? value->sinfo->fields : &value->sinfo;
    uint32_t count = is_tuple ? value->sinfo->count : 1;
    const char *bar = will_have_effect(value) ? rx_bar_to_effects(rw) : NULL;
    for (uint32_t i = 0; i < count && !bar; i++)
        if (!can_be_allocated(results[i])) bar = "the size of an output is not known";
    if (bar) {
        RX_DECLINED(run, binding->var, "its output stays implicit: {text}", .text = bar);
        return;
    }

    const rx_attr *in_place = rx_call_attr(&value->call, "inplace_indices");
    exprs arguments = callee_and_inputs(rw, value), outputs = {0};
    uint32_t input_count = arguments.count;
    for (uint32_t i = 0; i < count; i++) {
        int64_t input = in_place ? in_place->items[i].integer : -1;
        rx_expr *output =
            input < 0 ? allocate(rw, value->span, results[i]) : arguments.items[1 + input];
        if (input < 0) RX_PUSH(rw->work, arguments, output);
        RX_PUSH(rw->work, outputs, output);
    }
    uint32_t allocated = arguments.count - input_count;
    RX_APPLIED(run, binding->var,
               allocated > 1 ? "{value} now writes into {number} tensors that the caller allocates"
               : allocated   ? "{value} now writes into a tensor that the caller allocates"
               : count       ? "{value} writes over its input, so nothing is allocated"
                             : "{value} has no output, so nothing is allocated",
               .value = value, .number = allocated);
    rx_build_binding(&rw->builder, rx_intern(rw->cx, "_"), explicit_call(rw, value, arguments));
    rx_replace_computation(rw, binding,
                           is_tuple ? rx_expr_tuple(rw->cx, value->span, outputs.items, count)
                                    : outputs.items[0]);
}

static const rx_module *rewrite(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.visit_binding = visit_binding};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, run);
}

const rx_pass rx_call_tir_rewrite = {
    .name = "CallTIRRewrite",
    .summary = "Allocates the outputs of each kernel, and calls it directly.",
    .needs = {{"LegalizeOps", "it rewrites calls of kernels", rx_needs_legalizing},
              {"ToNonDataflow", "a direct call of a kernel is an effect", rx_has_dataflow},
              {"RemovePurityChecking", "a direct call of a kernel is an effect", rx_checks_purity}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((4,), \"float32\")):\n"
               "    y = R.exp(x)\n"
               "    return y\n",
    .example_passes = "LegalizeOps, RemovePurityChecking, CallTIRRewrite",
    .run = rewrite,
};
