#include "arith/assume.h"

#include "arith/node.h"

static const rx_dim *moved(rx_context *cx, const rx_dim *dim, rx_dim_kind direction) {
    const rx_dim *result = rx_dim_binary(cx, direction, dim, rx_dim_typed_int(cx, 1, dim->dtype));
    return result->kind == RX_DIM_FAULT ? NULL : result;
}

const rx_assumptions *rx_assume_index(rx_context *cx, rx_arena *arena, const rx_assumptions *outer,
                                      rx_symbol *index, const rx_dim *begin, const rx_dim *end) {
    rx_interval interval = {begin->kind == RX_DIM_FAULT ? NULL : begin, moved(cx, end, RX_DIM_SUB)};
    rx_assumptions inner = {outer, rx_dim_symbol(index), interval, true};
    return RX_COPY(arena, &inner, 1);
}

static rx_dim_kind negated(rx_dim_kind relation) {
    static const uint8_t opposites[] = {RX_DIM_NE, RX_DIM_EQ, RX_DIM_GE,
                                        RX_DIM_GT, RX_DIM_LE, RX_DIM_LT};
    return opposites[relation - RX_DIM_EQ];
}

static const rx_assumptions *assume_comparison(rx_context *cx, rx_arena *arena,
                                               const rx_assumptions *outer, const rx_dim *a,
                                               rx_dim_kind relation, const rx_dim *b) {
    if (!rx_dtype_is_index(a->dtype) || relation == RX_DIM_NE) return outer;
    rx_assumptions inner = {.outer = outer, .subject = a};
    if (relation != RX_DIM_GT && relation != RX_DIM_GE)
        inner.interval.high = relation == RX_DIM_LT ? moved(cx, b, RX_DIM_SUB) : b;
    if (relation != RX_DIM_LT && relation != RX_DIM_LE)
        inner.interval.low = relation == RX_DIM_GT ? moved(cx, b, RX_DIM_ADD) : b;
    return RX_COPY(arena, &inner, 1);
}

const rx_assumptions *rx_assume(rx_context *cx, rx_arena *arena, const rx_assumptions *outer,
                                const rx_dim *condition, bool holds) {
    const rx_dim *const *operands = condition->operands;
    if (condition->kind == RX_DIM_NOT) return rx_assume(cx, arena, outer, operands[0], !holds);
    if (condition->kind == (holds ? RX_DIM_AND : RX_DIM_OR))
        return rx_assume(cx, arena, rx_assume(cx, arena, outer, operands[0], holds), operands[1],
                         holds);
    if (!rx_dim_kind_compares(condition->kind)) return outer;
    rx_dim_kind relation = holds ? condition->kind : negated(condition->kind);
    return assume_comparison(cx, arena, outer, operands[0], relation, operands[1]);
}
