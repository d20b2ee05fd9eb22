/* A Relax function's body and result. */
#ifndef RX_CHECK_FUNCTION_H
#define RX_CHECK_FUNCTION_H
#include "check/members/frame.h"

/* The Callable that callers see until the body is read. */
const rx_sinfo *rx_declared_callable(rx_checker *ck, const rx_frame *frame);
/* Gives the Callable that they see from then on. */
const rx_sinfo *rx_check_body(rx_checker *ck, rx_frame *frame);

void rx_check_local_function(rx_checker *ck, const rx_node *def);

/* Whether `result` holds a function that is still being read. Its StructInfo would nest once more
 * with each print, so an annotation `written` for it is kept. */
bool rx_is_recursive_value(const rx_checker *ck, const rx_sinfo *written, const rx_expr *result);

#endif
