#include "ops/calls/kernel_match.h"

#include "ops/python/spell.h"

typedef struct {
    rx_infer *in;
    const rx_expr *callee;
    const rx_expr *scalars;  /* NULL without `tir_vars` */
    const rx_attr *in_place; /* the indices; NULL unless the call has them */
    rx_expr *const *inputs;
    uint32_t input_count, output_count, scalar_count; /* outputs: those with a parameter */
    const rx_sinfo **found;                           /* for each of the kernel's parameters */
} kernel_call;

static int64_t overwritten_input(const kernel_call *call, uint32_t output) {
    return call->in_place ? call->in_place->items[output].integer : -1;
}

static bool holds_dtensor(const rx_sinfo *sinfo) {
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++) {
        if (sinfo->fields[i]->kind == RX_S_DTENSOR) return true;
    }
    return sinfo->kind == RX_S_DTENSOR;
}

static void report_arity(const kernel_call *call, bool is_distributed) {
    rx_infer *in = call->in;
    const rx_sinfo *signature = call->callee->sinfo;
    uint32_t given = call->input_count + call->scalar_count;
    /* TVM takes the parameters left over for the outputs, and a lone handle for any number. */
    bool tvm_accepts =
        given <= signature->count &&
        (is_distributed || (given + 1 == signature->count && !call->in_place &&
                            signature->fields[call->input_count]->kind == RX_S_OBJECT));
    rx_fault(in, rx_tvm_rule_if(!tvm_accepts), RX_KERNEL_ARGS, RX_E_CALL_ARITY,
             "%s has %s, but the call gives it %s%s%s and %s", rx_label(in, RX_KERNEL),
             rx_counted(in, signature->count, "parameter", "parameters"),
             rx_counted(in, call->input_count, "input", "inputs"), call->scalar_count ? ", " : "",
             call->scalar_count ? rx_counted(in, call->scalar_count, "scalar", "scalars") : "",
             rx_counted(in, call->output_count, "new output", "new outputs"));
    rx_help(in, "a kernel takes the inputs, then the outputs, then any `tir_vars`");
    rx_relate_parameter(in->cx, in->last, call->callee, UINT32_MAX, NULL, NULL);
}

static void report_clash(const kernel_call *call, rx_basis basis, uint32_t index, bool is_output,
                         const rx_clash *clash) {
    rx_infer *in = call->in;
    const rx_expr *input = !is_output && index < call->input_count ? call->inputs[index] : NULL;
    int param = input ? RX_KERNEL_ARGS : rx_param_of(in, is_output ? "out_sinfo" : "tir_vars");
    const char *keyword = rx_dialect_keyword(in->op->params[param].name, in->dialect);
    const char *label = input ? rx_expr_label(in->cx, input, "the argument")
                              : rx_format(&in->cx->scratch, "`%s`", keyword);
    rx_fault(in, basis, param, is_output ? RX_E_KERNEL_OUTPUT : RX_E_CALL_ARGUMENT, "%s",
             rx_mismatch_text(in->cx, call->callee, index, label, clash));
    in->declares_wrongly |= is_output;
    rx_diag *diag = in->last;
    if (diag && input) diag->span = input->span;
    rx_relate_parameter(in->cx, diag, call->callee, index, input, clash);
}

static void gather_arguments(kernel_call *call) {
    rx_infer *in = call->in;
    const rx_sinfo **next = call->found =
        RX_NEW_ARRAY(&in->cx->scratch, const rx_sinfo *, call->callee->sinfo->count);
    for (uint32_t i = 0; i < call->input_count; i++) {
        *next++ = rx_argument_sinfo(in->cx, call->inputs[i]);
    }
    for (uint32_t i = 0; i < in->call->sinfo_arg_count; i++) {
        if (overwritten_input(call, i) < 0) *next++ = in->call->sinfo_args[i];
    }
    for (uint32_t i = 0; i < call->scalar_count; i++) {
        rx_dims values = call->scalars->sinfo->dims;
        *next++ = rx_sinfo_prim(in->cx, RX_INT64, values ? values[i] : NULL);
    }
}

/* TVM's check: the inputs and scalars give the outputs, and each declared output provably is one
 * of those. Returns whether that settles the call, as it does when it fails. */
