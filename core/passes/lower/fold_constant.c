/* a = R.const(2.0); b = R.exp(a); c = R.add(x, b)  becomes  c = R.add(x, R.const(7.389056)) */
#include "ir/visit.h"
#include "passes/analysis/mutation.h"
#include "passes/figures.h"
#include "passes/lower/kernels.h"
#include "passes/progress.h"
#include "passes/table.h"
#include "passes/tidy/tidy.h"
#include "run/evaluate.h"

enum {
    MOST_CREATED_ELEMENTS = 1024, /* TVM's limit for a call without tensors, such as `R.zeros` */
    /* For the whole module. A call may take twice that memory while it runs. */
    MOST_MEBIBYTES = 128,
    MOST_SECONDS = 2,
};

typedef struct {
    rx_pass_run *run;
    rx_legalizer legalizer;
    rx_call_evaluator evaluator;
    int64_t bytes_left;
    rx_map writers;
    const rx_function *function; /* the member at hand */
    rx_mutation mutation;        /* of that; it has no arena until it is needed */
} folder;

/* Such a tensor needs memory of its own. */
static bool is_overwritten(folder *f, const rx_var *copy) {
    if (!f->mutation.arena) f->mutation = rx_find_mutation(f->run->work, f->function, f->writers);
    return rx_may_be_written(&f->mutation, copy->origin);
}

static const rx_expr *bound_value(const rx_expr *leaf, rx_expr_kind kind) {
    const rx_binding *binding = leaf->kind == RX_X_VAR ? leaf->var->binding : NULL;
    return binding && binding->block && !binding->is_match_cast && binding->value->kind == kind
               ? binding->value
               : NULL;
}

static rx_expr *use_constant(rx_ir_rewriter *rw, rx_expr *use) {
    const rx_expr *constant = bound_value(use, RX_X_CONSTANT);
    folder *f = rw->state;
    if (!constant || is_overwritten(f, use->var)) return use;
    f->run->has_specialized |= constant->sinfo != use->sinfo;
    return (rx_expr *)constant;
}

typedef bool (*leaf_test)(const rx_expr *leaf);

/* It looks into tuples. */
static bool any_leaf(rx_expr *const *leaves, uint32_t count, leaf_test test) {
    for (uint32_t i = 0; i < count; i++) {
        const rx_expr *leaf = leaves[i];
        if (leaf->kind == RX_X_TUPLE ? any_leaf(leaf->tuple.fields, leaf->tuple.count, test)
                                     : test(leaf))
            return true;
    }
    return false;
}

static bool is_tensor(const rx_expr *leaf) { return leaf->sinfo->kind == RX_S_TENSOR; }

static bool is_no_constant(const rx_expr *leaf) { return leaf->kind != RX_X_CONSTANT; }

static bool is_omitted(const rx_expr *leaf) {
    return leaf->kind == RX_X_CONSTANT && !leaf->constant->tensor;
}

static bool varies(const rx_expr *leaf) {
    return leaf->kind == RX_X_VAR || (leaf->kind != RX_X_GLOBAL && leaf->sinfo->has_symbols);
}

static bool has_fixed_operands(const rx_call *call) {
    return !any_leaf(call->operands, call->operand_count, varies);
}

/* Negative if it depends on the run. */
static int64_t bytes_of(rx_context *cx, const rx_sinfo *sinfo) {
    if (sinfo->kind != RX_S_TUPLE)
        return sinfo->kind == RX_S_TENSOR ? rx_bytes_at(cx, sinfo, sinfo->dtype, (rx_sizes){0})
                                          : -1;
    int64_t total = 0;
    for (uint32_t i = 0; i < sinfo->count; i++) {
        int64_t bytes = bytes_of(cx, sinfo->fields[i]);
        if (bytes < 0) return -1;
        total = total + bytes < RX_LARGEST_FIGURE ? total + bytes : RX_LARGEST_FIGURE;
    }
    return total;
}

static bool creates_much(rx_context *cx, const rx_expr *call) {
    return is_tensor(call) && !any_leaf(call->call.operands, call->call.operand_count, is_tensor) &&
           rx_bytes_at(cx, call->sinfo, RX_BOOL, (rx_sizes){0}) > MOST_CREATED_ELEMENTS;
}

