/* Hands out names that differ from all that are in scope: `x`, `x_1`, `x_2`. */
#ifndef RX_PRINT_NAMES_H
#define RX_PRINT_NAMES_H
#include "support/buffer.h"
#include "support/name.h"

typedef struct {
    uint32_t function;    /* the last one that used it; `suffix` and `is_symbol` hold within it */
    uint32_t suffix : 28; /* the last that was tried on this name */
    uint32_t is_open : 1, is_symbol : 1;
    uint32_t is_type_var : 1, is_declared : 1; /* in this module: it will be one, it has a line */
} rx_name_use;

/* Set `cx` and `arena`, and leave the rest zero. */
typedef struct {
    rx_context *cx;
    rx_arena *arena;
    RX_VEC(rx_name_use) uses; /* by the name's id */
    RX_VEC(const rx_name *) open;
    uint32_t function; /* raise it for each top-level function */
    rx_buffer draft;
} rx_names;

typedef enum {
    RX_NAME_VARIABLE, /* free again when its scope closes */
    /* A symbol is declared at the top, so it avoids the names of closed scopes as well. */
    RX_NAME_SYMBOL,
    RX_NAME_TYPE_VAR, /* a symbol that may have the name of a TypeVar */
} rx_name_role;

rx_name_use *rx_name_use_of(rx_names *names, const rx_name *name);
const rx_name *rx_names_take(rx_names *names, const rx_name *wish, rx_name_role role);

static inline uint32_t rx_names_scope(const rx_names *names) { return names->open.count; }
/* Frees the variables' names that were taken since `scope`. */
void rx_names_close(rx_names *names, uint32_t scope);

#endif
