/* A step in numbers. */
#ifndef RX_PASSES_FIGURES_H
#define RX_PASSES_FIGURES_H
#include "check/check.h"

typedef struct {
    /* As written, in all functions. */
    uint32_t bindings, functions, kernels;
    /* What one call of each public function calls and allocates, with its callees, and on the
     * costlier branch of each `if`. Recursion counts once. They saturate at RX_LARGEST_FIGURE. */
    int64_t kernel_calls, bytes;
    int64_t unsized; /* allocations that are left out of `bytes`, as their size is not known */
} rx_figures;

/* JavaScript holds every whole number up to here. */
#define RX_LARGEST_FIGURE ((INT64_C(1) << 53) - 1)

typedef struct {
    const rx_size *items;
    uint32_t count;
} rx_sizes;

/* The program has no errors. `work` is not one of the context's arenas. */
rx_figures rx_figures_of(rx_context *cx, rx_arena *work, const rx_program *program, rx_sizes sizes);

/* Of a tensor, or of the storage that a Shape asks for at one `dtype` to an element; -1 if that is
 * not known. */
int64_t rx_bytes_at(rx_context *cx, const rx_sinfo *sinfo, rx_dtype dtype, rx_sizes sizes);

#endif
