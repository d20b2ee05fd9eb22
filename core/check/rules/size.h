/* The limits of a StructInfo. */
#ifndef RX_CHECK_SIZE_H
#define RX_CHECK_SIZE_H
#include "check/checker.h"

/* Refuses one that is too large to print, as a tuple that doubles on each line is. */
bool rx_check_size(rx_checker *ck, rx_span span, const rx_sinfo *sinfo);

#endif
