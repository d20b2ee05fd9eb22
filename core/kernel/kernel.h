/* The kernel IR: what a `T.prim_func` means. Nodes never change once built, so they may be shared,
 * and are made by kernel/build.h. A variable is an rx_symbol, and a buffer is known by its address.
 * A span also places the comments of the text; it is empty on a node that has no text. */
#ifndef RX_KERNEL_KERNEL_H
#define RX_KERNEL_KERNEL_H
#include "arith/dim.h"
#include "kernel/intrinsic.h"

typedef struct rx_kexpr rx_kexpr;
typedef struct rx_kstmt rx_kstmt;
typedef struct rx_kbuffer rx_kbuffer;

typedef struct {
    const rx_kexpr *const *items;
    uint32_t count;
} rx_kexprs;

/* Statements in order. What a let or an allocation defines lasts to the end of its body. */
typedef struct {
    const rx_kstmt *const *items;
    uint32_t count;
} rx_kbody;

typedef struct {
    const rx_kbuffer *const *items;
    uint32_t count;
} rx_kbuffers;

/* ---- Expressions. Each comment lists the operands, then the member of the union. */

typedef enum {
    RX_K_POISON,       /* already reported; operand* are its parts that could be read */
    RX_K_INT,          /* .integer; booleans too. A uint64 keeps its bits */
    RX_K_FLOAT,        /* .real */
    RX_K_VAR,          /* .var */
    RX_K_BINARY,       /* a, b of one dtype; .op, from RX_DIM_ADD to RX_DIM_OR */
    RX_K_NOT,          /* a */
    RX_K_CAST,         /* a */
    RX_K_SELECT,       /* condition, then, otherwise: both are evaluated */
    RX_K_IF_THEN_ELSE, /* condition, then, otherwise: only one is */
    RX_K_LOAD,         /* index*; .buffer */
    RX_K_INTRINSIC,    /* argument*; .intrinsic */
    RX_K_RAMP,         /* base, stride, lanes; as an index it is written `0:4` */
    RX_K_BROADCAST,    /* value, lanes */

    /* The rest is Python as it was written, with its names resolved: the values of attributes, and
     * what lies outside the core. The dtype is RX_VOID where it is not known. */
    RX_K_STRING,   /* .name */
    RX_K_WORD,     /* .name: `None`, `...`, or a dotted name of TVM's, as `T.ptx.mma` or `float` */
    RX_K_OUTER,    /* .name: a helper or constant from outside the kernel, of unknown value */
    RX_K_BUFFER,   /* .buffer, as a whole */
    RX_K_CALL,     /* callee, argument* */
    RX_K_KEYWORD,  /* value; .name. An argument `name=value` */
    RX_K_MEMBER,   /* value; .name. `value.name` */
    RX_K_INDEX,    /* value, index*. `value[i, j]` */
    RX_K_SLICE,    /* start, stop, step; one that is left out is the WORD `None` */
    RX_K_TUPLE,    /* item* */
    RX_K_LIST,     /* item* */
    RX_K_DICT,     /* key, value, key, value... */
    RX_K_LAMBDA,   /* VAR*, body */
    RX_K_OPERATOR, /* one or two operands, of which one has no known dtype; .name spells it: `+` */
    RX_K_TEXT,     /* any other Python, which is never broken into lines: the operands are written
                      one after another, and a WORD among them is a piece of its text */
} rx_kexpr_kind;

struct rx_kexpr {
    uint8_t kind; /* rx_kexpr_kind */
    /* A literal that is a plain Python value, as `1.5` and `True` are among the arguments of an
     * opaque call or in attributes. */
    bool is_bare;
    uint16_t height; /* 0 without operands. The reader keeps it within RX_MAX_HEIGHT */
    rx_dtype dtype;
    rx_span span;
    /* The same value for arith/, if it is an integer or boolean of one lane that is made of
     * variables and literals alone; else NULL. */
    const rx_dim *dim;
    rx_kexprs operands;
    union {
        int64_t integer;
        double real;
        rx_symbol *var;
        rx_dim_kind op;
        const rx_kbuffer *buffer;
        rx_intrinsic intrinsic;
        const rx_name *name;
    };
};

static inline const rx_kexpr *rx_k_operand(const rx_kexpr *expr, uint32_t index) {
    return expr->operands.items[index];
}

static inline rx_dtype rx_k_with_lanes(rx_dtype dtype, uint32_t lanes) {
    return RX_DTYPE(rx_dtype_kind_of(dtype), rx_dtype_bits(dtype), lanes);
}

static inline bool rx_k_is_python(const rx_kexpr *expr) { return expr->kind >= RX_K_STRING; }

/* `T.func_attr`, `T.sblock_attr` and `annotations=`. Sorted by key. */
typedef struct {
    const rx_name *key;
    const rx_kexpr *value;
} rx_kattr;

