/* A Relax function's decorator, parameters and return annotation. */
#ifndef RX_CHECK_SIGNATURE_H
#define RX_CHECK_SIGNATURE_H
#include "check/members/frame.h"

typedef enum {
    RX_DEF_UNDECORATED,
    RX_DEF_RELAX,
    RX_DEF_KERNEL,
    RX_DEF_PYTHON,
    RX_DEF_UNKNOWN
} rx_def_kind;

/* What the decorators of a DEF make it. `decorator` gets the one that says so, or NULL. */
rx_def_kind rx_kind_of_def(rx_checker *ck, const rx_node *def, const rx_node **decorator);

/* Reads the signature into a new frame, and leaves the scope as it was. A missing or unknown
 * decorator is reported. */
rx_frame *rx_read_signature(rx_checker *ck, const rx_node *def);

/* The Callable of a function, with that result. */
const rx_sinfo *rx_callable_of(rx_checker *ck, const rx_function *function, const rx_sinfo *result);

/* Declares the symbols that a quoted dimension introduces. */
void rx_declare_quoted_names(rx_checker *ck, const rx_node *tree, bool stands_alone);

#endif
