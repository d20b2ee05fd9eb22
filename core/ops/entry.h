/* The table entry of an operator: its parameters, its traits, the rule that gives a call's
 * StructInfo, and the definition that builds its kernel. Argument binding, printing, completion and
 * the reference follow from it. */
#ifndef RX_OPS_ENTRY_H
#define RX_OPS_ENTRY_H
#include "ops/legalize.h"

typedef struct rx_infer rx_infer;
typedef struct rx_python_form rx_python_form;
typedef struct rx_te rx_te;
typedef const struct rx_te_tensor_node *rx_te_tensor;

typedef enum {
    /* Operands. Each is a leaf, and is printed by position. */
    RX_P_TENSOR,
    RX_P_TENSORS,     /* a Tuple of Tensors; a Python tuple or list becomes one */
    RX_P_SHAPE,       /* a Shape; a Python tuple or list becomes a ShapeExpr */
    RX_P_PRIM,        /* a Prim; a number or a dimension becomes a PrimValue */
    RX_P_EXPR,        /* any Relax value, but no Python one */
    RX_P_VALUE,       /* any Relax value, or a Python one that stands for one */
    RX_P_STRING_EXPR, /* any Relax value; a string becomes a StringImm */
    RX_P_DTYPE_EXPR,  /* any Relax value; a string becomes a DataTypeImm */
    RX_P_FUNCTION,    /* any Relax value; a string becomes an ExternFunc */
    RX_P_ARGUMENTS,   /* a Tuple; a lone value is wrapped in one, as call_tir does */

    /* Attributes. Each is printed as a keyword. */
    RX_P_INT,
    RX_P_FLOAT,
    RX_P_BOOL,
    RX_P_STRING,
    RX_P_DTYPE,   /* None is RX_VOID */
    RX_P_INTS,    /* a list. With a `size` it has that many, and one int or [int] is repeated */
    RX_P_PADDING, /* a list of 2 * `size` ints, from 1, `size` or 2 * `size` of them */
    RX_P_FLOATS,  /* as RX_P_INTS */
    RX_P_VDEVICE,
    RX_P_MESH,
    RX_P_PLACEMENT, /* a string in TVM's spelling: "S[0], R" */
    RX_P_CUSTOM,    /* the entry's Python form converts it */

    /* The call's `sinfo_args`. After a fault they still give the call its StructInfo. */
    RX_P_SINFOS,
} rx_param_kind;

enum {
    /* Takes the remaining positional arguments, each as an operand. */
    RX_VARIADIC = 1 << 0,
    RX_KEYWORD_ONLY = 1 << 1,
    /* An RX_P_CUSTOM that takes the keywords that no parameter has, as a dict; it may be empty. */
    RX_OTHER_KEYWORDS = 1 << 2,
    /* None is allowed, as it is wherever it is the default. Such an operand is left out. */
    RX_NULLABLE = 1 << 3,
    RX_LIST_ONLY = 1 << 4, /* a lone number does not stand for a list */
    /* An older spelling for the Python form to read: it is not converted, stored or listed. */
    RX_OBSOLETE = 1 << 5,
    /* An attribute that the Python form works out: it is stored, but not written or listed. */
    RX_IMPLIED = 1 << 6,
    RX_NO_VARIABLE = 1 << 7,   /* a Prim that TVM 0.25 wants written in place */
    RX_ANY_SHAPE = 1 << 8,     /* a scalar fits here, whatever the other operands are */
    RX_HOLDS_INDICES = 1 << 9, /* its elements are positions in another tensor */
    RX_BY_POSITION = 1 << 10,  /* its name says nothing, so a message says "the first operand" */
    /* An attribute that only 0.25 has. Elsewhere a value other than the default has no spelling. */
    RX_UNTIL_0_25 = 1 << 11,
    RX_WRAPPED_IN_0_25 = 1 << 12, /* 0.25 takes a number here only inside `R.prim_value` */
};

/* When TVM notices a string that is not among a parameter's choices. */
typedef enum {
    RX_REFUSED_AT_ONCE,
    RX_ALWAYS_FAILS_LATER, /* so it is an error beyond TVM */
    RX_MAY_FAIL_LATER,     /* so it is a warning */
} rx_wrong_choice;

typedef struct {
    const char *name;
    uint8_t kind; /* rx_param_kind */
    uint8_t size;
    uint8_t since;        /* the rx_dialect that it came in */
    uint8_t wrong_choice; /* rx_wrong_choice */
    uint16_t flags;
    /* The default, as Python: None, True, -1, 1e-05, "NCHW" with its quotes, (1, 1). NULL if the
     * parameter is required. */
    const char *fallback;
    const char *words;          /* the kind in words, where the usual ones would mislead */
    const char *const *choices; /* of an RX_P_STRING, up to a NULL; or NULL */
} rx_param;

