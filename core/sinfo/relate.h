/* How two StructInfos relate: subtyping, joining, erasing, and matching a call. Poison relates to
 * everything. Nothing here reports a diagnostic. */
#ifndef RX_SINFO_RELATE_H
#define RX_SINFO_RELATE_H
#include "sinfo/env.h"

/* TVM's BaseCheckResult, from worst to best. */
typedef enum {
    RX_FIT_NEVER,        /* L0 */
    RX_FIT_NEEDS_KIND,   /* L1: kind, dtype, rank or device is not known */
    RX_FIT_NEEDS_VALUES, /* L2: only dimensions are in doubt */
    RX_FIT_ALWAYS,
} rx_fit;

typedef enum {
    RX_PART_KIND,
    RX_PART_DTYPE,
    RX_PART_RANK,
    RX_PART_DIMENSION,
    RX_PART_VALUE,
    RX_PART_DEVICE,
    RX_PART_LENGTH,
    RX_PART_PURITY,
} rx_part;

/* The first part that cannot agree, or failing that the first that is in doubt. */
typedef struct {
    rx_part part;
    const char *path; /* "" at the top; else as "field 1 of field 0" or "parameter 2" */
    const rx_sinfo *expected, *found; /* the innermost pair */
    uint32_t axis;                    /* RX_PART_DIMENSION */
    /* RX_PART_DIMENSION and RX_PART_VALUE. `expected_dim` has the bound variables filled in. */
    const rx_dim *expected_dim, *found_dim;
} rx_clash;

typedef struct {
    rx_fit fit;      /* exactly as TVM answers, its faults included */
    bool impossible; /* no value is both. True with RX_FIT_NEVER; with another fit, TVM misses it */
    rx_clash clash;  /* set unless the fit is RX_FIT_ALWAYS */
} rx_match;

/* Whether every `found` value is an `expected` value: TVM's StructInfoBaseCheck. For
 * `impossible` alone, each symbol that stands alone in `expected` takes the value that it first
 * meets, so that (4, 5) cannot be (k, k). */
rx_match rx_sinfo_match(rx_context *cx, const rx_sinfo *expected, const rx_sinfo *found);

/* The least common ancestor. */
const rx_sinfo *rx_sinfo_join(rx_context *cx, const rx_shape_env *env, const rx_sinfo *a,
                              const rx_sinfo *b);

/* That of an If whose branches give these, where `env` is in scope. */
const rx_sinfo *rx_sinfo_of_if(rx_context *cx, const rx_shape_env *env, const rx_sinfo *then,
                               const rx_sinfo *otherwise);

/* Drops whatever mentions a symbol that `env` lacks, and every shape variable. */
const rx_sinfo *rx_sinfo_erase(rx_context *cx, const rx_shape_env *env, const rx_sinfo *sinfo);
/* The same, but shape variables stay. */
const rx_sinfo *rx_sinfo_erase_symbols(rx_context *cx, const rx_shape_env *env,
                                       const rx_sinfo *sinfo);

typedef struct {
    /* The first argument that is rejected (TVM's L0 and L1, or `impossible`), or else `count`. */
    uint32_t rejected;
    rx_match match; /* of that argument */
    /* The callee's result with its variables bound, simplified and erased; NULL if rejected. */
    const rx_sinfo *result;
} rx_call_match;

/* Matches `callee->count` arguments against the parameters of a Callable that is not opaque. */
rx_call_match rx_sinfo_match_call(rx_context *cx, const rx_sinfo *callee,
                                  const rx_sinfo *const *arguments);
/* The same for a function that may have captured symbols, which stay in its result. */
rx_call_match rx_sinfo_match_closure_call(rx_context *cx, const rx_sinfo *callee,
                                          const rx_sinfo *const *arguments);

/* A clash as a clause, with `expected` and `found` naming the two sides:
 * "dimension 1 is 6 in the annotation but 5 in the value". */
const char *rx_clash_text(rx_context *cx, const rx_clash *clash, const char *expected,
                          const char *found);

#endif
