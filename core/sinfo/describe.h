/* Dimensions and StructInfo in a message, spelled as the output spells them. A long one is cut
 * with "...". The texts live in the context's arena. */
#ifndef RX_SINFO_DESCRIBE_H
#define RX_SINFO_DESCRIBE_H
#include "sinfo/sinfo.h"

/* n * 2 */
const char *rx_dim_text(rx_context *cx, const rx_dim *dim);
/* The same for an index in a kernel, without the dtypes of its integers. */
const char *rx_index_text(rx_context *cx, const rx_dim *index);
/* (n, 4) */
const char *rx_dims_text(rx_context *cx, const rx_dim *const *dims, uint32_t count);
/* R.Tensor((n, 4), dtype="float32") */
const char *rx_sinfo_text(rx_context *cx, const rx_sinfo *sinfo);
/* "a Tensor", "an Object" */
const char *rx_sinfo_kind_text(const rx_sinfo *sinfo);

#endif
