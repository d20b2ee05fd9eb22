/* What the editor asks about the inside of a kernel. */
#ifndef RX_QUERY_KERNEL_H
#define RX_QUERY_KERNEL_H
#include "query/place.h"
#include "query/references.h"

/* Writes the hover for a name, a `T.` word or an expression. False if there is none at `offset`. */
bool rx_json_kernel_hover(const rx_query *q, const rx_kernel *kernel, uint32_t offset);

/* `T.int32`, or `T.Buffer((n, 4), "float32")`. NULL if it is not known. */
const char *rx_kernel_name_type(const rx_query *q, const rx_reference *name);

/* The definitions of the names that are in scope at `offset`, the nearest first. */
rx_occurrences rx_kernel_names_at(const rx_query *q, const rx_kernel *kernel, uint32_t offset);

#endif
