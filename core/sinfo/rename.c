/* Equality of Callables up to the names of their own symbols. */
#include "sinfo/bindings.h"

typedef struct {
    rx_arena *scratch;
    rx_map forward, backward;
} pairing;

/* In parameters, two new variables pair up. Elsewhere a new one is captured, and must be itself. */
static bool same_variable(pairing *pairs, const void *a, const void *b, bool in_params) {
    if (!a || !b) return a == b;
    const void *partner = rx_map_get(&pairs->forward, a);
    if (partner || rx_map_get(&pairs->backward, b)) return partner == b;
    if (!in_params) return a == b;
    rx_map_put(pairs->scratch, &pairs->forward, a, b);
    rx_map_put(pairs->scratch, &pairs->backward, b, a);
    return true;
}

static bool same_dim(pairing *pairs, const rx_dim *a, const rx_dim *b, bool in_params) {
    if (!a || !b || !a->has_symbols) return a == b;
    if (a->kind != b->kind || a->dtype != b->dtype) return false;
    if (a->kind == RX_DIM_SYMBOL) return same_variable(pairs, a->symbol, b->symbol, in_params);
    for (int i = 0; i < 3; i++) {
        if (!same_dim(pairs, a->operands[i], b->operands[i], in_params)) return false;
    }
    return a->intrinsic == b->intrinsic;
}

static bool same_sinfo(pairing *pairs, const rx_sinfo *a, const rx_sinfo *b, bool in_params) {
    if (!a || !b || !a->has_symbols) return a == b;
    if (a->kind != b->kind || a->size != b->size || a->dtype != b->dtype || a->rank != b->rank ||
        a->count != b->count || !a->dims != !b->dims || a->pure != b->pure ||
        a->opaque != b->opaque || a->vdevice != b->vdevice || a->mesh != b->mesh ||
        a->placement != b->placement)
        return false;
    for (int32_t i = 0; a->dims && i < a->rank; i++) {
        if (!same_dim(pairs, a->dims[i], b->dims[i], in_params)) return false;
    }
    for (uint32_t i = 0; i < a->count; i++) {
        if (!same_sinfo(pairs, a->fields[i], b->fields[i], in_params || a->kind == RX_S_CALLABLE))
            return false;
    }
    return same_dim(pairs, a->value, b->value, in_params) &&
           same_variable(pairs, a->shape_var, b->shape_var, in_params) &&
           same_sinfo(pairs, a->result, b->result, in_params);
}

bool rx_same_but_for_names(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b) {
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    bool same = a == b || same_sinfo(&(pairing){.scratch = &cx->scratch}, a, b, false);
    rx_arena_restore(&cx->scratch, mark);
    return same;
}
