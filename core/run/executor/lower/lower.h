/* From a kernel and its arguments to steps. */
#ifndef RX_RUN_EXECUTOR_LOWER_LOWER_H
#define RX_RUN_EXECUTOR_LOWER_LOWER_H
#include "run/executor/executor.h"
#include "run/executor/plan/step.h"

typedef struct {
    const rx_kernel *kernel;
    const rx_kernel_argument *arguments;
    const uint32_t *aliases; /* for each argument, the first of those that overlap it, or itself */
    uint32_t count;
} rx_planned_call;

typedef struct {
    rx_plan_steps steps;
    rx_plan_memory **arguments; /* NULL for a scalar */
    rx_dtype result;
    bool computes; /* it does not only move elements */
    /* RX_KERNEL_FINISHED, or else why the call cannot run. The rest is then of no use. */
    rx_kernel_outcome refusal;
} rx_lowered_kernel;

/* The texts of a refusal are made in `messages`. */
rx_lowered_kernel rx_lower_kernel(rx_planner *planner, rx_arena *messages, rx_planned_call call);

#endif
