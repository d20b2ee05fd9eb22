/* The members of a module, as the outline, the graph and the steps describe them. */
#ifndef RX_QUERY_MEMBER_H
#define RX_QUERY_MEMBER_H
#include "query/query.h"

/* Whether it is a function that holds a fused group. */
bool rx_is_group(const rx_global *global);

/* The fields of a `Member`, into an object that is open. */
void rx_json_member_fields(rx_json *json, const rx_global *global);

/* Two versions of each of `count` modules. */
typedef struct {
    rx_module *const *before, *const *after;
    uint32_t count;
    bool (*differ)(const void *state, const rx_global *a, const rx_global *b);
    const void *state;
} rx_member_changes;

/* The field `members`, with the names of those that were added, removed and changed. */
void rx_json_member_changes(rx_json *json, rx_arena *scratch, const rx_member_changes *changes);

/* The name of a member or an external function that `expr` is, or NULL. It may be NULL itself. */
const char *rx_target_name(const rx_expr *expr);

#endif
