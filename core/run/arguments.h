/* Puts together the arguments of a call that is given its outputs, and then its result. */
#ifndef RX_RUN_ARGUMENTS_H
#define RX_RUN_ARGUMENTS_H
#include "run/run.h"

/* A new tensor as a call declares it; NULL after a fault. */
rx_run_value *rx_allocate_output(rx_run *run, const rx_sinfo *declared);
/* One output alone, or else their tuple. */
rx_run_value *rx_pack_outputs(rx_run *run, rx_run_values outputs);
/* The extents of a SHAPE, as scalars. Its `items` are NULL after a fault. */
rx_run_values rx_unpack_shape(rx_run *run, const rx_run_value *shape);
rx_run_values rx_join_values(rx_run *run, rx_run_values first, rx_run_values second);

#endif
