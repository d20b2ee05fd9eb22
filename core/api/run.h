/* The runs that an analysis holds until their tensors have been read. */
#ifndef RX_API_RUN_H
#define RX_API_RUN_H
#include "api/handle.h"
#include "run/entry.h"

typedef struct {
    rx_run run; /* all zero if the program has errors */
    rx_run_request request;
} rx_held_run;

struct rx_held_runs {
    rx_held_run first, second;
    RX_VEC(relax_value) tensors; /* in the order of the report */
    rx_arena arena;
};

/* The fields of a RunResult, into the open object. `analysis` is the one that was run, and `holder`
 * gets its tensors. */
void rx_write_run(rx_json *json, relax_analysis *holder, relax_analysis *analysis,
                  rx_held_run *held, bool profiles);

/* A number that JSON may have no form for, as text that JavaScript's `Number` reads. */
void rx_json_real_text(rx_json *json, const char *key, double value);

#endif
