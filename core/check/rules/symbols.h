/* A symbolic variable is used only where a parameter or a cast has given it a value. */
#ifndef RX_CHECK_SYMBOLS_H
#define RX_CHECK_SYMBOLS_H
#include "check/checker.h"

static inline bool rx_is_defined(const rx_checker *ck, const rx_symbol *symbol) {
    return rx_env_has(&ck->builder->env, symbol);
}

/* Defines the symbols that stand alone in a parameter's StructInfo or a pattern. */
void rx_define_symbols(rx_checker *ck, const rx_sinfo *sinfo);
/* Reports, once each, the symbols of `sinfo` that are not defined. */
void rx_check_symbols(rx_checker *ck, const rx_sinfo *sinfo, rx_span span, rx_basis basis);

#endif
