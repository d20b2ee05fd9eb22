/* The storages that are free at some point of a plan, and which of them a tensor should take. */
#ifndef RX_PASSES_MEMORY_POOL_H
#define RX_PASSES_MEMORY_POOL_H
#include "passes/memory/lifetimes.h"

/* Only storages of one kind can stand in for each other. */
typedef struct {
    rx_dtype dtype;
    const rx_dim *device;
    const rx_name *scope;
    const rx_function *function;
} rx_storage_kind;

typedef struct rx_planned_storage {
    rx_storage_kind kind;
    const rx_dim *bytes;       /* it grows when a larger tensor takes it */
    const rx_lifetime *tenant; /* the latest */
    rx_expr *built;            /* its variable in the output, once it has one */
    struct rx_size_class *free_in;
    struct rx_planned_storage *earlier, *later; /* there, in the order of release */
} rx_planned_storage;

/* Set `cx` and `arena`, and zero the rest. */
typedef struct {
    rx_context *cx;
    rx_arena *arena;
    rx_set shelves; /* by kind */
} rx_storage_pool;

/* A storage is taken if it is at most this many times larger or smaller than what is asked for. */
enum { RX_SIZE_RATIO = 16 };

void rx_pool_release(rx_storage_pool *pool, rx_planned_storage *storage);
/* The smallest that is large enough, or else the largest that is not, or for a symbolic size one
 * that is provably equal. NULL if there is none; then `*had_others` says if any of the kind is
 * free.
 */
rx_planned_storage *rx_pool_take(rx_storage_pool *pool, rx_storage_kind kind, const rx_dim *bytes,
                                 bool *had_others);
/* Takes it out of the pool, if it is there. */
void rx_pool_withdraw(rx_planned_storage *storage);

#endif
