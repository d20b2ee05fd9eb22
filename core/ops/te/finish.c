#include "ops/te/finish.h"

rx_te_tensor rx_replace_call(rx_te *te, rx_expr *replacement) {
    te->legalization->replacement = replacement;
    return NULL;
}

rx_te_tensor rx_decline(rx_te *te, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    te->legalization->reason = rx_vformat(&te->kb.cx->arena, format, arguments);
    va_end(arguments);
    return NULL;
}

static const rx_sinfo *expected_output(const rx_te *te, uint32_t index) {
    return te->result->kind == RX_S_TUPLE ? te->result->fields[index] : te->result;
}

void rx_output(rx_te *te, rx_te_tensor tensor) {
    rx_dtype dtype = expected_output(te, te->outputs.count)->dtype;
    bool is_computed = false;
    for (uint32_t i = te->tensors.count; i > 0 && !is_computed; i--)
        is_computed = te->tensors.items[i - 1] == tensor;
    if (!is_computed || tensor->dtype != dtype) tensor = rx_converted(te, tensor, dtype);
    RX_PUSH(&te->kb.cx->scratch, te->outputs, tensor);
}

static rx_kparam parameter(rx_te *te, rx_te_tensor tensor, rx_map *taken) {
    if (!tensor->buffer) return (rx_kparam){.var = tensor->value->var};
    rx_context *cx = te->kb.cx;
    rx_map_put(&cx->scratch, taken, tensor, tensor);
    for (int32_t i = 0; i < tensor->shape.rank; i++) {
        const rx_dim *dim = tensor->shape.dims[i];
        if (dim->kind == RX_DIM_SYMBOL) rx_map_put(&cx->scratch, taken, dim, dim);
    }
    return rx_k_buffer_param(&te->kb, tensor->buffer,
                             rx_joined_name(cx, "var_", tensor->buffer->name->text));
}

/* The inputs, the outputs, and then each symbol that stands alone in none of their shapes. */
static rx_kernel_call finish(rx_te *te, const char *name) {
    rx_context *cx = te->kb.cx;
    rx_map taken = {0}; /* the tensors and symbols that parameters give */
    RX_VEC(rx_kparam) params = {0};
    RX_VEC(const rx_dim *) tir_vars = {0};
    RX_VEC(const rx_kbuffer *) allocations = {0};
    const rx_sinfo **outputs = RX_NEW_ARRAY(&cx->arena, const rx_sinfo *, te->outputs.count);
    for (uint32_t i = 0; i < te->inputs.count; i++)
        RX_PUSH(&cx->scratch, params, parameter(te, te->inputs.items[i], &taken));
    for (uint32_t i = 0; i < te->outputs.count; i++) {
        rx_te_tensor output = te->outputs.items[i];
        RX_PUSH(&cx->scratch, params, parameter(te, output, &taken));
        outputs[i] =
            rx_sinfo_tensor(cx, output->dtype, output->shape.rank,
                            output->shape.rank ? output->shape.dims : rx_new_dims(te->in, 0),
                            expected_output(te, i)->vdevice);
    }
    for (uint32_t i = 0; i < te->used_symbols.count; i++) {
        const rx_dim *symbol = te->used_symbols.items[i];
        if (rx_map_get(&taken, symbol)) continue;
        RX_PUSH(&cx->arena, tir_vars, symbol);
        RX_PUSH(&cx->scratch, params, (rx_kparam){.var = rx_map_get(&te->symbols, symbol->symbol)});
    }
    for (uint32_t i = 0; i < te->tensors.count; i++) {
        if (!rx_map_get(&taken, te->tensors.items[i]))
            RX_PUSH(&cx->arena, allocations, te->tensors.items[i]->buffer);
    }
    rx_kernel kernel = {
        .params = RX_COPY(&cx->arena, params.items, params.count),
        .param_count = params.count,
        .is_private = true,
        .is_s_tir = true,
        .attrs =
            rx_k_with_attr(&te->kb, (rx_kattrs){0}, "tirx.noalias", rx_k_bare_bool(&te->kb, true)),
        .allocations = {allocations.items, allocations.count},
        .body = rx_k_body(&te->kb, te->statements.items, te->statements.count),
    };
    return (rx_kernel_call){.name = name,
                            .kernel = RX_COPY(&cx->arena, &kernel, 1),
                            .outputs = outputs,
                            .tir_vars = tir_vars.items,
                            .input_count = te->inputs.count,
                            .output_count = te->outputs.count,
                            .tir_var_count = tir_vars.count};
}

