/* StructInfo in short, for hints and the edges of the graph: `(n, 128) float32`. */
#ifndef RX_QUERY_LABEL_H
#define RX_QUERY_LABEL_H
#include "query/query.h"

/* Writes the field `label`. It is empty for poison, and cut with "…" if it is long. */
void rx_json_label(const rx_query *q, const rx_sinfo *sinfo);

/* As TVMScript on one line, cut with "..." if it is long. */
const char *rx_dim_brief(const rx_query *q, const rx_dim *dim);
const char *rx_sinfo_brief(const rx_query *q, const rx_sinfo *sinfo);

#endif
