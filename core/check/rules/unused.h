/* Pure bindings that nothing uses. */
#ifndef RX_CHECK_UNUSED_H
#define RX_CHECK_UNUSED_H
#include "check/checker.h"

/* In its branches and local functions too. */
void rx_warn_unused(rx_checker *ck, const rx_function *function);

#endif
