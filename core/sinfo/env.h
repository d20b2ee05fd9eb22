/* The shape environment at one place in a function: the symbols that have a value there, and what
 * may be assumed of them. */
#ifndef RX_SINFO_ENV_H
#define RX_SINFO_ENV_H
#include "arith/assume.h"
#include "sinfo/sinfo.h"

typedef struct {
    rx_symbol *symbol;
    uint32_t hidden; /* its earlier position, from 1; else 0 */
} rx_definition;

/* Start one as `(rx_shape_env){.arena = arena}`. */
typedef struct {
    rx_arena *arena;
    RX_VEC(rx_definition) definitions;
    const rx_assumptions *assumed;
    rx_map positions; /* a symbol to that of its definition, from 1 */
    uint32_t floor;   /* definitions up to here are hidden */
} rx_shape_env;

typedef struct {
    uint32_t count, floor;
    const rx_assumptions *assumed;
} rx_env_mark;

static inline bool rx_env_has(const rx_shape_env *env, const rx_symbol *symbol) {
    return rx_map_number(&env->positions, symbol) > env->floor;
}

/* False if it was defined already. */
bool rx_env_define(rx_shape_env *env, rx_symbol *symbol);
/* Defines the symbols that stand alone in a parameter's StructInfo or a pattern. */
void rx_env_define_pattern(rx_shape_env *env, const rx_sinfo *pattern);
/* Hides all that is defined and assumed, as a member of the module sees nothing of another. */
void rx_env_isolate(rx_shape_env *env);

static inline rx_env_mark rx_env_save(const rx_shape_env *env) {
    return (rx_env_mark){env->definitions.count, env->floor, env->assumed};
}

/* Takes back all that was done since `mark`. */
void rx_env_restore(rx_shape_env *env, rx_env_mark mark);

/* Calls `visit` on each symbol that `sinfo` needs and `env` lacks. A Callable's are its own. */
void rx_visit_undefined(const rx_shape_env *env, const rx_sinfo *sinfo, rx_symbol_visitor visit,
                        void *state);

#endif
