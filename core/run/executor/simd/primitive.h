/* The executor's arithmetic: each operation is a loop over the lanes of a strip. A scalar is a
 * strip of one lane, and constants are folded by the same loops, so a meaning stands once. */
#ifndef RX_RUN_EXECUTOR_SIMD_PRIMITIVE_H
#define RX_RUN_EXECUTOR_SIMD_PRIMITIVE_H
#include <stdbool.h>

#include "run/executor/simd/vector.h"
#include "support/element.h"

/* What a lane holds. A narrower dtype is computed in the next of these, and wrapped or rounded by
 * further operations. A boolean is an RX_I32 that is 0 or 1. */
typedef enum { RX_I32, RX_U32, RX_I64, RX_U64, RX_F32, RX_F64, RX_LANE_TYPE_COUNT } rx_lane_type;

static inline bool rx_lane_is_real(rx_lane_type type) { return type >= RX_F32; }

static inline uint32_t rx_lane_bytes(rx_lane_type type) {
    return type == RX_I32 || type == RX_U32 || type == RX_F32 ? 4 : 8;
}

/* A float of fewer bits than its lane. Memory holds it encoded. */
static inline bool rx_is_narrow_real(rx_dtype dtype) {
    return rx_dtype_is_real(dtype) && rx_dtype_bits(dtype) < 32;
}

/* Operands have one type, which the result has too, unless a comment says otherwise. */
typedef enum {
    RX_P_ADD, /* integers wrap */
    RX_P_SUB,
    RX_P_MUL,
    RX_P_ADD_PRODUCT, /* a + b * c, rounded twice */
    RX_P_DIV,         /* integers truncate. Here and below, an integer divisor of 0 gives 0 */
    RX_P_MOD,
    RX_P_FLOORDIV, /* of integers */
    RX_P_FLOORMOD,
    RX_P_MIN, /* `a < b ? a : b`, which says what a NaN does */
    RX_P_MAX,
    RX_P_EQ, /* these three give a boolean */
    RX_P_LT,
    RX_P_LE,
    RX_P_AND,
    RX_P_OR,
    RX_P_XOR,
    RX_P_SHIFT_LEFT, /* by a count modulo the lane's width */
    RX_P_SHIFT_RIGHT,
    RX_P_POPCOUNT,
    RX_P_CLZ,
    RX_P_SELECT, /* `c ? a : b`, where c is a boolean */
    RX_P_COPY,   /* gives the same bits, as any type of that width */

    /* Casts, in the order of rx_lane_type. Some pairs of types have none, and take two. */
    RX_P_TO_I32,
    RX_P_TO_U32,
    RX_P_TO_I64,
    RX_P_TO_U64,
    RX_P_TO_F32,
    RX_P_TO_F64,
    /* Between a float and the RX_I32 bit pattern of the narrow float dtype that b holds. */
    RX_P_ENCODE,
    RX_P_DECODE,

    /* The C library's. All take RX_F64, and the commonest take RX_F32. */
    RX_P_EXP,
    RX_P_EXP2,
    RX_P_LOG,
    RX_P_LOG2,
    RX_P_LOG10,
    RX_P_LOG1P,
    RX_P_SQRT,
    RX_P_ERF,
    RX_P_SIN,
    RX_P_COS,
    RX_P_TAN,
    RX_P_ASIN,
    RX_P_ACOS,
    RX_P_ATAN,
    RX_P_SINH,
    RX_P_COSH,
    RX_P_TANH,
    RX_P_ASINH,
    RX_P_ACOSH,
    RX_P_ATANH,
    RX_P_FABS,
    RX_P_FLOOR,
    RX_P_CEIL,
    RX_P_TRUNC,
    RX_P_NEARBYINT,
    RX_P_ATAN2,
    RX_P_HYPOT,
    RX_P_COPYSIGN,
    RX_P_NEXTAFTER,
    RX_P_LDEXP,
    RX_P_FMOD,
    RX_P_POW,
    RX_PRIMITIVE_COUNT
} rx_primitive;

/* An operand. A uniform one is a single vector whose lanes are all the same, with a step of 0. */
typedef struct {
    const char *data;
    uint32_t step; /* in bytes, from one vector to the next */
} rx_lanes;

/* Reads and writes whole vectors, so up to 15 bytes past the last of `count` lanes, of which there
 * is at least one. Uniform operands give a uniform result. `out` may be an operand's data, if their
 * lanes are equally wide. Operands that it does not take are not read. */
typedef void (*rx_lane_loop)(char *out, const rx_lanes *a, const rx_lanes *b, const rx_lanes *c,
                             uint32_t count);

/* Work for 16 lanes. */
enum {
    RX_COST_VECTOR = 2,
    RX_COST_WIDE = 5,
    RX_COST_SCALAR = 12,
    RX_COST_DIVISION = 40,
    RX_COST_LIBRARY = 200
};

typedef struct {
    rx_lane_loop loop; /* NULL where the primitive does not take the type */
    uint32_t cost;     /* work for 16 lanes */
} rx_primitive_entry;

/* `type` is that of the first operand. */
rx_primitive_entry rx_find_primitive(rx_primitive primitive, rx_lane_type type);

/* Of RX_P_ENCODE or RX_P_DECODE, which depends on the format. */
uint32_t rx_cost_of_format(rx_dtype format, rx_lane_type type);

#endif
