/* Private to sinfo: what the symbols of a pattern or a signature stand for in one match. */
#ifndef RX_SINFO_BINDINGS_H
#define RX_SINFO_BINDINGS_H
#include "sinfo/env.h"

typedef struct {
    const rx_dim *first;   /* the dimension that it met first; NULL if it met none */
    const rx_dim *literal; /* the first literal among all that it met, or NULL */
} rx_symbol_match;

/* Start one as `(rx_bindings){.cx = cx}`. It grows in the scratch arena. */
typedef struct {
    rx_context *cx;
    rx_map symbols; /* each that stands alone, to its rx_symbol_match */
    /* Which other symbols last: those of `env` if there is one, else all or none. */
    const rx_shape_env *env;
    bool keeps_free_symbols;
    bool keeps_shape_vars;
    rx_map shapes;         /* a shape variable, to the Tensor that it met first */
    const rx_map *settled; /* like `symbols`, and ahead of it: from arguments matched earlier */
} rx_bindings;

/* NULL unless the symbol stands alone somewhere. */
const rx_symbol_match *rx_match_of(const rx_bindings *bindings, const rx_symbol *symbol);

/* Binds what stands alone in `expected`, in Tuples too, to the same part of `found`. */
void rx_bind_symbols(rx_bindings *bindings, const rx_sinfo *expected, const rx_sinfo *found);

/* Fills in what is bound and simplifies it. Drops whatever mentions a symbol that stands alone but
 * met nothing, or another symbol that does not last. Callables stay as they are. */
const rx_sinfo *rx_instantiate(rx_bindings *bindings, const rx_sinfo *sinfo);

/* Whether two Callables with parameters differ only in the names of the symbols that they define.
 */
bool rx_same_but_for_names(rx_context *cx, const rx_sinfo *a, const rx_sinfo *b);

#endif
