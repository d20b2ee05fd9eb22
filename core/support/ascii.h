/* Classes of characters that do not depend on a locale. */
#ifndef RX_SUPPORT_ASCII_H
#define RX_SUPPORT_ASCII_H
#include <stdbool.h>

static inline bool rx_is_digit(char c) { return c >= '0' && c <= '9'; }

#endif
