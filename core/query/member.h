/* A member of a module, as the outline and the graph describe it. */
#ifndef RX_QUERY_MEMBER_H
#define RX_QUERY_MEMBER_H
#include "query/query.h"

/* Whether it is a function that holds a fused group. */
bool rx_is_group(const rx_global *global);

/* The fields of a `Member`, into an object that is open. */
void rx_json_member_fields(rx_json *json, const rx_global *global);

#endif
