/* The Python above a program: imports and constants. Nothing is reported here; a name without a
 * value is an error only where a program needs it. */
#ifndef RX_CHECK_DEFINITIONS_H
#define RX_CHECK_DEFINITIONS_H
#include "check/checker.h"

/* Any piece but a program. */
void rx_read_surrounding(rx_checker *ck, const rx_piece *piece);

#endif
