/* The memory that a plan works on: an argument, an allocation, or a temporary of the planner's. */
#ifndef RX_RUN_EXECUTOR_PLAN_MEMORY_H
#define RX_RUN_EXECUTOR_PLAN_MEMORY_H
#include "kernel/kernel.h"
#include "run/executor/storage.h"

typedef struct rx_plan_memory rx_plan_memory;
struct rx_plan_memory {
    int32_t argument;            /* -1 if the kernel allocates it */
    const rx_plan_memory *alias; /* the first of the arguments that overlap it; else itself */
    uint64_t bit;                /* stands for its alias in sets of memories */
    uint64_t size;               /* in bytes */
    bool is_written;
    bool is_shared;        /* among the threads of a block */
    bool is_temporary;     /* the planner's, which is never read before it is written */
    bool is_reinterpreted; /* some view of it has elements of another size */

    /* How a fault names an element. It may hold a copy for each iteration of some loops. */
    const char *name;
    rx_span span;
    uint32_t rank, element_bytes;
    const int64_t *strides;
    uint64_t copy_size;

    /* The statements of the source that touch it, by number, and the stages of the plan. */
    uint32_t first_statement, last_statement, last_stage;
    rx_plan_memory *next_allocated, *next_freed;

    /* While the plan runs. */
    rx_storage *storage, allocation;
    size_t offset; /* within the storage */
};

/* A buffer: a way to index memory. */
typedef struct rx_plan_view rx_plan_view;
struct rx_plan_view {
    const char *name;
    rx_plan_memory *memory;
    rx_dtype dtype; /* of one lane */
    uint32_t lanes, rank;
    struct rx_plan_term **shape;
    struct rx_plan_term **strides, *offset; /* in elements of `lanes` lanes */
    bool is_whole;                          /* indices within the shape stay within the memory */
    /* A match of a region adds `origin` to its indices, and then indexes the `parent`. */
    const rx_plan_view *parent;
    struct rx_plan_term **origin;
};

/* Of a stride or an offset, which may be the least int64. */
static inline uint64_t rx_magnitude(int64_t x) { return x < 0 ? 0 - (uint64_t)x : (uint64_t)x; }

#endif
