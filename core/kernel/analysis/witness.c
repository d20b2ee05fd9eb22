#include "kernel/analysis/witness.h"

#include "arith/prove.h"

/* One search may spend this many steps, each a node that is evaluated. */
enum { STEPS_PER_SEARCH = 400000, DEEPEST_SEARCH = 512, STEPS_PER_PROOF = 500 };

static void require(rx_krounds *rounds, const rx_dim *condition) {
    if (!rx_dim_is(condition, 1))
        RX_PUSH(&rounds->walk->cx->scratch, rounds->conditions, condition);
}

static bool add_loop(rx_krounds *rounds, const rx_kfact *fact) {
    rx_kwalk *walk = rounds->walk;
    rx_kfact loop = {.var = fact->var,
                     .begin = rx_k_resolve(walk, fact->begin),
                     .end = rx_k_resolve(walk, fact->end)};
    if (!loop.begin || !loop.end) return false;
    rx_kknown *binding = rx_k_bind_loop(walk, &loop);
    RX_PUSH(&walk->cx->scratch, rounds->loops,
            (rx_kround_loop){loop.var, loop.begin, loop.end, .binding = binding});
    if (!loop.begin->has_symbols && !loop.end->has_symbols)
        return rx_prove(walk->cx, loop.begin, RX_DIM_LT, loop.end) == RX_PROVEN;
    require(rounds, rx_dim_binary(walk->cx, RX_DIM_LE, loop.begin, binding->value));
    require(rounds, rx_dim_binary(walk->cx, RX_DIM_LT, binding->value, loop.end));
    return true;
}

bool rx_k_list_rounds(rx_krounds *rounds, const rx_kfact *facts) {
    rx_context *cx = rounds->walk->cx;
    RX_VEC(const rx_kfact *) inward = {0};
    for (; facts; facts = facts->outer) {
        if (facts->kind == RX_FACT_UNKNOWN || (*rounds->steps -= 16) < 0) return false;
        if (facts->kind == RX_FACT_LOOP && facts->may_stop_early) return false;
        RX_PUSH(&cx->scratch, inward, facts);
    }
    while (inward.count--) {
        const rx_kfact *fact = inward.items[inward.count];
        const rx_dim *condition = rx_k_resolve(rounds->walk, fact->condition);
        if (fact->kind == RX_FACT_LOOP ? !add_loop(rounds, fact) : !condition) return false;
        if (condition) require(rounds, fact->holds ? condition : rx_dim_not(cx, condition));
    }
    return true;
}

/* ---- The search halves the box of the loop variables until every condition is settled in it. */

typedef struct {
    rx_krounds *rounds;
    const rx_dim *goal;
    int64_t steps;
} search;

static rx_kvalues evaluate(search *s, const rx_dim *dim) {
    s->steps -= dim->size;
    return rx_evaluate_box(&s->rounds->walk->bindings, dim);
}

static double width_of(rx_kvalues values) { return (double)values.high - (double)values.low; }

/* The innermost part of an unsettled condition that is unsettled itself. */
static const rx_dim *unsettled_part(search *s, const rx_dim *condition) {
    while (condition->kind >= RX_DIM_AND && condition->kind <= RX_DIM_NOT) {
        bool is_first =
            condition->kind == RX_DIM_NOT || width_of(evaluate(s, condition->operands[0]));
        condition = condition->operands[is_first ? 0 : 1];
    }
    return condition;
}

static double vagueness_of(search *s, const rx_dim *condition) {
    if (condition->kind < RX_DIM_EQ || condition->kind > RX_DIM_GE)
        return width_of(evaluate(s, condition));
    return width_of(evaluate(s, condition->operands[0])) +
           width_of(evaluate(s, condition->operands[1]));
}

static bool mentions(const rx_dim *dim, const rx_symbol *var) {
    if (!dim || !dim->has_symbols) return false;
    if (dim->kind == RX_DIM_SYMBOL) return dim->symbol == var;
    return mentions(dim->operands[0], var) || mentions(dim->operands[1], var) ||
           mentions(dim->operands[2], var);
}

