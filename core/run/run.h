/* One run of a program: what it is asked, its state, and what came of it. */
#ifndef RX_RUN_RUN_H
#define RX_RUN_RUN_H
#include "check/check.h"
#include "ops/legalize.h"
#include "run/symbols.h"
#include "support/diag.h"

enum {
    RX_DEFAULT_RUN_SECONDS = 5,
    RX_DEFAULT_RUN_BYTES = 1 << 30,
    RX_MAX_CALL_DEPTH = 100000,
    RX_MAX_PRINTED_BYTES = 1 << 20,
    RX_MAX_LITERAL_BYTES = 4 << 20,
    RX_DEFAULT_SIZE = 4, /* of a symbolic dimension that nothing else settles */
};

/* The variables of this name; without one, the variable that is bound or named at `offset`. */
typedef struct {
    const char *name;
    uint32_t offset;
} rx_watch;

/* What it points to must outlive the run. */
typedef struct {
    rx_budget budget;
    uint32_t seed;
    const rx_size *sizes;
    const rx_watch *watches;
    size_t size_count, watch_count;
    bool watches_all;
    /* For an estimate: tensors get no bytes, kernels are counted and not executed, and the run
     * stops, without a fault, where it would need an element. */
    bool is_dry;
} rx_run_options;

typedef struct {
    uint64_t operations;
    uint64_t traffic; /* bytes of the tensors that kernels were given to read or write */
} rx_cost;

typedef struct rx_activation rx_activation;

struct rx_run {
    rx_context cx; /* a fork of the program's, so that a run leaves nothing behind there */
    const rx_program *program;
    const rx_module *module; /* that of the entry */
    const rx_global *entry;
    rx_run_options options;
    rx_budget budget;
    size_t charged_bytes; /* of the context's arena */

    rx_run_value *values, *temporaries;
    rx_symbol_table symbols;
    rx_activation *top;
    uint32_t depth;
    rx_span place;             /* where a fault would be reported */
    const rx_binding *binding; /* the one that is being evaluated, or NULL */

    rx_executor executor;
    rx_legalizer legalizer;
    rx_map layouts, builtins, unpacked_calls, scalar_kernels;
    rx_set specializations;
    struct rx_needs *needs;
    rx_run *lender; /* an earlier run, whose made-up constants this one takes; or NULL */

    /* What came of it. Its diagnostics are the context's. */
    bool has_stopped;
    bool saw_non_finite;
    rx_cost cost;
    double estimated_work; /* of the kernels that a dry run passed over */
    rx_buffer printed;
    rx_set constants; /* the omitted ones that were made up */
    rx_diag *constants_note;
    RX_VEC(rx_frame_layout *) entered; /* which hold what each binding cost, and was */
    RX_VEC(rx_size) sizes;             /* of the entry's symbols */
};

/* `run` must stay where it is. `escape` is as for an arena. */
void rx_open_run(rx_run *run, const rx_context *cx, const rx_program *program,
                 const rx_run_options *options, void *escape);
void rx_close_run(rx_run *run);

/* The work that it did, or if it is dry would do. */
double rx_run_seconds(const rx_run *run);

/* A short run without a program, which works in `cx` itself and leaves what it built there. Nothing
 * else may use `cx` until it is closed. Its diagnostics are dropped. */
void rx_open_inner_run(rx_run *run, rx_context *cx, const rx_run_options *options);
void rx_close_inner_run(rx_run *run, rx_context *cx);

/* Room for the values of one binding, which lasts as long as its temporaries. */
static inline rx_run_value **rx_value_array(rx_run *run, uint32_t count) {
    return RX_NEW_ARRAY(&run->cx.scratch, rx_run_value *, count);
}

#endif