/* What `computation` gives, or NULL. The remarks speak of the binding's own value. */
static rx_expr *evaluate(folder *f, const rx_binding *binding, const rx_expr *computation) {
    rx_pass_run *run = f->run;
    const rx_var *var = binding->var;
    int64_t bytes =
        computation->sinfo->kind == RX_S_SHAPE ? 0 : bytes_of(run->cx, computation->sinfo);
    if (any_leaf(computation->call.operands, computation->call.operand_count, is_omitted)) {
        RX_DECLINED(run, var,
                    "not folded: the text leaves out the contents of a constant that it reads");
        return NULL;
    }
    if (is_overwritten(f, var)) {
        RX_DECLINED(run, var,
                    "not folded: its result is overwritten in place, and a constant cannot be");
        return NULL;
    }
    if (bytes < 0) {
        RX_DECLINED(run, var, "not folded: the shape of its result is known only in a run");
        return NULL;
    }
    if (bytes > f->bytes_left) {
        RX_DECLINED(run, var,
                    "not folded: its result takes {number} byte{s}, and the limit for all folded "
                    "constants is {text}",
                    .number = bytes, .text = rx_format(&run->cx->arena, "%d MiB", MOST_MEBIBYTES));
        return NULL;
    }
    const char *fault;
    rx_expr *result = rx_evaluate_constant_call(&f->evaluator, computation, &fault);
    if (!result) {
        RX_DECLINED(run, var, "not folded: {text}", .text = fault);
        return NULL;
    }
    f->bytes_left -= bytes;
    RX_APPLIED(run, var, "folded: {value} needs nothing from a run, so its result takes its place",
               .value = binding->value);
    return result;
}

static rx_expr *fold_kernel_call(folder *f, const rx_binding *binding) {
    const rx_call *call = &binding->value->call;
    if (!has_fixed_operands(call)) return NULL;
    if (rx_is_call_of(binding->value, "call_tir") &&
        !any_leaf(&call->operands[RX_KERNEL_INPUTS], 1, is_no_constant))
        return evaluate(f, binding, binding->value);
    RX_DECLINED(f->run, binding->var,
                "not folded: TVM folds only `R.call_tir`, and only of tensors");
    return NULL;
}

/* The kernel decides, and not the operands: that of `R.zeros_like(x)` does not read `x`. */
static rx_expr *fold_by_kernel(folder *f, const rx_binding *binding,
                               const rx_kernel_call *lowered) {
    rx_context *cx = f->run->cx;
    rx_span span = binding->value->span;
    rx_kernel_call call = rx_with_known_fields(f->run->work, *lowered);
    if (any_leaf(call.inputs, call.input_count, is_no_constant)) return NULL;
    rx_global member = rx_kernel_member(cx, rx_intern(cx, call.name), span, call.kernel);
    rx_expr *callee = rx_expr_global(cx, span, RX_COPY(&cx->arena, &member, 1));
    rx_expr *result =
        evaluate(f, binding, rx_call_kernel(cx, callee, &call, NULL, call.outputs[0]));
    bool lacks_tuple =
        result && result->kind != RX_X_TUPLE && binding->value->sinfo->kind == RX_S_TUPLE;
    return lacks_tuple ? rx_expr_tuple(cx, span, &result, 1) : result;
}

static rx_expr *fold_operator(rx_ir_rewriter *rw, const rx_binding *binding, const rx_expr *call) {
    folder *f = rw->state;
    bool is_fixed = has_fixed_operands(&call->call);
    bool converts =
        rx_is_call_of(call, "tensor_to_shape") || rx_is_call_of(call, "shape_to_tensor");
    if (!converts && (!rx_op_can_legalize(call->call.op) || rx_call_is_impure(&call->call)))
        return NULL;
    if (!rw->builder.at.in_dataflow) {
        if (is_fixed)
            RX_DECLINED(
                f->run, binding->var,
                "not folded: outside a dataflow block only calls of kernels are, and {value} "
                "is still an operator",
                .value = call);
        return NULL;
    }
    if (converts) return is_fixed ? evaluate(f, binding, call) : NULL;
    if (!is_fixed && bytes_of(rw->cx, call->sinfo) < 0) return NULL;
    rx_legalization lowered = rx_legalize_call(&f->legalizer, call);
    if (lowered.call.kernel && lowered.form != RX_FORM_ONLY_TO_RUN && !lowered.sizes)
        return fold_by_kernel(f, binding, &lowered.call);
    if (is_fixed)
        RX_DECLINED(f->run, binding->var,
                    lowered.reason ? "not folded: {text}"
                                   : "not folded: TVM folds an operator by running its kernel, and "
                                     "{value} is not one kernel",
                    .text = lowered.reason, .value = call);
    return NULL;
}

