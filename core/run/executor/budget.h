/* What a run may spend, and what it has spent. The kernels of a run and their caller share one. */
#ifndef RX_RUN_EXECUTOR_BUDGET_H
#define RX_RUN_EXECUTOR_BUDGET_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Work is counted, not timed, so a run ends the same way on every machine. Each step is weighted
 * so that a unit takes about a nanosecond on a laptop. */
enum { RX_WORK_PER_SECOND = 1000000000, RX_WORK_PER_REPORT = RX_WORK_PER_SECOND / 100 };

/* Set the two limits, and leave the counts zero. */
typedef struct {
    uint64_t work_limit, memory_limit; /* the second in bytes */
    /* May be NULL. It is called after every RX_WORK_PER_REPORT or so; false cancels the run. */
    bool (*report_progress)(void *state, uint64_t work);
    void *progress_state;

    uint64_t work, memory, peak_memory;
    uint64_t next_check; /* the work at which to look at the limit and to report again */
    bool is_cancelled;
} rx_budget;

bool rx_budget_check(rx_budget *budget);

/* False when the run must stop: it is past its limit, or `is_cancelled`. */
static inline bool rx_budget_spend(rx_budget *budget, uint64_t work) {
    budget->work += work;
    return budget->work < budget->next_check || rx_budget_check(budget);
}

static inline bool rx_budget_affords(const rx_budget *budget, uint64_t work) {
    return budget->work <= budget->work_limit && work <= budget->work_limit - budget->work;
}

/* Uninitialized memory from the heap. NULL if it would pass the limit, or the heap has none. */
void *rx_budget_allocate(rx_budget *budget, uint64_t size);
/* `size` is what was allocated. `memory` may be NULL. */
void rx_budget_free(rx_budget *budget, void *memory, size_t size);

#endif
