/* The Relax Playground core: reads, checks, prints and compares TVMScript.
 *
 * There is no global state, no I/O and no exit, so threads may each work on their own analyses.
 * Structured results are JSON in the shapes of wasm/src/types.ts. A returned text belongs to its
 * analysis, ends in a NUL, and lasts until the next call on that analysis. When memory runs out,
 * the analysis or the text's `bytes` is NULL; in WebAssembly, the module calls its host. */
#ifndef RELAX_H
#define RELAX_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct relax_analysis relax_analysis;

typedef struct {
    const char *bytes;
    size_t length;
} relax_text;

/* What offsets and columns count, in arguments and in results. */
typedef enum { RELAX_BYTES, RELAX_UTF16 } relax_units;

typedef enum { RELAX_AUTO, RELAX_TVM_0_25, RELAX_TVM_0_26, RELAX_TVM_0_27 } relax_dialect;

typedef struct {
    relax_units units;
    const char *sizes;     /* values for symbolic dimensions, as in "n=128,m=4"; or NULL */
    relax_dialect release; /* to read the text as; what it would not read is then an error */
} relax_options;

typedef enum { RELAX_CANONICAL, RELAX_COMPACT, RELAX_TREE } relax_view;

typedef struct {
    uint32_t width;
    relax_dialect dialect;
    relax_view view;
} relax_style;

/* `source` is UTF-8 with a NUL at `source[length]`, and must outlive the analysis. `options` may
 * be NULL. */
relax_analysis *relax_analyze(const char *source, size_t length, const relax_options *options);
void relax_free(relax_analysis *analysis);

bool relax_is_ok(const relax_analysis *analysis);
relax_text relax_diagnostics(relax_analysis *analysis);
/* The release of TVM that the first program is read as, and why. */
relax_text relax_release(relax_analysis *analysis);

/* The program as TVMScript, or as a tree. Not JSON. */
relax_text relax_print(relax_analysis *analysis, const relax_style *style);
/* What the last relax_print had no spelling for. */
relax_text relax_print_diagnostics(relax_analysis *analysis);

/* `from` and `to` bound the part of the output that is asked about. */
relax_text relax_source_map(relax_analysis *analysis, const relax_style *style, uint32_t from,
                            uint32_t to);
relax_text relax_layout(relax_analysis *analysis, const relax_style *style, uint32_t from,
                        uint32_t to);
relax_text relax_locate(relax_analysis *analysis, const relax_style *style, uint32_t offset);

relax_text relax_outline(relax_analysis *analysis);
relax_text relax_hints(relax_analysis *analysis, uint32_t from, uint32_t to);
relax_text relax_symbols(relax_analysis *analysis, uint32_t from, uint32_t to);
relax_text relax_memory_plans(relax_analysis *analysis, const char *sizes);
relax_text relax_hover(relax_analysis *analysis, uint32_t offset);
relax_text relax_explain(relax_analysis *analysis, uint32_t offset);
relax_text relax_complete(relax_analysis *analysis, uint32_t offset);
relax_text relax_signature(relax_analysis *analysis, uint32_t offset);
relax_text relax_references(relax_analysis *analysis, uint32_t offset);
relax_text relax_rename(relax_analysis *analysis, uint32_t offset, const char *name);
relax_text relax_graph(relax_analysis *analysis, uint32_t offset, uint32_t limit);

/* The results belong to `a`. */
relax_text relax_compare(relax_analysis *a, relax_analysis *b, double tolerance);
relax_text relax_align(relax_analysis *a, relax_analysis *b, const relax_style *style);

/* Runs passes, each written as in Python: "LegalizeOps", "BindSymbolicVars({\"n\": 4})", "cpu". The
 * result is the last step that succeeded, and has the diagnostics of the passes too. A step is an
 * analysis: ask it what you would ask any, and free it. It shares memory with `analysis`, so one
 * thread works on both, but either may be freed first. With `verifies`, the IR is checked after
 * each pass. */
relax_analysis *relax_transform(relax_analysis *analysis, const char *const *passes, size_t count,
                                bool verifies);
/* What each step did, with figures at `sizes` (as in relax_options). Any step of the list answers.
 */
relax_text relax_steps(relax_analysis *step, const char *sizes);
/* Another step of the same list: 0 is the input. With a `member` that is not NULL, it holds that
 * one alone. NULL if there is no such step. */
relax_analysis *relax_step(relax_analysis *step, uint32_t index, const char *member);
/* The step before and this one, in the shape of relax_align. */
relax_text relax_step_diff(relax_analysis *step, const relax_style *style);
/* What its pass did and declined, with places in the source and in the texts of that diff. */
relax_text relax_remarks(relax_analysis *step, const relax_style *style);

typedef enum {
    RELAX_MADE_UP, /* an input that the run is to make up; in a tuple, the null object */
    RELAX_TENSOR,
    RELAX_SCALAR,
    RELAX_SHAPE,
    RELAX_TUPLE,
    RELAX_LITERAL, /* an input written as in Python, as "[[1, 2], [3, 4]]"; `data` is its text */
} relax_kind;

typedef struct relax_value {
    relax_kind kind;
    const char *name;      /* of an input's parameter; NULL in all inputs to go by position */
    const char *dtype;     /* of a tensor or a scalar: "float32" */
    const char *stored_as; /* the dtype of `data`, which is converted; NULL for `dtype` */
    size_t count;          /* of `dims`, or of `fields` */
    const int64_t *dims;
    const struct relax_value *fields;
    const void *data; /* flat and row-major, and aligned for its dtype; it is never written */
    size_t size;      /* of `data`, in bytes */
} relax_value;

/* Zero is the default for each field. */
typedef struct {
    const char *entry;
    uint32_t module;           /* among the programs of the text, from 1 */
    const relax_value *inputs; /* they must last until the run is ended */
    size_t input_count;
    const char *sizes; /* for made-up inputs, as in "n=128,m=4" */
    uint32_t seed;
    const char *watch; /* the variables to keep, by name or offset, as in "lv,208"; "*" for all */
    bool profile;      /* to report every binding's cost */
    double max_seconds;
    uint64_t max_bytes;
    /* It is called now and then with the work so far, in nanoseconds. False cancels the run. */
    bool (*progress)(void *state, uint64_t work);
    void *progress_state;
} relax_run_options;

/* The diagnostics of a report are the run's alone. A program with errors is not run. In place of a
 * tensor's elements it has a number for relax_run_tensor; those of the result come first. */
relax_text relax_run(relax_analysis *analysis, const relax_run_options *options);
/* The same without computing an element, so there is no value, and the cost is an estimate. */
relax_text relax_estimate(relax_analysis *analysis, const relax_run_options *options);
/* Runs both on the inputs of `a`, which holds the results. A negative tolerance is the default. */
relax_text relax_compare_values(relax_analysis *a, relax_analysis *b,
                                const relax_run_options *options, double tolerance);
/* It is all zero past the last. Its elements are stored as a type of C: float16 as `float`. */
relax_value relax_run_tensor(const relax_analysis *analysis, size_t index);
/* Frees those tensors. So do the next run and relax_free. */
void relax_end_run(relax_analysis *analysis);

/* These describe the core itself; any analysis can hold the result. */
relax_text relax_operators(relax_analysis *analysis);
relax_text relax_passes(relax_analysis *analysis);
relax_text relax_codes(relax_analysis *analysis);
relax_text relax_limits(relax_analysis *analysis);

#endif
