/* A placement says, for each axis of a mesh, which axis of the tensor is sharded over it. */
#ifndef RX_OPS_DISTRIBUTED_PLACEMENT_H
#define RX_OPS_DISTRIBUTED_PLACEMENT_H
#include "ops/rule.h"

enum { RX_REPLICATED = -1 };

/* One tensor axis, or RX_REPLICATED, for each of `*count` entries. The array is temporary. */
int32_t *rx_shards_of(rx_context *cx, const rx_name *placement, uint32_t *count);

/* `tensor` as a DTensor. Without `shards` it is replicated throughout. */
const rx_sinfo *rx_distribute(rx_context *cx, const rx_sinfo *tensor, const rx_mesh *mesh,
                              const int32_t *shards_or_null);

#endif
