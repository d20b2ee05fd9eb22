/* Loops that hold only one another, and what may be done with them. */
#ifndef RX_RUN_EXECUTOR_PLAN_NEST_H
#define RX_RUN_EXECUTOR_PLAN_NEST_H
#include "run/executor/machine/code.h"
#include "run/executor/plan/step.h"

/* `target = total OP operand`, where the operand and the indices read neither element. The total is
 * the target, or in a scan the element `lag` before it. */
typedef struct {
    rx_plan_term *total, *operand;
    int64_t lag;
    /* The target is not affine, as in a histogram, or only some iterations reach it. */
    bool is_scattered;
    const rx_plan_step *store;
    rx_plan_term *weight;    /* of `total * weight + operand`, as in a moving average; or NULL */
    rx_plan_term *condition; /* of an `if` around the store, on other memory; or NULL */
} rx_accumulation;

/* No bound of these loops depends on another of them. */
typedef struct {
    const rx_plan_step *loops[RX_MOST_NESTED]; /* outermost first */
    uint32_t depth;
    uint64_t variables;
    rx_plan_term *guard; /* all of the guards between and inside them; NULL without any */
    rx_plan_steps body;

    /* The body holds no loop but a `while`, and no allocation. Only then are the rest set. */
    bool is_perfect;
    /* Whether a loop may move anywhere in the nest, and run its iterations in any order. */
    bool is_parallel[RX_MOST_NESTED];
    rx_accumulation accumulation; /* if that is the whole body; else zeros */
} rx_loop_nest;

/* The nest that starts at `loop`, which holds no jump. */
rx_loop_nest *rx_find_nest(rx_planner *planner, const rx_plan_step *loop);

/* Whether the element is the same for the whole nest, apart from a stride along each loop. */
bool rx_is_affine_in(const rx_loop_nest *nest, const rx_plan_term *element);

static inline int64_t rx_stride_along(const rx_plan_term *element, const rx_plan_step *loop) {
    return rx_factor_of(element->operands[0], loop->variable);
}

/* The count of elements that it touches in the nest, if they are adjacent, and the offset of the
 * first. Else 0. */
int64_t rx_dense_extent(rx_planner *planner, const rx_loop_nest *nest, const rx_plan_term *element,
                        rx_plan_term **first);

/* Cuts a loop in two where a test in the body changes its answer, and appends a nest for each part.
 * In the end padding, concatenation and the guards of tiles are boxes without tests. False if no
 * cut is worth it. */
bool rx_partition_nest(rx_planner *planner, const rx_loop_nest *nest, rx_plan_steps *parts);

#endif