typedef struct {
    const rx_kattr *items;
    uint32_t count;
    rx_span span;
} rx_kattrs;

/* ---- Buffers */

struct rx_kbuffer {
    const rx_name *name;
    rx_span name_span, span; /* the second is its whole definition */
    rx_dtype dtype;
    rx_kexprs shape;
    /* `A.data`, a handle. Buffers with the same one share memory. */
    rx_symbol *data;
    bool borrows_data;           /* it was given `data=`; else it defines that variable itself */
    rx_kexprs strides;           /* none if it is compact and row-major */
    const rx_kexpr *elem_offset; /* NULL for 0. An `offset_factor` alone makes it a new variable */
    const rx_name *scope;        /* NULL for "global" */
    uint32_t align;              /* 0 for the default, 64 */
    uint32_t offset_factor;      /* 0 where none was given, which counts as 1 */
    /* KEYWORDs that nothing here interprets: `axis_separators`, `buffer_type`, `layout`... */
    rx_kexprs options;
};

enum { RX_DEFAULT_ALIGNMENT = 64 };

static inline uint32_t rx_k_alignment(const rx_kbuffer *buffer) {
    return buffer->align ? buffer->align : RX_DEFAULT_ALIGNMENT;
}

static inline uint32_t rx_k_offset_factor(const rx_kbuffer *buffer) {
    return buffer->offset_factor ? buffer->offset_factor : 1;
}

typedef struct {
    const rx_kexpr *min, *extent;
} rx_krange;

typedef struct {
    const rx_kbuffer *buffer;
    const rx_krange *ranges; /* one for each dimension of the buffer */
    rx_span span;
} rx_kregion;

typedef struct {
    const rx_kregion *items;
    uint32_t count;
    bool is_given;  /* else it is to be inferred from the block's body, and holds nothing */
    bool is_opaque; /* neither: a statement of the body gives them, in a form outside the core */
    rx_span span;   /* of the statement `T.reads(...)` or `T.writes(...)` */
} rx_kregions;

/* ---- Blocks */

typedef enum { RX_AXIS_SPATIAL, RX_AXIS_REDUCE, RX_AXIS_SCAN, RX_AXIS_OPAQUE } rx_kaxis_kind;

/* Its name after `T.axis.`. */
static inline const char *rx_k_axis_kind_name(rx_kaxis_kind kind) {
    static const char *const names[] = {"spatial", "reduce", "scan", "opaque"};
    return names[kind];
}

/* `var = T.axis.spatial(domain, value)`. The axes of one `T.axis.remap` have the same span. */
typedef struct {
    rx_kaxis_kind kind;
    rx_symbol *var;
    rx_krange domain;
    const rx_kexpr *value;
    rx_span span;
} rx_kaxis;

/* `buffer = T.match_buffer(source, ...)` in a block. The buffer may have fewer dimensions than the
 * source, whose leading extents are then 1. It defines the variables that are new in its shape,
 * strides and offset. */
typedef struct {
    const rx_kbuffer *buffer;
    rx_kregion source;
} rx_kmatch;

typedef struct {
    const rx_name *name;
    const rx_kaxis *axes;
    const rx_kmatch *matches;
    uint32_t axis_count, match_count;
    const rx_kexpr *where; /* NULL without one */
    rx_kregions reads, writes;
    rx_kattrs attrs;
    rx_kbuffers allocations; /* `T.sblock_alloc_buffer` */
    const rx_kstmt *init;    /* an RX_KS_INIT, or NULL */
} rx_kblock;

/* ---- Statements */

typedef enum {
    RX_LOOP_SERIAL,
    RX_LOOP_PARALLEL,
    RX_LOOP_VECTORIZED,
    RX_LOOP_UNROLLED,
    RX_LOOP_THREAD_BINDING,
    RX_LOOP_LAUNCH_THREAD, /* `T.launch_thread`. Several may share the variable of a `T.env_thread`
                            */
} rx_kloop_kind;

/* Its name after `T.`. */
static inline const char *rx_k_loop_kind_name(rx_kloop_kind kind) {
    static const char *const names[] = {"serial", "parallel",       "vectorized",
                                        "unroll", "thread_binding", "launch_thread"};
    return names[kind];
}

typedef struct {
    rx_kloop_kind kind;
    rx_symbol *var;
    rx_krange range;       /* the variable stays below min + extent, whatever the step */
    const rx_kexpr *step;  /* NULL for 1 */
    const rx_name *thread; /* "threadIdx.x", for the two kinds that have a thread */
    rx_kattrs attrs;
} rx_kloop;

