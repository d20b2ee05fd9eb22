/* Interning StructInfo, and walking it. */
#include "sinfo/sinfo.h"

static inline uint32_t stir(uint32_t hash, const void *pointer) {
    hash = (hash ^ (uint32_t)(uintptr_t)pointer) * 0x9E3779B1U;
    return hash ^ hash >> 15;
}

static inline uint32_t dim_count(const rx_sinfo *sinfo) {
    return sinfo->dims ? (uint32_t)sinfo->rank : 0;
}

static inline uint32_t hash_of(const rx_sinfo *draft) {
    uint32_t hash = (draft->dtype << 8) + ((uint32_t)draft->rank << 3) + draft->kind;
    uintptr_t rest = (uintptr_t)draft->result + (uintptr_t)draft->value +
                     (uintptr_t)draft->shape_var + (uintptr_t)draft->vdevice +
                     (uintptr_t)draft->mesh + 3 * (uintptr_t)draft->placement;
    hash = hash * 0x85EBCA6BU + (uint32_t)rest;
    for (uint32_t i = 0, count = dim_count(draft); i < count; i++)
        hash = stir(hash, draft->dims[i]);
    for (uint32_t i = 0; i < draft->count; i++) hash = stir(hash, draft->fields[i]);
    return stir(hash, NULL);
}

static inline bool same_sinfo(const void *item, const void *key) {
    const rx_sinfo *a = item, *b = key;
    if (a->kind != b->kind || a->dtype != b->dtype || a->rank != b->rank || a->count != b->count ||
        !a->dims != !b->dims)
        return false;
    for (uint32_t i = 0, count = dim_count(a); i < count; i++) {
        if (a->dims[i] != b->dims[i]) return false;
    }
    for (uint32_t i = 0; i < a->count; i++) {
        if (a->fields[i] != b->fields[i]) return false;
    }
    return a->pure == b->pure && a->opaque == b->opaque && a->derived == b->derived &&
           a->result == b->result && a->value == b->value && a->shape_var == b->shape_var &&
           a->vdevice == b->vdevice && a->mesh == b->mesh && a->placement == b->placement;
}

static void add_size(rx_sinfo *whole, uint32_t size) {
    whole->size = size > UINT32_MAX - whole->size ? UINT32_MAX : whole->size + size;
}

static void reach_depth(rx_sinfo *whole, uint32_t depth) {
    if (depth > whole->depth) whole->depth = depth < UINT16_MAX ? (uint16_t)depth : UINT16_MAX;
}

/* `a + b - c` and `a * b // c + d` need no brackets, however long they are. */
static bool continues_chain(const rx_dim *dim) {
    rx_dim_kind left = dim->operands[0]->kind;
    if (dim->kind > RX_DIM_FLOORMOD || dim->kind == RX_DIM_DIV || left == RX_DIM_DIV) return false;
    return left <= RX_DIM_FLOORMOD && (dim->kind < RX_DIM_MUL || left >= RX_DIM_MUL);
}

static uint32_t depth_of(const rx_dim *dim) {
    uint32_t depth = 0;
    for (size_t i = 0; dim->size > 1 && i < RX_COUNT(dim->operands) && dim->operands[i]; i++) {
        uint32_t inner = depth_of(dim->operands[i]) + (i || !continues_chain(dim));
        if (inner > depth) depth = inner;
    }
    return depth;
}

static void account_for_dim(rx_sinfo *whole, const rx_dim *dim) {
    reach_depth(whole, 2 + depth_of(dim));
    add_size(whole, dim->size);
    whole->has_symbols |= dim->has_symbols;
    whole->has_fault |= dim->kind == RX_DIM_FAULT;
}

static void account_for_part(rx_sinfo *whole, const rx_sinfo *part) {
    add_size(whole, part->size);
    reach_depth(whole, part->depth + (whole->kind == RX_S_CALLABLE ? 2U : 1U));
    whole->has_poison |= part->has_poison;
    whole->has_only_tensors &= part->kind == RX_S_TENSOR;
    whole->has_symbols |= part->has_symbols;
    whole->has_shape_var |= part->has_shape_var;
    whole->has_fault |= part->has_fault;
}

static rx_sinfo *keep(rx_arena *arena, const rx_sinfo *draft) {
    rx_sinfo *sinfo = RX_COPY(arena, draft, 1);
    sinfo->size = 1;
    sinfo->depth = 1;
    sinfo->has_only_tensors = draft->count > 0;
    sinfo->has_poison = draft->kind == RX_S_POISON;
    sinfo->has_symbols = sinfo->has_shape_var = draft->shape_var != NULL;
    sinfo->has_fault = false;
    if (draft->dims) sinfo->dims = RX_COPY(arena, draft->dims, dim_count(draft));
    sinfo->fields = draft->count ? RX_COPY(arena, draft->fields, draft->count) : NULL;
    for (uint32_t i = 0; i < dim_count(draft); i++) account_for_dim(sinfo, draft->dims[i]);
    for (uint32_t i = 0; i < draft->count; i++) account_for_part(sinfo, draft->fields[i]);
    if (draft->value) account_for_dim(sinfo, draft->value);
    if (draft->result) account_for_part(sinfo, draft->result);
    return sinfo;
}

