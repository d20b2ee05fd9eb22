/* Naming the variables of one program after those of another, so that a diff of the two shows only
 * what else has changed. */
#ifndef RX_EQUAL_ALIGN_H
#define RX_EQUAL_ALIGN_H
#include "equal/equal.h"
#include "print/print.h"

/* One is NULL for a member that was added or removed. */
typedef struct {
    const rx_global *a, *b;
} rx_member_pair;

typedef struct {
    rx_renaming renaming;           /* for printing `b` */
    RX_VEC(rx_member_pair) members; /* all of both programs, by module and then by name */
} rx_alignment;

/* The programs may differ in any way, and may have errors. Neither is changed. */
rx_alignment rx_align(rx_arena *arena, rx_compared a, rx_compared b);

#endif
