/* A list or a dict that unfollowed code has got hold of may have changed, under any of its names.
 */
#ifndef RX_CHECK_EXPOSURE_H
#define RX_CHECK_EXPOSURE_H
#include "check/names/scope.h"

/* What `name` holds now is exposed, for the reason that `cause` gives. */
void rx_expose(rx_checker *ck, const rx_name *name, const rx_diag *cause);

/* The cause for which something in the value was exposed, or NULL. */
const rx_diag *rx_exposure_of(const rx_checker *ck, const rx_value *value);

#endif
