/* Tables: a term is computed for all iterations of some loops first, and then looked up. */
#ifndef RX_RUN_EXECUTOR_PLAN_TABLE_H
#define RX_RUN_EXECUTOR_PLAN_TABLE_H
#include "run/executor/plan/nest.h"

typedef struct {
    rx_plan_term *term;
    const rx_plan_step *like;                  /* the statement that its faults belong to */
    const rx_plan_step *loops[RX_MOST_NESTED]; /* its axes, with constant bounds */
    uint32_t depth;
} rx_table;

/* Appends the loops that fill a new table, and gives the element that holds the term. */
rx_plan_term *rx_fill_table(rx_planner *planner, const rx_table *table, rx_plan_steps *out);

/* Finds a costly term that the nest computes over and over, because some of its loops do not change
 * it. Appends the loops that fill a table of it, and the nest with the table in its place:
 *     for i, j:                                for j: T[j] = cos(j)
 *         B[i, j] = A[i, j] * cos(j)     ->    for i, j: B[i, j] = A[i, j] * T[j]
 * False if there is no such term. */
bool rx_tabulate_nest(rx_planner *planner, const rx_loop_nest *nest, rx_plan_steps *out);

#endif
