#include "arith/checked.h"
#include "run/executor/plan/nest.h"

/* A smaller nest runs under masks sooner than it is planned again. A test that stays open for more
 * values of a variable, as along a diagonal, would need too many parts. */
enum { LEAST_WEIGHT = 1024, MOST_OPEN_VALUES = 4 };

typedef struct {
    rx_plan_walker walker;
    const rx_loop_nest *nest;
    const rx_plan_step *loop; /* NULL until a cut is found */
    int64_t cut;
    double open_share;
} cut_search;

/* The parts run one after another, which moves the loop outside those that are not parallel. */
static bool may_cut(const rx_loop_nest *nest, uint32_t level) {
    for (uint32_t i = 0; i < level && !nest->is_parallel[level]; i++)
        if (!nest->is_parallel[i]) return false;
    return rx_trip_count(nest->loops[level]) > 1 &&
           (!level || rx_term_is_pure(nest->loops[0]->start)) &&
           (!level || rx_term_is_pure(nest->loops[0]->end));
}

static int64_t clamp(int64_t value, const rx_plan_step *loop) {
    int64_t start = loop->start->constant, end = loop->end->constant;
    return value < start ? start : value > end ? end : value;
}

/* The test is `factor * v + rest >= 0`. It is open for `v` from `first` up to `last`, and has one
 * answer before those and the other after. */
static void consider(cut_search *search, const rx_plan_step *loop, int64_t factor,
                     rx_term_range rest) {
    int64_t first =
        factor > 0 ? -rx_floor_div(rest.most, factor) : rx_floor_div(rest.least, -factor) + 1;
    int64_t last =
        factor > 0 ? -rx_floor_div(rest.least, factor) : rx_floor_div(rest.most, -factor) + 1;
    first = clamp(first, loop), last = clamp(last, loop);
    int64_t start = loop->start->constant, end = loop->end->constant;
    double open_share = (double)(last - first) / (double)(end - start);
    int64_t cut = first > start ? first : last < end ? last : start + 1;
    if (last <= start || first >= end || last - first > MOST_OPEN_VALUES || cut <= start ||
        cut >= end || (search->loop && open_share >= search->open_share))
        return;
    search->loop = loop;
    search->cut = cut;
    search->open_share = open_share;
}

static void consider_test(cut_search *search, rx_plan_term *index) {
    const rx_loop_nest *nest = search->nest;
    for (uint32_t i = 0; i < nest->depth && rx_range_is_bounded(index->range); i++) {
        rx_plan_term *variable = nest->loops[i]->variable;
        int64_t factor = rx_factor_of(index, variable);
        if (!factor || factor == INT64_MIN || !may_cut(nest, i)) continue;
        rx_term_range rest =
            rx_term_add_times(search->walker.planner, index, -factor, variable)->range;
        if (rx_range_is_bounded(rest)) consider(search, nest->loops[i], factor, rest);
    }
}

/* The lesser or greater of two indices is a test as well, and so is a quotient with two values, as
 * in `(i + 3) % n`. */
static bool find_test(rx_plan_walker *walker, rx_plan_term *term) {
    cut_search *search = (cut_search *)walker;
    if (search->loop || !(term->variables & search->nest->variables)) return false;
    if (term->kind == RX_TERM_TEST) consider_test(search, term->operands[0]);
    if ((rx_term_applies(term, RX_P_MIN) || rx_term_applies(term, RX_P_MAX)) &&
        term->type == RX_I64 && rx_term_is_pure(term))
        consider_test(search,
                      rx_term_add_times(walker->planner, term->operands[0], -1, term->operands[1]));
    if (rx_term_is_quotient(term) && rx_range_is_bounded(term->operands[0]->range) &&
        term->range.least + 1 == term->range.most)
        consider_test(search,
                      rx_term_add_constant(walker->planner, term->operands[0],
                                           -term->range.most * term->operands[1]->constant));
    return true;
}

static void add_part(rx_planner *planner, rx_plan_steps *out, const rx_plan_step *step,
                     const rx_plan_step *loop, int64_t start, int64_t end) {
    if (step == loop) {
        rx_add_loop_part(planner, out, loop, start, end);
        return;
    }
    rx_plan_step draft = *step;
    draft.body = (rx_plan_steps){0};
    add_part(planner, &draft.body, step->body.items[0], loop, start, end);
    rx_add_step(planner, out, draft);
}

bool rx_partition_nest(rx_planner *planner, const rx_loop_nest *nest, rx_plan_steps *parts) {
    const rx_plan_step *outermost = nest->loops[0];
    if (outermost->weight < LEAST_WEIGHT) return false;
    cut_search search = {{planner, NULL, find_test}, .nest = nest};
    rx_walk_steps(&search.walker, outermost->body);
    if (!search.loop) return false;
    add_part(planner, parts, outermost, search.loop, search.loop->start->constant, search.cut);
    add_part(planner, parts, outermost, search.loop, search.cut, search.loop->end->constant);
    return true;
}
