#include "kernel/analysis/hull.h"

#include "arith/prove.h"
#include "kernel/analysis/as_dim.h"
#include "kernel/analysis/same.h"
#include "kernel/copy.h"

/* Ends are put into one another, so their text could double at each step. */
enum { LARGEST_END = 400, LARGEST_UNION = 100, MOST_LOADS = 8 };

static const rx_khull unbounded = {NULL, NULL};

static rx_khull point(const rx_kexpr *value) { return (rx_khull){value, value}; }
static bool is_point(rx_khull hull) { return hull.low && hull.low == hull.high; }

static bool fits(const rx_kexpr *expr, int *room) {
    if (--*room < 0 || expr->kind == RX_K_POISON) return false;
    for (uint32_t i = 0; i < expr->operands.count; i++) {
        if (!fits(rx_k_operand(expr, i), room)) return false;
    }
    return true;
}

static rx_khull limited_to(rx_khull hull, int nodes) {
    int low_room = nodes, high_room = nodes;
    return hull.low && fits(hull.low, &low_room) && fits(hull.high, &high_room) ? hull : unbounded;
}

static rx_khull limited(rx_khull hull) { return limited_to(hull, LARGEST_END); }

/* ---- Simplifying. arith/ knows no loads, so a variable stands in for each. */

typedef struct {
    rx_kbuilder *kb;
    const rx_kexpr *loads[MOST_LOADS];
    rx_symbol *vars[MOST_LOADS];
    uint32_t count;
} stand_ins;

static const rx_dim *stand_in(void *state, const rx_kexpr *load) {
    stand_ins *ins = state;
    uint32_t i = 0;
    while (i < ins->count && !rx_k_same(ins->loads[i], load)) i++;
    if (i == MOST_LOADS) return NULL;
    if (i == ins->count) {
        ins->loads[ins->count++] = load;
        ins->vars[i] = rx_k_new_var(ins->kb, load->buffer->name, load->dtype);
    }
    return rx_dim_symbol(ins->vars[i]);
}

static const rx_kexpr *simplified(rx_kbuilder *kb, const rx_kexpr *expr) {
    if (!expr->operands.count || expr->kind == RX_K_LOAD) return expr;
    stand_ins ins = {.kb = kb};
    const rx_dim *dim = rx_k_as_dim(kb->cx, expr, stand_in, &ins);
    if (!dim) return expr;
    const rx_kexpr *result = rx_k_from_dim(kb, rx_simplify(kb->cx, dim));
    if (!ins.count) return result;
    rx_kcopier copier = {.cx = kb->cx};
    for (uint32_t i = 0; i < ins.count; i++) rx_k_replace_var(&copier, ins.vars[i], ins.loads[i]);
    return rx_k_copy_expr(&copier, result);
}

static bool is_proven(rx_kbuilder *kb, const rx_kexpr *a, rx_dim_kind relation, const rx_kexpr *b) {
    return a->dim && b->dim && rx_prove(kb->cx, a->dim, relation, b->dim) == RX_PROVEN;
}

static const rx_kexpr *plus(rx_kbuilder *kb, const rx_kexpr *a, int64_t amount) {
    return rx_k_binary(kb, amount < 0 ? RX_DIM_SUB : RX_DIM_ADD, a,
                       rx_k_int(kb, amount < 0 ? -amount : amount, a->dtype));
}

/* ---- The rules */

static rx_khull end_by_end(rx_kbuilder *kb, rx_dim_kind op, rx_khull a, rx_khull b) {
    return (rx_khull){rx_k_binary(kb, op, a.low, b.low), rx_k_binary(kb, op, a.high, b.high)};
}

static rx_khull reversed(rx_khull hull) { return (rx_khull){hull.high, hull.low}; }

static rx_khull join(rx_kbuilder *kb, rx_khull a, rx_khull b) {
    if (!a.low || !b.low) return unbounded;
    return (rx_khull){rx_k_binary(kb, RX_DIM_MIN, a.low, b.low),
                      rx_k_binary(kb, RX_DIM_MAX, a.high, b.high)};
}

