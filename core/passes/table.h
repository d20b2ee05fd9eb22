/* The passes that there are, the named pipelines, and the passes of TVM's that we lack. */
#ifndef RX_PASSES_TABLE_H
#define RX_PASSES_TABLE_H
#include "passes/pass.h"

typedef enum { RX_PASSES_TIDYING, RX_PASSES_ZERO, RX_PASSES_CPU } rx_pass_group;

#define RX_PASS(entry, group) extern const rx_pass entry;
#include "passes/table.def"
#undef RX_PASS

typedef struct {
    const rx_pass *pass;
    rx_pass_group group;
} rx_pass_row;

extern const rx_pass_row rx_pass_table[];
extern const uint32_t rx_pass_count;

/* A pipeline is the passes of the groups from RX_PASSES_ZERO to `last`, in the table's order. */
typedef struct {
    const char *name, *summary;
    rx_pass_group last;
} rx_named_pipeline;

enum { RX_PIPELINE_COUNT = 2 };
extern const rx_named_pipeline rx_named_pipelines[RX_PIPELINE_COUNT];

static inline bool rx_pipeline_has(const rx_named_pipeline *pipeline, const rx_pass_row *row) {
    return row->group >= RX_PASSES_ZERO && row->group <= pipeline->last;
}

/* Each gives NULL if there is none. */
const rx_pass *rx_find_pass(const char *name);
const rx_named_pipeline *rx_find_pipeline(const char *name);

/* Reports a name that is neither, with the nearest one that is. */
void rx_report_unknown_pass(rx_context *cx, const char *name);

#endif
