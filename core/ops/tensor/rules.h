/* The rules and definitions that are long enough for a file of their own, and what they share. */
#ifndef RX_OPS_TENSOR_RULES_H
#define RX_OPS_TENSOR_RULES_H
#include "ops/rule.h"

/* (operands, subscripts) */
const rx_sinfo *rx_infer_einsum(rx_infer *in);
rx_te_tensor rx_define_einsum(rx_te *te);

/* (x, index_map, pad_value, axis_separators, input_axis_separators) */
const rx_sinfo *rx_infer_layout_transform(rx_infer *in);
rx_te_tensor rx_define_layout_transform(rx_te *te);

/* reshape.c. The first operand, in the shape of the result. */
rx_te_tensor rx_define_reshape(rx_te *te);

/* activation.c */
rx_te_tensor rx_define_erf(rx_te *te);
rx_te_tensor rx_define_relu(rx_te *te);
rx_te_tensor rx_define_leaky_relu(rx_te *te);
rx_te_tensor rx_define_gelu(rx_te *te);
rx_te_tensor rx_define_gelu_tanh(rx_te *te);
rx_te_tensor rx_define_selu(rx_te *te);
rx_te_tensor rx_define_silu(rx_te *te);
rx_te_tensor rx_define_softplus(rx_te *te);

/* sort.c */
rx_te_tensor rx_define_sort(rx_te *te);
rx_te_tensor rx_define_argsort(rx_te *te);
rx_te_tensor rx_define_topk(rx_te *te);
rx_te_tensor rx_define_median(rx_te *te);

/* unique.c */
rx_te_tensor rx_define_unique(rx_te *te);

/* The new shape of a reshape does not hold the `count` elements that it must. */
void rx_reject_element_count(rx_infer *in, const rx_dim *count, const char *problem,
                             const char *cure);

/* What the Tensors of an RX_P_TENSORS have in common. */
typedef struct {
    const rx_sinfo *const *fields;
    uint32_t count;
    rx_dtype dtype; /* of those that have one */
    bool has_unknown_dtype;
} rx_tensor_list;

/* Rejects an empty tuple and different dtypes, and sets `in->vdevice`. TVM compares the dtypes of
 * the first `tvm_sees` fields. */
rx_tensor_list rx_tensor_list_of(rx_infer *in, int param, uint32_t tvm_sees);
#define RX_ALL_FIELDS UINT32_MAX
/* For messages: "`x`" if the tuple is written out, else "field 1 of `t`". */
const char *rx_field_label(rx_infer *in, int param, uint32_t index);
/* The field if the tuple is written out, else the tuple. */
const rx_expr *rx_field_expr(const rx_infer *in, int param, uint32_t index);
/* Moves the last error to the field, and says where `dim`, if it is not NULL, is from. */
void rx_blame_field(rx_infer *in, int param, uint32_t index, const rx_dim *dim);

void rx_reject_field_dtype(rx_infer *in, int param, uint32_t index, const char *needed);
/* There are `count` tensors of indices, which does not suit the rank of `data`. */
const rx_sinfo *rx_reject_index_count(rx_infer *in, int data, int indices, int32_t count);

/* The broadcast of the shapes in an RX_P_TENSORS; `dims` is NULL if it is undecided. */
rx_extents rx_broadcast_fields(rx_infer *in, rx_basis basis, int param);

#endif
