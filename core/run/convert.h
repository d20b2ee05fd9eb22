/* Copies elements from one dtype to another, as a run's inputs and results need. */
#ifndef RX_RUN_CONVERT_H
#define RX_RUN_CONVERT_H
#include "ir/tensor.h"

/* Each element is converted as a cast does. `to` says how many there are. */
void rx_convert_elements(rx_tensor *to, const rx_tensor *from);

#endif
