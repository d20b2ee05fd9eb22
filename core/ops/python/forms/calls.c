/* The forms of calls of kernels, external functions and closures. */
#include "ops/kernel_call.h"
#include "ops/python/form.h"

/* TVM takes several outputs as a list, and not as a tuple. */
static void prepare_outputs(rx_python_call *py) {
    rx_infer *in = &py->in;
    int param = rx_param_of(in, "out_sinfo");
    rx_span span = py->args[param].span;
    if (py->args[param].kind != RX_V_TUPLE) return;
    rx_reject(in, param, RX_E_ARGUMENT_KIND, "%s takes its outputs as a list, not as a tuple",
              rx_callee_text(in));
    rx_diag *diag = in->last;
    /* A tuple that is reached through a name has no brackets here to replace. */
    uint32_t first = py->args[param].count ? py->args[param].items[0].span.start : 0;
    if (!diag || first <= span.start || first >= span.end) return;
    rx_diag_fix(in->cx, diag, (rx_span){span.start, span.start + 1}, "[", "Make it a list");
    rx_diag_edit(in->cx, diag, (rx_span){span.end - 1, span.end}, "]");
}

/* The 2022 spelling gives the outputs as a shape and a dtype, or as a tuple of each. */
enum { KERNEL, KERNEL_ARGS, OUTPUTS, SCALARS, OLD_DTYPE };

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

