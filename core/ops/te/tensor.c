/* The tensors of a definition: its inputs, their sizes and their elements. */
#include "ops/te/routine.h"

static const rx_dim *own_symbol(void *state, const rx_dim *dim) {
    rx_te *te = state;
    rx_context *cx = te->kb.cx;
    rx_symbol *own = rx_map_get(&te->symbols, dim->symbol);
    if (!own) {
        own = rx_k_new_var(&te->kb, dim->symbol->name, dim->dtype);
        own->is_extent = dim->symbol->is_extent;
        rx_map_put(&cx->scratch, &te->symbols, dim->symbol, own);
        RX_PUSH(&cx->scratch, te->used_symbols, dim);
    }
    return rx_dim_symbol(own);
}

rx_scalar rx_scalar_of(rx_te *te, const rx_dim *dim) {
    rx_context *cx = te->kb.cx;
    rx_scalar size = rx_map_get(&te->sizes, dim);
    if (size) return size;
    size =
        rx_k_from_dim(&te->kb, dim->has_symbols ? rx_dim_substitute(cx, dim, own_symbol, te) : dim);
    rx_map_put(&cx->scratch, &te->sizes, dim, size);
    return size;
}

const rx_name *rx_new_block_name(rx_te *te, const char *name) {
    rx_context *cx = te->kb.cx;
    const rx_name *plain = rx_intern(cx, name);
    uint32_t earlier = (uint32_t)rx_map_place(&cx->scratch, &te->block_names, plain)->number++;
    return earlier ? rx_numbered_name(cx, name, "_", earlier) : plain;
}

const char *rx_name_after(rx_te *te, rx_te_tensor tensor, const char *suffix) {
    return rx_joined_name(te->kb.cx, tensor->buffer ? tensor->buffer->name->text : "scalar", suffix)
        ->text;
}

static rx_te_tensor buffer_tensor(rx_te *te, const rx_name *name, rx_dtype dtype,
                                  rx_te_shape shape) {
    rx_scalar *extents = rx_new_indices(te, shape.rank);
    for (int32_t i = 0; i < shape.rank; i++) extents[i] = rx_scalar_of(te, shape.dims[i]);
    struct rx_te_tensor_node tensor = {
        dtype, shape,
        .buffer = rx_k_new_buffer(&te->kb, name, dtype,
                                  rx_k_exprs(&te->kb, extents, (uint32_t)shape.rank))};
    return RX_COPY(&te->kb.cx->scratch, &tensor, 1);
}

rx_te_tensor rx_new_tensor(rx_te *te, const char *name, rx_dtype dtype, rx_te_shape shape) {
    rx_te_tensor tensor = buffer_tensor(te, rx_intern(te->kb.cx, name), dtype, shape);
    RX_PUSH(&te->kb.cx->scratch, te->tensors, tensor);
    return tensor;
}

rx_te_tensor rx_scalar_tensor(rx_te *te, rx_scalar value) {
    struct rx_te_tensor_node tensor = {value->dtype, .value = value};
    return RX_COPY(&te->kb.cx->scratch, &tensor, 1);
}

/* After its variable, or else A, B, C. */
static const rx_name *input_name(rx_te *te, const rx_expr *operand) {
    if (operand && operand->kind == RX_X_VAR && operand->var->name) return operand->var->name;
    uint32_t position = te->inputs.count;
    if (position > 'Z' - 'A') return rx_numbered_name(te->kb.cx, "input_", "", position);
    return rx_intern_bytes(te->kb.cx, &(char){(char)('A' + position)}, 1);
}

static rx_te_tensor add_input(rx_te *te, int param, int32_t field) {
    const rx_expr *operand = rx_operand(te->in, param);
    rx_input_source source = {.field = field};
    for (int i = 0; i < param; i++) source.operand += rx_given(te->in, i);
    const rx_sinfo *sinfo = field < 0 ? operand->sinfo : operand->sinfo->fields[field];
    if (field >= 0) operand = operand->kind == RX_X_TUPLE ? operand->tuple.fields[field] : NULL;
    const rx_name *name = input_name(te, operand);
    rx_te_tensor input =
        sinfo->kind == RX_S_PRIM
            ? rx_scalar_tensor(te, rx_k_var(&te->kb, rx_k_new_var(&te->kb, name, sinfo->dtype)))
            : buffer_tensor(te, name, sinfo->dtype, rx_tensor_shape(sinfo));
    RX_PUSH(&te->kb.cx->scratch, te->inputs, input);
    RX_PUSH(&te->kb.cx->scratch, te->sources, source);
    return input;
}

rx_te_tensor rx_input(rx_te *te, int param) {
    const rx_dim *value = rx_arg(te->in, param)->value;
    return value ? rx_scalar_tensor(te, rx_scalar_of(te, value)) : add_input(te, param, -1);
}

