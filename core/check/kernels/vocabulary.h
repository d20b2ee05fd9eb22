/* The names after `T.` that the editor offers and explains in a kernel. */
#ifndef RX_CHECK_KERNELS_VOCABULARY_H
#define RX_CHECK_KERNELS_VOCABULARY_H
#include <stdint.h>

typedef struct {
    const char *name;    /* "axis.remap" */
    const char *params;  /* their names, between spaces; `*` and `...` are none */
    uint32_t required;   /* of those */
    const char *summary; /* NULL for another spelling of a term */
} rx_kterm;

uint32_t rx_kterm_count(void);
rx_kterm rx_kterm_at(uint32_t index);
/* Its name is NULL if there is none. */
rx_kterm rx_find_kterm(const char *name);

#endif