void rx_pass_inputs(rx_context *cx, const rx_call *call, const rx_input_source *sources,
                    rx_kernel_call *kernel_call) {
    rx_expr **inputs = rx_alloc_array(&cx->arena, kernel_call->input_count, sizeof(rx_expr *));
    for (uint32_t i = 0; i < kernel_call->input_count; i++) {
        rx_expr *operand = call->operands[sources[i].operand];
        int32_t field = sources[i].field;
        inputs[i] = field < 0 ? operand
                    : operand->kind == RX_X_TUPLE
                        ? operand->tuple.fields[field]
                        : rx_expr_field(cx, operand->span, operand, (uint32_t)field);
    }
    kernel_call->inputs = inputs;
}

static rx_dims new_sizes(rx_te *te, uint32_t count, bool are_numbered) {
    rx_context *cx = te->kb.cx;
    const rx_dim **sizes = RX_NEW_ARRAY(&cx->arena, const rx_dim *, count);
    for (uint32_t i = 0; i < count; i++) {
        rx_symbol *size = rx_k_new_var(
            &te->kb, are_numbered ? rx_numbered_name(te->kb.cx, "s", "", i) : rx_intern(cx, "s"),
            RX_INT64);
        size->is_extent = true;
        sizes[i] = rx_dim_symbol(size);
    }
    te->legalization->sizes = sizes;
    te->legalization->size_count = count;
    return sizes;
}

rx_te_shape rx_input_shape(rx_te *te, int param) {
    rx_expr *shape = rx_operand(te->in, param);
    if (shape->kind == RX_X_SHAPE) return rx_tensor_shape(shape->sinfo);
    te->legalization->sizing_shape = shape;
    return (rx_te_shape){shape->sinfo->rank, new_sizes(te, (uint32_t)shape->sinfo->rank, true)};
}

rx_dims rx_sizes_from_data(rx_te *te, const char *name, rx_te_tensor (*define)(rx_te *te),
                           uint32_t count) {
    rx_context *cx = te->kb.cx;
    rx_legalization *legalization = te->legalization;
    rx_te sizing = {
        .in = te->in, .result = rx_sinfo_tensor(cx, RX_INT64, 1, NULL, NULL), .kb = te->kb};
    rx_output(&sizing, define(&sizing));
    legalization->sizing = finish(&sizing, name);
    rx_pass_inputs(cx, te->in->call, sizing.sources.items, &legalization->sizing);
    return new_sizes(te, count, false);
}

static const char *kernel_name(const rx_op *op) {
    const char *dot = strrchr(op->name, '.');
    return op->kernel ? op->kernel : dot ? dot + 1 : op->name;
}

const rx_input_source *rx_run_definition(rx_infer *in, const rx_sinfo *result,
                                         rx_legalization *legalization) {
    rx_te te = {.in = in,
                .result = result,
                .name = kernel_name(in->op),
                .kb = {.cx = in->cx},
                .legalization = legalization};
    legalization->form = in->op->form;
    rx_te_tensor output = in->op->define(&te);
    if (output) rx_output(&te, output);
    if (!te.outputs.count) return NULL;
    legalization->call = finish(&te, te.name);
    return RX_COPY(&in->cx->arena, te.sources.items, te.sources.count);
}
