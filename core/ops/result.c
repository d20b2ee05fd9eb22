/* Arithmetic on dimensions, and the results of rules. */
#include "ops/rule.h"

const rx_dim *rx_lit(rx_infer *in, int64_t value) { return rx_dim_int(in->cx, value); }

const rx_dim *rx_add(rx_infer *in, const rx_dim *a, const rx_dim *b) {
    return rx_dim_binary(in->cx, RX_DIM_ADD, a, b);
}

const rx_dim *rx_sub(rx_infer *in, const rx_dim *a, const rx_dim *b) {
    return rx_dim_binary(in->cx, RX_DIM_SUB, a, b);
}

const rx_dim *rx_mul(rx_infer *in, const rx_dim *a, const rx_dim *b) {
    return rx_dim_binary(in->cx, RX_DIM_MUL, a, b);
}

const rx_dim *rx_floordiv(rx_infer *in, const rx_dim *a, const rx_dim *b) {
    return rx_dim_binary(in->cx, RX_DIM_FLOORDIV, a, b);
}

const rx_dim *rx_ceildiv(rx_infer *in, const rx_dim *a, const rx_dim *b) {
    /* a + b - 1 may overflow where the quotient does not. */
    if (rx_dim_is_int(a) && rx_dim_is_int(b) && a->integer > 0 && b->integer > 0)
        return rx_lit(in, (a->integer - 1) / b->integer + 1);
    return rx_floordiv(in, rx_add(in, a, rx_sub(in, b, rx_lit(in, 1))), b);
}

const rx_dim *rx_product(rx_infer *in, rx_dims dims, int32_t count) {
    const rx_dim *product = count ? dims[0] : rx_lit(in, 1);
    for (int32_t i = 1; i < count; i++) {
        if (rx_dim_is(dims[i], 0)) return dims[i]; /* even after an overflow */
        product = rx_mul(in, product, dims[i]);
    }
    return product;
}

const rx_dim *rx_by_sign(rx_infer *in, const rx_dim *dim, const rx_dim *if_negative,
                         const rx_dim *otherwise) {
    const rx_dim *zero = rx_lit(in, 0);
    rx_verdict is_negative = rx_prove(in->cx, dim, RX_DIM_LT, zero);
    if (is_negative != RX_UNDECIDED) return is_negative == RX_PROVEN ? if_negative : otherwise;
    return rx_dim_choice(in->cx, RX_DIM_IF_THEN_ELSE, rx_dim_binary(in->cx, RX_DIM_LT, dim, zero),
                         if_negative, otherwise);
}

const rx_dim *rx_range_length(rx_infer *in, const rx_dim *start, const rx_dim *end,
                              const rx_dim *step) {
    const rx_dim *zero = rx_lit(in, 0), *length = rx_ceildiv(in, rx_sub(in, end, start), step);
    if (!rx_proves(in, step, RX_DIM_GE, zero))
        length = rx_by_sign(in, step,
                            rx_ceildiv(in, rx_sub(in, start, end), rx_sub(in, zero, step)), length);
    length = rx_simplify(in->cx, length);
    return rx_proves(in, length, RX_DIM_LE, zero) ? zero : length;
}

bool rx_proves(rx_infer *in, const rx_dim *a, rx_dim_kind relation, const rx_dim *b) {
    return rx_prove(in->cx, a, relation, b) == RX_PROVEN;
}

const rx_dim **rx_new_dims(rx_infer *in, int32_t rank) {
    return rx_alloc_array(&in->cx->scratch, (size_t)rank, sizeof(rx_dim *));
}

const rx_dim **rx_copy_dims(rx_infer *in, const rx_sinfo *sinfo) {
    return rx_alloc_copy(&in->cx->scratch, rx_known_dims(sinfo), (size_t)sinfo->rank,
                         sizeof(rx_dim *));
}

const rx_dim **rx_splice_dims(rx_infer *in, const rx_sinfo *sinfo, int32_t at, int32_t removed,
                              rx_dims others, int32_t count) {
    rx_dims old = rx_known_dims(sinfo);
    const rx_dim **dims = rx_new_dims(in, sinfo->rank - removed + count), **next = dims;
    for (int32_t i = 0; i < at; i++) *next++ = old[i];
    for (int32_t i = 0; i < count; i++) *next++ = others[i];
    for (int32_t i = at + removed; i < sinfo->rank; i++) *next++ = old[i];
    return dims;
}

const rx_sinfo *rx_result(rx_infer *in, rx_dtype dtype, int32_t rank, rx_dims dims_or_null) {
    return rx_sinfo_tensor(in->cx, dtype, rank, dims_or_null, in->vdevice);
}

static const rx_sinfo *shaped_by_variable(rx_infer *in, rx_dtype dtype, int32_t rank,
                                          const rx_var *var) {
    return rx_sinfo_intern(in->cx, &(rx_sinfo){.kind = RX_S_TENSOR,
                                               .dtype = dtype,
                                               .rank = rank,
                                               .shape_var = var,
                                               .vdevice = in->vdevice});
}

const rx_sinfo *rx_result_like(rx_infer *in, const rx_sinfo *tensor, rx_dtype dtype) {
    if (tensor->kind == RX_S_TENSOR && tensor->dtype == dtype && tensor->vdevice == in->vdevice)
        return tensor;
    if (tensor->shape_var) return shaped_by_variable(in, dtype, tensor->rank, tensor->shape_var);
    return rx_result(in, dtype, tensor->rank, tensor->dims);
}

const rx_sinfo *rx_result_shaped(rx_infer *in, int param, rx_dtype dtype) {
    const rx_expr *shape = rx_operand(in, param);
    if (shape->kind == RX_X_VAR)
        return shaped_by_variable(in, dtype, shape->sinfo->rank, shape->var);
    return rx_result(in, dtype, shape->sinfo->rank, shape->sinfo->dims);
}

const rx_sinfo *rx_result_pair(rx_infer *in, const rx_sinfo *first, const rx_sinfo *second) {
    return rx_sinfo_tuple(in->cx, (const rx_sinfo *[]){first, second}, 2);
}

const rx_sinfo *rx_infer_same(rx_infer *in) { return rx_arg(in, 0); }
