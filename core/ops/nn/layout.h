/* Layout strings such as "NHWC" and "NCHW16c". A rule maps its operands to a canonical layout,
 * with the channels first, computes there, and maps the result back. */
#ifndef RX_OPS_NN_LAYOUT_H
#define RX_OPS_NN_LAYOUT_H
#include "ops/rule.h"

enum { RX_LAYOUT_AXES = 5 };

typedef struct {
    const char *name; /* of the attribute that spells it */
    int32_t rank, canonical_rank;
    int32_t position[RX_LAYOUT_AXES];   /* of each canonical axis */
    int64_t factor[RX_LAYOUT_AXES];     /* split off each canonical axis; 1 if nothing is */
    int64_t extent[2 * RX_LAYOUT_AXES]; /* by position: that of a split-off axis, or else 0 */
} rx_layout;

/* Reads the attribute `name`, which must hold the two `leading` letters and the last `spatial` of
 * "DHW". False after rejecting it. */
bool rx_read_layout(rx_infer *in, const char *name, const char *leading, int spatial,
                    rx_layout *layout);

/* The canonical dimensions of an operand; NULL if they are unknown, or after rejecting it. */
const rx_dim **rx_canonical_dims(rx_infer *in, int param, const rx_layout *layout);

/* A Tensor in this layout. */
const rx_sinfo *rx_result_in_layout(rx_infer *in, rx_dtype dtype, const rx_layout *layout,
                                    rx_dims canonical_or_null);

/* Parameters that windows share. */
#define RX_SIZES(text, n, value) RX_PARAM(INTS, text, .size = (n), .fallback = (value))
#define RX_PADDING(n) RX_PARAM(PADDING, "padding", .size = (n), .fallback = "0")
#define RX_OUT_LAYOUT RX_OPTIONAL(STRING, "out_layout", "None")

/* How often a window of `size` fits along spatial axis `axis` of operand 0, whose extent is
 * `extent`, by the call's `strides`, `padding` and `dilation`. */
const rx_dim *rx_window_count(rx_infer *in, uint32_t axis, const rx_dim *extent, const rx_dim *size,
                              bool rounds_up);

/* Faults on a stride below 1. TVM notices only a zero, and only if it `divides` by it. */
bool rx_require_strides(rx_infer *in, bool divides);

/* The padding at both ends of spatial axis `axis`. */
const rx_dim *rx_total_padding(rx_infer *in, uint32_t axis);

#endif
