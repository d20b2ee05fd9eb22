/* Dotted names from TVM, such as `R.nn.relu`. However one is reached (`relax.op.nn.relu`, an import
 * alias), it is the same rx_path, and what it means is looked up once. */
#ifndef RX_CHECK_PATH_H
#define RX_CHECK_PATH_H
#include "check/checker.h"
#include "ops/python/apply.h"

typedef enum {
    RX_PATH_FOREIGN,   /* not TVMScript: `np.ones`, `tvm.build` */
    RX_PATH_NAMESPACE, /* `R`, `R.nn`, `T` */
    RX_PATH_MISSING,   /* a name that its namespace does not have */
    RX_PATH_OPERATOR,
    RX_PATH_BUILTIN,
    RX_PATH_DTYPE, /* `T.int64` */
} rx_path_kind;

typedef enum {
    RX_OUTSIDE_TVMSCRIPT,
    RX_UNDER_R,
    RX_UNDER_T, /* or `Ts`, its name for kernels with blocks after 0.27 */
    RX_UNDER_I,
} rx_namespace;

typedef struct rx_path {
    rx_path_kind kind;
    rx_namespace space; /* that it is or stands in, at any depth */
    const char *text;   /* in the usual spelling */
    const struct rx_path *parent;
    rx_map members;
    union {
        const rx_op *op;
        const struct rx_builtin *builtin;
        rx_dtype dtype;
    };
} rx_path;

typedef struct rx_paths {
    rx_path world; /* the parent of `tvm` and all other top-level packages; it has no text */
    rx_map sugar;  /* an operator's name, by address, to its entry */
} rx_paths;

rx_path *rx_path_member(rx_checker *ck, rx_path *parent, const rx_name *name);
/* From the top: "tvm.script.relax", "R.add". */
rx_path *rx_path_named(rx_checker *ck, const char *dotted);
/* What a bare name means without an import, or NULL. */
rx_path *rx_path_root(rx_checker *ck, const rx_name *name);
/* The path that a name or a chain of attributes spells, or NULL. It reports nothing. */
rx_path *rx_path_of(rx_checker *ck, const rx_node *node);

/* The path itself, or the number that one such as `math.pi` stands for. */
rx_value rx_path_value(rx_path *path, rx_span span);

static inline bool rx_path_is(const rx_path *path, const char *text) {
    return path && path->text && strcmp(path->text, text) == 0;
}

/* Reports a FOREIGN or MISSING path that is used at `span`. */
void rx_reject_path(rx_checker *ck, const rx_path *path, rx_span span);

#endif
