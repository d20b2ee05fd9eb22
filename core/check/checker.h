/* The checker's state, shared by the files of this folder. */
#ifndef RX_CHECK_CHECKER_H
#define RX_CHECK_CHECKER_H
#include "check/check.h"
#include "ir/build.h"
#include "ir/convert.h"
#include "support/bounds.h"
#include "support/diag.h"

typedef struct rx_checker rx_checker;
typedef struct rx_path rx_path;

/* Past this many diagnostics, no time goes into finding what a misspelt name meant. */
enum { RX_MOST_SUGGESTIONS = 500 };

typedef enum {
    RX_MEANS_NOTHING,
    RX_MEANS_VAR,
    RX_MEANS_SYMBOL,
    RX_MEANS_VALUE,    /* a constant, an import, or an alias that makes no binding */
    RX_MEANS_DEFERRED, /* an annotation that is read where it is used, as quoted dimensions are */
    RX_MEANS_RUNTIME,  /* only running Python gives it a value */
    RX_MEANS_MODULE,   /* the class, or `cls` */
    RX_MEANS_POISON,
} rx_meaning_kind;

/* What a name stands for. */
typedef struct {
    rx_meaning_kind kind;
    uint32_t cost; /* VALUE, DEFERRED: the nodes that each use expands to */
    rx_span span;
    union {
        rx_var *var;
        rx_symbol *symbol;
        const rx_value *value;
        const rx_node *node;
        const rx_diag *failure; /* RUNTIME: why its definition has no value; may be NULL */
    };
} rx_meaning;

typedef struct {
    const rx_name *name;
    rx_meaning meaning;
} rx_named;

typedef struct rx_dataflow {
    const rx_node *output; /* the `R.output(...)` call, if it was seen */
    rx_span last_statement;
    uint32_t first_var; /* ids from here on are bound in the block */
    uint32_t first_capture;
    bool is_damaged; /* a statement could not be read, so any variable may be an output */
} rx_dataflow;

/* All that is kept about one name, by its id. */
typedef struct {
    rx_meaning meaning;
    uint32_t position; /* of its meaning among the saved ones; tells which scope gave it */
    /* For a good message when it has no meaning: the last variable of this name in the function,
     * the dataflow block that ended it, and an error that was already given. */
    uint32_t function_serial;
    rx_var *ended;
    const rx_dataflow *ended_by;
    rx_diag *complaint;
    uint16_t complaint_uses;
    bool is_watched; /* a remembered annotation holds it, so a new meaning starts a new epoch */
} rx_slot;

typedef struct {
    const rx_name *name;
    rx_meaning meaning;
    uint32_t position;
} rx_shadowed;

/* Where bindings go. */
typedef struct {
    rx_body *body;
    rx_block *block;
    rx_binding *last;
    rx_dataflow *dataflow; /* NULL outside a dataflow block */
    rx_span block_span;
} rx_insertion_point;

/* A function, from its signature to the end of its body. */
typedef struct rx_frame {
    struct rx_frame *outer;
    rx_function *function;
    const rx_node *def, *decorator;
    const rx_sinfo *declared;    /* the return annotation, or NULL */
    RX_VEC(rx_named) names;      /* what the signature brings into scope */
    RX_VEC(rx_symbol *) symbols; /* and what it defines */
    rx_map declared_dtypes;      /* a name to the `T.dtype` that the body declares it with */
    rx_map pinned;               /* a name to the assignment in the body that gives it a value */
    rx_insertion_point cursor;
    uint32_t fresh_count[2]; /* of `gv` and `lv` */
    uint32_t branch_depth, return_count;
    uint32_t lost_names; /* unreadable statements, each of which may have bound an undefined name */
    rx_diag *branch_return; /* the error for a `return` in a branch */
    RX_VEC(rx_value) attrs; /* key, value, ... */
    rx_map attr_keys;
    RX_VEC(const rx_expr *) impure_calls;
    rx_span force_pure;     /* where that attribute is; empty without it */
    bool is_damaged;        /* a statement was lost, so nothing is called missing or unused */
    bool has_broken_header; /* so no name is called undefined */
    bool has_lost_attrs;    /* so it is not called pure */
    bool has_late_statement;
    bool is_sized;
    bool has_pure_caller;
} rx_frame;

