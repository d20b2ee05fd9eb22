#include "kernel/analysis/box.h"

#include "arith/checked.h"

static const rx_kvalues anything = {INT64_MIN, INT64_MAX};

static int64_t lesser(int64_t a, int64_t b) { return a < b ? a : b; }
static int64_t greater(int64_t a, int64_t b) { return a < b ? b : a; }
static rx_kvalues truth(bool always, bool sometimes) { return (rx_kvalues){always, sometimes}; }

static bool apply(rx_dim_kind op, int64_t a, int64_t b, int64_t *result) {
    if (op == RX_DIM_MUL) return rx_mul_fits(a, b, result);
    if (a == INT64_MIN) return false;
    *result = op == RX_DIM_DIV ? a / b : rx_floor_div(a, b);
    return true;
}

/* A product or a quotient has its extremes in the corners. */
static rx_kvalues by_corners(rx_dim_kind op, rx_kvalues a, rx_kvalues b) {
    if (op != RX_DIM_MUL && b.low <= 0 && b.high >= 0) return anything;
    rx_kvalues result = {INT64_MAX, INT64_MIN};
    for (int corner = b.low == b.high ? 2 : 4; corner--;) {
        int64_t value;
        if (!apply(op, corner & 1 ? a.low : a.high, corner & 2 ? b.low : b.high, &value))
            return anything;
        result = (rx_kvalues){lesser(result.low, value), greater(result.high, value)};
    }
    return result;
}

static rx_kvalues remainders(rx_kvalues a, rx_kvalues b) {
    if (b.low <= 0 && b.high >= 0) return anything;
    rx_kvalues quotient = by_corners(RX_DIM_FLOORDIV, a, b);
    if (b.low == b.high && quotient.low == quotient.high)
        return (rx_kvalues){rx_floor_mod(a.low, b.low), rx_floor_mod(a.high, b.low)};
    return b.low > 0 ? (rx_kvalues){0, b.high - 1} : (rx_kvalues){b.low + 1, 0};
}

static rx_kvalues negation(rx_kvalues a) { return truth(!a.high, !a.low); }

static rx_kvalues equality(rx_kvalues a, rx_kvalues b) {
    return truth(a.low == b.high && a.high == b.low, a.low <= b.high && b.low <= a.high);
}

static rx_kvalues of_binary(rx_dim_kind op, rx_kvalues a, rx_kvalues b) {
    rx_kvalues sum;
    switch (op) {
    case RX_DIM_ADD:
        return rx_add_fits(a.low, b.low, &sum.low) && rx_add_fits(a.high, b.high, &sum.high)
                   ? sum
                   : anything;
    case RX_DIM_SUB:
        return rx_sub_fits(a.low, b.high, &sum.low) && rx_sub_fits(a.high, b.low, &sum.high)
                   ? sum
                   : anything;
    case RX_DIM_FLOORMOD: return remainders(a, b);
    case RX_DIM_MIN:
    case RX_DIM_AND: return (rx_kvalues){lesser(a.low, b.low), lesser(a.high, b.high)};
    case RX_DIM_MAX:
    case RX_DIM_OR: return (rx_kvalues){greater(a.low, b.low), greater(a.high, b.high)};
    case RX_DIM_EQ: return equality(a, b);
    case RX_DIM_NE: return negation(equality(a, b));
    case RX_DIM_LT: return truth(a.high < b.low, a.low < b.high);
    case RX_DIM_LE: return truth(a.high <= b.low, a.low <= b.high);
    case RX_DIM_GT: return truth(b.high < a.low, b.low < a.high);
    case RX_DIM_GE: return truth(b.high <= a.low, b.low <= a.high);
    default: return by_corners(op, a, b);
    }
}

static rx_kvalues of_choice(const rx_map *known, const rx_dim *choice) {
    rx_kvalues condition = rx_evaluate_box(known, choice->operands[0]);
    if (condition.low == condition.high)
        return rx_evaluate_box(known, choice->operands[condition.low ? 1 : 2]);
    rx_kvalues a = rx_evaluate_box(known, choice->operands[1]);
    rx_kvalues b = rx_evaluate_box(known, choice->operands[2]);
    return (rx_kvalues){lesser(a.low, b.low), greater(a.high, b.high)};
}

static rx_kvalues unwrapped(const rx_map *known, const rx_dim *dim) {
    switch (dim->kind) {
    case RX_DIM_SYMBOL: {
        const rx_kknown *binding = rx_map_get(known, dim->symbol);
        return binding ? binding->values : anything;
    }
    case RX_DIM_NOT: return negation(rx_evaluate_box(known, dim->operands[0]));
    case RX_DIM_CAST: return rx_evaluate_box(known, dim->operands[0]);
    case RX_DIM_SELECT:
    case RX_DIM_IF_THEN_ELSE: return of_choice(known, dim);
    case RX_DIM_FLOAT:
    case RX_DIM_INTRINSIC:
    case RX_DIM_FAULT: return anything;
    default:
        return of_binary(dim->kind, rx_evaluate_box(known, dim->operands[0]),
                         rx_evaluate_box(known, dim->operands[1]));
    }
}

rx_kvalues rx_evaluate_box(const rx_map *known, const rx_dim *dim) {
    if (dim->kind == RX_DIM_INT) return (rx_kvalues){dim->integer, dim->integer};
    rx_kvalues values = unwrapped(known, dim);
    if (dim->dtype == RX_INT64) return values;
    if (dim->dtype == RX_BOOL) return values.low >= 0 && values.high <= 1 ? values : truth(0, 1);
    bool is_signed = rx_dtype_kind_of(dim->dtype) == RX_KIND_INT;
    uint32_t bits = rx_dtype_bits(dim->dtype) - is_signed;
    int64_t largest = bits < 63 ? ((int64_t)1 << bits) - 1 : INT64_MAX;
    return values.high <= largest && values.low >= (is_signed ? -largest - 1 : 0) ? values
                                                                                  : anything;
}
