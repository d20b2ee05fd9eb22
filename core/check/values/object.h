/* Lambdas and calls such as `T.target(...)`, which are read only where an attribute needs them. */
#ifndef RX_CHECK_OBJECT_H
#define RX_CHECK_OBJECT_H
#include "check/checker.h"

/* Replaces each RX_V_SYNTAX in `value` by the index map or the object that it stands for, or by
 * poison after an error. Returns whether there was none. */
bool rx_read_objects(rx_checker *ck, rx_value *value);

#endif
