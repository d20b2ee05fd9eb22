/* Values from a seed, small and fit for their use. */
#ifndef RX_RUN_INPUTS_MADE_UP_H
#define RX_RUN_INPUTS_MADE_UP_H
#include "run/inputs/needs.h"

typedef struct {
    const rx_need *need;
    uint32_t stream; /* with the run's seed, it settles the numbers */
    bool is_weight;  /* it is scaled so that a product with it keeps its size */
    bool is_zero;
} rx_making;

/* Symbols without a value get their size, or the default. NULL after a fault. */
rx_run_value *rx_make_up(rx_run *run, const rx_sinfo *sinfo, rx_making making);

/* What that would take. It too gives symbols their values, and may stop the run. */
double rx_least_bytes(rx_run *run, const rx_sinfo *sinfo);

/* Gives one symbol its value so, as an rx_symbol_visitor of the run. */
void rx_settle_symbol(void *state, rx_symbol *symbol);

#endif
