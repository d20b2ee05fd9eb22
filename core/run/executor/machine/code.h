/* The instructions that a plan is made of. Inside a strip loop the machine works on a strip: a few
 * rows of one loop by many columns of another. An instruction that is `varying` does its work for
 * each lane of the strip, and any other does it once. Plain loops are the case of no strip. */
#ifndef RX_RUN_EXECUTOR_MACHINE_CODE_H
#define RX_RUN_EXECUTOR_MACHINE_CODE_H
#include "run/executor/plan/memory.h"
#include "run/executor/simd/fold.h"
#include "run/executor/simd/product.h"
#include "run/executor/simd/reduction.h"

/* A few registers of this many lanes stay in the first cache. A home is a little longer than the
 * widest lanes, so that homes fall in different sets of that cache. */
enum { RX_STRIP_LANES = 1024, RX_HOME_BYTES = RX_STRIP_LANES * 8 + 320, RX_MOST_NESTED = 16 };

typedef struct rx_register {
    rx_u64v uniform;
    rx_lanes lanes;  /* at `home`, or in a tensor after a contiguous load */
    char *home;      /* `uniform`, unless it is varying */
    uint32_t active; /* of a mask: the lanes that are set */
} rx_register;

static inline int64_t rx_register_index(const rx_register *uniform) {
    return (int64_t)uniform->uniform[0];
}

static inline void rx_set_register_index(rx_register *uniform, int64_t value) {
    uniform->uniform = rx_u64_splat((uint64_t)value);
}

typedef struct {
    const rx_register *index;
    uint64_t factor;
} rx_code_addend;

/* A sum of indices, which wraps. The first lane of a strip has the uniform addends, which include
 * the strip's own loops. Other lanes add their row and column times the strides. */
typedef struct {
    uint64_t constant, row_stride, column_stride;
    const rx_code_addend *addends; /* the uniform ones first */
    uint32_t uniform_count, count;
} rx_code_sum;

static inline uint64_t rx_first_lane_of(const rx_code_sum *sum) {
    uint64_t total = sum->constant;
    for (uint32_t i = 0; i < sum->uniform_count; i++)
        total += sum->addends[i].index->uniform[0] * sum->addends[i].factor;
    return total;
}

/* The loop variables of the source, innermost first. */
typedef struct rx_code_scope {
    const char *name;
    rx_code_sum value;
    const struct rx_code_scope *outer;
} rx_code_scope;

/* What a fault at an instruction needs to say. */
typedef struct {
    rx_span span;
    const rx_code_scope *scope;
    const char *buffer;
    int32_t axis, argument;
    const rx_kstmt *assertion;
} rx_code_site;

typedef struct {
    rx_plan_memory *memory;
    uint32_t size;      /* of an element */
    rx_code_sum offset; /* in elements */
    bool is_safe;       /* it stays within the memory, even in lanes that a mask leaves out */
} rx_code_access;

/* A loop with constant bounds that another stands in for. */
typedef struct {
    rx_register *counter;
    int64_t start, count;
    ptrdiff_t strides[3]; /* in a contraction: bytes for each of its accesses */
} rx_code_axis;

typedef struct {
    const rx_code_axis *items; /* outermost first */
    uint32_t count;
} rx_code_axes;

typedef enum { RX_COUNTS_PLAINLY, RX_COUNTS_ROWS, RX_COUNTS_COLUMNS } rx_code_role;

typedef struct {
    rx_code_role role;
    rx_register *counter;
    const rx_register *start, *end;
    uint32_t width; /* of a step */
    /* Where the last of these runs on through all of them, while the others stay at their start. */
    rx_code_axes merged;
    double least_work; /* of a step; 0 if the loop may be left early */
} rx_code_loop;

enum { RX_TOTAL, RX_LEFT_FACTOR, RX_RIGHT_FACTOR };

/* A matrix product:  total[rows, columns] += left[rows, depth] * right[depth, columns]
 * Or else a reduction, in which both operands may move along every axis. Its columns are one axis
 * of adjacent totals, and without a product its right operand is its left. */
typedef struct {
    const rx_product_loops *loops; /* NULL in a reduction */
    rx_primitive primitive;
    rx_code_access accesses[3];
    const rx_code_site *sites[3];
    rx_code_axes rows, depth, columns;
    uint32_t operations; /* for each product */
} rx_code_contraction;

/* What running it costs at least. */
double rx_contraction_work(const rx_code_contraction *contraction);

typedef enum {
    RX_DO_COMPUTE,       /* out = .compute(operands) */
    RX_DO_SUM,           /* out = .sum, in lanes of .size bytes */
    RX_DO_TEST,          /* out = whether .sum is at least 0; it fits lanes of .size bytes */
    RX_DO_CHECK_INDEX,   /* that 0 <= operands[0] < operands[1]; [2] is [0] in .size bytes */
    RX_DO_CHECK_NONZERO, /* that operands[0], of .size bytes, is not 0 */
    RX_DO_LOAD,          /* out = .access */
    RX_DO_STORE,         /* .access = operands[0], or if it varies maybe .compute(operands) */
    RX_DO_FOLD,          /* .access, one for each row, takes in operands[0] by .fold */
    RX_DO_SCAN,          /* as that, but operands[1] gets each total, and memory none */
    RX_DO_UPDATE,   /* .access, for each active lane in turn, takes in operands[0] by .update */
    RX_DO_CONTRACT, /* .contraction */
    RX_DO_MARK,     /* .count elements from .access count as written */
    RX_DO_FORGET,   /* none of .access's memory does */
    RX_DO_BRANCH,   /* to .target, unless operands[0] is .expected */
    RX_DO_MASK,     /* out = the lanes where it is; to .target if there is none */
    RX_DO_JUMP,     /* to .target */
    RX_DO_ENTER,    /* .loop; to .target if it has no iteration */
    RX_DO_REPEAT,   /* .loop; to .target if it has another */
    RX_DO_RETURN,   /* operands[0] */
    RX_DO_STOP,     /* the end of a stage */
    RX_DO_BASIC,    /* and on: as a scalar form, RX_DO_COMPUTE of a row of simd/basic.h */
} rx_instruction_kind;

typedef struct {
    rx_instruction_kind kind;
    bool is_varying, expected;
    uint8_t size;
    uint8_t scalar_form;      /* what rx_run_scalars does with it */
    uint32_t work, lane_work; /* the second for 16 lanes */
    int32_t target;           /* relative to this instruction */
    uint32_t operations;      /* of a store or fold, for each lane */
    rx_register *out;
    const rx_register *operands[3];
    const rx_register *mask; /* NULL for all lanes */
    union {
        rx_lane_loop compute;
        rx_fold_loop fold; /* NULL for rx_fold_weighted, whose weights are operands[2] */
        rx_update_loop update;
        size_t count;
    };
    union {
        const rx_code_sum *sum;
        const rx_code_access *access;
        const rx_code_loop *loop;
        const rx_code_contraction *contraction;
    };
    const rx_code_site *site;
} rx_instruction;

enum { RX_WORK_OF_SCALAR = 3 };

uint32_t rx_scalar_form(const rx_instruction *instruction);

/* A statement at the top of the kernel. Memory lives from its first stage to its last. */
typedef struct {
    uint32_t first_instruction;
    rx_plan_memory *allocated, *freed;
} rx_code_stage;

typedef struct {
    const rx_instruction *instructions;
    const rx_code_stage *stages;
    uint32_t instruction_count, stage_count;
    double likely_work;
} rx_kernel_code;

#endif
