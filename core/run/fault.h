/* How a run stops: at a fault, or at the end of a budget. Only the first fault is reported. */
#ifndef RX_RUN_FAULT_H
#define RX_RUN_FAULT_H
#include "run/run.h"

/* Reports at `run->place`, with the calls that led there. It gives NULL, for callers to pass on. */
RX_PRINTF(3) void *rx_run_fail(rx_run *run, rx_code code, const char *format, ...);
/* The diagnostic of the fault that has just stopped the run. */
rx_diag *rx_run_fault(rx_run *run);
/* Makes a fault of an error that inference has reported in the run's context. Gives NULL. */
void *rx_adopt_fault(rx_run *run);
/* Gives false. */
bool rx_stop_dry_run(rx_run *run);

/* Each gives NULL. `size` is what was asked for, or 0 if that is not known. */
void *rx_lack_memory(rx_run *run, uint64_t size);
void *rx_lack_work(rx_run *run);

/* These are NULL or false after a fault. */
void *rx_run_allocate(rx_run *run, uint64_t size);
bool rx_run_spend(rx_run *run, uint64_t work);
/* Counts what the context has grown by, as kernels were built and planned. */
bool rx_charge_context(rx_run *run);

#endif
