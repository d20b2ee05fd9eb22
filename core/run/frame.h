/* The stack of a run. It is on the heap, so recursion is bounded by a count and not by C's. */
#ifndef RX_RUN_FRAME_H
#define RX_RUN_FRAME_H
#include "run/layout.h"

/* The variables of one call. */
typedef struct {
    rx_frame_layout *layout;
    rx_run_value **values; /* by slot; NULL before its binding and after its last use */
} rx_run_frame;

/* A body that is being evaluated: a function's, or a branch. */
struct rx_activation {
    rx_activation *caller;
    rx_run_frame *frame;
    const rx_body *body;
    const rx_binding *binding;          /* the next to finish; NULL when only the result is left */
    rx_cost cost_before;                /* of the run, when that binding began */
    bool is_call;                       /* it holds `frame` */
    uint32_t symbol_count, symbol_base; /* to go back to */
    size_t footprint;
};

/* These two are false after a fault. */
bool rx_enter_call(rx_run *run, rx_frame_layout *layout);
bool rx_enter_branch(rx_run *run, const rx_body *body);
void rx_leave_body(rx_run *run);

/* In the frame on top. `value` may be NULL. */
void rx_store_slot(rx_run *run, const rx_frame_slot *slot, rx_run_value *value);
/* The same for a parameter or a binding, of which the run keeps a record. False after a fault. */
bool rx_bind_slot(rx_run *run, rx_frame_slot *slot, rx_run_value *value);
/* Takes the slot's snapshot anew. False after a fault. */
bool rx_watch_slot(rx_run *run, rx_frame_slot *slot, rx_run_value *value);

#endif
