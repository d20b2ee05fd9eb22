/* What the steps of FuseTIR share. */
#ifndef RX_PASSES_LOWER_FUSE_TIR_STEPS_H
#define RX_PASSES_LOWER_FUSE_TIR_STEPS_H
#include "passes/pass.h"

/* calls.c */

typedef struct {
    RX_VEC(const rx_expr *) calls;
    uint32_t mentions; /* more than its calls if it is also passed around */
} rx_call_sites;

/* From the name of each Relax function. */
rx_map rx_find_call_sites(rx_arena *arena, const rx_module *module);

/* The values that a call's arguments give to the symbols of `function`, by symbol. */
rx_map rx_sizes_at_call(rx_arena *arena, const rx_function *function, rx_expr *const *arguments);

/* For `intercept`: the entry of `map` for the name of the member that `input` calls, or NULL. */
void *rx_entry_of_callee(const rx_map *map, const rx_binding *input);

/* parameters.c. Each changes the signatures of private functions, and the calls of them. */

/* f(t: R.Tuple(A, B))  becomes  f(t_0: A, t_1: B) */
const rx_module *rx_expand_tuple_parameters(rx_pass_run *run, const rx_module *module);
/* A symbol that only a removed parameter defined comes as a scalar. */
const rx_module *rx_remove_unused_parameters(rx_pass_run *run, const rx_module *module);

/* groups.c */

/* Replaces each function that is marked "Primitive" by a kernel, or says why it cannot. */
const rx_module *rx_fuse_groups(rx_pass_run *run, const rx_module *module);

/* merge.c */

typedef struct {
    const rx_kernel *kernel;            /* NULL if there is an obstacle */
    const char *obstacle;               /* a clause */
    uint32_t merged_count, inner_count; /* of kernels, and of results that stay inside */
    /* The kernel takes the function's tensors, the results that are new, and then these. */
    RX_VEC(rx_symbol *) scalars;
    RX_VEC(int64_t) overwritten; /* for each result, the input that holds it, or -1 */
    bool is_in_place;            /* some input does */
} rx_merged_kernel;

/* The one kernel that does what a function of kernel calls does. */
rx_merged_kernel rx_merge_kernels(rx_context *cx, rx_arena *work, const rx_function *function);

/* splice.c */

/* A kernel's parameter, and what it is given: a buffer of the merged kernel, or a scalar. */
typedef struct {
    const rx_kbuffer *buffer;
    const rx_kexpr *scalar;
} rx_splice_argument;

/* The merged kernel's body so far. Zero it, and set `cx`. It grows in the scratch arena. */
typedef struct {
    rx_context *cx;
    RX_VEC(const rx_kbuffer *) allocations;
    RX_VEC(const rx_kstmt *) statements;
    RX_VEC(rx_unchecked) unchecked;
    rx_map block_names; /* to the last number that was tried after each */
} rx_splice;

/* Appends a copy of the kernel's body, on one argument for each parameter. It gives NULL, or why it
 * cannot, as a clause about the kernel. */
const char *rx_splice_kernel(rx_splice *splice, const rx_kernel *kernel,
                             const rx_splice_argument *arguments);

#endif
