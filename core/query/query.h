/* What an editor asks about a finished program. Each query writes one answer in the shape of
 * wasm/src/types.ts, takes linear time at worst and allocates only in the scratch arena. Offsets
 * count bytes of the clean text. */
#ifndef RX_QUERY_QUERY_H
#define RX_QUERY_QUERY_H
#include "passes/figures.h"
#include "json/json.h"

typedef struct {
    rx_context *cx;
    rx_arena *scratch;
    const rx_program *program;
    uint32_t diag_count; /* of the context's diagnostics, those that the analysis gave */
    rx_json *json;
} rx_query;

void rx_query_outline(const rx_query *q);
void rx_query_release(const rx_query *q);
void rx_query_hints(const rx_query *q, rx_span within);
void rx_query_symbols(const rx_query *q, rx_span within);
void rx_query_hover(const rx_query *q, uint32_t offset);
void rx_query_explain(const rx_query *q, uint32_t offset);
void rx_query_complete(const rx_query *q, uint32_t offset);
void rx_query_signature(const rx_query *q, uint32_t offset);
void rx_query_references(const rx_query *q, uint32_t offset);
void rx_query_rename(const rx_query *q, uint32_t offset, const char *name);
void rx_query_graph(const rx_query *q, uint32_t offset, uint32_t limit);
void rx_query_memory(const rx_query *q, rx_sizes sizes);
void rx_query_operators(const rx_query *q);

/* The outline's field `log`, if the text is a pass log. */
void rx_write_log(const rx_query *q);

#endif
