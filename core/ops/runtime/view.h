/* R.memory.view(data, shape, dtype, relative_byte_offset): the same bytes, read another way. */
#ifndef RX_OPS_RUNTIME_VIEW_H
#define RX_OPS_RUNTIME_VIEW_H
#include "ops/rule.h"

void rx_prepare_view(rx_infer *in);
const rx_sinfo *rx_infer_view(rx_infer *in);
void rx_spell_view(rx_context *cx, const rx_expr *call, rx_dialect dialect, rx_call_spelling *out);

#endif