const rx_sinfo *rx_sinfo_intern(rx_context *cx, const rx_sinfo *draft) {
    void **place = rx_set_place(&cx->arena, &cx->sinfos, hash_of(draft), draft, same_sinfo);
    if (!*place) *place = keep(&cx->arena, draft);
    return *place;
}

const rx_sinfo *rx_sinfo_poison(rx_context *cx) {
    static const rx_sinfo poison = {.kind = RX_S_POISON};
    return rx_sinfo_intern(cx, &poison);
}

const rx_sinfo *rx_sinfo_object(rx_context *cx) {
    static const rx_sinfo object = {.kind = RX_S_OBJECT};
    if (!cx->object) cx->object = rx_sinfo_intern(cx, &object);
    return cx->object;
}

const rx_sinfo *rx_sinfo_prim(rx_context *cx, rx_dtype dtype, const rx_dim *value_or_null) {
    return rx_sinfo_intern(cx,
                           &(rx_sinfo){.kind = RX_S_PRIM, .dtype = dtype, .value = value_or_null});
}

const rx_sinfo *rx_sinfo_shape(rx_context *cx, int32_t rank, const rx_dim *const *dims_or_null) {
    rx_sinfo draft = {.kind = RX_S_SHAPE, .rank = rank, .dims = rank < 0 ? NULL : dims_or_null};
    return rx_sinfo_intern(cx, &draft);
}

const rx_sinfo *rx_sinfo_tensor(rx_context *cx, rx_dtype dtype, int32_t rank,
                                const rx_dim *const *dims_or_null, const rx_vdevice *vdevice) {
    rx_sinfo draft = {.kind = RX_S_TENSOR,
                      .dtype = dtype,
                      .rank = rank,
                      .dims = rank < 0 ? NULL : dims_or_null,
                      .vdevice = vdevice};
    return rx_sinfo_intern(cx, &draft);
}

const rx_sinfo *rx_sinfo_tuple(rx_context *cx, const rx_sinfo *const *fields, uint32_t count) {
    if (!count && cx->nothing) return cx->nothing;
    const rx_sinfo *tuple =
        rx_sinfo_intern(cx, &(rx_sinfo){.kind = RX_S_TUPLE, .count = count, .fields = fields});
    if (!count) cx->nothing = tuple;
    return tuple;
}

const rx_sinfo *rx_sinfo_callable(rx_context *cx, const rx_sinfo *const *params, uint32_t count,
                                  const rx_sinfo *result, bool pure) {
    rx_sinfo draft = {
        .kind = RX_S_CALLABLE, .pure = pure, .count = count, .fields = params, .result = result};
    return rx_sinfo_intern(cx, &draft);
}

const rx_sinfo *rx_sinfo_extern(rx_context *cx) {
    rx_sinfo draft = {
        .kind = RX_S_CALLABLE, .opaque = true, .derived = true, .result = rx_sinfo_object(cx)};
    return rx_sinfo_intern(cx, &draft);
}

void rx_sinfo_visit_symbols(const rx_sinfo *sinfo, rx_symbol_visitor visit, void *state) {
    if (!sinfo->has_symbols) return;
    for (uint32_t i = 0; i < dim_count(sinfo); i++)
        rx_dim_visit_symbols(sinfo->dims[i], visit, state);
    if (sinfo->value) rx_dim_visit_symbols(sinfo->value, visit, state);
    for (uint32_t i = 0; i < sinfo->count; i++)
        rx_sinfo_visit_symbols(sinfo->fields[i], visit, state);
    if (sinfo->result) rx_sinfo_visit_symbols(sinfo->result, visit, state);
}

void rx_sinfo_visit_definitions(const rx_sinfo *sinfo, rx_definition_visitor visit, void *state) {
    if (!sinfo->has_symbols || sinfo->kind == RX_S_CALLABLE) return;
    for (uint32_t i = 0; i < dim_count(sinfo); i++) {
        if (sinfo->dims[i]->kind == RX_DIM_SYMBOL)
            visit(state, sinfo->dims[i]->symbol, sinfo->kind != RX_S_SHAPE);
    }
    if (sinfo->value && sinfo->value->kind == RX_DIM_SYMBOL)
        visit(state, sinfo->value->symbol, false);
    for (uint32_t i = 0; i < sinfo->count; i++)
        rx_sinfo_visit_definitions(sinfo->fields[i], visit, state);
}
