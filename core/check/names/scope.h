/* Names in scope: one slot for each name, and a log of what was shadowed. A look-up is one array
 * access, and a scope is a position in the log. */
#ifndef RX_CHECK_SCOPE_H
#define RX_CHECK_SCOPE_H
#include "check/checker.h"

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

/* What the current function has seen of a name, for a good message where it has no meaning. */
typedef struct {
    uint32_t function_serial;
    uint16_t complaint_uses;
    rx_var *ended;                      /* the last variable of this name */
    const struct rx_dataflow *ended_by; /* the block that ended it, or NULL */
    rx_diag *complaint;                 /* an error that was already given */
} rx_name_history;

typedef struct {
    rx_meaning meaning;
    uint32_t position; /* in the log, where it got its meaning */
    rx_name_history history;
    struct rx_path *root; /* of rx_path_root, once that was asked */
} rx_slot;

typedef struct {
    const rx_name *name;
    rx_meaning meaning;
    uint32_t position;
} rx_shadowed;

typedef struct rx_scopes {
    rx_context *cx;
    RX_VEC(rx_slot) slots; /* by the name's id */
    RX_VEC(rx_shadowed) shadowed;
    uint32_t function_position; /* where the innermost function began */
    uint32_t module_position;   /* and where the outermost one did */
    uint32_t function_serial;
    bool has_aliases;                  /* a tree that is passed through may need names resolved */
    RX_VEC(uint32_t) python_positions; /* where the Python functions around the program began */
    rx_map exposed, exposed_tuples;    /* of exposure.c */
    rx_map lone_functions;             /* a name to the rx_global of the last one above */
} rx_scopes;

void rx_grow_slots(rx_scopes *scopes, const rx_name *name);

static inline rx_slot *rx_slot_of(rx_scopes *scopes, const rx_name *name) {
    if (name->id >= scopes->slots.count) rx_grow_slots(scopes, name);
    return &scopes->slots.items[name->id];
}

/* Never NULL. Like a history, it is valid until a new name is looked up. */
static inline const rx_meaning *rx_look_up(const rx_checker *ck, const rx_name *name) {
    return &rx_slot_of(ck->scopes, name)->meaning;
}

rx_name_history *rx_history_of(rx_scopes *scopes, const rx_name *name);
static inline void rx_forget_history(rx_scopes *scopes) { scopes->function_serial++; }

static inline uint32_t rx_scope_position(const rx_scopes *scopes) { return scopes->shadowed.count; }
bool rx_is_bound_since(rx_scopes *scopes, const rx_name *name, uint32_t position);

void rx_bind(rx_scopes *scopes, const rx_name *name, rx_meaning meaning);
void rx_bind_var(rx_scopes *scopes, rx_var *var);
/* Binds each name in an assignment's target, or in an ERROR statement, to poison. */
void rx_bind_poison(rx_scopes *scopes, const rx_node *target);
/* Binds a name to a new symbolic variable. */
rx_symbol *rx_declare_symbol(rx_scopes *scopes, const rx_name *name, rx_dtype dtype, rx_span span);

/* Ends the names bound since `position`. `block` is the dataflow block that ends, or NULL. */
void rx_end_names(rx_scopes *scopes, uint32_t position, const struct rx_dataflow *block);

#endif