/* A product or a quotient. */
static rx_khull scaled(rx_kbuilder *kb, rx_dim_kind op, rx_khull a, const rx_kexpr *factor) {
    const rx_kexpr *zero = rx_k_int(kb, 0, factor->dtype);
    rx_khull ends = end_by_end(kb, op, a, point(factor));
    if (is_proven(kb, factor, RX_DIM_GE, zero)) return ends;
    if (is_proven(kb, factor, RX_DIM_LT, zero)) return reversed(ends);
    const rx_kexpr *keeps_order = rx_k_binary(kb, RX_DIM_GE, factor, zero);
    return limited((rx_khull){rx_k_select(kb, keeps_order, ends.low, ends.high),
                              rx_k_select(kb, keeps_order, ends.high, ends.low)});
}

static rx_khull remainders(rx_kbuilder *kb, rx_khull a, const rx_kexpr *divisor) {
    const rx_kexpr *zero = rx_k_int(kb, 0, divisor->dtype);
    if (!is_proven(kb, divisor, RX_DIM_GE, zero)) {
        const rx_kexpr *last = plus(kb, rx_k_abs(kb, divisor), -1);
        return limited((rx_khull){rx_k_negate(kb, last), last});
    }
    if (a.low && divisor->kind == RX_K_INT) {
        rx_khull quotient = end_by_end(kb, RX_DIM_FLOORDIV, a, point(divisor));
        if (is_proven(kb, quotient.low, RX_DIM_EQ, quotient.high)) {
            const rx_kexpr *taken = rx_k_binary(kb, RX_DIM_MUL, divisor, quotient.low);
            return limited(end_by_end(kb, RX_DIM_SUB, a, point(taken)));
        }
    }
    return (rx_khull){zero, plus(kb, divisor, -1)};
}

static rx_khull hull_of_binary(rx_khulls *known, const rx_kexpr *expr) {
    rx_kbuilder *kb = &known->kb;
    const rx_kexpr *left = rx_k_operand(expr, 0), *right = rx_k_operand(expr, 1);
    rx_khull a = rx_hull_of(known, left), b = rx_hull_of(known, right);
    bool divides = expr->op >= RX_DIM_DIV && expr->op <= RX_DIM_FLOORMOD;
    if (divides && is_point(b) && rx_k_is_int(b.low, 0)) return unbounded;
    if (is_point(a) && is_point(b))
        return point(a.low == left && b.low == right ? expr
                                                     : rx_k_binary(kb, expr->op, a.low, b.low));
    if (expr->op >= RX_DIM_EQ)
        return (rx_khull){rx_k_int(kb, 0, RX_BOOL), rx_k_int(kb, 1, RX_BOOL)};
    if (expr->op == RX_DIM_FLOORMOD && is_point(b)) return remainders(kb, a, b.low);
    if (!a.low || !b.low) return unbounded;
    if (expr->op == RX_DIM_MUL && is_point(a)) return scaled(kb, expr->op, b, a.low);
    if (expr->op == RX_DIM_MUL || divides)
        return is_point(b) ? scaled(kb, expr->op, a, b.low) : unbounded;
    return end_by_end(kb, expr->op, a, expr->op == RX_DIM_SUB ? reversed(b) : b);
}

/* An element is one value if the block's loops do not choose it. */
static rx_khull hull_of_load(rx_khulls *known, const rx_kexpr *load) {
    if (!rx_dtype_is_integer(load->dtype) || rx_map_get(&known->locals, load->buffer))
        return unbounded;
    const rx_kexpr **indices =
        RX_NEW_ARRAY(&known->kb.cx->scratch, const rx_kexpr *, load->operands.count);
    for (uint32_t i = 0; i < load->operands.count; i++) {
        rx_khull index = rx_hull_of(known, rx_k_operand(load, i));
        if (!is_point(index)) return unbounded;
        indices[i] = index.low;
    }
    return point(rx_k_load(&known->kb, load->buffer, indices));
}

