/* How often each variable and each member of the module is read. `R.output` does not count. */
#ifndef RX_IR_USES_H
#define RX_IR_USES_H
#include "ir/module.h"

/* Start one as `(rx_uses){.arena = arena}`. Each count adds to it. */
typedef struct {
    rx_arena *arena;
    rx_map counts;
} rx_uses;

/* In its branches and local functions too. */
void rx_count_uses(rx_uses *uses, const rx_function *function);
void rx_count_module_uses(rx_uses *uses, const rx_module *module);

static inline uint32_t rx_uses_of(const rx_uses *uses, const void *var_or_global) {
    return rx_map_number(&uses->counts, var_or_global);
}

#endif
