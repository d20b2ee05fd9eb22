/* What the public functions share: the handle, and the frame around each call. */
#ifndef RX_API_HANDLE_H
#define RX_API_HANDLE_H
#include "passes/figures.h"
#include "relax.h"
#include "json/json.h"

/* What an analysis shares with the steps that were made from it. The last of them frees it. */
typedef struct {
    rx_context cx;
    uint32_t users;
    const rx_program *source; /* what the text holds */
    bool is_sound;            /* the text has no errors */
} rx_shared_context;

struct relax_analysis {
    rx_shared_context *shared;
    rx_context *cx; /* that of `shared` */
    rx_source source;
    const rx_program *program;
    /* The first `diag_count` of the context's diagnostics are the analysis's, in text order. Any
     * after them are those of the last print. */
    uint32_t diag_count;
    bool ok;
    /* These are NULL unless it is a step, and then `program` is that step's. */
    const struct rx_pipeline *pipeline;
    const struct rx_pass_step *step;
    const rx_diag_list *pass_diags; /* only the result of relax_transform has them */
    const rx_program *before;       /* that of the step before it */
    const rx_name *member;          /* the only one that both programs hold, or NULL for all */
    rx_arena result;                /* the last answer */
    /* What printing keeps between calls, and the arena that it may empty when it likes. */
    struct rx_print_cache *print_cache;
    rx_arena print_arena;
    struct rx_held_runs *runs; /* of the last call that ran the program, or NULL */
};

/* A handle on a new context, or a second one like `original`. NULL if memory runs out. */
relax_analysis *rx_new_handle(const relax_analysis *original_or_null);

/* The one release that a caller chose, or none if it is left to the text. */
static inline rx_releases rx_chosen_release(relax_dialect dialect) {
    bool is_chosen = dialect >= RELAX_TVM_0_25 && dialect <= RELAX_TVM_0_27;
    return is_chosen ? rx_only_release((rx_dialect)(dialect - RELAX_TVM_0_25)) : RX_NO_TVM;
}

/* As in "n=128,m=4", or NULL. */
rx_sizes rx_read_sizes(rx_context *cx, rx_arena *arena, const char *text);

/* Writes one answer: JSON, or plain text straight into `json->out`. */
typedef void (*rx_answerer)(relax_analysis *analysis, rx_json *json, const void *question);

/* Empties the scratch arena and the last answer, runs `answer`, and catches a lack of memory. */
relax_text rx_answer(relax_analysis *analysis, rx_answerer answer, const void *question);

#endif