static rx_khull hull_of_ramp(rx_khulls *known, const rx_kexpr *ramp) {
    rx_kbuilder *kb = &known->kb;
    const rx_kexpr *stride = rx_k_operand(ramp, 1), *lanes = rx_k_operand(ramp, 2);
    rx_khull base = rx_hull_of(known, rx_k_operand(ramp, 0));
    if (!base.low || stride->kind != RX_K_INT || lanes->kind != RX_K_INT) return unbounded;
    rx_khull steps = {rx_k_int(kb, 0, stride->dtype),
                      rx_k_binary(kb, RX_DIM_MUL, stride, plus(kb, lanes, -1))};
    return end_by_end(kb, RX_DIM_ADD, base, stride->integer > 0 ? steps : reversed(steps));
}

rx_khull rx_hull_of(rx_khulls *known, const rx_kexpr *index) {
    rx_kbuilder *kb = &known->kb;
    switch (index->kind) {
    case RX_K_INT: return point(index);
    case RX_K_VAR: {
        const rx_khull *bound = rx_map_get(&known->hulls, index->var);
        return bound ? *bound : point(index);
    }
    case RX_K_BINARY: return hull_of_binary(known, index);
    case RX_K_LOAD: return hull_of_load(known, index);
    case RX_K_RAMP: return hull_of_ramp(known, index);
    case RX_K_BROADCAST: return rx_hull_of(known, rx_k_operand(index, 0));
    case RX_K_SELECT:
        return join(kb, rx_hull_of(known, rx_k_operand(index, 2)),
                    rx_hull_of(known, rx_k_operand(index, 1)));
    case RX_K_CAST: {
        rx_khull inner = rx_hull_of(known, rx_k_operand(index, 0));
        if (!inner.low) return unbounded;
        const rx_kexpr *low = rx_k_cast(kb, index->dtype, inner.low);
        return (rx_khull){low, is_point(inner) ? low : rx_k_cast(kb, index->dtype, inner.high)};
    }
    default: return unbounded;
    }
}

void rx_hull_bind(rx_khulls *known, const rx_symbol *var, rx_khull hull) {
    rx_arena *scratch = &known->kb.cx->scratch;
    hull = limited(hull);
    rx_map_put(scratch, &known->hulls, var, RX_COPY(scratch, &hull, 1));
}

rx_khull rx_hull_of_range(rx_khulls *known, rx_krange range) {
    rx_khull first = rx_hull_of(known, range.min);
    if (rx_k_is_int(range.extent, 1) || !first.low) return first;
    const rx_kexpr *end = rx_k_binary(&known->kb, RX_DIM_ADD, range.extent, range.min);
    rx_khull last = rx_hull_of(known, plus(&known->kb, end, -1));
    return last.low ? (rx_khull){first.low, last.high} : unbounded;
}

rx_khull rx_hull_union(rx_khulls *known, rx_khull a, rx_khull b) {
    rx_kbuilder *kb = &known->kb;
    if (is_point(a) && is_point(b) && rx_k_same(a.low, b.low)) return point(simplified(kb, a.low));
    rx_khull both = limited_to(join(kb, a, b), LARGEST_UNION);
    if (!both.low) return unbounded;
    return (rx_khull){simplified(kb, both.low), simplified(kb, both.high)};
}

rx_krange rx_hull_range(rx_khulls *known, rx_khull hull, const rx_kexpr *extent) {
    rx_kbuilder *kb = &known->kb;
    if (hull.low && hull.low->height) hull = limited(hull);
    if (!hull.low) return rx_k_range(kb, extent);
    if (is_point(hull)) {
        if (!known->one || known->one->dtype != hull.low->dtype)
            known->one = rx_k_int(kb, 1, hull.low->dtype);
        return (rx_krange){hull.low, known->one};
    }
    extent = simplified(kb, rx_k_binary(kb, RX_DIM_SUB, plus(kb, hull.high, 1), hull.low));
    return (rx_krange){rx_k_is_int(extent, 1) ? hull.low : simplified(kb, hull.low), extent};
}
