/* The operators, as the builder, the passes and the editor see them. How Python writes a call is in
 * ops/python/, and what a call computes in ops/legalize.h. */
#ifndef RX_OPS_OPS_H
#define RX_OPS_OPS_H
#include "ir/module.h"

/* Entries. A Python helper over operators, such as `R.linear`, has one too, but no call holds it.
 */

/* `name` has no `R.`: "nn.conv2d". NULL if there is none. */
const rx_op *rx_op_find(const char *name);
uint32_t rx_op_count(void);
const rx_op *rx_op_at(uint32_t index);

const char *rx_op_name(const rx_op *op);
const char *rx_op_summary(const rx_op *op);
/* The heading that it stands under in the reference. */
const char *rx_op_family(const rx_op *op);

/* A Python parameter. */
typedef struct {
    const char *name;
    const char *kind;         /* in words: "Tensor", "list of int" */
    const char *default_text; /* as Python; NULL if it is required */
    bool is_variadic, takes_dtype;
} rx_param_info;

uint32_t rx_op_param_count(const rx_op *op);
rx_param_info rx_op_param(const rx_op *op, uint32_t index);

/* Traits */

typedef enum {
    RX_HAS_EFFECTS = 1 << 0,
    /* Each call gives memory of its own, so two are never one, although both count as pure. */
    RX_ALLOCATES = 1 << 1,
    RX_RELEASES = 1 << 2,        /* it ends the life of its operand */
    RX_ALIASES = 1 << 3,         /* the result may share the memory of the first operand */
    RX_WRITES_IN_PLACE = 1 << 4, /* over the arguments that `inplace_indices` names */
    /* Each element of the result depends on the matching element of each operand alone. */
    RX_ELEMENTWISE = 1 << 5,
    RX_BROADCASTS = 1 << 6,      /* it is elementwise, and the shapes of its operands broadcast */
    RX_ON_BITS = 1 << 7,         /* it is meant for integers or bools */
    RX_SHAPE_FROM_DATA = 1 << 8, /* the shape of the result depends on elements */
    /* It calls its first operand, and the result is what the call declares. */
    RX_CALLS = 1 << 9,
    RX_CALLS_KERNEL = 1 << 10, /* the call_tir family: (kernel, arguments, tir_vars?) */
    /* It reads a field of a tensor. In normal form, a field whose value is known is that value. */
    RX_INSPECTS = 1 << 11,
} rx_trait;

/* How the operator's kernel fuses with its neighbours. */
typedef enum {
    RX_FUSION_OPAQUE,
    RX_FUSION_ELEMENTWISE,
    RX_FUSION_BROADCAST,
    RX_FUSION_INJECTIVE, /* each element of the result is read from one place */
    RX_FUSION_REDUCTION,
    RX_FUSION_COMPLEX, /* as a convolution: only elementwise work on its result joins it */
} rx_fusion_kind;

/* Whether it has any of `traits`. */
bool rx_op_has(const rx_op *op, unsigned traits);
rx_fusion_kind rx_op_fusion(const rx_op *op);

/* Calls. These take a call of a function too. */

static inline bool rx_call_has(const rx_call *call, unsigned traits) {
    return call->op && rx_op_has(call->op, traits);
}
bool rx_call_is_impure(const rx_call *call);
bool rx_is_call_named(const rx_expr *expr, const char *name, size_t length);
/* Whether `expr` is a call of the operator `name`. */
static inline bool rx_is_call_of(const rx_expr *expr, const char *name) {
    return rx_is_call_named(expr, name, strlen(name));
}
/* Whether the elements of an operand, or of its fields, are positions in another tensor. */
bool rx_operand_holds_indices(const rx_call *call, uint32_t operand);

/* The attribute `name`, or NULL if the operator has none. A call has all that its entry lists. */
static inline const rx_attr *rx_call_attr(const rx_call *call, const char *name) {
    return rx_find_attr(call->attrs, call->attr_count, name);
}

/* The StructInfo of a call, from its operands' StructInfo and its attributes alone. After a fault,
 * which is reported at `span` or at an operand, it is poison. */
const rx_sinfo *rx_infer_call(rx_context *cx, const rx_call *call, rx_span span);

/* `call`, whose arrays must last, as an expression with that StructInfo. It is a PrimValue where
 * TVM's normal form has one, as for `x.ndim`, and RX_X_POISON after a fault. */
rx_expr *rx_expr_call(rx_context *cx, rx_span span, const rx_call *call);

/* What a new call is given. Its arrays may be temporary. */
typedef struct {
    rx_expr *const *operands;
    uint32_t operand_count;
    const rx_named_attr *attrs;
    uint32_t attr_count;
    const rx_sinfo *const *sinfo_args;
    uint32_t sinfo_arg_count;
    /* Only for rx_make_normal_call: where it is plain, it spares inference. The verifier checks it.
     */
    const rx_sinfo *result;
} rx_call_parts;

/* A new call of the operator `name`, which is a static string. What is left out takes its default:
 *     RX_CALL(cx, span, "sum", RX_OPERANDS(x), RX_ATTRS({"axis", rx_attr_int(1)}))
 *     RX_CALL(cx, span, "call_tir", RX_OPERANDS(kernel, inputs), RX_DECLARES(output)) */
rx_expr *rx_make_call(rx_context *cx, rx_span span, const char *name, const rx_call_parts *parts);
/* The same without binding or converting, from parts that are as a call stores them: every operand
 * a leaf, and every attribute given, in the entry's order. */
rx_expr *rx_make_normal_call(rx_context *cx, rx_span span, const char *name,
                             const rx_call_parts *parts);

#define RX_NORMAL_CALL(cx, span, name, ...)                                                        \
    rx_make_normal_call(cx, span, name, &(rx_call_parts){__VA_ARGS__})
#define RX_CALL(cx, span, name, ...) rx_make_call(cx, span, name, &(rx_call_parts){__VA_ARGS__})
#define RX_OPERANDS(...)                                                                           \
    .operands = (rx_expr *[]){__VA_ARGS__}, .operand_count = RX_COUNT(((rx_expr *[]){__VA_ARGS__}))
#define RX_ATTRS(...)                                                                              \
    .attrs = (rx_named_attr[]){__VA_ARGS__},                                                       \
    .attr_count = RX_COUNT(((rx_named_attr[]){__VA_ARGS__}))
#define RX_DECLARES(sinfo) .sinfo_args = (const rx_sinfo *[]){sinfo}, .sinfo_arg_count = 1

#endif
