/* What the files of the kernel reader share. Every Python expression is read as an rx_kexpr: a
 * Python value is a bare literal, a STRING or a TUPLE until something needs it as a scalar. A fault
 * is reported once and gives poison. What cannot be understood is kept as it was written. */
#ifndef RX_CHECK_KERNELS_READER_H
#define RX_CHECK_KERNELS_READER_H
#include "check/kernels/words.h"
#include "kernel/build.h"

typedef enum {
    RX_KB_NOTHING,
    RX_KB_ALIAS,    /* another name for a value, or poison */
    RX_KB_VAR,      /* a parameter, an axis or a let */
    RX_KB_DECLARED, /* `n = T.int64()`, which a buffer's shape is to define */
    RX_KB_LOOP,
    RX_KB_THREAD, /* `T.env_thread` */
    RX_KB_BUFFER,
    RX_KB_SCALAR, /* its value is the load of a buffer's only element */
    RX_KB_OPAQUE, /* bound by a statement outside the core */
} rx_kbinding_kind;

/* What a name stands for. */
typedef struct {
    rx_kbinding_kind kind;
    const rx_kexpr *value;
} rx_kbinding;

typedef struct {
    rx_kbinding binding;
    rx_kword *word;         /* what it means outside the kernel, once that was found to be a word */
    uint32_t kernel_serial; /* the kernel that the slot is about; any other finds it empty */
    uint16_t uses;          /* those that have joined the complaint */
    rx_span ended;          /* its last definition that went out of scope */
    rx_diag *complaint;     /* an error that was already given */
} rx_kslot;

typedef struct {
    const rx_name *name;
    rx_kbinding binding;
} rx_kshadowed;

/* A block whose statements are being read. */
typedef struct rx_kopen_block {
    struct rx_kopen_block *outer;
    rx_kblock block;
    RX_VEC(rx_kaxis) axes;
    RX_VEC(rx_kmatch) matches;
    RX_VEC(const rx_kbuffer *) allocations;
    uint32_t suite;      /* the nesting of its own statements */
    uint32_t depth;      /* the blocks with axes around it */
    uint32_t first_open; /* the open statements from this one on are inside it */
    uint32_t searched;   /* the pending statements before this need no search for outer loops */
    bool has_searched_header;
    bool keeps_axes;  /* they stay opaque, below a statement that needs the outer loops */
    rx_span encloser; /* an `assert` or a `T.decl_buffer` among its own statements, or empty */
    rx_span header;
} rx_kopen_block;

/* A statement whose body is being read. */
typedef struct {
    rx_kstmt draft;
    uint32_t first; /* of its body, among the pending statements */
} rx_kopen_statement;

typedef struct {
    const rx_name *name;
    rx_span span;
} rx_kname;

/* What is known of the kernel at hand. */
typedef struct {
    rx_kernel *kernel;
    const rx_node *def;
    RX_VEC(const rx_kbuffer *) allocations;
    RX_VEC(rx_unchecked) unchecked;
    RX_VEC(const rx_kexpr *) declared_uses; /* of variables that no buffer had defined yet */
    rx_map parameters;                      /* a parameter's variable or buffer, to its rx_kparam */
    rx_map defined;                         /* the declared variables that a buffer defines */
    rx_map threads;                         /* the variable of a `T.env_thread`, to its thread */
    rx_map loops;                           /* a loop's variable, to its rx_kloop */
    rx_map promised;         /* a name to the dtype word that the body will declare it with */
    rx_map body_definitions; /* a variable or a buffer, to the statement that defines it */
    rx_map subscripted;      /* the names that stand before a `[` or a `.` */
    rx_kopen_block *block;
    uint32_t block_count, block_depth; /* the second counts the enclosing blocks that have axes */
    uint32_t suite, loop_depth, alias_depth;
    uint32_t opaque_depth; /* opaque `with`s around, any of which may be a block */
    bool is_old;           /* it has `T.block`, so it means what TVM 0.23 meant by it */
    bool states_s_tir;     /* its decorator has that keyword */
    bool is_verified;      /* no `check_well_formed=False` */
    bool in_signature;     /* the buffers of the parameters are being read */
    bool in_annotation;    /* of a parameter, where a quoted name declares a dimension */
    bool in_type;          /* the annotation of a scalar */
    bool in_quotes, has_read_promises, has_blocks;
    bool is_damaged; /* a statement was lost, so no name is called undefined */
    bool has_effects, has_unknown_signature;
    bool is_entry; /* no function calls it, so the user may give it sizes */
    bool has_read_subscripts;
    /* From 0.26 TVM prints a size without its dtype, so comparing it is no fault of the user's. */
    bool has_untyped_sizes;
} rx_kstate;

