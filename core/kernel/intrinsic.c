#include "kernel/intrinsic.h"

#include <string.h>

const rx_intrinsic_entry rx_intrinsics[RX_INTRINSIC_COUNT] = {
#define RX_INTRINSIC(id, name, arity, typing) {name, arity, RX_TYPING_##typing},
#include "kernel/intrinsics.def"
#undef RX_INTRINSIC
};

rx_intrinsic rx_find_intrinsic(const char *name) {
    rx_intrinsic found = 0;
    while (found < RX_INTRINSIC_COUNT && strcmp(rx_intrinsics[found].name, name) != 0) found++;
    return found;
}
