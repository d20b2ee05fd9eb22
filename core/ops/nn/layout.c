#include "ops/nn/layout.h"

#include "support/ascii.h"

/* layout: (AXIS | split | "[" split+ "]")*        split: number axis
 * Returns whether each axis of `letters` is there, and is split at most once. */
static bool parse(const rx_name *text, const char *letters, rx_layout *layout, bool *repeats) {
    unsigned seen = 0, split = 0;
    bool is_packing = false;
    for (const char *c = text->text, *end = c + text->length; c < end; c++) {
        if (layout->rank == RX_COUNT(layout->extent)) return false;
        int64_t *extent = &layout->extent[layout->rank];
        if (*c == (is_packing ? ']' : '[')) {
            if (is_packing && !*extent) return false;
            layout->rank += is_packing;
            is_packing = !is_packing;
            continue;
        }
        int64_t factor = 0;
        for (; rx_is_digit(*c) && factor <= INT32_MAX; c++) factor = factor * 10 + (*c - '0');
        bool is_split = *c >= 'a' && *c <= 'z';
        const char *letter = *c ? strchr(letters, is_split ? *c - 'a' + 'A' : *c) : NULL;
        if (!letter || is_split != (factor > 0) || (is_packing && !is_split)) return false;
        int axis = (int)(letter - letters);
        if (is_split) {
            if (split & 1u << axis || factor > INT32_MAX || *extent > INT32_MAX) return false;
            split |= 1u << axis;
            layout->factor[axis] = factor;
            *extent = *extent ? *extent * factor : factor;
        } else {
            *repeats |= seen >> axis & 1;
            seen |= 1u << axis;
            layout->position[axis] = layout->rank;
        }
        layout->rank += !is_packing;
    }
    return !is_packing && seen == (1u << layout->canonical_rank) - 1;
}

bool rx_read_layout(rx_infer *in, const char *name, const char *leading, int spatial,
                    rx_layout *layout) {
    char letters[RX_LAYOUT_AXES + 1] = {leading[0], leading[1]};
    memcpy(letters + 2, &"DHW"[3 - spatial], (size_t)spatial);
    *layout = (rx_layout){.name = name, .canonical_rank = spatial + 2, .factor = {1, 1, 1, 1, 1}};
    const rx_name *text = rx_attr_of(in, name)->string;
    bool repeats = false, is_valid = parse(text, letters, layout, &repeats);
    if (is_valid && !repeats) return true;
    rx_fault(in, rx_tvm_rule_if(!is_valid), rx_param_of(in, name), RX_E_LAYOUT,
             "`%s` is \"%.40s\", but it must name each of the axes %s once", name, text->text,
             letters);
    rx_help(in, "the axes may come in any order, and a suffix such as `4%c` splits one of them",
            leading[1] - 'A' + 'a');
    return is_valid;
}

/* TVM maps no shape unless it has the second operand's too. */
static bool tvm_maps_shapes(const rx_infer *in) {
    if (!rx_given(in, 1)) return true;
    const rx_expr *second = rx_operand(in, 1);
    return rx_arg(in, 0)->dims && second->sinfo->dims &&
           (second->sinfo->kind != RX_S_SHAPE || second->kind == RX_X_SHAPE);
}

const rx_dim **rx_canonical_dims(rx_infer *in, int param, const rx_layout *layout) {
    const rx_sinfo *tensor = rx_arg(in, param);
    const char *spelling = rx_attr_of(in, layout->name)->string->text;
    if (tensor->rank != RX_UNKNOWN_RANK && tensor->rank != layout->rank) {
        rx_reject(in, param, RX_E_OPERAND_RANK, "%s has %s, but its layout \"%s\" has %d",
                  rx_label(in, param), rx_counted(in, tensor->rank, "axis", "axes"), spelling,
                  layout->rank);
        return NULL;
    }
    if (!tensor->dims) return NULL;
    for (int32_t i = 0; i < layout->rank; i++) {
        const rx_dim *dim = tensor->dims[i];
        if (!layout->extent[i] || !rx_dims_differ(in->cx, dim, rx_lit(in, layout->extent[i]))) {
            continue;
        }
        rx_fault(in, rx_tvm_rule_if(!dim->has_symbols && tvm_maps_shapes(in)), param, RX_E_LAYOUT,
                 "axis %d of %s is %s, but its layout \"%s\" makes it %" PRId64, i,
                 rx_label(in, param), rx_dim_text(in->cx, dim), spelling, layout->extent[i]);
        rx_blame(in, param, dim);
    }
    const rx_dim **dims = rx_new_dims(in, layout->canonical_rank);
    for (int32_t axis = 0; axis < layout->canonical_rank; axis++) {
        const rx_dim *dim = tensor->dims[layout->position[axis]];
        if (layout->factor[axis] > 1) dim = rx_mul(in, dim, rx_lit(in, layout->factor[axis]));
        dims[axis] = dim;
    }
    return dims;
}