typedef struct rx_kreader {
    rx_checker *ck;
    rx_context *cx;
    rx_kwords words;
    RX_VEC(rx_kslot) slots; /* by the name's id */
    RX_VEC(rx_kshadowed) shadowed;
    uint32_t kernel_serial;
    /* Stacks, from which finished arrays are copied. */
    RX_VEC(const rx_kexpr *) values;
    RX_VEC(const rx_kstmt *) pending;
    RX_VEC(rx_kopen_statement) open;
    RX_VEC(rx_kname) globals_used; /* by the kernels of the module */
    rx_kstate k;
} rx_kreader;

/* A builder whose nodes stand at `at`. */
#define RX_KB(r, at) (&(rx_kbuilder){(r)->cx, at})

/* A call of a word, with its arguments read. */
typedef struct {
    const rx_kword *word;
    const rx_node *node;
    rx_span span;
    rx_kexprs written; /* in order, with KEYWORDs */
    /* For each parameter of the word; NULL if it was left out or is `None`. */
    const rx_kexpr *args[RX_MAX_WORD_PARAMS];
    bool has_fault;  /* it was reported */
    bool is_unknown; /* not even the number of its arguments is known */
} rx_kcall;

/* How reading a construct of the core went. */
typedef enum {
    RX_KR_DONE,
    RX_KR_FAULT,   /* reported */
    RX_KR_UNKNOWN, /* it depends on something opaque, so it is opaque too */
} rx_koutcome;

static inline rx_koutcome rx_kr_worse(rx_koutcome a, rx_koutcome b) {
    return a == RX_KR_FAULT || b == RX_KR_DONE ? a : b;
}

static inline bool rx_kr_is_poison(const rx_kexpr *value) { return value->kind == RX_K_POISON; }

static inline bool rx_kr_is_sequence(const rx_kexpr *value) {
    return value->kind == RX_K_TUPLE || value->kind == RX_K_LIST;
}

static inline bool rx_kr_is_none(const rx_kexpr *value) {
    return value->kind == RX_K_WORD && rx_name_is(value->name, "None");
}

static inline const char *rx_kr_dtype_text(rx_kreader *r, rx_dtype dtype) {
    return rx_dtype_text(&r->cx->arena, dtype);
}

/* ---- scope.c */
rx_kslot *rx_kr_slot(rx_kreader *r, const rx_name *name);
void rx_kr_bind(rx_kreader *r, rx_kname name, rx_kbinding_kind kind, const rx_kexpr *value);
rx_symbol *rx_kr_bind_new_var(rx_kreader *r, rx_kname name, rx_kbinding_kind kind, rx_dtype dtype);
/* Binds each name in a target, or in an ERROR statement, to poison. */
void rx_kr_bind_poison(rx_kreader *r, const rx_node *target);
/* Ends the names bound since `r->shadowed.count` was `position`. */
void rx_kr_end_names(rx_kreader *r, uint32_t position);
/* Records that the text at `span` names what `binding` stands for. */
void rx_kr_refer(rx_kreader *r, rx_span span, rx_kbinding binding);
/* Names for the `count` variables that `target` is to hold. One name for several is bound to their
 * tuple by rx_kr_bind_group. False if the target has another number of names, or other parts. */
bool rx_kr_target_names(rx_kreader *r, const rx_node *target, uint32_t count, rx_kname *names);
/* After the last `count` bindings were made for the names of `target`. */
void rx_kr_bind_group(rx_kreader *r, const rx_node *target, uint32_t count);

/* If the name has had an error, this use joins it. False if it has had none. */
bool rx_kr_join_complaint(rx_kreader *r, rx_kname use);

static inline rx_kname rx_kr_name_of(const rx_node *node) {
    return (rx_kname){node->name, node->span};
}

/* ---- names.c */

const rx_kexpr *rx_kr_name(rx_kreader *r, const rx_node *node);
/* The word that a name or a chain of attributes spells, or NULL. It reports nothing. */
rx_kword *rx_kr_word(rx_kreader *r, const rx_node *node);
/* A word where a value is expected. */
const rx_kexpr *rx_kr_word_value(rx_kreader *r, const rx_kword *word, const rx_node *node);
/* `Module.f`, or NULL if the ATTRIBUTE is something else. */
const rx_kexpr *rx_kr_global(rx_kreader *r, const rx_node *node);
/* A value of the Python around the kernel; NULL if it has no form here. */
const rx_kexpr *rx_kr_from_python(rx_kreader *r, const rx_value *value, rx_span span);

