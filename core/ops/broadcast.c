/* NumPy's broadcasting, with TVM's precision and a proof for each error. */
#include "ops/rule.h"

bool rx_cannot_broadcast(rx_infer *in, const rx_dim *a, const rx_dim *b) {
    const rx_dim *one = rx_lit(in, 1);
    return rx_dims_differ(in->cx, a, one) && rx_dims_differ(in->cx, b, one) &&
           rx_dims_differ(in->cx, a, b);
}

static void fault_broadcast(rx_infer *in, rx_basis basis, rx_extents a, rx_extents b,
                            int32_t back) {
    rx_context *cx = in->cx;
    const rx_dim *left = a.dims[a.rank - back], *right = b.dims[b.rank - back];
    if (a.param == b.param) {
        rx_fault(in, basis, b.param, RX_E_BROADCAST,
                 "the shapes %s and %s in %s do not broadcast: %s meets %s",
                 rx_dims_text(cx, a.dims, (uint32_t)a.rank),
                 rx_dims_text(cx, b.dims, (uint32_t)b.rank), rx_label(in, a.param),
                 rx_dim_text(cx, left), rx_dim_text(cx, right));
    } else {
        rx_fault(in, basis, b.param, RX_E_BROADCAST,
                 "%s has the shape %s and %s has %s, which do not broadcast: %s meets %s",
                 rx_label(in, a.param), rx_shape_text(in, a.param), rx_label(in, b.param),
                 rx_shape_text(in, b.param), rx_dim_text(cx, left), rx_dim_text(cx, right));
    }
    rx_help(in,
            "shapes are lined up from the right, and two extents must be equal unless one is 1");
    rx_blame(in, a.param, left);
    rx_blame(in, b.param, right);
}

const rx_dim **rx_broadcast_checked(rx_infer *in, rx_basis basis, rx_extents a, rx_extents b) {
    rx_extents longer = a.rank > b.rank ? a : b;
    const rx_dim **dims = rx_new_dims(in, longer.rank + 2);
    bool is_decided = true;
    for (int32_t back = 1; back <= longer.rank; back++) {
        const rx_dim **dim = &dims[longer.rank - back];
        *dim = longer.dims[longer.rank - back];
        if (back > a.rank || back > b.rank) continue;
        const rx_dim *left = a.dims[a.rank - back], *right = b.dims[b.rank - back];
        if (rx_dim_is(left, 1)) {
            *dim = right;
        } else if (rx_dim_is(right, 1) || rx_dims_equal(in->cx, left, right)) {
            *dim = left;
        } else if (rx_cannot_broadcast(in, left, right)) {
            /* TVM compares only literals, and stops at the first axis that it cannot decide. */
            bool tvm_sees = is_decided && rx_dim_is_int(left) && rx_dim_is_int(right);
            fault_broadcast(in, tvm_sees ? basis : RX_BEYOND_TVM, a, b, back);
            return NULL;
        } else {
            is_decided = false;
        }
    }
    return is_decided ? dims : NULL;
}

const rx_dim **rx_broadcast(rx_infer *in, rx_extents a, rx_extents b) {
    return rx_broadcast_checked(in, RX_TVM_RULE, a, b);
}