const rx_sinfo *rx_result_in_layout(rx_infer *in, rx_dtype dtype, const rx_layout *layout,
                                    rx_dims canonical) {
    if (!canonical) return rx_result(in, dtype, layout->rank, NULL);
    const rx_dim **dims = rx_new_dims(in, layout->rank);
    for (int32_t i = 0; i < layout->rank; i++) {
        /* A repeated axis, which was refuted, leaves a place that is not filled below. */
        dims[i] = layout->rank > layout->canonical_rank ? rx_lit(in, layout->extent[i]) : NULL;
    }
    for (int32_t axis = 0; axis < layout->canonical_rank; axis++) {
        const rx_dim *dim = canonical[axis];
        int64_t factor = layout->factor[axis];
        if (factor > 1) dim = rx_ceildiv(in, dim, rx_lit(in, factor));
        dims[layout->position[axis]] = rx_simplify(in->cx, dim);
    }
    return rx_result(in, dtype, layout->rank, dims);
}

bool rx_require_strides(rx_infer *in, bool divides) {
    const rx_attr *strides = rx_attr_of(in, "strides");
    bool has_zero = false;
    for (uint32_t i = 0; i < strides->count; i++) has_zero |= !strides->items[i].integer;
    return rx_require_at_least(in, rx_tvm_rule_if(divides && has_zero), "strides", 1);
}

const rx_dim *rx_total_padding(rx_infer *in, uint32_t axis) {
    const rx_attr *padding = rx_attr_of(in, "padding");
    return rx_add(in, rx_lit(in, padding->items[axis].integer),
                  rx_lit(in, padding->items[axis + padding->count / 2].integer));
}

/* (extent + padding - span) // stride + 1, where span = dilation * (size - 1) + 1 */
const rx_dim *rx_window_count(rx_infer *in, uint32_t axis, const rx_dim *extent, const rx_dim *size,
                              bool rounds_up) {
    rx_context *cx = in->cx;
    const rx_dim *one = rx_lit(in, 1), *stride = rx_lit(in, rx_int_at(in, "strides", axis));
    const rx_dim *dilation = rx_lit(in, rx_int_at(in, "dilation", axis));
    const rx_dim *padded = rx_add(in, extent, rx_total_padding(in, axis));
    const rx_dim *span = rx_add(in, rx_mul(in, dilation, rx_sub(in, size, one)), one);
    const rx_dim *room = rx_sub(in, padded, span);
    if (rounds_up) room = rx_add(in, room, rx_sub(in, stride, one));
    const rx_dim *steps = rx_floordiv(in, room, stride), *count = rx_add(in, steps, one);
    if (rounds_up) {
        /* A last window that would start in the trailing padding is dropped. */
        const rx_dim *end = rx_add(in, extent, rx_lit(in, rx_int_at(in, "padding", axis)));
        const rx_dim *is_past = rx_dim_binary(cx, RX_DIM_GE, rx_mul(in, steps, stride), end);
        count = rx_dim_choice(cx, RX_DIM_IF_THEN_ELSE, is_past, steps, count);
    }
    if (rx_dim_is_int(count) && count->integer < 0) {
        rx_refute(in, 0, RX_E_NEGATIVE_EXTENT,
                  "the window spans %s elements, but %s has only %s along that axis, padding "
                  "included",
                  rx_dim_text(cx, span), rx_label(in, 0), rx_dim_text(cx, padded));
        rx_blame(in, 0, extent);
    }
    return count;
}
