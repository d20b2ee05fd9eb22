#include "run/executor/budget.h"

#include <stdlib.h>

enum { ALIGNMENT = 16 }; /* a vector that straddles two lines of the cache costs twice as much */

bool rx_budget_check(rx_budget *budget) {
    if (budget->is_cancelled || budget->work > budget->work_limit) return false;
    bool is_first = budget->next_check == 0;
    if (!is_first && budget->report_progress &&
        !budget->report_progress(budget->progress_state, budget->work)) {
        budget->is_cancelled = true;
        return false;
    }
    uint64_t left = budget->work_limit - budget->work;
    budget->next_check = budget->work + (left < RX_WORK_PER_REPORT ? left + 1 : RX_WORK_PER_REPORT);
    return true;
}

void *rx_budget_allocate(rx_budget *budget, uint64_t size) {
    if (size > PTRDIFF_MAX || budget->memory + size > budget->memory_limit) return NULL;
    void *memory = aligned_alloc(ALIGNMENT, ((size_t)size / ALIGNMENT + 1) * ALIGNMENT);
    if (!memory) return NULL;
    budget->memory += size;
    if (budget->memory > budget->peak_memory) budget->peak_memory = budget->memory;
    return memory;
}

void rx_budget_free(rx_budget *budget, void *memory, size_t size) {
    if (!memory) return;
    budget->memory -= size;
    free(memory);
}
