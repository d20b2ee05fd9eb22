/* The members of a module in the order of their names. */
#ifndef RX_IR_MEMBERS_H
#define RX_IR_MEMBERS_H
#include "ir/module.h"

typedef RX_VEC(rx_global *) rx_members;

rx_members rx_members_by_name(rx_arena *arena, const rx_module *module,
                              bool (*is_wanted)(const rx_global *member));

#endif
