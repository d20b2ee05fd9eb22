/* What the files of this folder share. */
#ifndef RX_RUN_EXECUTOR_LOWER_STATE_H
#define RX_RUN_EXECUTOR_LOWER_STATE_H
#include "run/executor/lower/lower.h"
#include "support/buffer.h"

/* What a variable of the kernel stands for: one of the first three. */
typedef struct {
    rx_plan_term *value;
    const rx_plan_view *temporary; /* which holds its lanes */
    rx_plan_memory *memory;        /* of a handle */
    uint32_t statement, depth;     /* where it was bound */
    bool is_live_thread;
    const rx_kbuffer *scalar; /* if it is no variable, but a buffer of one element */
} rx_lowered_variable;

/* An index that is at least 0 here. */
typedef struct rx_index_fact {
    rx_plan_term *index;
    const struct rx_index_fact *next;
} rx_index_fact;

typedef struct {
    rx_planner *planner;
    rx_arena *messages;
    rx_lowered_kernel result;
    rx_map variables, views;

    /* A let's value takes the place of its variable, unless it might differ by then. Such a let is
     * noted in `held`, and the kernel is lowered again, with that value held in a temporary. */
    rx_map held;
    bool holds_all, must_repeat;
    uint32_t last_writes[64]; /* the statement, for each bit of memory */

    rx_plan_steps *out;
    uint32_t statement, depth; /* the number of this statement, and of the loops around it */
    rx_plan_term *scope;
    rx_plan_term *lane; /* which lane of a vector is meant */
    const rx_index_fact *facts;
    uint32_t operations;  /* since the last store */
    const void *last_let; /* of those since then that read memory */
    bool reduces_nothing; /* so the block at hand runs only its `T.init` */
} rx_kernel_lowering;

/* Keeps the first refusal. Lowering goes on, with any term in the place of what was refused. */
RX_PRINTF(4)
void rx_refuse_kernel(rx_kernel_lowering *kl, rx_kernel_status status, rx_span span,
                      const char *format, ...);

/* ---- arguments.c */

void rx_lower_arguments(rx_kernel_lowering *kl, rx_planned_call call);

/* ---- variable.c */

/* NULL if it has no value. */
rx_lowered_variable *rx_find_lowered(rx_kernel_lowering *kl, const rx_symbol *var);
rx_lowered_variable *rx_bind_lowered(rx_kernel_lowering *kl, const rx_symbol *var,
                                     rx_plan_term *value);
/* Binds `expr` if it is a variable that has no value yet, as matching a buffer does. */
void rx_bind_if_new(rx_kernel_lowering *kl, const rx_kexpr *expr, rx_plan_term *value);
void rx_lower_let(rx_kernel_lowering *kl, const rx_symbol *var, const rx_kexpr *value);
rx_plan_term *rx_lower_variable(rx_kernel_lowering *kl, const rx_kexpr *use);
/* `v = x[i] * 2` allocates a scalar and stores to it. Unless it is stored to again, that is a let.
 * False if the store must be made. */
bool rx_lower_as_let(rx_kernel_lowering *kl, const rx_kbuffer *buffer, const rx_plan_term *element,
                     rx_plan_term *bits);
/* What a load of `element` gives: itself, or the bits of such a let. */
rx_plan_term *rx_lower_loaded(rx_kernel_lowering *kl, const rx_kbuffer *buffer,
                              rx_plan_term *element);
/* Only a store counts operations. Where a body starts or ends, the next one runs another number of
 * times, so the let that did them is held. */
void rx_settle_operations(rx_kernel_lowering *kl);
/* An index whose value is that of `expr` now, wherever it is used later. */
rx_plan_term *rx_lower_held_index(rx_kernel_lowering *kl, const rx_kexpr *expr);

/* ---- scalar.c: TVM's arithmetic for each dtype. An integer may have any type of lane that holds
 * its value. */

rx_plan_term *rx_lower_cast(rx_planner *planner, rx_plan_term *value, rx_dtype from, rx_dtype to);
rx_plan_term *rx_lower_binary(rx_kernel_lowering *kl, rx_dim_kind op, rx_dtype dtype,
                              rx_plan_term *a, rx_plan_term *b, rx_span span);
rx_plan_term *rx_lower_intrinsic(rx_kernel_lowering *kl, const rx_kexpr *call, rx_plan_term *a,
                                 rx_plan_term *b);
/* Between a value and the bits that memory holds for it. */
rx_plan_term *rx_encode_element(rx_planner *planner, rx_plan_term *value, rx_dtype dtype);
rx_plan_term *rx_decode_element(rx_planner *planner, rx_plan_term *bits, rx_dtype dtype);

/* ---- expression.c */

/* The dtype of one lane. It refuses one that cannot be computed with, and gives another. */
rx_dtype rx_runnable_dtype(rx_kernel_lowering *kl, rx_dtype dtype, rx_span span);
void rx_refuse_opaque(rx_kernel_lowering *kl, const rx_kexpr *expr);
rx_plan_term *rx_lower_expr(rx_kernel_lowering *kl, const rx_kexpr *expr);
rx_plan_term *rx_lower_index(rx_kernel_lowering *kl, const rx_kexpr *expr);
rx_plan_term *rx_lower_condition(rx_kernel_lowering *kl, const rx_kexpr *expr);
/* Adds to the facts, which the caller restores. */
void rx_lower_assuming(rx_kernel_lowering *kl, rx_plan_term *condition);

/* ---- buffer.c */

/* A view with the buffer's shape, strides and offset, which the buffer means from now on. */
rx_plan_view *rx_lower_view(rx_kernel_lowering *kl, const rx_kbuffer *buffer);
/* Makes `memory` that of a new view, which faults will name its elements by. */
void rx_give_memory(rx_kernel_lowering *kl, const rx_kbuffer *buffer, rx_plan_view *view,
                    rx_plan_memory *memory);
void rx_lower_allocation(rx_kernel_lowering *kl, const rx_kbuffer *buffer);
void rx_lower_declaration(rx_kernel_lowering *kl, const rx_kbuffer *buffer);
void rx_lower_match(rx_kernel_lowering *kl, const rx_kmatch *match);
/* NULL if it was refused. */
rx_plan_term *rx_lower_element(rx_kernel_lowering *kl, const rx_kexpr *load);

/* ---- statement.c and loop.c */

/* Appends to `out`, with the span and scope filled in. */
void rx_lower_step(rx_kernel_lowering *kl, rx_span span, rx_plan_step draft);
void rx_lower_write(rx_kernel_lowering *kl, rx_span span, rx_plan_term *target, rx_plan_term *bits);
rx_plan_steps rx_lower_body(rx_kernel_lowering *kl, rx_kbody body);
void rx_lower_loop(rx_kernel_lowering *kl, const rx_kstmt *statement);

/* The steps between these two run once for each of `lanes`, with `kl->lane` set. */
typedef struct {
    rx_plan_steps body, *outside;
    rx_plan_term *variable;
} rx_lane_steps;
void rx_open_lanes(rx_kernel_lowering *kl, rx_lane_steps *lanes, uint32_t count);
void rx_close_lanes(rx_kernel_lowering *kl, rx_lane_steps *lanes, rx_span span);

#endif
