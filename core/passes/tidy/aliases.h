/* Which variables of a function are only other names, and which must be outputs of their blocks. */
#ifndef RX_PASSES_TIDY_ALIASES_H
#define RX_PASSES_TIDY_ALIASES_H
#include "ir/module.h"

typedef struct {
    const rx_expr *value;    /* with variables and fields of known tuples seen through */
    const rx_expr *constant; /* that it is bound to directly, or as a field */
    const rx_var *root;      /* the first variable that holds the same, if this one can go */
    const rx_var *heir;     /* an alias that was the output in its place, and whose name it takes */
    uint32_t reads;         /* of it and of its aliases, by what stays */
    bool moves_into_cast;   /* the one that reads it */
    bool is_used_outside;   /* its block */
    bool knows_more;        /* it would be an alias, but for its annotation */
    bool is_released_apart; /* it stays, since it or what it stands for is released */
} rx_alias_facts;

typedef struct {
    rx_arena *arena;
    rx_map facts;
} rx_aliases;

rx_aliases rx_find_aliases(rx_context *cx, rx_arena *arena, const rx_function *function);

/* Never NULL. */
rx_alias_facts *rx_alias_facts_of(rx_aliases *aliases, const rx_var *var);
/* `var` itself if it is no alias. */
const rx_var *rx_root_of(rx_aliases *aliases, const rx_var *var);

static inline bool rx_must_be_output(const rx_alias_facts *facts) {
    return facts->is_used_outside || facts->heir;
}

/* Whether uses may rely on a kind, rank or dtype that only the annotation gives. */
bool rx_says_more(rx_context *cx, const rx_sinfo *annotation, const rx_sinfo *value);

#endif
