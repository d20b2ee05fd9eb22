/* Interning dimensions, and walking them. */
#include "arith/node.h"
#include "support/bounds.h"

void rx_symbol_init(rx_symbol *symbol, const rx_name *name, rx_dtype dtype) {
    *symbol = (rx_symbol){
        .name = name,
        .dtype = dtype,
        .dim = {RX_DIM_SYMBOL, .has_symbols = true, .size = 1, .dtype = dtype, .symbol = symbol}};
}

rx_symbol *rx_symbol_new(rx_context *cx, const rx_name *name, rx_dtype dtype, rx_span span) {
    rx_symbol *symbol = rx_alloc(&cx->arena, sizeof *symbol);
    rx_symbol_init(symbol, name, dtype);
    symbol->id = cx->symbol_count++;
    symbol->span = span;
    return symbol;
}

/* Literals are told apart by the first 8 bytes of the union, which their drafts fill whole. */
static bool same_leaf(const void *item, const void *key) {
    const rx_dim *a = item, *b = key;
    return a->integer == b->integer && a->kind == b->kind && a->dtype == b->dtype;
}

static inline const rx_dim *intern_leaf(rx_context *cx, rx_dim_kind kind, rx_dtype dtype,
                                        int64_t payload) {
    rx_dim draft = {.kind = (uint8_t)kind, .size = 1, .dtype = dtype, .integer = payload};
    uint32_t hash = rx_hash_mix(dtype + kind, (uint64_t)payload);
    void **place = rx_set_place(&cx->arena, &cx->dims, hash, &draft, same_leaf);
    if (!*place) *place = RX_COPY(&cx->arena, &draft, 1);
    return *place;
}

const rx_dim *rx_dim_typed_int(rx_context *cx, int64_t value, rx_dtype dtype) {
    return intern_leaf(cx, RX_DIM_INT, dtype, value);
}

const rx_dim *rx_dim_int(rx_context *cx, int64_t value) {
    return rx_dim_typed_int(cx, value, RX_INT64);
}

static const rx_dim *intern_bytes(rx_context *cx, rx_dim_kind kind, rx_dtype dtype,
                                  const void *member, size_t size) {
    int64_t payload = 0;
    memcpy(&payload, member, size);
    return intern_leaf(cx, kind, dtype, payload);
}

const rx_dim *rx_dim_float(rx_context *cx, double value, rx_dtype dtype) {
    return intern_bytes(cx, RX_DIM_FLOAT, dtype, &value, sizeof value);
}

const rx_dim *rx_dim_faulty(rx_context *cx, rx_dim_fault fault) {
    return intern_bytes(cx, RX_DIM_FAULT, RX_INT64, &fault, sizeof fault);
}

static bool same_node(const void *item, const void *key) {
    const rx_dim *a = item, *b = key;
    return a->kind == b->kind && a->dtype == b->dtype && a->operands[0] == b->operands[0] &&
           a->operands[1] == b->operands[1] && a->operands[2] == b->operands[2] &&
           a->intrinsic == b->intrinsic;
}

static const rx_dim *intern_node(rx_context *cx, rx_dim *draft) {
    uint32_t hash = draft->dtype + draft->kind, size = 1;
    for (int i = 0; i < 3 && draft->operands[i]; i++) {
        const rx_dim *operand = draft->operands[i];
        if (operand->kind == RX_DIM_FAULT) return operand;
        hash = rx_hash_pointer(hash, operand);
        size += operand->size;
        draft->has_symbols |= operand->has_symbols;
    }
    if (size > RX_MAX_HEIGHT) return rx_dim_faulty(cx, RX_FAULT_TOO_LARGE);
    draft->size = (uint16_t)size;
    void **place = rx_set_place(&cx->arena, &cx->dims, hash, draft, same_node);
    if (!*place) *place = RX_COPY(&cx->arena, draft, 1);
    return *place;
}

const rx_dim *rx_dim_node(rx_context *cx, rx_dim_kind kind, rx_dtype dtype, const rx_dim *a,
                          const rx_dim *b, const rx_dim *c) {
    return intern_node(cx, &(rx_dim){.kind = (uint8_t)kind, .dtype = dtype, .operands = {a, b, c}});
}

const rx_dim *rx_dim_intrinsic(rx_context *cx, const rx_name *name, rx_dtype dtype, const rx_dim *a,
                               const rx_dim *b_or_null) {
    rx_dim draft = {
        .kind = RX_DIM_INTRINSIC, .dtype = dtype, .operands = {a, b_or_null}, .intrinsic = name};
    return intern_node(cx, &draft);
}

const rx_dim *rx_dim_substitute(rx_context *cx, const rx_dim *dim, rx_symbol_replacer replace,
                                void *state) {
    if (!dim->has_symbols) return dim;
    if (dim->kind == RX_DIM_SYMBOL) return replace(state, dim);
    const rx_dim *operands[3] = {0};
    bool changed = false;
    for (int i = 0; i < 3 && dim->operands[i]; i++) {
        operands[i] = rx_dim_substitute(cx, dim->operands[i], replace, state);
        if (!operands[i]) return NULL;
        changed |= operands[i] != dim->operands[i];
    }
    return changed ? rx_dim_rebuild(cx, dim, operands) : dim;
}

void rx_dim_visit_symbols(const rx_dim *dim, rx_symbol_visitor visit, void *state) {
    if (dim->kind == RX_DIM_SYMBOL) {
        visit(state, dim->symbol);
    } else if (dim->has_symbols) {
        for (int i = 0; i < 3 && dim->operands[i]; i++)
            rx_dim_visit_symbols(dim->operands[i], visit, state);
    }
}