/* The variable whose value would say most about `condition`, or NULL if each is down to one. */
static rx_kvalues *side_to_halve(search *s, const rx_dim *condition) {
    rx_kvalues *best = NULL;
    double least = 0;
    for (uint32_t i = 0; i < s->rounds->loops.count; i++) {
        const rx_kround_loop *loop = &s->rounds->loops.items[i];
        rx_kvalues *side = &loop->binding->values, whole = *side;
        s->steps -= condition->size;
        if (whole.low == whole.high || !mentions(condition, loop->var)) continue;
        side->low = whole.high;
        double vagueness = vagueness_of(s, condition);
        *side = whole;
        if (best && vagueness >= least) continue;
        best = side;
        least = vagueness;
    }
    return best;
}

static rx_ksearch search_box(search *s, int depth) {
    rx_krounds *rounds = s->rounds;
    if (s->steps < 0 || depth == DEEPEST_SEARCH) return RX_SEARCH_GAVE_UP;
    const rx_dim *unsettled = NULL;
    for (uint32_t i = 0; i <= rounds->conditions.count; i++) {
        const rx_dim *condition = i ? rounds->conditions.items[i - 1] : s->goal;
        rx_kvalues truth = evaluate(s, condition);
        if (!truth.high) return RX_NO_ROUND;
        if (!truth.low && !unsettled) unsettled = condition;
    }
    if (!unsettled) {
        for (uint32_t i = 0; i < rounds->loops.count; i++)
            rounds->loops.items[i].witness = rounds->loops.items[i].binding->values.low;
        return RX_ROUND_FOUND;
    }
    rx_kvalues *side = side_to_halve(s, unsettled_part(s, unsettled));
    if (!side) return RX_SEARCH_GAVE_UP;
    rx_kvalues whole = *side;
    int64_t middle = whole.low + (int64_t)(((uint64_t)whole.high - (uint64_t)whole.low) / 2);
    *side = (rx_kvalues){whole.low, middle};
    rx_ksearch result = search_box(s, depth + 1);
    if (result != RX_ROUND_FOUND) {
        *side = (rx_kvalues){middle + 1, whole.high};
        rx_ksearch upper = search_box(s, depth + 1);
        if (upper != RX_NO_ROUND) result = upper;
    }
    *side = whole;
    return result;
}

rx_ksearch rx_k_find_round(rx_krounds *rounds, const rx_dim *goal) {
    int64_t allowed = *rounds->steps < STEPS_PER_SEARCH ? *rounds->steps : STEPS_PER_SEARCH;
    search s = {rounds, goal, allowed};
    rx_ksearch result = search_box(&s, 0);
    *rounds->steps -= allowed - s.steps;
    return result;
}

int64_t rx_k_extreme(rx_krounds *rounds, const rx_dim *index, bool is_largest) {
    rx_context *cx = rounds->walk->cx;
    rx_kvalues values = rx_evaluate_box(&rounds->walk->bindings, index);
    /* The bound itself is tried first, as it is usually reached. */
    for (bool is_first = true; values.low < values.high; is_first = false) {
        uint64_t inward = is_first ? 0 : ((uint64_t)values.high - (uint64_t)values.low) / 2;
        int64_t tried = is_largest ? values.high - (int64_t)inward : values.low + (int64_t)inward;
        rx_ksearch result =
            rx_k_find_round(rounds, rx_dim_binary(cx, is_largest ? RX_DIM_GE : RX_DIM_LE, index,
                                                  rx_dim_int(cx, tried)));
        if (result == RX_SEARCH_GAVE_UP) break;
        if (is_largest == (result == RX_ROUND_FOUND))
            values.low = tried + (result == RX_NO_ROUND);
        else
            values.high = tried - (result == RX_NO_ROUND);
    }
    return is_largest ? values.high : values.low;
}

/* ---- From one size to all */

static const rx_dim *general_value(void *state, const rx_dim *symbol) {
    const rx_krounds *rounds = state;
    for (uint32_t i = 0; i < rounds->loops.count; i++) {
        const rx_kround_loop *loop = &rounds->loops.items[i];
        if (loop->var == symbol->symbol && loop->general) return loop->general;
    }
    return symbol;
}

const rx_dim *rx_k_in_general_round(rx_krounds *rounds, const rx_dim *dim) {
    *rounds->steps -= (int64_t)dim->size * rounds->loops.count;
    return rx_dim_substitute(rounds->walk->cx, dim, general_value, rounds);
}