/* ---- expr.c */
const rx_kexpr *rx_kr_expr(rx_kreader *r, const rx_node *node);
/* `first` and its siblings, with each `*sequence` spread. Sets `is_unknown`, unless it is NULL, if
 * one cannot be. */
rx_kexprs rx_kr_items(rx_kreader *r, const rx_node *first, bool *is_unknown);
const rx_kexpr *rx_kr_poison(rx_kreader *r, rx_span span);
/* A node of Python, over operands that are already in the arena. */
const rx_kexpr *rx_kr_python(rx_kreader *r, rx_kexpr_kind kind, rx_span span, const rx_name *name,
                             rx_kexprs operands);
/* `value` once more, at `span`. Repeats are paid for, so no text expands without limit. */
const rx_kexpr *rx_kr_repeat(rx_kreader *r, const rx_kexpr *value, rx_span span);

/* ---- convert.c: each reports a value of the wrong kind. */
/* Whether nothing is known of it, so that it may be whatever is expected. */
bool rx_kr_is_opaque(const rx_kexpr *value);
const rx_kexpr *rx_kr_reject(rx_kreader *r, const rx_kexpr *value, const char *expected);
/* A typed expression, an opaque one or poison. */
const rx_kexpr *rx_kr_scalar(rx_kreader *r, const rx_kexpr *value);
/* The same, with an integer dtype. `what` names its use: "an extent". */
const rx_kexpr *rx_kr_integer(rx_kreader *r, const rx_kexpr *value, rx_code code, const char *what);
const rx_kexpr *rx_kr_boolean(rx_kreader *r, const rx_kexpr *value, const char *what);
/* A cast that folds. `value` is a scalar. */
const rx_kexpr *rx_kr_cast(rx_kreader *r, rx_span span, rx_dtype dtype, const rx_kexpr *value);
/* These leave their result as it is when `value` is NULL. */
rx_koutcome rx_kr_dtype(rx_kreader *r, const rx_kexpr *value, rx_dtype *dtype);
rx_koutcome rx_kr_string(rx_kreader *r, const rx_kexpr *value, const rx_name **string);
rx_koutcome rx_kr_count(rx_kreader *r, const rx_kexpr *value, uint32_t *count);
/* From `start` up to `stop`, which are integers, with the extent simplified. */
rx_krange rx_kr_range(rx_kreader *r, rx_span span, const rx_kexpr *start, const rx_kexpr *stop);

/* ---- operators.c */
const rx_kexpr *rx_kr_unary(rx_kreader *r, const rx_node *node);
const rx_kexpr *rx_kr_binary(rx_kreader *r, const rx_node *node);
const rx_kexpr *rx_kr_conditional(rx_kreader *r, const rx_node *node);
const rx_kexpr *rx_kr_apply(rx_kreader *r, rx_span span, rx_operator op, const rx_kexpr *a,
                            const rx_kexpr *b);

/* Two tuples, lists or dicts as one. */
const rx_kexpr *rx_kr_concatenate(rx_kreader *r, rx_span span, const rx_kexpr *a,
                                  const rx_kexpr *b);

/* ---- typing.c: each checks the dtypes of its scalars, and then builds. */
typedef struct {
    rx_span span;
    const char *what; /* as it is written */
} rx_koperation;

const rx_kexpr *rx_kr_arithmetic(rx_kreader *r, rx_koperation at, rx_dim_kind op, const rx_kexpr *a,
                                 const rx_kexpr *b);
/* Without promotion or folding. `op` may be RX_DIM_NOT or RX_DIM_SELECT too. */
const rx_kexpr *rx_kr_exact(rx_kreader *r, rx_koperation at, rx_dim_kind op,
                            const rx_kexpr *const *operands);
const rx_kexpr *rx_kr_choice(rx_kreader *r, rx_koperation at, const rx_kexpr *const *operands);
const rx_kexpr *rx_kr_intrinsic(rx_kreader *r, rx_koperation at, rx_intrinsic intrinsic,
                                const rx_kexpr *a, const rx_kexpr *b_or_null);
bool rx_kr_require_integers(rx_kreader *r, rx_koperation at, const rx_kexpr *a, const rx_kexpr *b);

