/* A walk of a kernel that knows, at each expression, the loops and guards around it. */
#ifndef RX_KERNEL_ANALYSIS_FACTS_H
#define RX_KERNEL_ANALYSIS_FACTS_H
#include "arith/assume.h"
#include "kernel/analysis/box.h"
#include "kernel/visit.h"

/* In a box, each size has this one value. What is right for one size is no error, and sizes are the
 * symbols in a kernel's signature. Four of them multiply within an int32. */
enum { RX_SAMPLE_SIZE = 120 };

typedef enum {
    RX_FACT_LOOP,    /* `begin <= var < end` */
    RX_FACT_GUARD,   /* `condition` has the value `holds` */
    RX_FACT_UNKNOWN, /* data, or a construct outside the core, decides what runs */
} rx_kfact_kind;

/* A list, innermost first. Its dimensions may mention axes and lets; see rx_k_resolve. */
typedef struct rx_kfact {
    struct rx_kfact *outer;
    rx_kfact_kind kind;
    rx_symbol *var;
    const rx_dim *begin, *end, *condition;
    bool holds;
    bool may_stop_early; /* of a loop, and final only once the walk has left it */
} rx_kfact;

/* Put it first in a struct that holds the walk's state. Set the three fields after the visitor,
 * and leave the rest zero. All that it makes is in the scratch arena. */
typedef struct rx_kwalk rx_kwalk;
struct rx_kwalk {
    rx_kvisitor visitor;
    rx_context *cx;
    /* It meets the targets of stores too. Giving false keeps the walk out of the operands. */
    bool (*expr)(rx_kwalk *walk, const rx_kexpr *expr);
    bool meets_regions; /* the starts of the ranges in `T.reads` and `T.writes`, which never run */

    rx_kfact *facts;
    bool may_have_ended; /* the kernel may have returned or failed by now */
    rx_map bindings;     /* an rx_kknown for each variable that is known */
    rx_map matches;      /* an rx_kmatch for each buffer that has one */

    const rx_kernel *kernel;
    rx_kfact *loop; /* the one that a `break` would leave */
    const rx_kfact *preconditions;
    rx_map scalars; /* by the data of their buffers */
    bool has_counted_stores;
};

void rx_k_walk(rx_kwalk *walk, const rx_kernel *kernel);

/* `expr` for arith/, where a scalar that is assigned only once counts as a variable; or NULL. */
const rx_dim *rx_k_dim_at(rx_kwalk *walk, const rx_kexpr *expr);
/* `dim` in terms of loop variables and sizes alone. NULL if it needs more, or is NULL. */
const rx_dim *rx_k_resolve(rx_kwalk *walk, const rx_dim *dim);

/* Adds a loop to the facts. */
void rx_k_enter_loop(rx_kwalk *walk, rx_symbol *var, const rx_dim *begin, const rx_dim *end);
/* Gives the variable of a loop all its values in the box. */
rx_kknown *rx_k_bind_loop(rx_kwalk *walk, const rx_kfact *loop);

/* The facts for arith/, without those that cannot be resolved. */
const rx_assumptions *rx_k_assumptions(rx_kwalk *walk, const rx_kfact *facts);

#endif