/* What a name in a shape may do. */
typedef enum {
    RX_IN_STATEMENT,
    RX_IN_PATTERN,    /* of a match_cast */
    RX_IN_PARAMETERS, /* quoted names declare symbols */
    RX_IN_RESULT,     /* quoted names use them */
    RX_IN_DEFINITION, /* above the module */
} rx_name_context;

/* What one reading of a module learns that would have changed how it began. */
typedef struct {
    rx_dialect dialect;
    bool is_old;        /* from before April 2023: bare names, no purity */
    bool states_purity; /* it has a `pure=` or `private=`, so it is not that old after all */
    rx_map impure;      /* the DEFs of old functions that make impure calls */
    rx_map called;      /* names of the functions that others refer to */
} rx_text_traits;

typedef struct {
    rx_var *var;
    rx_span span;
} rx_capture;

struct rx_checker {
    rx_context *cx;
    rx_program *program;
    rx_module *module;
    rx_frame *frame;
    rx_name_context place;
    bool in_sequence; /* directly inside a tuple or list, where a name may be a dimension */
    bool in_kernel;
    bool is_annotated;       /* the statement at hand */
    bool in_call;            /* among the operands of a call that is being settled */
    bool is_reshaping;       /* in the arguments of `R.reshape`, where a shape may hold -1 */
    bool saw_unbound_symbol; /* in this statement */
    bool needs_its_use;      /* this definition has a meaning only where it is used */
    rx_span statement;
    rx_arena *values; /* for the items of sequences */
    uint32_t depth;   /* of aliases that are being expanded */
    uint64_t budget;  /* nodes that aliases may still expand to */

    RX_VEC(rx_slot) slots;
    RX_VEC(rx_shadowed) shadowed;
    uint32_t function_position; /* the count of `shadowed` where the innermost function began */
    uint32_t module_position;   /* and where the outermost one did */
    uint32_t function_serial, epoch;
    rx_map annotations;          /* the text of one to its last value */
    RX_VEC(rx_symbol *) defined; /* in order, so that a scope can take back its own */
    RX_VEC(rx_capture) captures;
    rx_map roots;     /* name to rx_path, for the names that need no import */
    rx_path *world;   /* the parent of `tvm` and all other top-level packages */
    rx_map sugar;     /* an operator's name, by address, to its entry */
    bool has_aliases; /* a kernel may need names resolved */

    rx_map globals; /* name to rx_global */
    rx_map frames;  /* rx_function to rx_frame */
    RX_VEC(rx_frame *) finished;
    RX_VEC(rx_binding *) early_calls; /* annotated calls of functions that were not yet read */
    bool has_lost_members;            /* to a syntax error, so none is called missing */
    bool has_stray_member;            /* one of a run of them was reported */
    rx_text_traits traits;
    bool has_guessed;     /* something was decided by the traits so far */
    bool has_learned;     /* that decision was wrong, so the module is read again at once */
    bool wants_rereading; /* the same, but after this reading has ended */
    rx_map sizes;         /* a name, or a symbol that a cast defined, to rx_dim */
    rx_map unsized;       /* symbols of local functions, which each call binds */
    struct rx_metadata *metadata;
};

static inline rx_value rx_poison(rx_span span) {
    return (rx_value){.kind = RX_V_POISON, .span = span};
}

static inline rx_value rx_dim_value(rx_span span, const rx_dim *dim) {
    return (rx_value){RX_V_DIM, span, .dim = dim};
}

static inline bool rx_should_stop(const rx_checker *ck) {
    return ck->has_learned || ck->cx->error_count > RX_MAX_DIAGNOSTICS;
}

/* Source text for a message, cut if it is long. */
const char *rx_quote(rx_checker *ck, rx_span span);
/* A line break and the indentation of the line that `offset` is on. */
const char *rx_line_break(rx_checker *ck, uint32_t offset);
/* The first line of a span, so that an error does not underline a whole block. */
rx_span rx_first_line(const rx_checker *ck, rx_span span);

/* Reports an expression whose value only Python could give, and gives poison. */
rx_value rx_needs_python(rx_checker *ck, rx_span span);

/* Refuses a StructInfo that is too large to print, as a tuple that doubles on each line is. */
bool rx_check_size(rx_checker *ck, rx_span span, const rx_sinfo *sinfo);

/* What the text shows of its dialect, and the questions that depend on it. */
void rx_notice_dialect(rx_checker *ck, rx_dialect dialect);
void rx_notice_old_text(rx_checker *ck);
bool rx_is_old_text(rx_checker *ck);

#endif
