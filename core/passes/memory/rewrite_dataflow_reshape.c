/* y = R.call_tir(cls.reshape, (x,), ...)  becomes  y = R.reshape(x, ...), which copies nothing */
#include "arith/prove.h"
#include "ops/ops.h"
#include "passes/analysis/mutation.h"
#include "passes/lower/kernels.h"
#include "passes/memory/explicit.h"
#include "passes/memory/reshape_pattern.h"
#include "passes/progress.h"
#include "passes/table.h"

typedef struct {
    rx_pass_run *run;
    rx_map kinds; /* a kernel to its rx_copy_kind */
    rx_map writers;
    rx_mutation mutation;
    const rx_binding *ordinary; /* outside any dataflow block, and around the body at hand */
} finder;

static void enter_function(rx_ir_rewriter *rw, const rx_function *input) {
    finder *f = rw->state;
    if (!input->is_local) f->mutation = rx_find_mutation(rw->work, input, f->writers);
}

static void enter_body(rx_ir_rewriter *rw, const rx_body *input) {
    finder *f = rw->state;
    (void)input;
    if (!f->ordinary && rw->input && !rw->input->block->is_dataflow) f->ordinary = rw->input;
}

static void leave_body(rx_ir_rewriter *rw) {
    finder *f = rw->state;
    if (f->ordinary == rw->input) f->ordinary = NULL;
}

static rx_copy_kind copy_kind(rx_ir_rewriter *rw, const rx_kernel *kernel) {
    rx_map_slot *slot = rx_map_place(rw->work, &((finder *)rw->state)->kinds, kernel);
    if (!slot->value) {
        rx_copy_kind kind = rx_copy_kind_of(rw->cx, rw->work, kernel);
        slot->value = RX_COPY(rw->work, &kind, 1);
    }
    return *(const rx_copy_kind *)slot->value;
}

static bool has_same_size(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b) {
    if (a->kind != RX_S_TENSOR || b->kind != RX_S_TENSOR || !a->dims || !b->dims) return false;
    return a->dtype == b->dtype && a->dtype != RX_VOID &&
           rx_dims_equal(cx, rx_bytes_of(cx, a->dtype, a->dims, a->rank),
                         rx_bytes_of(cx, b->dtype, b->dims, b->rank));
}

/* To `R.reshape`, an extent of 0 stands for the input's on that axis. */
static bool has_new_zero(const rx_sinfo *from, const rx_sinfo *to) {
    for (int32_t i = 0; i < to->rank; i++)
        if (rx_dim_is(to->dims[i], 0) && (i >= from->rank || !rx_dim_is(from->dims[i], 0)))
            return true;
    return false;
}

/* Why a call of a kernel that copies must stay one, or NULL. */
static const char *obstacle(rx_ir_rewriter *rw, rx_copy_kind kind, const rx_expr *data) {
    const rx_binding *input = rw->input;
    if (kind == RX_COPIES) return "it is not proved to keep the order of the elements";
    if (!has_same_size(rw->cx, data->sinfo, input->value->sinfo))
        return "the result is not proved to have as many elements as the input";
    if (has_new_zero(data->sinfo, input->value->sinfo)) return "it has no elements";
    if (!input->block->is_dataflow) return "it is outside any dataflow block";
    if (((finder *)rw->state)->ordinary)
        return "TVM does not look into a branch or a local function outside a dataflow block";
    if (!input->var->is_dataflow) return "an output of the block needs memory of its own";
    rx_mutation *mutation = &((finder *)rw->state)->mutation;
    if (rx_may_be_written(mutation, input->var) ||
        (data->kind == RX_X_VAR && rx_may_be_written(mutation, data->var->origin)))
        return "it or its input is overwritten in place";
    return NULL;
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    rx_pass_run *run = ((finder *)rw->state)->run;
    const rx_expr *value = binding->value;
    const rx_global *callee = rx_called_kernel(value);
    if (!callee || binding->is_match_cast || !rx_is_call_of(value, "call_tir")) return;
    const rx_expr *inputs = value->call.operands[RX_KERNEL_INPUTS];
    rx_copy_kind kind = copy_kind(rw, callee->kernel);
    if (kind == RX_COMPUTES || inputs->kind != RX_X_TUPLE || !inputs->tuple.count) return;
    rx_expr *data = inputs->tuple.fields[0];
    const char *reason = obstacle(rw, kind, data);
    if (reason) {
        RX_DECLINED(run, binding->var, "still copied by {value}: {text}", .value = value,
                    .text = reason);
        return;
    }
    RX_APPLIED(run, binding->var, "shares the memory of its input: {value} only copies in order",
               .value = value);
    rx_expr *shape =
        rx_expr_shape(rw->cx, value->span, value->sinfo->dims, (uint32_t)value->sinfo->rank);
    rx_replace_value(rw, RX_CALL(rw->cx, value->span, "reshape", RX_OPERANDS(data, shape)));
}

static const rx_module *rewrite(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.enter_function = enter_function,
                                           .enter_body = enter_body,
                                           .leave_body = leave_body,
                                           .visit_binding = visit_binding};
    finder f = {run, .writers = rx_find_writers(run->cx, run->work, run->module)};
    return rx_rewrite_module(run->cx, run->work, run->module, &hooks, &f);
}

const rx_pass rx_rewrite_dataflow_reshape = {
    .name = "RewriteDataflowReshape",
    .summary = "Turns a kernel that only copies in order back into `R.reshape`, which is free.",
    .needs = {{"LegalizeOps", "it looks at calls of kernels", rx_needs_legalizing}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((2, 3), \"float32\")):\n"
               "    with R.dataflow():\n"
               "        flat = R.flatten(x)\n"
               "        y = R.exp(flat)\n"
               "        R.output(y)\n"
               "    return y\n",
    .example_passes = "LegalizeOps, RewriteDataflowReshape",
    .run = rewrite,
};
