/* The form that every release reads, for a module whose text does not tell its own. */
#ifndef RX_PRINT_PORTABLE_H
#define RX_PRINT_PORTABLE_H
#include "ir/module.h"

/* False if some part needs a spelling of 0.25, so that all of it is printed for that release. */
bool rx_has_form_for_all(rx_context *cx, const rx_module *module);

#endif
