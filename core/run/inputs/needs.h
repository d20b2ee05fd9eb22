/* What the uses of a value ask of it, so that a made-up one fits them. It is read off the kernels
 * that the value reaches, so it holds for operators and for written kernels alike. */
#ifndef RX_RUN_INPUTS_NEEDS_H
#define RX_RUN_INPUTS_NEEDS_H
#include "run/run.h"

typedef struct rx_need {
    bool is_positive;  /* it is a divisor, or under a root or a logarithm */
    bool is_written;   /* of a kernel's buffer: the kernel stores to it */
    bool is_passed_on; /* of a kernel's buffer: its elements reach a written one, moved or added */
    const rx_dim *bound;      /* it holds indices below this; else NULL */
    const rx_sinfo *pattern;  /* that it is cast to; else NULL */
    const rx_sinfo *likeness; /* of a tensor that it is combined with; else NULL */
    struct rx_need **fields;  /* of a tuple; any may be NULL */
    uint32_t field_count;
} rx_need;

/* Studies the entry and all that it calls. */
void rx_find_needs(rx_run *run, const rx_global *entry);
/* Of an rx_var, an rx_constant, or the rx_symbol of a kernel's buffer data. Never NULL. */
const rx_need *rx_need_of(const rx_run *run, const void *key);
const rx_need *rx_field_need(const rx_need *tuple, uint32_t index);

#endif
