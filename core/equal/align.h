/* Naming the variables of one program after those of another, so that a diff of the two shows only
 * what else has changed. */
#ifndef RX_EQUAL_ALIGN_H
#define RX_EQUAL_ALIGN_H
#include "equal/equal.h"

/* Pointers in the IR of `b`, each with what takes its place. */
typedef struct {
    struct rx_swap *first;
} rx_alignment;

/* The programs may differ in any way, and may have errors. Neither is changed. */
rx_alignment rx_align(rx_arena *arena, rx_compared a, rx_compared b);

/* Puts the new names into `b`; a second call takes them out again. It allocates nothing. */
void rx_alignment_toggle(rx_alignment alignment);

#endif
