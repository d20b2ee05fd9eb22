/* Statements as the executor sees them. Blocks, lets and views are gone, and all loops are serial
 * and count by one. A step never changes once it is made, so rewritten loops share their parts. */
#ifndef RX_RUN_EXECUTOR_PLAN_STEP_H
#define RX_RUN_EXECUTOR_PLAN_STEP_H
#include "run/executor/plan/term.h"

typedef enum {
    RX_STEP_STORE,    /* .target, an element, and .value, its bits */
    RX_STEP_LOOP,     /* .variable from .start up to .end, which are computed once; .body */
    RX_STEP_IF,       /* .value; .body, .otherwise */
    RX_STEP_WHILE,    /* .value; .body */
    RX_STEP_EVALUATE, /* .value, for its checks */
    RX_STEP_FRESH,    /* .memory holds nothing from here on */
    RX_STEP_RETURN,   /* .value */
    RX_STEP_BREAK,
    RX_STEP_CONTINUE,
} rx_plan_step_kind;

typedef struct rx_plan_step rx_plan_step;
typedef RX_VEC(const rx_plan_step *) rx_plan_steps;

struct rx_plan_step {
    rx_plan_step_kind kind;
    rx_span span;
    rx_plan_term *scope; /* NULL outside any loop */
    union {
        rx_plan_term *target, *start;
    };
    union {
        rx_plan_term *value, *end;
    };
    rx_plan_term *variable;
    rx_plan_memory *memory;
    rx_plan_steps body, otherwise;
    uint32_t operations;                      /* of a store, as the source counts them */
    uint32_t first_statement, last_statement; /* of a loop: those of the source that it holds */

    /* Of it and its parts. */
    uint64_t variables, reads;
    double weight; /* about how many steps it runs */
    bool has_jump, has_quotient;
};

/* Appends the step that `draft` describes, simplified: an `if` that is decided, and a loop of one
 * iteration or none, leave only what runs. */
void rx_add_step(rx_planner *planner, rx_plan_steps *out, rx_plan_step draft);
void rx_add_steps(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps);
rx_plan_steps rx_steps_of(rx_planner *planner, const rx_plan_step *only);

/* Appends a loop like `like` over constant bounds. */
void rx_add_counted_loop(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *like,
                         rx_plan_term *variable, rx_plan_steps body);
/* The variable, or the one value that it has. A loop's body uses this in its place. */
rx_plan_term *rx_variable_value(rx_planner *planner, rx_plan_term *variable);

/* -1 if it is not a constant. */
int64_t rx_trip_count(const rx_plan_step *loop);
/* How often a step's body runs. A loop whose bounds move with outer ones is taken to be a triangle,
 * and one that depends on data is a guess. */
double rx_likely_trips(const rx_plan_step *step);
/* Both sides of a condition count. */
double rx_likely_operations(rx_plan_steps steps);

/* The one step of `steps`, if it is of that kind. Else NULL. */
static inline const rx_plan_step *rx_only_step(rx_plan_steps steps, rx_plan_step_kind kind) {
    return steps.count == 1 && steps.items[0]->kind == kind ? steps.items[0] : NULL;
}

/* An `if` without `else` whose condition may be moved or repeated. */
static inline bool rx_step_is_guard(const rx_plan_step *step) {
    return step->kind == RX_STEP_IF && !step->otherwise.count && rx_term_is_pure(step->value);
}

/* ---- memory.c */

rx_plan_memory *rx_new_memory(rx_planner *planner, const char *name, rx_span span, uint64_t size);
/* A view of new memory for `count` lanes of `type`. */
const rx_plan_view *rx_new_temporary(rx_planner *planner, rx_span span, rx_lane_type type,
                                     int64_t count);
rx_plan_term *rx_temporary_element(rx_planner *planner, const rx_plan_view *temporary,
                                   rx_plan_term *offset);

/* ---- Walks: walk.c */

/* Put it first in a struct that holds the walk's state. Either callback may be NULL. `term` meets
 * each term that is computed, once, before its operands, and may keep the walk out of them. Walks
 * and rewrites cannot be nested. */
typedef struct rx_plan_walker rx_plan_walker;
struct rx_plan_walker {
    rx_planner *planner;
    void (*step)(rx_plan_walker *walker, const rx_plan_step *step);
    bool (*term)(rx_plan_walker *walker, rx_plan_term *term);
};

void rx_walk_steps(rx_plan_walker *walker, rx_plan_steps steps);

/* Appends `steps` with `value` in the place of `term`, which is a variable or holds one. */
void rx_substitute_term(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps,
                        rx_plan_term *term, rx_plan_term *value);
/* Appends `steps` with each element of `memory` moved to the copy of it that `copy` numbers. */
void rx_index_copies(rx_planner *planner, rx_plan_steps *out, rx_plan_steps steps,
                     const rx_plan_memory *memory, rx_plan_term *copy);
/* Appends the iterations of a loop with constant bounds that lie from `start` up to `end`. */
void rx_add_loop_part(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *loop,
                      int64_t start, int64_t end);

#endif