typedef enum {
    RX_KS_STORE,    /* .store */
    RX_KS_LOOP,     /* .loop, .body. The loops of one `T.grid` have the same span */
    RX_KS_BLOCK,    /* .block, .body */
    RX_KS_INIT,     /* .body; only as a block's `init` */
    RX_KS_IF,       /* .branch, .body */
    RX_KS_WHILE,    /* .value is the condition; .body */
    RX_KS_LET,      /* .let */
    RX_KS_ALLOCATE, /* .allocation: `T.alloc_buffer`, new memory each time that it is reached */
    RX_KS_DECLARE,  /* .allocation: `T.decl_buffer`, a view of the memory at its `data` */
    RX_KS_ASSERT,   /* .assertion */
    RX_KS_ATTR,     /* .attr, .body */
    RX_KS_EVALUATE, /* .value: `T.evaluate(0)`, or an opaque call for its effect */
    RX_KS_RETURN,   /* .value */
    RX_KS_BREAK,
    RX_KS_CONTINUE,
    /* .opaque: statements outside the core. The target is a VAR, a BUFFER, a TUPLE of those, or any
     * expression that is assigned to. */
    RX_KS_OPAQUE_ASSIGN, /* `target = value` */
    RX_KS_OPAQUE_WITH,   /* `with value as target:`, where the target may be NULL; .body */
    RX_KS_OPAQUE_FOR,    /* `for target in value:`; .body */
    /* .value is a TEXT, whose lines after the first are indented from the statement's column. */
    RX_KS_OPAQUE_TEXT,
} rx_kstmt_kind;

struct rx_kstmt {
    rx_kstmt_kind kind;
    rx_span span;   /* with its body */
    rx_span header; /* without: up to the end of the expression before the colon */
    rx_kbody body;  /* empty for a kind that has none */
    union {
        struct {
            const rx_kexpr *target; /* a LOAD, which says where, and is not a read */
            const rx_kexpr *value;  /* of the target's dtype */
        } store;
        const rx_kloop *loop;
        const rx_kblock *block;
        struct {
            const rx_kexpr *condition;
            rx_kbody otherwise;
        } branch;
        struct {
            rx_symbol *var;
            const rx_kexpr *value;
            const rx_kexpr *pointer_type; /* as for a parameter */
        } let;
        struct {
            const rx_kbuffer *buffer;
            const rx_kattrs *attrs; /* NULL without any */
            /* `x: T.int32 = 1`, a variable that may be assigned to: a buffer of one element in
             * scope "local", which is read and written by its bare name. */
            bool is_scalar;
        } allocation;
        struct {
            const rx_kexpr *condition;
            const rx_name *error; /* the kind of exception: "RuntimeError" */
            rx_kexprs message;    /* STRINGs */
        } assertion;
        struct {
            const rx_kexpr *node; /* what it is about; the INT 0 for `T.attr({key: value})` */
            const rx_name *key;
            const rx_kexpr *value;
        } attr;
        const rx_kexpr *value;
        struct {
            const rx_kexpr *target, *value;
        } opaque;
    };
};

/* ---- Kernels */

typedef struct {
    rx_symbol *var;           /* a handle if there is a buffer */
    const rx_kbuffer *buffer; /* from `T.Buffer(...)` or `T.match_buffer`; NULL for a scalar */
    /* The CALL `T.handle("float32", "global")` of a typed pointer; else NULL. */
    const rx_kexpr *pointer_type;
    rx_span span;
} rx_kparam;

static inline const rx_name *rx_k_param_name(const rx_kparam *param) {
    return param->buffer ? param->buffer->name : param->var->name;
}

/* A construct outside the core, of which only the names were checked. */
typedef struct {
    const char *what; /* "T.ptx.mma" */
    rx_span span;
    bool is_outer; /* it comes from outside the kernel, so the text does not settle its meaning */
} rx_unchecked;

/* Its name is that of the global which holds it. */
typedef struct rx_kernel {
    rx_span span, header;     /* the second ends with the signature */
    const rx_name *docstring; /* NULL without one */
    rx_span docstring_span;
    const rx_kparam *params;
    uint32_t param_count;
    rx_dtype result; /* RX_VOID if it returns nothing */
    bool is_private;
    bool is_s_tir;     /* `s_tir=True`: it may hold blocks */
    bool has_errors;   /* it holds poison or lost a statement, so nothing more can be proved */
    rx_kexprs options; /* the decorator's other KEYWORDs, as `check_well_formed=False` */
    rx_kattrs attrs;   /* without a "global_symbol" that only repeats its name */
    /* Those of the root block. That block is left implicit, unless it holds more than these and a
     * body, and then it is the one statement of `body`. */
    rx_kbuffers allocations;
    rx_kbody body;
    const rx_unchecked *unchecked; /* in text order */
    uint32_t unchecked_count;
} rx_kernel;

#endif