/* RX_PARAM(INTS, "strides", .size = 2, .fallback = "(1, 1)") */
#define RX_PARAM(type, ...)                                                                        \
    { .kind = RX_P_##type, .name = __VA_ARGS__ }
#define RX_TENSOR(text) RX_PARAM(TENSOR, text)
#define RX_UNNAMED(text) RX_PARAM(TENSOR, text, .flags = RX_BY_POSITION)
#define RX_INDICES(text) RX_PARAM(TENSOR, text, .flags = RX_HOLDS_INDICES)
#define RX_NUMBER(...) RX_PARAM(PRIM, __VA_ARGS__, .flags = RX_NO_VARIABLE)
#define RX_OPTIONAL(type, text, value) RX_PARAM(type, text, .fallback = (value))

#define RX_NAMES(...) ((const char *const[]){__VA_ARGS__, NULL})
/* RX_CHOICE("mode", "avg", RX_REFUSED_AT_ONCE, "avg", "max") */
#define RX_CHOICE(text, value, wrong, ...)                                                         \
    RX_PARAM(STRING, text, .fallback = #value, .wrong_choice = (wrong),                            \
             .choices = RX_NAMES(__VA_ARGS__))

enum { RX_MAX_PARAMS = 16 };

/* What becomes of the placement of a DTensor operand. */
typedef enum {
    RX_SHARDING_REFUSED,
    RX_SHARDING_BY_RULE, /* the operator's own rule meets DTensors */
    RX_SHARDING_KEPT,
    RX_SHARDING_BROADCAST,
    RX_SHARDING_MATMUL,
    RX_SHARDING_REDUCED,
    RX_SHARDING_PERMUTED,
    RX_SHARDING_RESHAPED,
} rx_sharding;

struct rx_op {
    const char *name;
    const char *summary;
    const rx_param *params; /* in Python's order */
    /* Gives the result, or anything after a fault. NULL for a Python helper. */
    const rx_sinfo *(*rule)(rx_infer *in);
    const rx_python_form *python; /* NULL where the parameters say it all */

    /* What a call computes: a definition builds its kernel (see ops/te/te.h), or else `rewrite`
     * gives an equal expression. */
    rx_te_tensor (*define)(rx_te *te);
    rx_expr *(*rewrite)(rx_context *cx, const rx_expr *call);
    const char *kernel; /* its name, unless that is the last part of the operator's */
    const char *packed; /* the function of TVM's runtime that LegalizeOps calls in its place */
    uint8_t form;       /* rx_kernel_form */
    /* Its definition needs only the rank of a Shape operand, and of the result. */
    bool reads_shape_variable;

    uint16_t traits;  /* rx_trait */
    uint8_t fusion;   /* rx_fusion_kind */
    uint8_t sharding; /* rx_sharding */
    uint8_t since;    /* the rx_dialect that it came in */
    uint8_t name_length, param_count;
    uint8_t variant; /* for a rule or a definition that several operators share */
};

/* RX_OP("exp", "e to the power of each element.", unary_params, infer_float, .traits = ...) */
#define RX_OP(text, about, list, ...)                                                              \
    {                                                                                              \
        .name = (text), .name_length = sizeof(text) - 1, .summary = (about), .params = (list),     \
        .param_count = RX_COUNT(list), .rule = __VA_ARGS__                                         \
    }

typedef struct {
    const char *title;
    const rx_op *ops;
    uint32_t count;
} rx_family;

/* Ends a family's file. `id` is also a row of families.def. */
#define RX_DEFINE_FAMILY(id, title, list)                                                          \
    const rx_family rx_##id##_family = {title, list, RX_COUNT(list)}

#define RX_FAMILY(id) extern const rx_family rx_##id##_family;
#include "ops/families.def"
#undef RX_FAMILY

#define RX_FORM(id) extern const rx_python_form rx_##id##_form;
#include "ops/python/forms.def"
#undef RX_FORM

static inline bool rx_param_is_operand(const rx_param *param) { return param->kind < RX_P_INT; }

static inline bool rx_param_is_attr(const rx_param *param) {
    return param->kind >= RX_P_INT && param->kind != RX_P_SINFOS && !(param->flags & RX_OBSOLETE);
}

/* Whether Python's signature of today has it. */
static inline bool rx_param_is_listed(const rx_param *param) {
    return !(param->flags & (RX_OBSOLETE | RX_IMPLIED));
}

/* The index of the parameter `name`, or -1. */
int rx_param_index(const rx_op *op, const char *name);

/* What the parameter takes, in words. */
const char *rx_param_kind_text(const rx_param *param);

/* Sets `operands`, by parameter, to those of `call`; NULL for any other parameter, and for a
 * variadic one. False if the call has too few or too many. */
bool rx_operands_by_param(const rx_call *call, rx_expr **operands);

#endif