static bool derive_outputs(const kernel_call *call) {
    rx_context *cx = call->in->cx;
    const rx_sinfo *const *params = call->callee->sinfo->fields;
    const rx_sinfo *const *outputs = call->in->call->sinfo_args;
    uint32_t result_count = call->in->call->sinfo_arg_count;
    uint32_t count = call->input_count + call->scalar_count;
    const rx_sinfo **expected =
        RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, 2 * count + result_count);
    const rx_sinfo **found = expected + count, **results = found + count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = i < call->input_count ? i : i + call->output_count;
        expected[i] = params[index];
        found[i] = call->found[index];
    }
    uint32_t *homes = RX_NEW_ARRAY(&cx->scratch, uint32_t, result_count);
    for (uint32_t i = 0, next = call->input_count; i < result_count; i++) {
        int64_t input = overwritten_input(call, i);
        homes[i] = input < 0 ? next++ : (uint32_t)input;
        results[i] = params[homes[i]];
    }
    const rx_sinfo *signature =
        rx_sinfo_callable(cx, expected, count, rx_sinfo_tuple(cx, results, result_count), true);
    rx_call_match match = rx_sinfo_match_call(cx, signature, found);
    if (!match.result) {
        uint32_t i = match.rejected;
        report_clash(call, rx_mismatch_basis(cx, &match, signature, found),
                     i < call->input_count ? i : i + call->output_count, false, &match.match.clash);
        return true;
    }
    bool is_exact = true;
    for (uint32_t i = 0; i < result_count && match.result->kind == RX_S_TUPLE; i++) {
        if (match.result->fields[i] == outputs[i]) continue;
        rx_match fit = rx_sinfo_match(cx, match.result->fields[i], outputs[i]);
        is_exact = false;
        if (fit.fit == RX_FIT_ALWAYS) continue;
        report_clash(call, RX_TVM_RULE, homes[i], true, &fit.clash);
        if (!fit.impossible) rx_help(call->in, "the two must be equal for every input");
        return true;
    }
    for (uint32_t i = 0; i < count; i++) is_exact &= expected[i]->kind != RX_S_PRIM;
    return is_exact;
}

typedef struct {
    const rx_name *name;
    rx_symbol *symbol;
} symbol_search;

static void find_symbol(void *state, rx_symbol *symbol) {
    symbol_search *search = state;
    if (symbol->name == search->name) search->symbol = symbol;
}

/* What TVM leaves out: the outputs and the scalars bind the kernel's variables too. */
static void match_all_at_once(const kernel_call *call) {
    enum { MOST_SCALARS = 32 }; /* each costs a walk of the signature */
    rx_context *cx = call->in->cx;
    const rx_sinfo *signature = call->callee->sinfo;
    const rx_sinfo **params = RX_COPY(&cx->scratch, signature->fields, signature->count);
    for (uint32_t i = 0, scalars = 0; i < signature->count && scalars < MOST_SCALARS; i++) {
        if (params[i]->kind != RX_S_PRIM) continue;
        scalars++;
        const rx_kparam *param = rx_kernel_param(call->callee, i);
        symbol_search search = {param ? param->var->name : NULL, NULL};
        rx_sinfo_visit_symbols(signature, find_symbol, &search);
        if (search.symbol && search.symbol->dtype == params[i]->dtype) {
            params[i] = rx_sinfo_prim(cx, params[i]->dtype, rx_dim_symbol(search.symbol));
        }
    }
    signature = rx_sinfo_callable(cx, params, signature->count, rx_sinfo_object(cx), true);
    rx_call_match match = rx_sinfo_match_call(cx, signature, call->found);
    if (!match.result && match.match.impossible) {
        bool is_output = match.rejected - call->input_count < call->output_count;
        report_clash(call, RX_BEYOND_TVM, match.rejected, is_output, &match.match.clash);
    }
}

void rx_match_kernel(rx_infer *in, const rx_expr *scalars) {
    const rx_expr *inputs = rx_operand(in, RX_KERNEL_ARGS);
    kernel_call call = {.in = in,
                        .scalars = scalars,
                        .in_place = rx_attr_of(in, "inplace_indices"),
                        .callee = rx_operand(in, RX_KERNEL),
                        .inputs = inputs->tuple.fields,
                        .input_count = inputs->tuple.count};
    if (scalars) call.scalar_count = (uint32_t)scalars->sinfo->rank;
    for (uint32_t i = 0; i < in->call->sinfo_arg_count; i++) {
        call.output_count += overwritten_input(&call, i) < 0;
    }
    /* A kernel sees a shard of a DTensor, or the whole, depending on the stage of lowering. */
    bool is_distributed = holds_dtensor(inputs->sinfo);
    const rx_sinfo *signature = call.callee->sinfo;
    if (call.input_count + call.output_count + call.scalar_count != signature->count) {
        report_arity(&call, is_distributed);
        return;
    }
    if (is_distributed) return;
    gather_arguments(&call);
    /* With static shapes, which is the common case, they are the very same StructInfos. */
    if (!memcmp(call.found, signature->fields, signature->count * sizeof *call.found)) return;
    /* With symbolic ones, the layers of a model repeat a few calls. */
    rx_context *cx = in->cx;
    const rx_sinfo *key = !call.in_place
                              ? rx_sinfo_callable(cx, call.found, signature->count, signature, true)
                              : NULL;
    if (key && rx_map_get(&cx->matched_calls, key) == inputs->sinfo) return;
    if (!derive_outputs(&call)) match_all_at_once(&call);
    if (key && !in->diag) rx_map_put(&cx->arena, &cx->matched_calls, key, inputs->sinfo);
}
