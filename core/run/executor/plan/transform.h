/* Rewrites that turn the loops of a kernel into perfect nests with affine accesses. None changes
 * the order of two accesses to one element, so none changes a result. */
#ifndef RX_RUN_EXECUTOR_PLAN_TRANSFORM_H
#define RX_RUN_EXECUTOR_PLAN_TRANSFORM_H
#include "run/executor/plan/step.h"

/* Splits each loop whose variable is divided, so that its quotient and remainder are variables:
 *     for f in range(12): B[f // 4, f % 4] = ...    ->    for i, j in grid(3, 4): B[i, j] = ... */
rx_plan_steps rx_unfuse_loops(rx_planner *planner, rx_plan_steps steps);

/* Gives each statement its own copy of the loops around it, where the dependences allow:
 *     for i, k:                           for i: B[i] = 0
 *         if k == 0: B[i] = 0      ->     for i, k: B[i] += A[i, k]
 *         B[i] += A[i, k]                                                */
rx_plan_steps rx_distribute_loops(rx_planner *planner, rx_plan_steps steps);

#endif
