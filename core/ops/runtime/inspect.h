/* The fields of a tensor that the `inspect` operators read. An entry's variant is its field. */
#ifndef RX_OPS_RUNTIME_INSPECT_H
#define RX_OPS_RUNTIME_INSPECT_H
#include "support/dtype.h"

typedef enum {
    RX_FIELD_CODE,
    RX_FIELD_BITS,
    RX_FIELD_LANES,
    RX_FIELD_RANK,
    RX_FIELD_EXTENT,
    RX_FIELD_STRIDE,
    RX_FIELD_BYTE_OFFSET,
    RX_FIELD_ELEMENT_OFFSET
} rx_tensor_field;

typedef struct {
    const char *property; /* as Python reads it: ".ndim" */
    rx_dtype dtype;
} rx_tensor_field_entry;

extern const rx_tensor_field_entry rx_tensor_fields[];

#endif
