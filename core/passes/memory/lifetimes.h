/* Which allocated tensors of a function can share storage, and when each is last used. */
#ifndef RX_PASSES_MEMORY_LIFETIMES_H
#define RX_PASSES_MEMORY_LIFETIMES_H
#include "ir/module.h"

typedef enum {
    RX_CONTAINED, /* only kernels and external functions of its own block use it */
    RX_RETURNED,
    RX_DECIDES_BRANCH,
    RX_USED_ELSEWHERE, /* in another block */
    RX_HANDED_ON,      /* to an operator or a Relax function, which may keep it */
} rx_escape;

typedef struct rx_lifetime {
    const rx_binding *allocation;
    const rx_var *holder; /* the variable by which people know it: the first alias, if it has one */
    rx_escape escape;
    const rx_binding *last_use; /* or where it escapes; NULL if there is none */
    uint32_t last_position;     /* orders the lifetimes that end at one binding */
} rx_lifetime;

typedef RX_VEC(rx_lifetime *) rx_lifetime_list;

typedef struct {
    rx_map begun; /* a binding of `R.builtin.alloc_tensor` to its rx_lifetime */
    rx_map ended; /* a binding to the rx_lifetime_list of contained tensors that it uses last */
} rx_lifetimes;

rx_lifetimes rx_find_lifetimes(rx_arena *arena, const rx_function *function);

#endif
