#include "passes/memory/pool.h"

#include "arith/prove.h"

/* So many symbolic sizes are held against a new one by the prover; others only if they are alike.
 */
enum { MOST_PROOFS = 32 };

typedef struct shelf shelf;

typedef struct rx_size_class {
    const rx_dim *bytes;
    rx_planned_storage *first, *last;
    shelf *shelf;
} size_class;

struct shelf {
    rx_storage_kind kind;
    RX_VEC(size_class *) fixed; /* by rising size; none is empty */
    RX_VEC(size_class *) symbolic;
    rx_map by_size; /* of those */
    uint32_t free_count;
};

static bool is_of_kind(const void *item, const void *key) {
    const rx_storage_kind *a = &((const shelf *)item)->kind, *b = key;
    return a->dtype == b->dtype && a->device == b->device && a->scope == b->scope &&
           a->function == b->function;
}

static shelf *shelf_for(rx_storage_pool *pool, rx_storage_kind kind) {
    uint32_t hash = rx_hash_pointer(
        rx_hash_pointer(rx_hash_pointer(kind.dtype, kind.device), kind.scope), kind.function);
    void **place = rx_set_place(pool->arena, &pool->shelves, hash, &kind, is_of_kind);
    if (!*place) *place = RX_COPY(pool->arena, &(shelf){.kind = kind}, 1);
    return *place;
}

/* The position of the first class of at least `bytes`. */
static uint32_t position_for(const shelf *s, int64_t bytes) {
    uint32_t low = 0, high = s->fixed.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (s->fixed.items[middle]->bytes->integer < bytes) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static size_class *new_class(rx_storage_pool *pool, shelf *s, const rx_dim *bytes) {
    size_class class = {bytes, .shelf = s};
    return RX_COPY(pool->arena, &class, 1);
}

static size_class *fixed_class(rx_storage_pool *pool, shelf *s, const rx_dim *bytes) {
    uint32_t at = position_for(s, bytes->integer);
    if (at < s->fixed.count && s->fixed.items[at]->bytes == bytes) return s->fixed.items[at];
    RX_PUSH(pool->arena, s->fixed, NULL);
    size_class **items = s->fixed.items;
    memmove(items + at + 1, items + at, (s->fixed.count - 1 - at) * sizeof *items);
    return items[at] = new_class(pool, s, bytes);
}

static size_class *symbolic_class(rx_storage_pool *pool, shelf *s, const rx_dim *bytes) {
    size_class *class = rx_map_get(&s->by_size, bytes);
    for (uint32_t i = 0; !class && i < s->symbolic.count && i < MOST_PROOFS; i++)
        if (rx_dims_equal(pool->cx, s->symbolic.items[i]->bytes, bytes))
            class = s->symbolic.items[i];
    if (!class) RX_PUSH(pool->arena, s->symbolic, class = new_class(pool, s, bytes));
    rx_map_put(pool->arena, &s->by_size, bytes, class);
    return class;
}

void rx_pool_release(rx_storage_pool *pool, rx_planned_storage *storage) {
    shelf *s = shelf_for(pool, storage->kind);
    size_class *class = rx_dim_is_int(storage->bytes) ? fixed_class(pool, s, storage->bytes)
                                                      : symbolic_class(pool, s, storage->bytes);
    storage->free_in = class;
    storage->earlier = class->last;
    storage->later = NULL;
    *(class->last ? &class->last->later : &class->first) = storage;
    class->last = storage;
    s->free_count++;
}

void rx_pool_withdraw(rx_planned_storage *storage) {
    size_class *class = storage->free_in;
    if (!class) return;
    storage->free_in = NULL;
    *(storage->earlier ? &storage->earlier->later : &class->first) = storage->later;
    *(storage->later ? &storage->later->earlier : &class->last) = storage->earlier;
    shelf *s = class->shelf;
    s->free_count--;
    if (class->first || !rx_dim_is_int(class->bytes)) return;
    uint32_t at = position_for(s, class->bytes->integer);
    size_class **items = s->fixed.items;
    memmove(items + at, items + at + 1, (--s->fixed.count - at) * sizeof *items);
}

static rx_planned_storage *nearest_in_size(const shelf *s, int64_t bytes) {
    uint32_t at = position_for(s, bytes);
    int64_t most = bytes > INT64_MAX / RX_SIZE_RATIO ? INT64_MAX : bytes * RX_SIZE_RATIO;
    if (at < s->fixed.count && s->fixed.items[at]->bytes->integer <= most)
        return s->fixed.items[at]->first;
    if (at && s->fixed.items[at - 1]->bytes->integer >= bytes / RX_SIZE_RATIO)
        return s->fixed.items[at - 1]->last;
    return NULL;
}

rx_planned_storage *rx_pool_take(rx_storage_pool *pool, rx_storage_kind kind, const rx_dim *bytes,
                                 bool *had_others) {
    shelf *s = shelf_for(pool, kind);
    *had_others = s->free_count > 0;
    rx_planned_storage *storage = rx_dim_is_int(bytes) ? nearest_in_size(s, bytes->integer)
                                                       : symbolic_class(pool, s, bytes)->first;
    if (storage) rx_pool_withdraw(storage);
    return storage;
}