/* ---- call.c */
/* The word that a CALL calls, or NULL for any other node. */
const rx_kword *rx_kr_callee(rx_kreader *r, const rx_node *node);
void rx_kr_read_call(rx_kreader *r, const rx_kword *word, const rx_node *node, rx_kcall *call);
/* The argument of the parameter with that name, or NULL. */
const rx_kexpr *rx_kr_argument(const rx_kcall *call, const char *name);
const rx_kexpr *rx_kr_call(rx_kreader *r, const rx_node *node);

static inline rx_koutcome rx_kr_outcome_of(const rx_kcall *call) {
    return call->has_fault ? RX_KR_FAULT : call->is_unknown ? RX_KR_UNKNOWN : RX_KR_DONE;
}

/* ---- functions.c */
/* NULL if the call has to stay opaque. */
const rx_kexpr *rx_kr_function(rx_kreader *r, const rx_kcall *call);
const rx_kexpr *rx_kr_python_function(rx_kreader *r, const rx_kcall *call);
/* Whether the value is a variable that its own expression has just made, as `T.int64()` does. */
bool rx_kr_is_new_var(const rx_kexpr *value);

/* ---- access.c */
const rx_kexpr *rx_kr_attribute(rx_kreader *r, const rx_node *node);
const rx_kexpr *rx_kr_member(rx_kreader *r, const rx_node *node, const rx_kexpr *owner);
/* A LOAD, or an INDEX of a BUFFER if there are slices or too few indices. */
const rx_kexpr *rx_kr_subscript(rx_kreader *r, const rx_node *node);
const rx_kexpr *rx_kr_index_buffer(rx_kreader *r, rx_span span, const rx_kexpr *buffer,
                                   rx_kexprs indices);
/* Such an INDEX as a load of several lanes. It is left as it is if their number is not known. */
const rx_kexpr *rx_kr_vector_load(rx_kreader *r, const rx_kexpr *access);
rx_koutcome rx_kr_region(rx_kreader *r, const rx_kexpr *value, rx_kregion *region);

/* ---- opaque.c */
void rx_kr_note_unchecked(rx_kreader *r, rx_span span, const char *what, bool is_outer);
/* Takes back a note of the statement at hand. */
void rx_kr_forget_unchecked(rx_kreader *r, rx_span span);
const rx_kexpr *rx_kr_opaque_call(rx_kreader *r, const rx_kcall *call);
const rx_kexpr *rx_kr_lambda(rx_kreader *r, const rx_node *node);
/* Binds the names of a target to variables of which nothing is known. */
const rx_kexpr *rx_kr_opaque_target(rx_kreader *r, const rx_node *target);

/* ---- text.c */
const rx_kexpr *rx_kr_text(rx_kreader *r, const rx_node *node);
/* Binds the names that a statement kept as text defines. */
void rx_kr_bind_in_text(rx_kreader *r, const rx_node *target);

/* ---- dated.c */
/* Notes a part that was read with its older meaning. `update` is as in rx_dated_part. */
void rx_kr_note_dated(rx_kreader *r, rx_span span, const char *update);

/* ---- attrs.c */
/* Adds the entries of a dict, which may be NULL. */
rx_koutcome rx_kr_add_attrs(rx_kreader *r, const rx_kexpr *dict, rx_kattrs *attrs);

/* A statement that a call makes: `target = call`, `with call as target`, `for target in call`, or
 * the call alone. */
typedef struct {
    rx_kcall call;
    const rx_node *target; /* NULL without one */
    rx_span span;          /* of the statement, without its body */
} rx_kheader;

/* ---- buffers.c */
/* The buffer that the call describes. `source` is the region that it matches, or NULL. */
rx_koutcome rx_kr_buffer(rx_kreader *r, const rx_kcall *call, rx_kname name,
                         const rx_kregion *source, rx_kbuffer **result);
void rx_kr_bind_buffer(rx_kreader *r, const rx_kbuffer *buffer);
/* Notes the variables that a parameter or a match gives their values. */
void rx_kr_define_dimensions(rx_kreader *r, const rx_kbuffer *buffer);
rx_koutcome rx_kr_match_buffer(rx_kreader *r, const rx_kheader *header);
rx_koutcome rx_kr_allocate(rx_kreader *r, const rx_kheader *header);