/* s = R.shape([2, 8]); R.reshape(x, s)  becomes  R.reshape(x, R.shape([2, 8])) */
static rx_expr *with_shapes_in_place(folder *f, const rx_binding *binding) {
    rx_context *cx = f->run->cx;
    rx_call call = binding->value->call;
    for (uint32_t i = 0; i < call.operand_count; i++) {
        const rx_expr *shape = bound_value(call.operands[i], RX_X_SHAPE);
        if (!shape) continue;
        RX_APPLIED(f->run, binding->var, "takes the shape in {var} directly",
                   .var = call.operands[i]->var);
        if (call.operands == binding->value->call.operands)
            call.operands = RX_COPY(&cx->arena, call.operands, call.operand_count);
        call.operands[i] = (rx_expr *)shape;
    }
    if (call.operands == binding->value->call.operands) return binding->value;
    return rx_expr_call(cx, binding->value->span, &call);
}

static void visit_binding(rx_ir_rewriter *rw, const rx_binding *binding) {
    folder *f = rw->state;
    rx_expr *value = binding->value, *folded = NULL;
    if (value->kind != RX_X_CALL || !value->call.op || binding->is_match_cast) return;
    if (creates_much(rw->cx, value)) {
        if (has_fixed_operands(&value->call) &&
            !rx_call_has(&value->call, RX_ALLOCATES | RX_HAS_EFFECTS))
            RX_DECLINED(f->run, binding->var,
                        "not folded: it makes more than {number} elements from no tensor, which is "
                        "cheaper to do in a run than to store",
                        .number = MOST_CREATED_ELEMENTS);
        return;
    }
    if (rx_call_has(&value->call, RX_CALLS_KERNEL)) {
        folded = fold_kernel_call(f, binding);
    } else {
        value = with_shapes_in_place(f, binding);
        if (value->kind == RX_X_CALL) folded = fold_operator(rw, binding, value);
    }
    if (folded) value = folded;
    f->run->has_specialized |= value->sinfo != binding->value->sinfo;
    if (value != binding->value) rx_replace_value(rw, value);
}

/* After `LegalizeOps` there is seldom such a binding, and a function without one needs no copy. */
static bool may_start_folding(const rx_binding *binding) {
    const rx_expr *value = binding->value;
    if (value->kind != RX_X_CALL || !value->call.op) return value->kind == RX_X_CONSTANT;
    return !rx_call_has(&value->call, RX_CALLS_KERNEL) || has_fixed_operands(&value->call);
}

static const rx_module *fold(rx_pass_run *run) {
    static const rx_rewrite_hooks hooks = {.visit_binding = visit_binding,
                                           .visit_use = use_constant};
    const int64_t bytes = (int64_t)MOST_MEBIBYTES << 20;
    rx_budget budget = {.work_limit = (uint64_t)MOST_SECONDS * RX_WORK_PER_SECOND,
                        .memory_limit = 2 * (uint64_t)bytes};
    folder f = {run,
                {.cx = run->cx},
                {.cx = run->cx, .budget = budget},
                .bytes_left = bytes,
                .writers = rx_find_writers(run->cx, run->work, run->module)};
    rx_ir_rewriter *rw = rx_start_rewrite(run->cx, run->work, run->module, &f);
    for (uint32_t i = 0; i < run->module->globals.count; i++) {
        const rx_global *global = run->module->globals.items[i];
        f.function = global->function;
        f.mutation = (rx_mutation){0};
        if (!f.function) continue;
        if (rx_function_has_binding(f.function, may_start_folding))
            global = rx_rewrite_member(rw, global, &hooks);
        rx_remove_unused_bindings(rw, global, f.writers, run);
    }
    return rx_finish_rewrite(rw);
}

static bool is_stranded(const rx_binding *binding) {
    return !binding->block->is_dataflow && rx_calls_operator(binding) &&
           has_fixed_operands(&binding->value->call);
}

static bool has_stranded_operator(const rx_module *module) {
    return rx_module_has_binding(module, is_stranded);
}

const rx_pass rx_fold_constant = {
    .name = "FoldConstant",
    .summary =
        "Computes the calls whose inputs are all constants, and removes the bindings that are "
        "then unused.",
    .needs = {{"LegalizeOps", "outside a dataflow block it folds only calls of kernels",
               has_stranded_operator}},
    .example = "@R.function\n"
               "def main(x: R.Tensor((2,), \"float32\")):\n"
               "    with R.dataflow():\n"
               "        scale = R.sqrt(R.const([4.0, 9.0], \"float32\"))\n"
               "        y = R.multiply(x, scale)\n"
               "        R.output(y)\n"
               "    return y\n",
    .run = fold,
};
