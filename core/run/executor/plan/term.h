/* Expressions as the executor sees them: every size is a number, every value has a type of lane,
 * and every integer has a range. Terms are hash-consed, so a repeated one is computed once.
 *
 * A check is a term too, and its constructor leaves it out when the ranges prove that it holds.
 * That is how checks leave loops, and why narrowing a loop's range can remove more of them. */
#ifndef RX_RUN_EXECUTOR_PLAN_TERM_H
#define RX_RUN_EXECUTOR_PLAN_TERM_H
#include "run/executor/plan/memory.h"
#include "run/executor/simd/primitive.h"
#include "support/table.h"
#include "support/vec.h"

/* Both ends count. An RX_U64 that may reach 2^63 has the range of all int64s. */
typedef struct {
    int64_t least, most;
} rx_term_range;

/* Each comment lists the operands. An index is an RX_I64. */
typedef enum {
    RX_TERM_CONSTANT,  /* .constant; the bits of a float */
    RX_TERM_VARIABLE,  /* of a loop; an index */
    RX_TERM_SUM,       /* index*, each times its factor, plus .constant. None is itself a sum */
    RX_TERM_TEST,      /* index: whether it is at least 0 */
    RX_TERM_OPERATION, /* those of .primitive */
    RX_TERM_CHOICE,    /* then, otherwise, condition: only one of the two is evaluated */
    RX_TERM_CHECKED,   /* index, extent: the index, or a fault on axis .constant of .view */
    RX_TERM_NONZERO,   /* value: itself, or the fault of .assertion, or else of a divisor */
    RX_TERM_ELEMENT,   /* offset in elements, index*: the bits that .view has there */
    RX_TERM_SCOPE,     /* value, outer scope?: a loop variable .name of the source, for faults */
} rx_term_kind;

/* The axis of a check on the offset into all of a view's memory. */
enum { RX_FLAT_AXIS = -1 };

typedef struct rx_plan_term rx_plan_term;
struct rx_plan_term {
    rx_term_kind kind;
    rx_lane_type type;
    rx_primitive primitive;
    uint32_t count;
    rx_plan_term *const *operands;
    const int64_t *factors;
    int64_t constant;
    union {
        const void *subject;
        const struct rx_plan_view *view;
        const rx_kstmt *assertion;
        const rx_name *name;
    };
    uint32_t statement; /* keeps the faults of two statements apart, so that each has its span */
    rx_span span;

    /* What follows from the above. */
    rx_term_range range;
    uint64_t reads, variables; /* the bits of those that it holds; two may share a bit */
    uint32_t id, height;
    float choices;     /* that it holds; one that stands twice counts twice */
    bool may_fault;    /* it holds a check */
    bool has_quotient; /* its value needs the division of an index by a constant */
    rx_plan_term *self;

    /* Notes of the walk whose number is `visit`, and of the code generator. */
    uint32_t visit, epoch;
    rx_plan_term *rewritten;
    struct rx_register *value;
};

/* An index as a sum, which may have one addend or none. */
typedef struct {
    int64_t constant;
    uint32_t count;
    rx_plan_term *const *operands;
    const int64_t *factors;
} rx_index_sum;

typedef struct {
    rx_plan_term *term;
    int64_t factor;
} rx_addend;

/* The state of making one plan. */
typedef struct {
    rx_arena *arena;   /* for the plan */
    rx_arena *scratch; /* for terms and steps */
    rx_set terms;
    uint32_t term_count, visit;
    RX_VEC(rx_addend) addends;
    RX_VEC(rx_plan_memory *) memories;
    uint64_t spare_bytes; /* the size of memory that may be added to gain speed */
    /* Analyses and rewrites use it up. Without any, loops run as they stand. */
    int64_t effort;
} rx_planner;

/* ---- Any term: term.c */

/* The term that `draft` describes, as it is. */
rx_plan_term *rx_term_intern(rx_planner *planner, rx_plan_term draft);
/* The same, simplified. */
rx_plan_term *rx_term_make(rx_planner *planner, rx_plan_term draft);

