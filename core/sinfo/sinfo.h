/* StructInfo: what is known of a value. It is hash-consed, so equal ones are the same pointer. */
#ifndef RX_SINFO_SINFO_H
#define RX_SINFO_SINFO_H
#include "arith/dim.h"

/* A Relax variable that holds a tensor's shape. Only its identity and its rank matter here. */
typedef struct rx_var rx_var;

/* An entry of a module's "vdevice" list. */
typedef struct {
    const rx_name *label;  /* as TVM prints it in an annotation: `llvm:0:global` */
    const rx_name *kind;   /* `llvm`, `cuda`; NULL without a target */
    const rx_name *target; /* the whole target in one spelling, for telling targets apart */
    const rx_name *memory_scope;
    int64_t id;
} rx_vdevice;

/* A device mesh among a module's global infos. */
typedef struct {
    const rx_name *label; /* `mesh[0]` */
    uint32_t rank;
    const int64_t *shape;
    bool is_inline; /* it is no global info, and its label is the `R.device_mesh(...)` that makes it
                     */
} rx_mesh;

typedef enum {
    RX_S_POISON, /* a fault was reported here already; whatever meets it stays silent */
    RX_S_OBJECT,
    RX_S_PRIM,
    RX_S_SHAPE,
    RX_S_TENSOR,
    RX_S_DTENSOR,
    RX_S_TUPLE,
    RX_S_CALLABLE,
} rx_sinfo_kind;

enum { RX_UNKNOWN_RANK = -1 };

typedef struct rx_sinfo {
    uint8_t kind;              /* rx_sinfo_kind */
    bool pure;                 /* Callable */
    bool opaque;               /* Callable: its parameters are unknown */
    bool derived;              /* opaque Callable: the result comes from the call's `sinfo_args` */
    rx_dtype dtype;            /* Prim, Tensor, DTensor */
    int32_t rank;              /* Shape, Tensor, DTensor */
    uint32_t count;            /* of `fields` */
    const rx_dim *const *dims; /* `rank` of them, or NULL if they are unknown */
    const struct rx_sinfo *const *fields; /* a Tuple's fields, a Callable's parameters */
    const struct rx_sinfo *result;        /* Callable */
    const rx_dim *value;                  /* Prim; NULL if unknown */
    const rx_var *shape_var;              /* Tensor, in place of `dims` */
    const rx_vdevice *vdevice;            /* Tensor */
    const rx_mesh *mesh;                  /* DTensor */
    const rx_name *placement;             /* DTensor, as TVM prints it: `S[0], R` */

    /* Set by rx_sinfo_intern. */
    uint32_t size;         /* nodes when written out, dimensions included; it saturates */
    uint16_t depth;        /* of brackets when written out, at most; it saturates */
    bool has_only_tensors; /* as its fields */
    bool has_poison;       /* or is poison */
    bool has_symbols;      /* or a shape variable, at any depth */
    bool has_shape_var;    /* at any depth */
    bool has_fault;        /* a dimension is an RX_DIM_FAULT, at any depth */
} rx_sinfo;

/* The shared copy of `draft`, whose arrays may be temporary. Copy an existing one to change a part.
 * A Tuple or Callable that holds poison is kept as it is, so that its other parts stay known. */
const rx_sinfo *rx_sinfo_intern(rx_context *cx, const rx_sinfo *draft);

const rx_sinfo *rx_sinfo_poison(rx_context *cx);
const rx_sinfo *rx_sinfo_object(rx_context *cx);
const rx_sinfo *rx_sinfo_prim(rx_context *cx, rx_dtype dtype, const rx_dim *value_or_null);
const rx_sinfo *rx_sinfo_shape(rx_context *cx, int32_t rank, const rx_dim *const *dims_or_null);
const rx_sinfo *rx_sinfo_tensor(rx_context *cx, rx_dtype dtype, int32_t rank,
                                const rx_dim *const *dims_or_null, const rx_vdevice *vdevice);
const rx_sinfo *rx_sinfo_tuple(rx_context *cx, const rx_sinfo *const *fields, uint32_t count);
const rx_sinfo *rx_sinfo_callable(rx_context *cx, const rx_sinfo *const *params, uint32_t count,
                                  const rx_sinfo *result, bool pure);
/* The Callable of an extern function: opaque, derived and impure. */
const rx_sinfo *rx_sinfo_extern(rx_context *cx);

static inline bool rx_sinfo_is_poison(const rx_sinfo *sinfo) { return sinfo->kind == RX_S_POISON; }

static inline bool rx_sinfo_is_void(const rx_sinfo *sinfo) {
    return sinfo->kind == RX_S_TUPLE && sinfo->count == 0;
}

/* Calls `visit` on each symbol that `sinfo` mentions, from left to right. A Callable's own
 * variables, which its parameters define, count too. */
void rx_sinfo_visit_symbols(const rx_sinfo *sinfo, rx_symbol_visitor visit, void *state);

/* Calls `visit` on each symbol that stands alone as a dimension or a Prim's value, in Tuples too:
 * those that `sinfo` defines as a parameter or a pattern. `is_extent` is false for a Prim's and a
 * Shape's, which may be negative. */
typedef void (*rx_definition_visitor)(void *state, rx_symbol *symbol, bool is_extent);
void rx_sinfo_visit_definitions(const rx_sinfo *sinfo, rx_definition_visitor visit, void *state);

#endif
