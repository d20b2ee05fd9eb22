/* A Relax function, from its signature to the end of its body. */
#ifndef RX_CHECK_FRAME_H
#define RX_CHECK_FRAME_H
#include "check/names/scope.h"
#include "check/recovery.h"
#include "check/rules/purity.h"
#include "check/statements/emit.h"

/* What the signature leaves for the body. */
typedef struct {
    const rx_node *decorator;
    const rx_sinfo *result;        /* the return annotation, or NULL */
    RX_VEC(rx_named) names;        /* what it brings into scope */
    RX_VEC(rx_definition) symbols; /* and what it defines */
    rx_map declared_dtypes;        /* a name to the `T.dtype` that the body declares it with */
    rx_map pinned;                 /* a name to the assignment in the body that gives it a value */
} rx_function_header;

typedef struct {
    RX_VEC(rx_value) pairs; /* key, value, ... */
    rx_map keys;
} rx_open_attrs;

typedef struct {
    uint32_t branch_depth, count;
    rx_diag *in_branch; /* the error for a `return` in a branch */
    bool has_late_statement;
} rx_returns;

typedef struct rx_frame {
    struct rx_frame *outer;
    rx_function *function;
    const rx_node *def;
    /* The blocks around its body, as if each function around it had a dataflow block. */
    uint32_t depth;
    bool is_sized; /* its symbols take the sizes that the user gave */
    rx_function_header header;
    rx_open_attrs attrs;
    rx_dataflow *dataflow; /* the `with` at hand, or NULL */
    rx_returns returns;
    rx_effects effects;
    rx_recovery recovery;
} rx_frame;

#endif
