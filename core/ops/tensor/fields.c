/* Operands that are tuples of Tensors. */
#include "ops/tensor/rules.h"

const rx_expr *rx_field_expr(const rx_infer *in, int param, uint32_t index) {
    const rx_expr *tuple = rx_operand(in, param);
    return tuple->kind == RX_X_TUPLE ? tuple->tuple.fields[index] : tuple;
}

const char *rx_field_label(rx_infer *in, int param, uint32_t index) {
    const char *place =
        rx_format(&in->cx->scratch, "field %u of %s", (unsigned)index, rx_label(in, param));
    if (rx_operand(in, param)->kind != RX_X_TUPLE) return place;
    return rx_expr_label(in->cx, rx_field_expr(in, param, index), place);
}

void rx_blame_field(rx_infer *in, int param, uint32_t index, const rx_dim *dim) {
    if (!in->last) return;
    const rx_expr *field = rx_field_expr(in, param, index);
    if (!rx_span_is_empty(field->span)) in->last->span = field->span;
    if (dim) rx_relate_dim(in->cx, in->last, field, dim);
}

rx_tensor_list rx_tensor_list_of(rx_infer *in, int param, uint32_t tvm_sees) {
    rx_tensor_list list = {.fields = rx_arg(in, param)->fields, .count = rx_arg(in, param)->count};
    if (list.count == 0)
        rx_reject(in, param, RX_E_ARGUMENT_VALUE,
                  "%s needs at least one tensor, but the tuple is empty", rx_callee_text(in));
    for (uint32_t i = 0, first = 0; i < list.count && !in->diag; i++) {
        rx_dtype dtype = list.fields[i]->dtype;
        if (dtype == RX_VOID) {
            list.has_unknown_dtype = true;
        } else if (list.dtype == RX_VOID) {
            list.dtype = dtype;
            first = i;
        } else if (dtype != list.dtype) {
            rx_fault(in, rx_tvm_rule_if(i < tvm_sees), param, RX_E_DTYPE_MISMATCH,
                     "%s is %s but %s is %s, and %s needs one dtype for all",
                     rx_field_label(in, param, first), rx_dtype_text(&in->cx->scratch, list.dtype),
                     rx_field_label(in, param, i), rx_dtype_text(&in->cx->scratch, dtype),
                     rx_callee_text(in));
            rx_help(in, "Relax never converts by itself; convert one of them with `R.astype`");
            rx_blame_field(in, param, i, NULL);
        }
    }
    rx_share_vdevice(in, list.fields, list.count);
    return list;
}

rx_extents rx_broadcast_fields(rx_infer *in, rx_basis basis, int param) {
    const rx_sinfo *tuple = rx_arg(in, param);
    rx_extents all = {param, 0, rx_new_dims(in, 0)};
    bool is_decided = true;
    for (uint32_t i = 0; i < tuple->count; i++) is_decided &= tuple->fields[i]->dims != NULL;
    for (uint32_t i = 0; i < tuple->count && !in->diag; i++) {
        const rx_sinfo *field = tuple->fields[i];
        if (!field->dims) continue;
        rx_extents next = {param, field->rank, field->dims};
        rx_dims dims = rx_broadcast_checked(in, is_decided ? basis : RX_BEYOND_TVM, all, next);
        if (dims)
            all = (rx_extents){param, all.rank > next.rank ? all.rank : next.rank, dims};
        else
            is_decided = false;
    }
    if (!is_decided) all.dims = NULL;
    return all;
}

void rx_reject_field_dtype(rx_infer *in, int param, uint32_t index, const char *needed) {
    rx_reject(in, param, RX_E_OPERAND_DTYPE, "%s is %s, but %s needs %s",
              rx_field_label(in, param, index),
              rx_dtype_text(&in->cx->scratch, rx_arg(in, param)->fields[index]->dtype),
              rx_callee_text(in), needed);
    rx_blame_field(in, param, index, NULL);
}

const rx_sinfo *rx_reject_index_count(rx_infer *in, int data, int indices, int32_t count) {
    return rx_reject(in, indices, RX_E_OPERAND_RANK, "there are indices for %s, but %s has %d",
                     rx_counted(in, count, "axis", "axes"), rx_label(in, data),
                     (int)rx_arg(in, data)->rank);
}
