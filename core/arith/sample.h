/* Private to arith: trying values before reasoning. One counterexample rules a proof out, and costs
 * far less than the search for that proof. */
#ifndef RX_ARITH_SAMPLE_H
#define RX_ARITH_SAMPLE_H
#include "arith/assume.h"

/* Whether `a` and `b` are seen to differ, or to agree, at some values that `assumed` allows. */
bool rx_seen_to_differ(const rx_assumptions *assumed, const rx_dim *a, const rx_dim *b);
bool rx_seen_to_agree(const rx_dim *a, const rx_dim *b);

#endif
