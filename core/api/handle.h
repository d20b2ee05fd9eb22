/* What the public functions share: the handle, and the frame around each call. */
#ifndef RX_API_HANDLE_H
#define RX_API_HANDLE_H
#include "ir/module.h"
#include "relax.h"
#include "json/json.h"

struct relax_analysis {
    rx_context cx;
    rx_source source;
    const rx_program *program;
    /* The first `diag_count` of the context's diagnostics are the analysis's, in text order. Any
     * after them are those of the last print. */
    uint32_t diag_count;
    bool ok;
    rx_arena result; /* the last answer */
    /* What printing keeps between calls, and the arena that it may empty when it likes. */
    struct rx_print_cache *print_cache;
    rx_arena print_arena;
};

/* Writes one answer: JSON, or plain text straight into `json->out`. */
typedef void (*rx_answerer)(relax_analysis *analysis, rx_json *json, const void *question);

/* Empties the scratch arena and the last answer, runs `answer`, and catches a lack of memory. */
relax_text rx_answer(relax_analysis *analysis, rx_answerer answer, const void *question);

#endif
