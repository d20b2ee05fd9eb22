/* Where the variables of a function live in its frame, and when each dies. It is worked out when a
 * run first meets the function, and also keeps what the run found out about each variable. */
#ifndef RX_RUN_LAYOUT_H
#define RX_RUN_LAYOUT_H
#include "run/run.h"

typedef struct rx_frame_slot {
    const rx_var *var;
    uint32_t index;
    uint32_t depth; /* of the body that binds it, among the function's branches */
    /* The last binding of that body to read it; its own, if none does; NULL if the result does. */
    struct rx_frame_slot *last_reader;
    struct rx_frame_slot *first_dying, *next_dying; /* the slots whose last reader this one is */
    bool is_captured, is_watched;

    /* Summed over the times that it was bound, with all that it called. */
    uint64_t times;
    rx_cost cost;
    /* Of the last time: */
    uint64_t bytes;
    rx_run_value *snapshot; /* NULL unless it is watched */
} rx_frame_slot;

struct rx_frame_layout {
    const rx_function *function;
    RX_VEC(rx_frame_slot *) slots; /* the parameters first */
    RX_VEC(rx_frame_slot *) captures;
    rx_map by_var;
};

rx_frame_layout *rx_frame_layout_of(rx_run *run, const rx_function *function);

/* NULL for a variable that the function does not have. */
static inline rx_frame_slot *rx_frame_slot_of(const rx_frame_layout *layout, const rx_var *var) {
    return rx_map_get(&layout->by_var, var);
}

/* Where a fault of the binding is reported. */
static inline rx_span rx_binding_place(const rx_binding *binding) {
    bool is_whole = binding->is_match_cast || rx_span_is_empty(binding->value->span);
    return is_whole ? binding->statement : binding->value->span;
}

#endif
