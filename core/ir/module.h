/* Modules, and all that was read from one text. */
#ifndef RX_IR_MODULE_H
#define RX_IR_MODULE_H
#include "ir/expr.h"
#include "ir/python.h"
#include "kernel/kernel.h"
#include "support/comment.h"
#include "support/dialect.h"

typedef enum {
    RX_G_FUNCTION,
    RX_G_KERNEL, /* `@T.prim_func` */
    RX_G_EXTERN, /* `name = R.ExternFunc("symbol")` */
    RX_G_PYTHON, /* `@I.pyfunc` and other members that are passed through */
    RX_G_ABSENT, /* called by a lone function, whose module was not pasted; it is not printed */
} rx_global_kind;

static inline const char *rx_member_kind_name(rx_global_kind kind) {
    return kind == RX_G_KERNEL   ? "kernel"
           : kind == RX_G_EXTERN ? "extern function"
           : kind == RX_G_PYTHON ? "Python function"
                                 : "function";
}

struct rx_global {
    rx_global_kind kind;
    const rx_name *name;
    rx_span span, name_span;
    const rx_sinfo *sinfo; /* a Callable; opaque if it is absent, poison if it is unreadable */
    rx_function *function;
    const rx_kernel *kernel;
    const rx_python *python;
    const rx_name *extern_symbol;
    const rx_node_comments *comments; /* RX_G_EXTERN */
    /* RX_G_KERNEL, RX_G_PYTHON: its comments, which the spans of its statements place. */
    rx_comment_range placed_comments;
    /* How many rewrites have changed it. A copy that only follows its callees has the same. */
    uint32_t revision;
    bool is_above; /* RX_G_ABSENT: a lone function earlier in the text, so its signature is known */
    bool is_hidden; /* a lone function whose bare name means something of TVM's, as `R` does */
};

/* Why a module is read as the release that it is. */
typedef enum {
    RX_RELEASE_SPELLED, /* it has spellings of that release */
    RX_RELEASE_FITS, /* it has fewer errors in that release than in the one that it seemed to be */
    RX_RELEASE_CHOSEN, /* by the user */
    RX_RELEASE_OPEN,   /* nothing tells, so it is read as the reference and printed for all */
} rx_release_reason;

typedef struct {
    const rx_name *name; /* the class; NULL for a lone function, which is the first global */
    rx_span span;
    const rx_python *bases; /* of the class, with their brackets; NULL without any */
    rx_span docstring;      /* of the class; empty without one */
    RX_VEC(rx_outer_name) outer_names;
    RX_VEC(rx_global *) globals; /* in text order */
    rx_attr attrs, global_infos; /* dicts; a span is that of its statement */
    RX_VEC(const rx_vdevice *) vdevices;
    RX_VEC(const rx_mesh *) meshes;
    /* The statement `metadata = tvm.ir.load_json(...)` that it uses; empty without one. */
    rx_span metadata;
    rx_dialect metadata_release; /* the one that loads its JSON, or RX_DIALECT_COUNT for none */
    const rx_node_comments *comments, *attr_comments, *info_comments;
    bool has_unread_infos; /* its global infos had a fault, so no device is called missing */
    bool has_omitted_constants;
    bool has_errors;
    rx_dialect dialect; /* the release that it is read as */
    rx_release_reason release_reason;
    rx_span release_evidence; /* a spelling of that release, or empty */
} rx_module;

typedef enum {
    RX_REF_VAR,
    RX_REF_SYMBOL,
    RX_REF_GLOBAL,
    RX_REF_KERNEL_VAR,  /* an rx_symbol */
    RX_REF_KERNEL_SIZE, /* one that `n = T.int64()` or a quoted dimension declared */
    RX_REF_BUFFER,
} rx_reference_kind;

/* A name in the text, at a definition or a use. The names that end two branches of an `if`, and
 * their uses, all point to the variable of the If. */
typedef struct {
    rx_reference_kind kind;
    rx_span span;
    const void *target; /* an rx_var, rx_symbol, rx_global or rx_kbuffer */
} rx_reference;

typedef struct {
    const char *text; /* the clean text, which all spans point into */
    uint32_t length;
    rx_comments comments; /* in text order */
    RX_VEC(rx_module *) modules;
    RX_VEC(rx_reference) references; /* not sorted */
    bool has_syntax_errors;
} rx_program;

#endif
