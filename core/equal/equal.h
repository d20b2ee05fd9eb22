/* Structural equality of two programs, up to the renaming of variables and symbols. */
#ifndef RX_EQUAL_EQUAL_H
#define RX_EQUAL_EQUAL_H
#include "ir/module.h"

typedef struct {
    rx_context *cx;
    const rx_program *program;
} rx_compared;

typedef struct {
    const char *value; /* in words or as code */
    rx_span span;
} rx_compared_place;

typedef struct {
    const char *path; /* main, binding 3, epsilon */
    rx_compared_place a, b;
} rx_difference;

typedef struct {
    const rx_difference *first;      /* NULL if none was found */
    RX_VEC(rx_difference) tolerated; /* floats that are equal only by the tolerance */
    uint32_t uncompared;             /* pairs of constants whose contents are not both known */
    const char *unresolved; /* why a kernel or some Python could not be compared, or NULL */
    uint32_t reannotated;   /* pairs of dataflow variables whose StructInfo differs */
} rx_comparison;

/* The programs have no errors, and may come from different analyses. The result and all
 * working memory are in `arena`, which is not one of the contexts'. */
rx_comparison rx_compare(rx_arena *arena, rx_compared first, rx_compared second, double tolerance);

#endif
