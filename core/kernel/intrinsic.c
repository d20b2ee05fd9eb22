#include "kernel/intrinsic.h"

const rx_intrinsic_entry rx_intrinsics[RX_INTRINSIC_COUNT] = {
#define RX_INTRINSIC(id, name, arity, typing) {name, arity, RX_TYPING_##typing},
#include "kernel/intrinsics.def"
#undef RX_INTRINSIC
};
