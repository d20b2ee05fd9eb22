/* Runs a list of passes and keeps every step. Steps share what a pass left alone. */
#ifndef RX_PASSES_PIPELINE_H
#define RX_PASSES_PIPELINE_H
#include "passes/parse.h"

typedef struct rx_pass_step {
    const rx_pass_call *call;  /* NULL for the first step, which is the input */
    const rx_program *program; /* the same pointer as before if nothing changed */
    rx_remarks remarks;
    const char *hint; /* why it found nothing, if an earlier pass is missing; else NULL */
} rx_pass_step;

typedef struct rx_pipeline {
    rx_pass_calls calls;
    RX_VEC(rx_pass_step) steps; /* up to the last that succeeded */
    rx_diag_log log;
    int64_t failed_entry; /* the text that holds the pass that is at fault; else -1 */
} rx_pipeline;

typedef struct {
    const char *const *texts; /* each as rx_parse_passes takes it */
    size_t count;
    bool is_runnable; /* false for a program with errors: the passes are then only read */
    bool verifies;    /* after each pass. Any build but a release does so anyway */
} rx_pipeline_request;

/* The result is in the context's arena. `work` is another, which it empties as it goes. */
const rx_pipeline *rx_run_pipeline(rx_context *cx, rx_arena *work, const rx_program *program,
                                   const rx_pipeline_request *request);

#endif