/* `v: T.float32[8]` */
void rx_kr_allocate_vector(rx_kreader *r, const rx_node *statement, rx_dtype dtype);
/* Allocates a variable that may be assigned to, and gives its load. */
const rx_kexpr *rx_kr_allocate_scalar(rx_kreader *r, rx_kname name, rx_dtype dtype, rx_span span);

/* ---- views.c */
/* `name = A.view(n, m)` or `name = A[0:n]`, as TVM prints some declarations. False for the rest. */
bool rx_kr_view(rx_kreader *r, rx_span span, const rx_node *name, const rx_kexpr *value);

/* ---- loops.c: each opens its loops. */
rx_koutcome rx_kr_loop(rx_kreader *r, const rx_kheader *header);
rx_koutcome rx_kr_grid(rx_kreader *r, const rx_kheader *header);
rx_koutcome rx_kr_env_thread(rx_kreader *r, const rx_kheader *header);
rx_koutcome rx_kr_launch_thread(rx_kreader *r, const rx_kheader *header);

/* ---- blocks.c */
void rx_kr_block(rx_kreader *r, const rx_kheader *header, const rx_node *with);
void rx_kr_init(rx_kreader *r, const rx_kheader *header, const rx_node *with);
/* `T.axis`, `T.where`, `T.reads`, `T.writes` and `T.sblock_attr`. */
rx_koutcome rx_kr_block_statement(rx_kreader *r, const rx_kheader *header);
/* For an `assert` or a `T.decl_buffer`, after which nothing may describe the block. */
void rx_kr_note_encloser(rx_kreader *r, rx_span statement);
/* The block at whose top the statement stands. NULL, with an error, if there is none. */
rx_kopen_block *rx_kr_own_block(rx_kreader *r, const rx_kcall *call);

/* ---- hoisting.c */
void rx_kr_note_definitions(rx_kreader *r, const rx_kstmt *statement);
/* Whether a call, and its `body` if any, can be lifted to the top of its block or kernel. */
rx_koutcome rx_kr_check_hoisted(rx_kreader *r, const rx_kcall *call, rx_kbody body);

/* ---- outer_loops.c */

/* Reports a loop variable in `value` that the axes of a block hide here. */
void rx_kr_check_loop_uses(rx_kreader *r, const rx_kexpr *value);
/* The same for the part of the block that was read before its first axis. */
rx_koutcome rx_kr_check_first_axis(rx_kreader *r, rx_kopen_block *block);

/* ---- assign.c */
void rx_kr_assign(rx_kreader *r, const rx_node *node);
void rx_kr_annotated(rx_kreader *r, const rx_node *node);
void rx_kr_augmented(rx_kreader *r, const rx_node *node);
/* `T.meta_var`, `T.bind`, `T.local_scalar` and `T.buffer_store`. */
rx_koutcome rx_kr_binding_call(rx_kreader *r, const rx_kheader *header);

/* ---- body.c */
void rx_kr_emit(rx_kreader *r, rx_kstmt draft);
/* The statements that are emitted from now on are its body, until it is closed. */
void rx_kr_open(rx_kreader *r, rx_kstmt draft);
/* Closes the statements opened since `r->open.count` was `count`. They end at `end`. */
void rx_kr_close(rx_kreader *r, uint32_t count, uint32_t end);
/* The statements emitted since `r->pending.count` was `first`. It is never empty. */
rx_kbody rx_kr_take_body(rx_kreader *r, uint32_t first);

/* ---- statements.c */
/* Emits the statements of a BLOCK, in a scope of their own. */
void rx_kr_suite(rx_kreader *r, const rx_node *suite);
/* Reads a statement that is a call of a statement's word. False if `value` is no such call. */
bool rx_kr_call_statement(rx_kreader *r, const rx_node *statement, const rx_node *target,
                          const rx_node *value);
/* Keeps a statement as its text. */
void rx_kr_text_statement(rx_kreader *r, const rx_node *node);

/* ---- signature.c */
void rx_kr_signature(rx_kreader *r);
const rx_sinfo *rx_kr_callable(rx_kreader *r);
/* Declares a name that the signature uses before anything defines it, or gives false. */
bool rx_kr_declare_dimension(rx_kreader *r, const rx_node *name);

/* The type in an annotation: a dtype, and for a pointer or an opaque type its spelling. */
typedef struct {
    rx_dtype dtype;
    const rx_kexpr *spelling;
    bool is_size_var;
} rx_ktype;

rx_ktype rx_kr_type(rx_kreader *r, const rx_node *annotation);

#endif
