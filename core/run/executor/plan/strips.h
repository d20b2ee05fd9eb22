/* How a nest runs in strips: which loops give the rows and columns, and the order of all. */
#ifndef RX_RUN_EXECUTOR_PLAN_STRIPS_H
#define RX_RUN_EXECUTOR_PLAN_STRIPS_H
#include "run/executor/plan/nest.h"

/* Loops that run as one, because every index goes on evenly from each into the one before it. */
typedef struct {
    const rx_plan_step *merged[RX_MOST_NESTED]; /* outermost first */
    uint32_t merged_count;
    int64_t count; /* of iterations; -1 if it is not a constant */
    rx_code_role role;
    uint32_t width;
} rx_strip_loop;

typedef struct {
    rx_strip_loop *loops; /* outermost first */
    uint32_t count;
    bool folds; /* the columns are steps of the nest's accumulation */
} rx_strip_layout;

/* NULL if the outermost loop is better run plainly. */
const rx_strip_layout *rx_choose_strips(rx_planner *planner, const rx_loop_nest *nest);

#endif
