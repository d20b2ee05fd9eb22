/* What the definitions of convolutions, pools and resizes share: axes by layout, and windows. */
#ifndef RX_OPS_NN_WINDOW_H
#define RX_OPS_NN_WINDOW_H
#include "ops/nn/layout.h"
#include "ops/te/te.h"

/* The layout that an attribute spells. The entry's variant is the number of spatial axes. */
rx_layout rx_layout_of(rx_te *te, const char *name, const char *leading);
/* Declines if a canonical axis from `first` on is split. */
bool rx_is_unsplit(rx_te *te, const rx_layout *layout, int32_t first);

/* From the canonical order to the layout's, which splits nothing. */
rx_scalar *rx_in_layout(rx_te *te, const rx_layout *layout, const rx_scalar *canonical);

/* The call's `padding`, on the spatial axes of a tensor in this layout. */
rx_margin *rx_window_margins(rx_te *te, const rx_layout *layout);
/* position * stride + offset * dilation, along a spatial axis. */
rx_scalar rx_window_index(rx_te *te, uint32_t axis, rx_scalar position, rx_scalar offset);

#endif
