/* R.memory.view(data, shape, dtype, relative_byte_offset): the same bytes, read another way. */
#ifndef RX_OPS_RUNTIME_VIEW_H
#define RX_OPS_RUNTIME_VIEW_H
#include "ops/rule.h"

const rx_sinfo *rx_infer_view(rx_infer *in);

#endif