static void read_old_outputs(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *shapes = &py->args[OUTPUTS], *dtypes = &py->args[OLD_DTYPE];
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

static void prepare_call_tir(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *args = py->args;
    if (args[SCALARS].kind == RX_V_STRING || holds(&args[SCALARS], RX_V_STRING)) {
        rx_value dtype = args[SCALARS];
        args[SCALARS] = args[OLD_DTYPE];
        args[OLD_DTYPE] = dtype;
    }
    if (!rx_is_none(&py->args[OLD_DTYPE]) && args[OUTPUTS].kind != RX_V_SINFO) {
        read_old_outputs(py);
    } else if (!rx_is_none(&py->args[OLD_DTYPE])) {
        rx_reject(in, OLD_DTYPE, RX_E_ARGUMENT_COUNT,
                  "`out_sinfo` gives the dtype, so there is no use for this argument");
    }
    prepare_outputs(py);
    if (args[KERNEL].kind == RX_V_STRING && rx_is_none(&py->args[SCALARS])) {
        in->op = rx_op_find("call_dps_packed");
    }
}

static void complete_grad_kwargs(rx_python_call *py) {
    rx_value *kwargs = rx_written_arg(py, "te_grad_kwargs");
    if (rx_is_none(kwargs)) *kwargs = (rx_value){.kind = RX_V_DICT};
    if (kwargs->kind == RX_V_DICT) return;
    rx_reject(&py->in, rx_param_of(&py->in, "te_grad_kwargs"), RX_E_ARGUMENT_KIND,
              "`te_grad_kwargs` must be a dict, not %s", rx_value_kind_text(kwargs));
}

/* Replaces the usual spelling of `sinfo_args`, which is last, by that of `out_sinfo`. */
static void spell_outputs(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                          rx_call_spelling *out) {
    if (!call->call.sinfo_arg_count) RX_PUSH(&cx->scratch, out->arguments, (rx_named_attr){0});
    rx_named_attr *outputs = &RX_LAST(out->arguments);
    outputs->name = rx_dialect_keyword("out_sinfo", dialect);
    outputs->value.kind = RX_A_LIST;
    if (outputs->value.count == 1) outputs->value = outputs->value.items[0];
}

/* The argument tuple with the values of `tir_vars` at its end. */
static rx_attr with_scalars(rx_context *cx, const rx_expr *inputs, const rx_expr *scalars) {
    uint32_t count = inputs->tuple.count + (uint32_t)scalars->sinfo->rank;
    rx_attr *items = RX_NEW_ARRAY(&cx->scratch, rx_attr, count);
    for (uint32_t i = 0; i < count; i++) {
        items[i] = i < inputs->tuple.count
                       ? rx_attr_expr(inputs->tuple.fields[i])
                       : (rx_attr){.kind = RX_A_DIM,
                                   .span = scalars->span,
                                   .dim = scalars->sinfo->dims[i - inputs->tuple.count]};
    }
    return (rx_attr){.kind = RX_A_TUPLE, .span = inputs->span, .count = count, .items = items};
}

/* From (kernel, args, scalars?, attribute*, outputs) to TVM's order, with the outputs third. */
static void spell_kernel_call(rx_context *cx, const rx_expr *expr, rx_dialect dialect,
                              rx_call_spelling *out) {
    const rx_call *call = &expr->call;
    spell_outputs(cx, expr, dialect, out);
    rx_named_attr *items = out->arguments.items, outputs = RX_LAST(out->arguments);
    uint32_t end = out->arguments.count - 1;
    if (rx_call_attr(call, "te_grad_kwargs") && !items[end - 1].value.count) end--;
    rx_named_attr scalars = items[2];
    if (call->operand_count == 2) memmove(items + 3, items + 2, (end++ - 2) * sizeof *items);
    items[2] = outputs;
    out->arguments.count = end;
    if (call->operand_count == 2) return;
    if (dialect > RX_TVM_0_25 && rx_call_moved_scalars(call).kernel) {
        items[KERNEL_ARGS].value = with_scalars(cx, call->operands[1], call->operands[2]);
        return;
    }
    if (dialect > RX_TVM_0_25) out->obstacle = "it has no `tir_vars`, and these values are unknown";
    scalars.name = "tir_vars";
    items[out->arguments.count++] = scalars;
}

static void spell_without_annotation(rx_context *cx, const rx_expr *expr, rx_dialect dialect,
                                     rx_call_spelling *out) {
    spell_kernel_call(cx, expr, dialect, out);
    out->repeats_sinfo = true;
}

const rx_python_form rx_call_tir_form = {.prepare = prepare_call_tir,
                                         .spell = spell_without_annotation};
const rx_python_form rx_destination_call_form = {.prepare = prepare_outputs,
                                                 .spell = spell_without_annotation};
const rx_python_form rx_annotated_call_form = {.prepare = prepare_outputs,
                                               .spell = spell_kernel_call};
const rx_python_form rx_call_tir_with_grad_form = {
    .prepare = prepare_outputs, .complete = complete_grad_kwargs, .spell = spell_kernel_call};

static void complete_packed(rx_python_call *py) {
    rx_value *type = rx_written_arg(py, "attrs_type_key");
    if (rx_written_arg(py, "kwargs")->count && rx_is_none(type))
        *type = rx_string_value(py->in.cx, "ir.DictAttrs");
}

/* `attrs_type_key` is written only beside other keywords. */
static void spell_packed(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                         rx_call_spelling *out) {
    (void)cx, (void)dialect;
    rx_named_attr *type = &out->arguments.items[call->call.operand_count];
    if (type->value.kind != RX_A_NONE) return;
    if (call->call.sinfo_arg_count) *type = RX_LAST(out->arguments);
    out->arguments.count--;
}

/* TVM leaves an empty `sinfo_args` out, but then cannot read the call. */
static void spell_required_results(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                                   rx_call_spelling *out) {
    if (call->call.sinfo_arg_count) return;
    RX_PUSH(&cx->scratch, out->arguments,
            (rx_named_attr){.name = rx_dialect_keyword("sinfo_args", dialect),
                            .value.kind = RX_A_TUPLE});
}

static void spell_called_results(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                                 rx_call_spelling *out) {
    spell_required_results(cx, call, dialect, out);
    out->needs_called_types = true;
}

const rx_python_form rx_strict_call_form = {.spell = spell_called_results};
const rx_python_form rx_call_packed_form = {.complete = complete_packed, .spell = spell_packed};
const rx_python_form rx_declaring_call_form = {.spell = spell_required_results};

/* TVM prints `R.call_py_func(name, (a, b), sinfo_args=(result,))`, which it does not read. */
static void prepare_python(rx_python_call *py) {
    rx_infer *in = &py->in;
    enum { ARGUMENTS = 1, RESULTS };
    rx_value *arguments = &py->args[ARGUMENTS], printed = *rx_written_arg(py, "sinfo_args");
    if (printed.kind == RX_V_NONE) return;
    if (arguments->count == 1 && rx_value_is_sequence(arguments->items)) {
        *arguments = arguments->items[0];
    }
    if (rx_value_is_sequence(&printed) && printed.count == 1) printed = printed.items[0];
    if (printed.kind == RX_V_SINFO && printed.sinfo->kind == RX_S_TUPLE) {
        const rx_sinfo *tuple = printed.sinfo;
        rx_value *fields = RX_NEW_ARRAY(&in->cx->arena, rx_value, tuple->count);
        for (uint32_t i = 0; i < tuple->count; i++) {
            fields[i] = (rx_value){RX_V_SINFO, printed.span, .sinfo = tuple->fields[i]};
        }
        printed = (rx_value){RX_V_LIST, printed.span, tuple->count, .items = fields};
    }
    py->args[RESULTS] = printed;
}

static void complete_python(rx_python_call *py) {
    const rx_value *outputs = rx_written_arg(py, "out_sinfo");
    if (rx_is_none(outputs) && rx_span_is_empty(outputs->span))
        rx_reject(&py->in, RX_CALLEE, RX_E_ARGUMENT_COUNT, "%s needs the argument `out_sinfo`",
                  rx_callee_text(&py->in));
}

const rx_python_form rx_call_py_func_form = {
    .prepare = prepare_python, .complete = complete_python, .spell = spell_outputs};
