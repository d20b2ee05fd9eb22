/* From a request to a result: chooses the entry, gathers its inputs, and runs it. */
#ifndef RX_RUN_ENTRY_H
#define RX_RUN_ENTRY_H
#include "relax.h"
#include "run/run.h"

typedef struct {
    const rx_name *name;
    rx_span span;
    const rx_sinfo *sinfo;
    const void *key; /* for rx_need_of */
    const relax_value *given;
    rx_run_value *value; /* it lasts only if the request `keeps_inputs` */
} rx_entry_param;

/* Set the first part, and leave the rest zero. */
typedef struct rx_run_request {
    const char *entry; /* NULL to let the run choose */
    uint32_t module;   /* from 1; 0 for any */
    const relax_value *inputs;
    size_t input_count;
    bool keeps_inputs;
    /* One that kept its inputs. They take the place of `inputs`, and its entry's name is tried. */
    const struct rx_run_request *model;

    const rx_global *chosen;
    rx_entry_param *params;
    uint32_t param_count;
    const rx_run_value *result; /* NULL after a fault */
} rx_run_request;

void rx_answer_request(rx_run *run, rx_run_request *request);

static inline bool rx_is_runnable(const rx_global *global) {
    return global->kind == RX_G_FUNCTION || global->kernel;
}

#endif
