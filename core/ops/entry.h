/* The table entry of an operator. It drives argument binding, printing, completion and the
 * reference. A call goes through these steps, and stops at the first fault:
 *
 *     bind arguments to parameters, fill in defaults -> `prepare` -> convert each to its kind
 *         -> `expand`, or else `rule` -> check the result -> build the call from `in->args`
 */
#ifndef RX_OPS_ENTRY_H
#define RX_OPS_ENTRY_H
#include "ops/ops.h"

typedef struct rx_infer rx_infer;

typedef enum {
    /* Operands. Each becomes an RX_V_EXPR that holds a leaf, and is printed by position. */
    RX_P_TENSOR,
    RX_P_TENSORS,     /* a Tuple of Tensors; a Python tuple or list becomes one */
    RX_P_SHAPE,       /* a Shape; a Python tuple or list becomes a ShapeExpr */
    RX_P_PRIM,        /* a Prim; a number or a dimension becomes a PrimValue */
    RX_P_EXPR,        /* any Relax value, but no Python one */
    RX_P_VALUE,       /* anything that rx_value_to_expr converts */
    RX_P_STRING_EXPR, /* any Relax value; a string becomes a StringImm */
    RX_P_DTYPE_EXPR,  /* any Relax value; a string becomes a DataTypeImm */
    RX_P_FUNCTION,    /* any Relax value; a string becomes an ExternFunc */
    RX_P_ARGUMENTS,   /* a Tuple; a lone value is wrapped in one, as call_tir does */

    /* Attributes. Each is printed as a keyword. */
    RX_P_INT,
    RX_P_FLOAT, /* an int becomes a float */
    RX_P_BOOL,  /* an int becomes a bool */
    RX_P_STRING,
    RX_P_DTYPE,   /* an RX_V_DTYPE; None becomes RX_VOID */
    RX_P_INTS,    /* a LIST. With a `size` it has that many, and one int or [int] is repeated */
    RX_P_PADDING, /* a LIST of 2 * `size` ints, from 1, `size` or 2 * `size` of them */
    RX_P_FLOATS,  /* as RX_P_INTS */
    RX_P_RAW,     /* kept as written (a deep copy), for the rule to check */

    /* A LIST of RX_V_SINFO, from one or a sequence; it becomes `sinfo_args`. It is printed as a
     * tuple, unless it is empty. After a fault it still gives the call its StructInfo. */
    RX_P_SINFOS,
} rx_param_kind;

enum {
    /* Takes the remaining positional arguments, as a LIST of its kind; operands are flattened. */
    RX_VARIADIC = 1 << 0,
    RX_KEYWORD_ONLY = 1 << 1,
    /* An RX_P_RAW that takes the keywords that no parameter has, as a DICT; it may be empty. */
    RX_OTHER_KEYWORDS = 1 << 2,
    /* None is allowed, as it is wherever it is the default. It stays RX_V_NONE; such an operand is
     * left out of the call. */
    RX_NULLABLE = 1 << 3,
    RX_LIST_ONLY = 1 << 4, /* a lone number does not stand for a list */
    /* An attribute that is printed only in these dialects. In another, a value other than the
     * default is an obstacle. */
    RX_SINCE_0_26 = 1 << 5,
    RX_SINCE_0_27 = 1 << 6,
    RX_UNTIL_0_25 = 1 << 7,
    /* An older spelling for `prepare` to read: it is not converted, stored or listed. */
    RX_OBSOLETE = 1 << 8,
};

typedef struct {
    const char *name;
    uint8_t kind; /* rx_param_kind */
    uint8_t size;
    uint16_t flags;
    /* The default, as Python: None, True, -1, 1e-05, "NCHW" with its quotes, (1, 1). NULL if the
     * parameter is required. */
    const char *fallback;
    /* RX_P_STRING: "sum mean none". Any other is an error, marked as beyond TVM if this starts
     * with "!", or only a warning if with "?". RX_P_RAW and operands: the kind in words, where the
     * usual ones would mislead. */
    const char *words;
} rx_param;

