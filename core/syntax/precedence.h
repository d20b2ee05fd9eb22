/* How tightly Python's operators bind, for the parser and the printer alike. */
#ifndef RX_SYNTAX_PRECEDENCE_H
#define RX_SYNTAX_PRECEDENCE_H
#include "syntax/tree.h"

typedef enum {
    RX_AT_ANY,
    RX_AT_CONDITIONAL,
    RX_AT_OR,
    RX_AT_AND,
    RX_AT_NOT,
    RX_AT_COMPARISON,
    RX_AT_BIT_OR,
    RX_AT_BIT_XOR,
    RX_AT_BIT_AND,
    RX_AT_SHIFT,
    RX_AT_SUM,
    RX_AT_PRODUCT,
    RX_AT_SIGN,
    RX_AT_POWER,
    RX_AT_ATOM,
} rx_precedence;

extern const uint8_t rx_operator_levels[RX_OP_INVERT + 1];

#endif