rx_plan_term *rx_term_integer(rx_planner *planner, int64_t value, rx_lane_type type);
rx_plan_term *rx_term_real(rx_planner *planner, double value, rx_lane_type type);
/* Variables that are in scope together should have different bits. */
rx_plan_term *rx_term_variable(rx_planner *planner, rx_term_range range, uint64_t bit);
/* The result has the type of `a`, or is a boolean. Unused operands are NULL. */
rx_plan_term *rx_term_apply(rx_planner *planner, rx_primitive primitive, rx_plan_term *a,
                            rx_plan_term *b, rx_plan_term *c);
rx_plan_term *rx_term_unary(rx_planner *planner, rx_primitive primitive, rx_lane_type type,
                            rx_plan_term *a, rx_plan_term *format_or_null);
rx_plan_term *rx_term_cast(rx_planner *planner, rx_plan_term *term, rx_lane_type type);
rx_plan_term *rx_term_not(rx_planner *planner, rx_plan_term *condition);
rx_plan_term *rx_term_choice(rx_planner *planner, rx_plan_term *condition, rx_plan_term *then,
                             rx_plan_term *otherwise);
rx_u64v rx_constant_lanes(const rx_plan_term *constant);

/* It has the same value wherever and however often it is computed. */
static inline bool rx_term_is_pure(const rx_plan_term *term) {
    return !term->reads && !term->may_fault;
}

static inline bool rx_term_is_constant(const rx_plan_term *term) {
    return term->kind == RX_TERM_CONSTANT;
}

static inline bool rx_term_applies(const rx_plan_term *term, rx_primitive primitive) {
    return term->kind == RX_TERM_OPERATION && term->primitive == primitive;
}

static inline bool rx_term_is_quotient(const rx_plan_term *term) {
    return rx_term_applies(term, RX_P_FLOORDIV) && term->type == RX_I64 && rx_term_is_pure(term) &&
           rx_term_is_constant(term->operands[1]) && term->operands[1]->constant > 0;
}

/* Whether running `term` computes that operand. An element's indices serve only the analyses,
 * unless they hold a check. */
static inline bool rx_term_needs_operand(const rx_plan_term *term, uint32_t index) {
    return term->kind != RX_TERM_ELEMENT || index == 0 || term->operands[index]->may_fault;
}

/* ---- Indices: index.c */

static inline rx_plan_term *rx_term_index(rx_planner *planner, int64_t value) {
    return rx_term_integer(planner, value, RX_I64);
}

/* These wrap at 64 bits. */
rx_plan_term *rx_term_sum(rx_planner *planner, rx_index_sum form);
rx_plan_term *rx_term_add_times(rx_planner *planner, rx_plan_term *a, int64_t factor,
                                rx_plan_term *b);
rx_plan_term *rx_term_add_constant(rx_planner *planner, rx_plan_term *a, int64_t constant);
rx_plan_term *rx_term_product(rx_planner *planner, rx_plan_term *a, rx_plan_term *b);
/* Rounded down; the divisor is positive. */
rx_plan_term *rx_term_quotient(rx_planner *planner, rx_plan_term *a, int64_t divisor);
rx_plan_term *rx_term_remainder(rx_planner *planner, rx_plan_term *a, int64_t divisor);
/* Whether a + gap <= b. */
rx_plan_term *rx_term_precedes(rx_planner *planner, rx_plan_term *a, int64_t gap, rx_plan_term *b);

rx_index_sum rx_addends_of(const rx_plan_term *index);
int64_t rx_factor_of(const rx_plan_term *index, const rx_plan_term *addend);

/* ---- Ranges: range.c */

#define RX_ANY_INT64 ((rx_term_range){INT64_MIN, INT64_MAX})

/* Far enough from the ends of int64 that nothing wrapped, and that two may be added. */
static inline bool rx_range_is_bounded(rx_term_range range) {
    return range.least > INT64_MIN / 4 && range.most < INT64_MAX / 4;
}

static inline bool rx_range_within(rx_term_range inner, rx_term_range outer) {
    return outer.least <= inner.least && inner.most <= outer.most;
}

/* Of a + factor * b. RX_ANY_INT64 if that may overflow. */
rx_term_range rx_range_add_times(rx_term_range a, int64_t factor, rx_term_range b);
/* The values of an integer dtype that are int64s too. */
rx_term_range rx_range_of_dtype(rx_dtype dtype);
/* From its operands' ranges. */
rx_term_range rx_range_of_term(const rx_plan_term *term);

rx_lane_type rx_lane_type_of(rx_dtype dtype);
rx_dtype rx_dtype_of_lane(rx_lane_type type);

#endif
