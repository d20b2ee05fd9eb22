/* One program: a module class, or a lone function. */
#ifndef RX_CHECK_MODULE_H
#define RX_CHECK_MODULE_H
#include "check/checker.h"

/* `node` is a CLASS or a DEF. */
rx_module *rx_check_module(rx_checker *ck, const rx_node *node);

#endif
