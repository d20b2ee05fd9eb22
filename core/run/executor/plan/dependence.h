/* Which iterations of a loop may run in any order. */
#ifndef RX_RUN_EXECUTOR_PLAN_DEPENDENCE_H
#define RX_RUN_EXECUTOR_PLAN_DEPENDENCE_H
#include "run/executor/plan/step.h"

typedef struct {
    const rx_plan_memory *memory;
    const rx_plan_term *element; /* NULL for all of the memory */
    bool is_write;
} rx_plan_access;

typedef struct {
    RX_VEC(rx_plan_access) list;
    uint64_t reads, writes; /* the bits of memories */
    uint64_t variables;     /* the bits of the loops that are among the steps */
} rx_plan_accesses;

rx_plan_accesses rx_accesses_of(rx_planner *planner, rx_plan_steps steps);

/* True only if `a` and `b` cannot meet at one element while `variable` has two different values.
 * Variables with a bit in `varying` may differ between the two as well; the others are fixed. */
bool rx_accesses_stay_apart(rx_plan_access a, rx_plan_access b, const rx_plan_term *variable,
                            uint64_t varying);

/* That, for each pair of which at least one is a write. */
bool rx_are_independent(rx_planner *planner, const rx_plan_accesses *a, const rx_plan_accesses *b,
                        const rx_plan_term *variable, uint64_t varying);

#endif
