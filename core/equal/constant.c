/* Comparing tensor constants, exactly. */
#include "equal/state.h"
#include "ops/python/convert.h"

static bool same_elements(rx_comparer *c, const rx_step *at, const rx_tensor *a,
                          const rx_tensor *b) {
    double tolerance = c->tolerance;
    c->tolerance = 0;
    bool same = true;
    for (size_t i = 0; same && i < a->count; i++) {
        rx_step element = rx_step_named(at, a->count > 1 ? "element" : NULL, (int64_t)i);
        rx_attr x = rx_tensor_item(a, i), y = rx_tensor_item(b, i);
        same = rx_same_attribute(c, &element, &x, &y);
    }
    c->tolerance = tolerance;
    return same;
}

bool rx_same_constant(rx_comparer *c, const rx_step *at, const rx_expr *a, const rx_expr *b) {
    const rx_tensor *x = a->constant->tensor, *y = b->constant->tensor;
    if (!x || !y) {
        c->result.uncompared++;
        return true;
    }
    if (!rx_same_sinfo(c, at, a->sinfo, b->sinfo)) return false;
    /* A constant may be large and used many times. */
    if (rx_map_get(&c->equal_bytes, x) == y || rx_tensors_identical(x, y)) {
        rx_map_put(c->arena, &c->equal_bytes, x, y);
        return true;
    }
    bool is_read = rx_dtype_has_elements(x->dtype);
    if (is_read && !same_elements(c, at, x, y)) return false;
    /* A NaN that was written out says nothing of its bits. */
    bool is_written = a->constant->index < 0 || b->constant->index < 0;
    return (is_read && is_written) || rx_differ(c, at, "a constant", "one with other bytes");
}
