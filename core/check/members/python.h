/* What a module keeps of ordinary Python: its methods, and the names that it takes from outside. */
#ifndef RX_CHECK_MEMBERS_PYTHON_H
#define RX_CHECK_MEMBERS_PYTHON_H
#include "check/checker.h"

/* The method, or the list of base classes, that stands at `span`. */
const rx_python *rx_read_python(rx_checker *ck, rx_span span);
/* Adds what the module's kernels take from outside to its `outer_names`. */
void rx_note_outer_names_of_kernels(rx_checker *ck);

#endif
