/* The functions on scalars that kernels call, as a table. */
#ifndef RX_KERNEL_INTRINSIC_H
#define RX_KERNEL_INTRINSIC_H
#include <stdint.h>

typedef enum {
#define RX_INTRINSIC(id, name, arity, typing) RX_I_##id,
#include "kernel/intrinsics.def"
#undef RX_INTRINSIC
    RX_INTRINSIC_COUNT
} rx_intrinsic;

/* What it takes and gives. */
typedef enum {
    RX_TYPING_REAL,     /* meant for floats; gives the dtype of its first argument */
    RX_TYPING_FLOAT,    /* the same, and TVM refuses any other */
    RX_TYPING_PROMOTED, /* floats, brought to one dtype */
    RX_TYPING_ROUNDING, /* a float; an integer is left as it is */
    RX_TYPING_TEST,     /* a float; gives a boolean */
    RX_TYPING_INTEGER,  /* integers, brought to one dtype */
    RX_TYPING_BITS,     /* integers or booleans, brought to one dtype */
    RX_TYPING_COUNT,    /* an integer; gives an int32 */
    RX_TYPING_HINT,     /* gives its argument */
    RX_TYPING_GIVEN,    /* the result's dtype is written before the argument */
} rx_intrinsic_typing;

typedef struct {
    const char *name; /* after `T.` */
    uint8_t arity;
    rx_intrinsic_typing typing;
} rx_intrinsic_entry;

extern const rx_intrinsic_entry rx_intrinsics[RX_INTRINSIC_COUNT];

/* By its name after `T.`; RX_INTRINSIC_COUNT if there is none. */
rx_intrinsic rx_find_intrinsic(const char *name);

#endif
