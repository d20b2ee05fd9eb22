/* `metadata["relax.expr.Constant"][0]`, and the section that it refers to, if that was printed. */
#ifndef RX_CHECK_METADATA_H
#define RX_CHECK_METADATA_H
#include "check/checker.h"

/* True if `statement`, which assigns `value`, is `metadata = tvm.ir.load_json("...")`. */
bool rx_read_metadata_section(rx_checker *ck, const rx_node *statement, const rx_node *value);

/* For a SUBSCRIPT. */
bool rx_is_metadata_reference(rx_checker *ck, const rx_node *node);
rx_value rx_evaluate_metadata(rx_checker *ck, const rx_node *node);

#endif
