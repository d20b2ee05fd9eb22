/* The symbols that a piece of a function uses and does not define. */
#ifndef RX_PASSES_ANALYSIS_FREE_SYMBOLS_H
#define RX_PASSES_ANALYSIS_FREE_SYMBOLS_H
#include "ir/module.h"
#include "sinfo/env.h"

/* Start one as `(rx_free_symbols){.env = {.arena = arena}}`, and put into `env` what is defined
 * already. Each search adds to `found`, in the order of first use. */
typedef struct {
    rx_shape_env env;
    RX_VEC(rx_symbol *) found;
    rx_map is_found;
    RX_VEC(rx_env_mark) scopes;
} rx_free_symbols;

void rx_search_sinfo(rx_free_symbols *symbols, const rx_sinfo *sinfo);
/* What a cast defines stays defined. */
void rx_search_binding(rx_free_symbols *symbols, const rx_binding *binding);
void rx_search_body(rx_free_symbols *symbols, const rx_body *body);

#endif
