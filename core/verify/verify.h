/* Checks the IR itself: its invariants, the well-formedness of Relax, and every StructInfo. What
 * the checker accepts passes, so a violation is a fault of whatever built or rewrote the module. */
#ifndef RX_VERIFY_VERIFY_H
#define RX_VERIFY_VERIFY_H
#include "ir/module.h"

typedef struct {
    const char *message; /* NULL if the module is sound; else as "main, lv3: `x` is not in scope" */
    rx_span span;
} rx_violation;

/* The first violation. It reports no diagnostic. The message and all working memory are in `work`,
 * which is not one of the context's arenas. */
rx_violation rx_verify(rx_context *cx, rx_arena *work, const rx_module *module);

#endif