rx_scalar rx_input_scalar(rx_te *te, int param) { return rx_input(te, param)->value; }

rx_te_tensor rx_input_or_literal(rx_te *te, int param) {
    const rx_tensor *constant = rx_scalar_constant(rx_operand(te->in, param));
    /* TVM has no literal of bfloat16 here. */
    if (!constant || rx_dtype_kind_of(constant->dtype) == RX_KIND_BFLOAT)
        return rx_input(te, param);
    rx_dtype dtype = constant->dtype;
    return rx_scalar_tensor(te, rx_dtype_is_real(dtype)
                                    ? rx_number(te, rx_tensor_real(constant, 0), dtype)
                                    : rx_k_int(&te->kb, rx_tensor_int(constant, 0), dtype));
}

const rx_te_tensor *rx_input_fields(rx_te *te, int param, uint32_t *count) {
    bool is_tuple = rx_arg(te->in, param)->kind == RX_S_TUPLE;
    *count = is_tuple ? rx_arg(te->in, param)->count : 1;
    rx_te_tensor *fields = rx_alloc_array(&te->kb.cx->scratch, *count, sizeof(rx_te_tensor));
    for (uint32_t i = 0; i < *count; i++)
        fields[i] = add_input(te, param, is_tuple ? (int32_t)i : -1);
    return fields;
}

rx_scalar rx_element(rx_te *te, rx_te_tensor tensor, const rx_scalar *indices) {
    if (!tensor->buffer) return tensor->value;
    rx_scalar *wide = rx_new_indices(te, tensor->shape.rank);
    for (int32_t i = 0; i < tensor->shape.rank; i++) wide[i] = rx_cast(te, RX_INT64, indices[i]);
    return rx_k_load(&te->kb, tensor->buffer, wide);
}

rx_scalar rx_broadcast_element(rx_te *te, rx_te_tensor tensor, rx_te_shape shape,
                               const rx_scalar *indices) {
    int32_t rank = tensor->shape.rank, skipped = shape.rank - rank;
    rx_scalar *own = rx_new_indices(te, rank);
    for (int32_t i = 0; i < rank; i++) {
        bool is_stretched =
            rx_dim_is(tensor->shape.dims[i], 1) && !rx_dim_is(shape.dims[skipped + i], 1);
        own[i] = is_stretched ? rx_index(te, 0) : indices[skipped + i];
    }
    return rx_element(te, tensor, own);
}

rx_scalar *rx_new_indices(rx_te *te, int32_t count) {
    return rx_alloc_array(&te->kb.cx->scratch, (size_t)count, sizeof(rx_scalar));
}

rx_scalar *rx_indices_with(rx_te *te, const rx_scalar *indices, int32_t count, int32_t axis,
                           rx_scalar index) {
    rx_scalar *copy = RX_COPY(&te->kb.cx->scratch, indices, (size_t)count);
    copy[axis] = index;
    return copy;
}

rx_scalar *rx_indices_without(rx_te *te, const rx_scalar *indices, int32_t count, int32_t axis) {
    rx_scalar *rest = rx_new_indices(te, count - 1);
    for (int32_t i = 0; i < count - 1; i++) rest[i] = indices[i < axis ? i : i + 1];
    return rest;
}

rx_scalar rx_ravel(rx_te *te, rx_te_shape shape, const rx_scalar *indices) {
    rx_scalar position = shape.rank ? indices[0] : rx_index(te, 0);
    for (int32_t i = 1; i < shape.rank; i++)
        position = rx_plus(te, rx_times(te, position, rx_scalar_of(te, shape.dims[i])), indices[i]);
    return position;
}

rx_scalar *rx_unravel(rx_te *te, rx_te_shape shape, rx_scalar position) {
    rx_scalar *indices = rx_new_indices(te, shape.rank);
    const rx_dim *stride = rx_lit(te->in, 1);
    for (int32_t i = shape.rank - 1; i >= 0; i--) {
        /* An empty tensor has no element to read, and no division by its extent is wanted. */
        const rx_dim *extent = rx_dim_is(shape.dims[i], 0) ? rx_lit(te->in, 1) : shape.dims[i];
        indices[i] = rx_modulo(te, rx_quotient(te, position, rx_scalar_of(te, stride)),
                               rx_scalar_of(te, extent));
        stride = rx_mul(te->in, extent, stride);
    }
    return indices;
}

rx_te_shape rx_shape_with(rx_te *te, rx_te_shape shape, int32_t axis, const rx_dim *extent) {
    const rx_dim **dims = RX_COPY(&te->kb.cx->scratch, shape.dims, (size_t)shape.rank);
    dims[axis] = extent;
    return (rx_te_shape){shape.rank, dims};
}

rx_te_shape rx_vector_shape(rx_te *te, const rx_dim *length) {
    return (rx_te_shape){1, RX_COPY(&te->kb.cx->scratch, &length, 1)};
}