/* RX_PARAM(INTS, "strides", .size = 2, .fallback = "(1, 1)") */
#define RX_PARAM(type, ...)                                                                        \
    { .kind = RX_P_##type, .name = __VA_ARGS__ }
#define RX_TENSOR(text) RX_PARAM(TENSOR, text)
#define RX_OPTIONAL(type, text, value) RX_PARAM(type, text, .fallback = (value))

enum { RX_MAX_PARAMS = 16 };

enum {
    RX_OP_IMPURE = 1 << 0,
    /* Its own rule meets DTensors. Otherwise a DTensor operand goes to rx_infer_distributed. */
    RX_OP_ANY_PLACEMENT = 1 << 1,
    RX_OP_SINCE_0_26 = 1 << 2,
    RX_OP_SINCE_0_27 = 1 << 3,
    /* An older release printed the last parameter by position. So when a keyword names a parameter
     * that a position has taken, that value moves to the last. */
    RX_OP_KEYWORDS_WIN = 1 << 4,
};

/* What few operators need. Any may be NULL. */
typedef struct {
    /* Sees `in->args` as written, with defaults filled in, and may change them. No argument is
     * poison. */
    void (*prepare)(rx_infer *in);
    /* For a Python helper, in place of a rule: gives the expression, or NULL after a fault. */
    rx_expr *(*expand)(rx_infer *in);
    /* Amends the usual spelling, whose arguments are the operands, the attributes that the dialect
     * has, and `sinfo_args`. Allocates in `cx->scratch`. */
    void (*spell)(rx_context *cx, const rx_expr *call, rx_dialect dialect, rx_call_spelling *out);
    /* The attributes in the order that TVM prints them, by index, if not Python's: "021". */
    const char *printed_order;
} rx_op_hooks;

struct rx_op {
    const char *name;
    const char *summary;
    const rx_param *params; /* in Python's order */
    /* Gives the result, or anything after a fault. It may replace any of `in->args`. */
    const rx_sinfo *(*rule)(rx_infer *in);
    const rx_op_hooks *hooks;
    uint8_t name_length, param_count;
    uint8_t flags;
    uint8_t variant; /* for a rule that several operators share */
};

/* RX_OP("exp", "e to the power of each element.", unary_params, infer_unary, .variant = FLOAT) */
#define RX_OP(text, about, list, ...)                                                              \
    {                                                                                              \
        .name = (text), .name_length = sizeof(text) - 1, .summary = (about), .params = (list),     \
        .param_count = RX_COUNT(list), .rule = __VA_ARGS__                                         \
    }
#define RX_HOOKS(...) .hooks = (&(const rx_op_hooks){__VA_ARGS__})

typedef struct {
    const char *title;
    const rx_op *ops;
    uint32_t count;
} rx_family;

/* Ends a family's file. `id` is also a row of tensor_families.def or other_families.def. */
#define RX_DEFINE_FAMILY(id, title, list)                                                          \
    const rx_family rx_##id##_family = {title, list, RX_COUNT(list)}

#define RX_FAMILY(id) extern const rx_family rx_##id##_family;
#include "ops/other_families.def"
#include "ops/tensor_families.def"
#undef RX_FAMILY

static inline bool rx_param_is_operand(const rx_param *param) { return param->kind < RX_P_INT; }

static inline bool rx_param_is_attr(const rx_param *param) {
    return param->kind >= RX_P_INT && param->kind != RX_P_SINFOS && !(param->flags & RX_OBSOLETE);
}

/* The rule for a call with a DTensor operand. It may call `in->op->rule`, which reads a DTensor as
 * the Tensor that it holds, and gives Tensors or an operand's own StructInfo. */
const rx_sinfo *rx_infer_distributed(rx_infer *in);

/* rx_spell_call, for a call that has no operator. */
rx_call_spelling rx_spell_function_call(rx_context *cx, const rx_expr *call, rx_dialect dialect);

/* The keyword as the dialect writes it: `out_sinfo` is `out_ty` from 0.26. Binding reads both. */
const char *rx_dialect_keyword(const char *keyword, rx_dialect dialect);

#endif
