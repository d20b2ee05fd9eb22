/* A symbolic variable is used only where a parameter or a cast has given it a value. */
#ifndef RX_CHECK_SYMBOLS_H
#define RX_CHECK_SYMBOLS_H
#include "check/checker.h"

/* Defines the symbols that stand alone in a parameter's StructInfo or a pattern. */
void rx_define_symbols(rx_checker *ck, const rx_sinfo *sinfo);
/* Ends the definitions made since the normalizer's `defined` had that count. */
void rx_end_definitions(rx_checker *ck, uint32_t count);
/* Reports, once each, the symbols of `sinfo` that are not defined. */
void rx_check_symbols(rx_checker *ck, const rx_sinfo *sinfo, rx_span span, rx_basis basis);

#endif
