#include "ops/nn/window.h"

rx_layout rx_layout_of(rx_te *te, const char *name, const char *leading) {
    rx_layout layout;
    rx_read_layout(te->in, name, leading, te->in->op->variant, &layout);
    return layout;
}

bool rx_is_unsplit(rx_te *te, const rx_layout *layout, int32_t first) {
    bool is_split = first == 0 && layout->rank > layout->canonical_rank;
    for (int32_t axis = first; axis < layout->canonical_rank; axis++)
        is_split |= layout->factor[axis] > 1;
    if (is_split)
        rx_decline(te, "its kernel cannot split an axis as the layout \"%.40s\" does",
                   rx_attr_of(te->in, layout->name)->string->text);
    return !is_split;
}

rx_scalar *rx_in_layout(rx_te *te, const rx_layout *layout, const rx_scalar *canonical) {
    rx_scalar *indices = rx_new_indices(te, layout->rank);
    for (int32_t axis = 0; axis < layout->rank; axis++)
        indices[layout->position[axis]] = canonical[axis];
    return indices;
}

rx_margin *rx_window_margins(rx_te *te, const rx_layout *layout) {
    rx_infer *in = te->in;
    rx_margin *margins = rx_new_margins(te, layout->rank);
    for (uint32_t axis = 0, count = in->op->variant; axis < count; axis++)
        margins[layout->position[2 + axis]] =
            (rx_margin){rx_lit(in, rx_int_at(in, "padding", axis)),
                        rx_lit(in, rx_int_at(in, "padding", count + axis))};
    return margins;
}

rx_scalar rx_window_index(rx_te *te, uint32_t axis, rx_scalar position, rx_scalar offset) {
    rx_scalar start = rx_times(te, position, rx_index(te, rx_int_at(te->in, "strides", axis)));
    return rx_plus(te, start,
                   rx_times(te, offset, rx_index(te, rx_int_at(te->in, "dilation", axis))));
}
