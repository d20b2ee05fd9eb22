/* The dotted names that kernels take from TVM, such as `T.axis.remap`, and what each does. */
#ifndef RX_CHECK_KERNELS_WORDS_H
#define RX_CHECK_KERNELS_WORDS_H
#include "check/names/path.h"

typedef enum {
    RX_KW_MISSING,   /* `T` has no such name */
    RX_KW_FOREIGN,   /* from another package, or of Python itself */
    RX_KW_NAMESPACE, /* `T`, `T.axis` */
    RX_KW_OPAQUE,    /* outside the core, as is every name under it */
    RX_KW_TYPED,     /* the same, but its first argument is the dtype of its result */
    RX_KW_EXTERNAL, /* the same, and it calls code that has effects; variant: whether it is typed */
    RX_KW_DATA,     /* a value for an attribute, in which there is nothing to check */

    /* Functions that give a value. */
    RX_KW_DTYPE,     /* variant: the rx_dtype */
    RX_KW_INTRINSIC, /* variant: the rx_intrinsic */
    RX_KW_OPERATOR,  /* variant: the rx_dim_kind. It promotes and folds */
    RX_KW_NODE,      /* variant: the rx_dim_kind. It does neither */
    RX_KW_MOD,
    RX_KW_CEILDIV,
    RX_KW_ABS,
    RX_KW_IS_INFINITE, /* variant: whether it asks for the opposite, `T.isfinite` */
    RX_KW_EVERY,       /* variant: RX_DIM_AND or RX_DIM_OR, over any number of arguments */
    RX_KW_CAST,        /* variant: whether it folds */
    RX_KW_IMMEDIATE,
    RX_KW_LIMIT,  /* variant: an rx_klimit */
    RX_KW_VECTOR, /* variant: RX_K_RAMP or RX_K_BROADCAST */
    RX_KW_VARIABLE,

    /* Statements, and what stands only in their headers. */
    RX_KW_META_VAR,
    RX_KW_BUFFER,
    RX_KW_MATCH_BUFFER,
    RX_KW_BLOCK_ALLOCATE,
    RX_KW_ALLOCATE, /* variant: an rx_kmemory */
    RX_KW_DECLARE,
    RX_KW_LOCAL_SCALAR,
    RX_KW_LET,
    RX_KW_BIND,
    RX_KW_RANGE,
    RX_KW_LOOP, /* variant: the rx_kloop_kind */
    RX_KW_GRID,
    RX_KW_ENV_THREAD,
    RX_KW_LAUNCH_THREAD,
    RX_KW_BLOCK, /* variant: whether it is the spelling of 0.23 and before */
    RX_KW_AXIS,  /* variant: the rx_kaxis_kind */
    RX_KW_REMAP,
    RX_KW_WHERE,
    RX_KW_REGIONS, /* variant: whether it writes */
    RX_KW_BLOCK_ATTR,
    RX_KW_INIT,
    RX_KW_FUNC_ATTR,
    RX_KW_ATTR,
    RX_KW_STORE,
    RX_KW_STATEMENT, /* variant: RX_KS_EVALUATE, RX_KS_RETURN, RX_KS_BREAK or RX_KS_CONTINUE */
} rx_kword_role;

typedef enum { RX_LIMIT_LOWEST, RX_LIMIT_HIGHEST, RX_LIMIT_INFINITY } rx_klimit;
typedef enum { RX_MEMORY_GIVEN, RX_MEMORY_SHARED, RX_MEMORY_LOCAL } rx_kmemory;

enum { RX_MAX_WORD_PARAMS = 14 };

typedef struct rx_kword {
    rx_kword_role role;
    uint32_t variant;
    const rx_name *name; /* as it is printed */
    uint32_t required, param_count;
    bool is_variadic;
    /* It was reached through the package `tvm.tirx`, which has many more names than `T`. */
    bool is_of_package;
    const rx_name *params[RX_MAX_WORD_PARAMS];
    rx_path *path; /* FOREIGN; NULL for a name of Python's */
    rx_map members;
} rx_kword;

/* Zero-initialize it. */
typedef struct {
    rx_kword *script, *package; /* the two ways to `T` */
    rx_map roots;               /* by rx_path, or by the rx_name of a builtin */
} rx_kwords;

/* What a NAME means that the kernel does not bind itself; NULL if it is no word. */
rx_kword *rx_kword_root(rx_checker *ck, rx_kwords *words, const rx_node *name);
/* NULL if what follows the dot is an attribute of a value. */
rx_kword *rx_kword_member(rx_checker *ck, rx_kwords *words, rx_kword *parent, const rx_name *name);

/* Scalable vectors and registered types, which have no rx_dtype. */
bool rx_is_exotic_dtype(const char *text);

/* Whether it is the whole name of a function or statement of the core: "T.exp". */
bool rx_is_core_word(const rx_name *name);

/* The name of TVM's that a MISSING one probably meant. */
void rx_kword_suggest(rx_context *cx, rx_diag *diag, const rx_kword *word, rx_span span);

#endif
