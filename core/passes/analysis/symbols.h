/* The symbolic variables of functions and patterns. */
#ifndef RX_PASSES_ANALYSIS_SYMBOLS_H
#define RX_PASSES_ANALYSIS_SYMBOLS_H
#include "ir/module.h"

/* Calls `visit` on each symbol that stands alone in `pattern`, with the dimension that `value` has
 * in its place, if that is known. */
typedef void (*rx_meeting_visitor)(void *state, rx_symbol *symbol, const rx_dim *value);
void rx_visit_meetings(const rx_sinfo *pattern, const rx_sinfo *value, rx_meeting_visitor visit,
                       void *state);

/* Each symbol that a parameter or a binding could define, in local functions too. One that stands
 * alone in several places is visited for each. */
void rx_visit_defined_symbols(const rx_function *function, rx_symbol_visitor visit, void *state);

/* Each mention of a symbol, in local functions too. */
void rx_visit_mentioned_symbols(const rx_function *function, rx_symbol_visitor visit, void *state);

#endif
