/* The TVM releases whose spelling we can print. Every older spelling is read too. */
#ifndef RX_SUPPORT_DIALECT_H
#define RX_SUPPORT_DIALECT_H

typedef enum { RX_TVM_0_25, RX_TVM_0_26, RX_TVM_0_27, RX_DIALECT_COUNT } rx_dialect;

#endif
