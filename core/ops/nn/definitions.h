/* The rules and definitions of layers that are long enough for a file of their own. */
#ifndef RX_OPS_NN_DEFINITIONS_H
#define RX_OPS_NN_DEFINITIONS_H
#include "ops/te/te.h"

/* softmax.c */
rx_te_tensor rx_softmax(rx_te *te, rx_te_tensor x, int32_t axis);
rx_te_tensor rx_define_softmax(rx_te *te);
rx_te_tensor rx_define_log_softmax(rx_te *te);

/* attention.c */
const rx_sinfo *rx_infer_attention(rx_infer *in);
const rx_sinfo *rx_infer_biased_attention(rx_infer *in);
rx_te_tensor rx_define_attention(rx_te *te);

/* norm_definitions.c */
rx_te_tensor rx_define_batch_norm(rx_te *te);
rx_te_tensor rx_define_layer_norm(rx_te *te);
rx_te_tensor rx_define_rms_norm(rx_te *te);
rx_te_tensor rx_define_group_norm(rx_te *te);
rx_te_tensor rx_define_instance_norm(rx_te *te);

/* sampling.c */
rx_te_tensor rx_define_resize(rx_te *te);
rx_te_tensor rx_define_grid_sample(rx_te *te);
rx_te_tensor rx_define_affine_grid(rx_te *te);

#endif
