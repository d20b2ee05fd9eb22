/* The form that every release reads, for a module whose text does not tell its own. */
#ifndef RX_PRINT_PORTABLE_H
#define RX_PRINT_PORTABLE_H
#include "ir/module.h"

/* False if its release is known, or if some part needs a spelling of 0.25. */
bool rx_has_form_for_all(rx_context *cx, const rx_module *module);

#endif
