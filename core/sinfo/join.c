/* The least common ancestor of two StructInfos. */
#include "arith/prove.h"
#include "sinfo/bindings.h"
#include "sinfo/relate.h"

static bool same_dims(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b) {
    if (!a->dims || !b->dims || a->rank != b->rank) return false;
    for (int32_t i = 0; i < a->rank; i++) {
        if (!rx_dims_equal(cx, a->dims[i], b->dims[i])) return false;
    }
    return true;
}

static const rx_sinfo *join_leaves(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b) {
    if (a->kind == RX_S_PRIM && a->dtype != b->dtype) return rx_sinfo_object(cx);
    if (a->kind == RX_S_DTENSOR &&
        (a->mesh != b->mesh || a->placement != b->placement || a->rank != b->rank))
        return rx_sinfo_object(cx);
    rx_sinfo draft = *a;
    if (a->dtype != b->dtype) draft.dtype = RX_VOID;
    if (a->rank != b->rank) draft.rank = RX_UNKNOWN_RANK;
    if (a->vdevice != b->vdevice) draft.vdevice = NULL;
    if (a->shape_var != b->shape_var) draft.shape_var = NULL;
    if (!same_dims(cx, a, b)) draft.dims = NULL;
    if (a->value && !(b->value && rx_dims_equal(cx, a->value, b->value))) draft.value = NULL;
    return rx_sinfo_intern(cx, &draft);
}

static const rx_sinfo *join_tuples(rx_context *cx, const rx_shape_env *env, const rx_sinfo *a,
                                   const rx_sinfo *b) {
    if (a->count != b->count) return rx_sinfo_object(cx);
    const rx_sinfo **fields = RX_NEW_ARRAY(&cx->scratch, const rx_sinfo *, a->count);
    for (uint32_t i = 0; i < a->count; i++) {
        bool repeats = i && a->fields[i] == a->fields[i - 1] && b->fields[i] == b->fields[i - 1];
        fields[i] = repeats ? fields[i - 1] : rx_sinfo_join(cx, env, a->fields[i], b->fields[i]);
    }
    return rx_sinfo_tuple(cx, fields, a->count);
}

static const rx_sinfo *with_result(rx_context *cx, const rx_sinfo *callable, const rx_sinfo *result,
                                   bool pure) {
    return rx_sinfo_callable(cx, callable->fields, callable->count, result, pure);
}

/* Whether `wide` takes whatever arguments `narrow` takes. */
static bool takes_all_of(rx_context *cx, const rx_sinfo *wide, const rx_sinfo *narrow) {
    if (wide->opaque || narrow->opaque || wide->count != narrow->count) return false;
    const rx_sinfo *object = rx_sinfo_object(cx);
    if (rx_same_but_for_names(cx, with_result(cx, wide, object, true),
                              with_result(cx, narrow, object, true)))
        return true;
    for (uint32_t i = 0; i < wide->count; i++) {
        if (wide->fields[i]->has_symbols ||
            rx_sinfo_match(cx, wide->fields[i], narrow->fields[i]).fit != RX_FIT_ALWAYS)
            return false;
    }
    return true;
}

/* Either function may be the one that is called, so an argument has to suit both. TVM widens the
 * parameters instead, and may keep the purity of the first. */
static const rx_sinfo *join_callables(rx_context *cx, const rx_shape_env *env, const rx_sinfo *a,
                                      const rx_sinfo *b) {
    bool pure = a->pure && b->pure;
    if (!a->opaque && !b->opaque) {
        const rx_sinfo *first = with_result(cx, a, a->result, pure);
        if (rx_same_but_for_names(cx, first, with_result(cx, b, b->result, pure))) return first;
        if (with_result(cx, b, a->result, pure) == first)
            return with_result(cx, a, rx_sinfo_join(cx, env, a->result, b->result), pure);
    }
    const rx_sinfo *result = rx_sinfo_join(cx, env, rx_sinfo_erase(cx, env, a->result),
                                           rx_sinfo_erase(cx, env, b->result));
    if (takes_all_of(cx, b, a)) return with_result(cx, a, result, pure);
    if (takes_all_of(cx, a, b)) return with_result(cx, b, result, pure);
    rx_sinfo draft = {.kind = RX_S_CALLABLE,
                      .pure = pure,
                      .opaque = true,
                      .derived = a->derived && b->derived,
                      .result = result};
    return rx_sinfo_intern(cx, &draft);
}

const rx_sinfo *rx_sinfo_join(rx_context *cx, const rx_shape_env *env, const rx_sinfo *a,
                              const rx_sinfo *b) {
    if (a == b || rx_sinfo_is_poison(a)) return a;
    if (rx_sinfo_is_poison(b)) return b;
    if (a->kind != b->kind) return rx_sinfo_object(cx);
    rx_arena_mark mark = rx_arena_save(&cx->scratch);
    const rx_sinfo *joined = a->kind == RX_S_TUPLE      ? join_tuples(cx, env, a, b)
                             : a->kind == RX_S_CALLABLE ? join_callables(cx, env, a, b)
                                                        : join_leaves(cx, a, b);
    rx_arena_restore(&cx->scratch, mark);
    return joined;
}

const rx_sinfo *rx_sinfo_of_if(rx_context *cx, const rx_shape_env *env, const rx_sinfo *then,
                               const rx_sinfo *otherwise) {
    return rx_sinfo_join(cx, env, rx_sinfo_erase(cx, env, then),
                         rx_sinfo_erase(cx, env, otherwise));
}
