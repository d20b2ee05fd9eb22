/* One program: a module class, or a lone function. */
#ifndef RX_CHECK_MODULE_H
#define RX_CHECK_MODULE_H
#include "check/release/survey.h"

typedef struct rx_module_state {
    bool is_old;        /* as in rx_survey */
    bool infers_purity; /* it is from before functions declared it */
    rx_map calls;       /* of members/calls.h; empty unless purity is inferred or sizes are given */
    rx_map globals;     /* a name to its rx_global */
    rx_map functions_above; /* the same, for the lone functions that the module names */
    rx_map frames;          /* an rx_function to its rx_frame */
    rx_map outer_names;     /* those that the module has noted */
    rx_dated_parts *dated;  /* of its kernels */
    RX_VEC(struct rx_frame *) finished;
    RX_VEC(rx_binding *) early_calls; /* annotated calls of functions that were not yet read */
    bool has_lost_members;            /* to a syntax error, so none is called missing */
    bool has_unread_metadata;         /* that was reported */
    bool has_stray_member;            /* one of a run of them was reported */
} rx_module_state;

/* `node` is a CLASS or a DEF. It adds to `dated`. */
rx_module *rx_check_module(rx_checker *ck, const rx_node *node, rx_dialect dialect,
                           const rx_survey *survey, rx_dated_parts *dated);

#endif
