/* The definitions of layers that are long enough for a file of their own. */
#ifndef RX_OPS_NN_DEFINITIONS_H
#define RX_OPS_NN_DEFINITIONS_H
#include "ops/te/te.h"

/* softmax.c */
rx_te_tensor rx_define_softmax(rx_te *te);
rx_te_tensor rx_define_log_softmax(rx_te *te);
rx_te_tensor rx_define_attention(rx_te *te);

/* norms.c */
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
