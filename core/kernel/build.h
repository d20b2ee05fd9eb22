/* Making the nodes of kernels. Expressions are promoted and folded as TVM's operators do it: the
 * operands of `+` get one dtype, and `x * 1` is `x`. Nothing here reports or refuses; the reader
 * checks what a person wrote before it builds. Arrays that are passed in are copied. */
#ifndef RX_KERNEL_BUILD_H
#define RX_KERNEL_BUILD_H
#include "kernel/kernel.h"

typedef struct {
    rx_context *cx;
    rx_span span; /* given to each new node */
} rx_kbuilder;

/* ---- Expressions */

rx_symbol *rx_k_new_var(rx_kbuilder *kb, const rx_name *name, rx_dtype dtype);
const rx_kexpr *rx_k_var(rx_kbuilder *kb, rx_symbol *var);

/* A literal of any dtype: `rx_k_int(kb, 0, RX_FLOAT16)` is `T.float16(0.0)`. */
const rx_kexpr *rx_k_int(rx_kbuilder *kb, int64_t value, rx_dtype dtype);
const rx_kexpr *rx_k_float(rx_kbuilder *kb, double value, rx_dtype dtype);
/* `T.min_value` and `T.max_value`: the finite ends of a dtype. NULL if it has none that we know. */
const rx_kexpr *rx_k_lowest(rx_kbuilder *kb, rx_dtype dtype);
const rx_kexpr *rx_k_highest(rx_kbuilder *kb, rx_dtype dtype);
/* The expression that a dimension stands for, node for node. */
const rx_kexpr *rx_k_from_dim(rx_kbuilder *kb, const rx_dim *dim);

/* `op` is from RX_DIM_ADD to RX_DIM_OR. RX_DIM_DIV on integers truncates. */
const rx_kexpr *rx_k_binary(rx_kbuilder *kb, rx_dim_kind op, const rx_kexpr *a, const rx_kexpr *b);
/* Whether rx_k_binary would give something simpler for a BINARY node's operator and operands. */
bool rx_k_folds(rx_context *cx, const rx_kexpr *binary);
const rx_kexpr *rx_k_negate(rx_kbuilder *kb, const rx_kexpr *a); /* `a * -1` */
const rx_kexpr *rx_k_abs(rx_kbuilder *kb, const rx_kexpr *a);    /* of integers too */
const rx_kexpr *rx_k_not(rx_kbuilder *kb, const rx_kexpr *a);
const rx_kexpr *rx_k_cast(rx_kbuilder *kb, rx_dtype dtype, const rx_kexpr *a);
const rx_kexpr *rx_k_reinterpret(rx_kbuilder *kb, rx_dtype dtype, const rx_kexpr *a);
const rx_kexpr *rx_k_select(rx_kbuilder *kb, const rx_kexpr *condition, const rx_kexpr *then,
                            const rx_kexpr *otherwise);
const rx_kexpr *rx_k_if_then_else(rx_kbuilder *kb, const rx_kexpr *condition, const rx_kexpr *then,
                                  const rx_kexpr *otherwise);
const rx_kexpr *rx_k_intrinsic(rx_kbuilder *kb, rx_intrinsic intrinsic, const rx_kexpr *a,
                               const rx_kexpr *b_or_null);
/* There is one index for each dimension of the buffer. */
const rx_kexpr *rx_k_load(rx_kbuilder *kb, const rx_kbuffer *buffer,
                          const rx_kexpr *const *indices);
const rx_kexpr *rx_k_ramp(rx_kbuilder *kb, const rx_kexpr *base, const rx_kexpr *stride,
                          uint32_t lanes);
const rx_kexpr *rx_k_broadcast(rx_kbuilder *kb, const rx_kexpr *value, uint32_t lanes);

/* A node as `draft` has it, with no promotion or folding, as `T.Add(a, b)` and `T.Cast` make them.
 * The draft gives the kind, the dtype and the member of the union. */
const rx_kexpr *rx_k_node(rx_kbuilder *kb, rx_kexpr draft, const rx_kexpr *const *operands,
                          uint32_t count);

rx_kexprs rx_k_exprs(rx_kbuilder *kb, const rx_kexpr *const *items, uint32_t count);

/* ---- Attributes */

const rx_kexpr *rx_k_string(rx_kbuilder *kb, const rx_name *text);
const rx_kexpr *rx_k_bare_int(rx_kbuilder *kb, int64_t value);
const rx_kexpr *rx_k_bare_float(rx_kbuilder *kb, double value);
const rx_kexpr *rx_k_bare_bool(rx_kbuilder *kb, bool value);

/* NULL if it is absent. */
const rx_kexpr *rx_k_attr(rx_kattrs attrs, const char *key);
/* A copy in which `key` has that value. */
rx_kattrs rx_k_with_attr(rx_kbuilder *kb, rx_kattrs attrs, const char *key, const rx_kexpr *value);

/* ---- Buffers and statements. Other kinds are made from a draft, by rx_k_statement. */

/* Compact and global. Its maker may set other fields before it is used. */
rx_kbuffer *rx_k_new_buffer(rx_kbuilder *kb, const rx_name *name, rx_dtype dtype, rx_kexprs shape);
/* The parameter that passes a buffer. Its handle is called NAME_handle, unless a name is given. */
rx_kparam rx_k_buffer_param(rx_kbuilder *kb, const rx_kbuffer *buffer, const rx_name *name_or_null);

/* From 0, in the dtype of the extent. */
rx_krange rx_k_range(rx_kbuilder *kb, const rx_kexpr *extent);

const rx_kstmt *rx_k_statement(rx_kbuilder *kb, rx_kstmt draft);
rx_kbody rx_k_body(rx_kbuilder *kb, const rx_kstmt *const *items, uint32_t count);

static inline rx_kbody rx_k_body_of(rx_kbuilder *kb, const rx_kstmt *only) {
    return rx_k_body(kb, &only, 1);
}

/* `target` is a load. The value is cast to its dtype. */
const rx_kstmt *rx_k_store(rx_kbuilder *kb, const rx_kexpr *target, const rx_kexpr *value);
/* A serial loop. */
const rx_kstmt *rx_k_loop(rx_kbuilder *kb, rx_symbol *var, rx_krange range, rx_kbody body);
/* The block is copied, but not the arrays that it points to. */
const rx_kstmt *rx_k_block(rx_kbuilder *kb, const rx_kblock *block, rx_kbody body);

#endif
