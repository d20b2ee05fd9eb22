/* Inputs that the caller gives, as bytes or as text. Each function gives NULL after a fault. */
#ifndef RX_RUN_INPUTS_GIVEN_H
#define RX_RUN_INPUTS_GIVEN_H
#include "relax.h"
#include "run/run.h"

/* `wanted` gives a scalar or a literal its dtype; that the value fits it is checked later. `label`
 * names the input in a message. The bytes of a tensor may be borrowed. */
rx_run_value *rx_read_input(rx_run *run, const relax_value *given, const rx_sinfo *wanted,
                            const char *label);
rx_run_value *rx_read_literal(rx_run *run, const char *text, size_t length, const rx_sinfo *wanted,
                              const char *label);

/* A number as a scalar, or as every element of a tensor. */
rx_run_value *rx_read_number_as(rx_run *run, rx_kernel_scalar number, const rx_sinfo *wanted,
                                const char *label);
/* False, after a fault, unless an integer dtype holds the number exactly. */
bool rx_store_number(rx_run *run, rx_tensor *tensor, size_t index, rx_kernel_scalar number,
                     const char *label);

/* The StructInfo of a tuple's field, or Object if `wanted` has none such. */
const rx_sinfo *rx_wanted_field(rx_run *run, const rx_sinfo *wanted, size_t index);

#endif
