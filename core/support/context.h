/* All the state of one analysis. It is passed down; the core has none of its own. */
#ifndef RX_SUPPORT_CONTEXT_H
#define RX_SUPPORT_CONTEXT_H
#include "support/arena.h"
#include "support/table.h"
#include "support/vec.h"

typedef struct rx_diag rx_diag;

typedef RX_VEC(rx_diag *) rx_diag_list;

/* Zero-initialize it. */
typedef struct {
    rx_arena arena;   /* lives as long as the analysis */
    rx_arena scratch; /* save and restore around its use; emptied between queries */
    rx_set names, dims, sinfos;
    const struct rx_sinfo *object, *nothing; /* the two commonest StructInfos, once interned */
    struct rx_arith_cache *arith;
    rx_map operators;        /* by name: those that passes have called */
    rx_map inferred_regions; /* by block */
    rx_map matched_calls;    /* of kernels and functions: those that were found to fit */
    rx_map long_tuples;      /* what matching and inference found about them, to walk each once */
    rx_diag_list diags;
    uint32_t error_count, symbol_count;
} rx_context;

/* Makes an empty context one that knows all that `parent` has interned so far. What it makes is its
 * own, and goes with it. */
static inline void rx_context_fork(rx_context *cx, const rx_context *parent) {
    cx->names = rx_set_copy(&cx->arena, &parent->names);
    cx->dims = rx_set_copy(&cx->arena, &parent->dims);
    cx->sinfos = rx_set_copy(&cx->arena, &parent->sinfos);
    cx->symbol_count = parent->symbol_count;
}

static inline void rx_context_free(rx_context *cx) {
    rx_arena_free(&cx->arena);
    rx_arena_free(&cx->scratch);
}

#endif
