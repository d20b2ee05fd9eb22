/* Executes kernels: those of operators, and those that people write, schedule or fuse. A kernel is
 * planned once for each set of sizes that it meets. It touches no memory but its arguments and its
 * own allocations, and cannot outrun its budget. docs/architecture.md has the design. */
#ifndef RX_RUN_EXECUTOR_EXECUTOR_H
#define RX_RUN_EXECUTOR_EXECUTOR_H
#include "kernel/kernel.h"
#include "run/executor/storage.h"

/* `real` holds a value of a float dtype, and `integer` one of any other. */
typedef struct {
    rx_dtype dtype;
    union {
        int64_t integer;
        double real;
    };
} rx_kernel_scalar;

/* A dense, row-major tensor that lies within `storage`, or else a scalar. */
typedef struct {
    rx_storage *storage; /* NULL for a scalar */
    size_t offset;       /* in bytes */
    rx_dtype dtype;
    uint32_t rank;
    const int64_t *shape;
    bool is_output; /* the kernel must leave every element written */

    rx_kernel_scalar scalar; /* an integer fits a parameter of any dtype that can hold it */
} rx_kernel_argument;

static inline uint64_t rx_argument_bytes(const rx_kernel_argument *tensor) {
    uint64_t bytes = rx_dtype_bytes(tensor->dtype);
    for (uint32_t i = 0; i < tensor->rank; i++) bytes *= (uint64_t)tensor->shape[i];
    return bytes;
}

typedef enum {
    RX_KERNEL_FINISHED,
    RX_KERNEL_BAD_ARGUMENT, /* their count, or a kind, dtype, rank, extent or stride */
    RX_KERNEL_INDEX_OUT_OF_RANGE,
    RX_KERNEL_UNWRITTEN_READ,
    RX_KERNEL_UNWRITTEN_OUTPUT,
    RX_KERNEL_ZERO_DIVISOR,
    RX_KERNEL_FAILED_ASSERTION,
    RX_KERNEL_CANNOT_RUN, /* an opaque construct, or threads that must wait for one another */
    RX_KERNEL_OUT_OF_WORK,
    RX_KERNEL_OUT_OF_MEMORY,
    RX_KERNEL_CANCELLED,
} rx_kernel_status;

/* Its texts live in the executor's arena. After a fault the arguments may be partly written. */
typedef struct {
    rx_kernel_status status;
    rx_kernel_scalar result; /* what `T.ret` gave; of RX_VOID without one */
    /* Arithmetic, comparisons and functions on the values of elements, as the kernel is written.
     * Index arithmetic and casts do not count, so a matrix product has 2 m n k. */
    uint64_t operations;
    /* Each element that it wrote is a finite constant or one that it read, so it made no NaN. */
    bool only_moves;

    /* Of a fault: */
    rx_span span;        /* in the kernel; empty where that has no text */
    const char *message; /* worded as a diagnostic. For a budget, the caller names the limit */
    const char *loops;   /* "i = 3, j = 0", outermost first; NULL outside any loop */
    int32_t argument;    /* the one that it concerns, or -1 */
    /* Of an index out of range, for a caller that words it in an operator's terms. */
    uint32_t axis;
    int64_t index, extent;
} rx_kernel_outcome;

/* Set `arena` and `budget`, and leave the rest zero. Plans point into their kernels and know them
 * by address, so a kernel must outlive the executor. */
typedef struct {
    rx_arena *arena; /* for the texts of faults. Its escape serves the two below as well */
    rx_budget *budget;
    rx_arena plans, scratch;
    struct rx_workspace *workspace;
} rx_executor;

void rx_executor_free(rx_executor *executor);

/* There is one argument for each parameter. They give the kernel's symbolic sizes their values. */
rx_kernel_outcome rx_execute_kernel(rx_executor *executor, const rx_kernel *kernel,
                                    const rx_kernel_argument *arguments, uint32_t count);

typedef struct {
    double operations, work;
} rx_kernel_estimate;

/* What that would cost, going by its plan alone, so the arguments need no bytes. Zeros if the call
 * is refused. */
rx_kernel_estimate rx_estimate_kernel(rx_executor *executor, const rx_kernel *kernel,
                                      const rx_kernel_argument *arguments, uint32_t count);

#endif
