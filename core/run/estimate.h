/* What a kernel would cost, from its loops alone. */
#ifndef RX_RUN_ESTIMATE_H
#define RX_RUN_ESTIMATE_H
#include "run/run.h"

/* Adds its operations to the run's cost. A loop whose extent the arguments do not settle counts
 * once, and both sides of a condition count. */
void rx_estimate_kernel(rx_run *run, const rx_kernel *kernel, rx_run_values arguments);

/* Roughly how long the executor takes over a cost. */
double rx_estimated_seconds(rx_cost cost);

#endif
