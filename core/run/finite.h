/* Finds the first binding that makes a NaN or an infinity. */
#ifndef RX_RUN_FINITE_H
#define RX_RUN_FINITE_H
#include "run/run.h"

/* Takes the arguments of a kernel that has just run. It warns if a fresh one now holds what none
 * of the others did. False after a fault. */
bool rx_notice_non_finite(rx_run *run, rx_run_values arguments);

#endif
