/* What a pass is: one entry, beside the function that does the work. The entry drives the reading
 * of arguments, completion and docs/pass-reference.md. passes/table.c lists the entries. */
#ifndef RX_PASSES_PASS_H
#define RX_PASSES_PASS_H
#include "passes/remark.h"
#include "rewrite/rewriter.h"
#include "support/diag.h"

typedef enum {
    RX_TAKES_BOOL,
    RX_TAKES_INT,
    RX_TAKES_NAME,  /* RX_A_STRING, or RX_A_NONE */
    RX_TAKES_NAMES, /* a sequence of RX_A_STRING, or RX_A_NONE; `count` is 0 for that */
    RX_TAKES_SIZES, /* an RX_A_DICT from RX_A_STRING to RX_A_INT */
    RX_TAKES_NONE,  /* TVM takes a Python object here, which no literal can spell */
} rx_pass_param_kind;

typedef struct {
    const char *name;
    rx_pass_param_kind kind;
    const char *fallback; /* as Python; NULL if it is required */
    const char *summary;
} rx_pass_param;

/* An earlier pass without which this one finds nothing. If a step changes nothing, `pass` is not
 * before it in the list and `is_missing` holds, the step says so. */
typedef struct {
    const char *pass;
    const char *reason; /* "it groups kernels by their `op_pattern`" */
    bool (*is_missing)(const rx_module *module);
} rx_prerequisite;

typedef struct rx_pass rx_pass;

/* One pass at work on one module. */
typedef struct {
    rx_context *cx;
    rx_arena *work; /* emptied after the pass */
    const rx_pass *pass;
    const rx_module *module;  /* it has no errors */
    const rx_attr *arguments; /* one for each parameter, of its kind */
    rx_remarks *remarks;
    bool has_specialized; /* for a pass that `specializes` only now and then to set */
} rx_pass_run;

enum { RX_MAX_PASS_PARAMS = 3, RX_MAX_PREREQUISITES = 3 };

struct rx_pass {
    const char *name;    /* TVM's */
    const char *summary; /* one sentence */
    /* In Python's order. Both lists end at the first item without a name. */
    rx_pass_param params[RX_MAX_PASS_PARAMS];
    rx_prerequisite needs[RX_MAX_PREREQUISITES]; /* the earliest first */
    const char *example;                         /* a small program that it changes */
    const char *example_passes; /* that lead up to it, and then itself; NULL for its name alone */
    /* It may make known what was not, and so prove that a cast or an annotation is wrong. The
     * verifier runs after it in every build, and what that finds is an error of the program. */
    bool specializes;
    /* Gives the next module, or `run->module` itself if nothing changed. A pass fails by reporting
     * an error, and what it gives is then not used. */
    const rx_module *(*run)(rx_pass_run *run);
};

uint32_t rx_pass_param_count(const rx_pass *pass);

/* Remarks at a variable of the input, a copy of one, or a new one:
 *     RX_APPLIED(run, binding->var, "reuses the storage of {var}, last read on {place}",
 *                .var = earlier, .place = reader->statement);
 * For one about a whole member, the variable is NULL and `.member` is its name. */
#define RX_APPLIED(run, var, ...) RX_REMARK(run, RX_REMARK_APPLIED, var, __VA_ARGS__)
#define RX_DECLINED(run, var, ...) RX_REMARK(run, RX_REMARK_DECLINED, var, __VA_ARGS__)
#define RX_REMARK(run, kind, var, ...)                                                             \
    RX_PUSH(&(run)->cx->arena, *(run)->remarks,                                                    \
            (rx_remark){.outcome = (kind), .at = (var), .wording = __VA_ARGS__})

#endif