static bool is_proven(rx_context *cx, const rx_assumptions *assumed, const rx_dim *condition,
                      bool holds) {
    const rx_dim *const *parts = condition->operands;
    if (rx_dim_is_int(condition)) return condition->integer == holds;
    if (condition->kind == RX_DIM_NOT) return is_proven(cx, assumed, parts[0], !holds);
    if (condition->kind == (holds ? RX_DIM_AND : RX_DIM_OR))
        return is_proven(cx, assumed, parts[0], holds) && is_proven(cx, assumed, parts[1], holds);
    if (condition->kind == RX_DIM_AND || condition->kind == RX_DIM_OR)
        return is_proven(cx, assumed, parts[0], holds) || is_proven(cx, assumed, parts[1], holds);
    return condition->kind >= RX_DIM_EQ && condition->kind <= RX_DIM_GE &&
           rx_prove_assuming(cx, assumed, parts[0], condition->kind, parts[1]) ==
               (holds ? RX_PROVEN : RX_REFUTED);
}

/* The box is down to the round that was found, as far as the loops around this one go. */
static const rx_dim *from_nearer_end(rx_krounds *rounds, const rx_kround_loop *loop) {
    rx_context *cx = rounds->walk->cx;
    int64_t begin = rx_evaluate_box(&rounds->walk->bindings, loop->begin).low;
    int64_t end = rx_evaluate_box(&rounds->walk->bindings, loop->end).low;
    uint64_t behind = (uint64_t)loop->witness - (uint64_t)begin;
    uint64_t ahead = (uint64_t)end - (uint64_t)loop->witness;
    bool is_early = behind < ahead;
    const rx_dim *value =
        rx_dim_binary(cx, is_early ? RX_DIM_ADD : RX_DIM_SUB,
                      rx_k_in_general_round(rounds, is_early ? loop->begin : loop->end),
                      rx_dim_typed_int(cx, (int64_t)(is_early ? behind : ahead), loop->var->dtype));
    return rx_simplify(cx, value);
}

/* That an access runs at all says something of the sizes: each loop has a round that gets there. */
static const rx_assumptions *with_some_round(rx_krounds *rounds, const rx_assumptions *assumed) {
    rx_context *cx = rounds->walk->cx;
    const rx_assumptions *result = assumed;
    for (uint32_t i = 0; assumed && i<rounds->loops.count && * rounds->steps> 0; i++) {
        rx_interval range = rx_bounds(cx, assumed, rounds->loops.items[i].binding->value);
        *rounds->steps -= STEPS_PER_PROOF;
        if (range.low && range.high)
            result = rx_assume(cx, &cx->scratch, result,
                               rx_dim_binary(cx, RX_DIM_LE, range.low, range.high), true);
    }
    return result;
}

bool rx_k_generalize(rx_krounds *rounds, const rx_assumptions *assumed, const rx_dim *goal) {
    rx_context *cx = rounds->walk->cx;
    rx_kround_loop *loops = rounds->loops.items;
    bool *moves = RX_NEW_ARRAY(&cx->scratch, bool, rounds->loops.count);
    for (uint32_t i = rounds->loops.count; i--;) {
        moves[i] = mentions(goal, loops[i].var);
        for (uint32_t j = i + 1; j < rounds->loops.count; j++)
            moves[i] |= moves[j] && (mentions(loops[j].begin, loops[i].var) ||
                                     mentions(loops[j].end, loops[i].var));
        *rounds->steps -= rounds->loops.count;
    }
    for (uint32_t i = 0; i < rounds->loops.count; i++) {
        loops[i].general = moves[i] ? from_nearer_end(rounds, &loops[i]) : NULL;
        loops[i].binding->values = (rx_kvalues){loops[i].witness, loops[i].witness};
    }
    assumed = with_some_round(rounds, assumed);
    for (uint32_t i = 0; i <= rounds->conditions.count; i++) {
        const rx_dim *condition = i ? rounds->conditions.items[i - 1] : goal;
        const rx_dim *moved = rx_k_in_general_round(rounds, condition);
        if (i && moved == condition) continue;
        if ((*rounds->steps -= STEPS_PER_PROOF) < 0 || !is_proven(cx, assumed, moved, true))
            return false;
    }
    return true;
}
