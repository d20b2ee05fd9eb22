/* Tries each loop as the columns and each other as the rows, and takes the pair that an estimate of
 * the cycles for one iteration favours. Loops that are not parallel keep their order, so a sum of
 * floats is added up as it was written. */
#include "run/executor/plan/strips.h"

#include "arith/checked.h"

/* Each term may need a register with a home of its own. */
enum { MOST_TERMS = 2000, GUESSED_COUNT = 64, CACHE_LINE_ELEMENTS = 16 };

enum {
    CYCLES_PER_INSTRUCTION = 35,
    CYCLES_PER_SCALAR = 12,
    CYCLES_PER_ROW = 10,
    CYCLES_OF_LATENCY = 3,
    CYCLES_OF_CHAIN = 5 /* of a fold whose rows cannot share a vector */
};

/* An index that the body computes, by its factor for each loop. */
typedef struct {
    int64_t factors[RX_MOST_NESTED];
    bool is_offset;
} index_use;

/* An instruction of the body, and its cycles for each lane if it varies. */
typedef struct {
    uint64_t variables;
    float cycles;
} term_use;

typedef struct {
    rx_plan_walker walker;
    const rx_loop_nest *nest;
    RX_VEC(index_use) uses;
    RX_VEC(term_use) terms;
} body_survey;

/* Merged loops, by their levels in the nest, innermost first. */
typedef struct {
    uint8_t levels[RX_MOST_NESTED];
    uint32_t count, members; /* the second is a bit for each level */
    uint64_t variables;
    int64_t iterations; /* -1 if it is not a constant */
} loop_group;

typedef struct {
    loop_group rows, columns; /* the first may be empty */
    uint32_t height, width;
    float cost;
} strip_shape;

static void note_index(body_survey *survey, const rx_plan_term *index, bool is_offset) {
    const rx_loop_nest *nest = survey->nest;
    if (!index || !(index->variables & nest->variables) || (index->kind > RX_TERM_SUM)) return;
    RX_PUSH(survey->walker.planner->scratch, survey->uses, (index_use){.is_offset = is_offset});
    for (uint32_t i = 0; i < nest->depth; i++)
        RX_LAST(survey->uses).factors[i] = rx_factor_of(index, nest->loops[i]->variable);
}

/* A store's offset is met again as a term, so it weighs twice as much as a load's. */
static void survey_step(rx_plan_walker *walker, const rx_plan_step *step) {
    if (step->kind == RX_STEP_STORE)
        note_index((body_survey *)walker, step->target->operands[0], true);
    if (step->kind != RX_STEP_LOOP) note_index((body_survey *)walker, step->value, false);
}

static float cycles_of(const rx_loop_nest *nest, const rx_plan_term *term) {
    const float cycles_per_work = 4, cycles_of_gather = 3;
    if (term->kind == RX_TERM_ELEMENT) return rx_is_affine_in(nest, term) ? 0 : cycles_of_gather;
    if (term->kind != RX_TERM_OPERATION) return 1;
    return cycles_per_work / 16 *
           (float)rx_find_primitive(term->primitive, term->operands[0]->type).cost;
}

static bool survey_term(rx_plan_walker *walker, rx_plan_term *term) {
    body_survey *survey = (body_survey *)walker;
    if (term->kind > RX_TERM_SUM)
        RX_PUSH(walker->planner->scratch, survey->terms,
                (term_use){term->variables, cycles_of(survey->nest, term)});
    for (uint32_t i = 0; term->kind != RX_TERM_SUM && i < term->count; i++)
        if (rx_term_needs_operand(term, i))
            note_index(survey, term->operands[i], term->kind == RX_TERM_ELEMENT && i == 0);
    return true;
}

static bool continues(const body_survey *survey, const loop_group *group, uint32_t level) {
    for (uint32_t i = 0; i < survey->uses.count; i++) {
        const int64_t *factors = survey->uses.items[i].factors;
        if ((uint64_t)factors[level] != (uint64_t)factors[group->levels[0]] * group->iterations)
            return false;
    }
    return true;
}

static bool try_merging(const body_survey *survey, loop_group *group, uint32_t level) {
    int64_t count = rx_trip_count(survey->nest->loops[level]), product;
    if (group->iterations < 0 || count < 0 || !rx_mul_fits(group->iterations, count, &product) ||
        product > INT64_MAX / 4 || !continues(survey, group, level))
        return false;
    group->levels[group->count++] = (uint8_t)level;
    group->members |= 1U << level;
    group->variables |= survey->nest->loops[level]->variable->variables;
    group->iterations = product;
    return true;
}

/* A parallel loop takes in any other that is not `taken`, and a serial one those just outside it.
 */
static loop_group group_from(const body_survey *survey, uint32_t inner, uint32_t taken) {
    const rx_loop_nest *nest = survey->nest;
    loop_group group = {{(uint8_t)inner},
                        1,
                        1U << inner,
                        nest->loops[inner]->variable->variables,
                        rx_trip_count(nest->loops[inner])};
    if (!rx_range_is_bounded(nest->loops[inner]->variable->range)) return group;
    if (!nest->is_parallel[inner]) {
        for (uint32_t level = inner; level--;)
            if (!nest->is_parallel[level] && !try_merging(survey, &group, level)) break;
        return group;
    }
    for (uint32_t level = nest->depth; level--;)
        if (nest->is_parallel[level] && !((taken | group.members) >> level & 1) &&
            try_merging(survey, &group, level))
            level = nest->depth;
    return group;
}

static uint32_t at_most(const loop_group *group, uint32_t most) {
    return group->iterations < 0 || group->iterations > most ? most : (uint32_t)group->iterations;
}

/* The lanes of a step along a group, on average. */
static float typical(const loop_group *group, uint32_t width) {
    if (group->iterations < 0) return (float)(width < GUESSED_COUNT ? width : GUESSED_COUNT);
    int64_t steps = (group->iterations - 1) / width + 1;
    return (float)group->iterations / (float)steps;
}

/* Lanes far apart waste most of each line of the cache, unless the rows use the rest, or there are
 * so few of them that the lines stay until a serial loop comes to it. */
static float cost_of_stride(const body_survey *survey, const index_use *use,
                            const strip_shape *shape, int64_t across, int64_t down) {
    if (down == 1 && shape->height >= CACHE_LINE_ELEMENTS / 2) return 0.6F;
    if (across < CACHE_LINE_ELEMENTS && across > -CACHE_LINE_ELEMENTS) return 0.8F;
    for (uint32_t level = 0; level < survey->nest->depth; level++)
        if (!survey->nest->is_parallel[level] && use->factors[level] == 1 &&
            shape->width * shape->height <= RX_STRIP_LANES / 4)
            return 1.5F;
    return 4;
}

static float cost_of_use(const body_survey *survey, const index_use *use, const strip_shape *shape,
                         float width) {
    int64_t across = use->factors[shape->columns.levels[0]];
    int64_t down = shape->height > 1 ? use->factors[shape->rows.levels[0]] : 0;
    if (!across && !down) return 0;
    bool is_one_row = shape->height == 1 || (uint64_t)down == (uint64_t)across * shape->width;
    float rows = is_one_row ? 0 : CYCLES_PER_ROW / width;
    if (!use->is_offset) return 0.5F + rows;
    if (across == 1 && is_one_row) return 0.05F;
    if (across == 1 || across == 0) return 0.3F + rows;
    return cost_of_stride(survey, use, shape, across, down) + rows;
}

static float cost_of(const body_survey *survey, const strip_shape *shape) {
    float width = typical(&shape->columns, shape->width);
    float height = shape->height > 1 ? typical(&shape->rows, shape->height) : 1;
    float per_strip = CYCLES_PER_INSTRUCTION, cost = 0;
    for (uint32_t i = 0; i < survey->terms.count; i++) {
        term_use term = survey->terms.items[i];
        bool varies = term.variables & (shape->rows.variables | shape->columns.variables);
        per_strip += varies ? CYCLES_PER_INSTRUCTION : CYCLES_PER_SCALAR;
        cost += varies ? term.cycles : 0;
    }
    for (uint32_t i = 0; i < survey->uses.count; i++)
        cost += cost_of_use(survey, &survey->uses.items[i], shape, width);
    const rx_accumulation *sum = &survey->nest->accumulation;
    if (!survey->nest->is_parallel[shape->columns.levels[0]])
        cost += sum->is_scattered || sum->weight
                    ? CYCLES_OF_CHAIN
                    : CYCLES_OF_LATENCY / (height < 4 ? height : 4) + CYCLES_PER_ROW / width;
    return cost + per_strip / (width * height);
}

static void try_shape(const body_survey *survey, strip_shape *best, strip_shape shape) {
    shape.height = shape.rows.count ? at_most(&shape.rows, RX_STRIP_LANES / shape.width) : 1;
    if (shape.rows.count && shape.height == 1) return;
    shape.cost = cost_of(survey, &shape);
    if (shape.cost < best->cost) *best = shape;
}

static void try_widths(const body_survey *survey, strip_shape *best, strip_shape shape) {
    uint32_t widest = shape.width = at_most(&shape.columns, RX_STRIP_LANES);
    try_shape(survey, best, shape);
    for (shape.width = RX_STRIP_LANES / 4; shape.width >= 2 * CACHE_LINE_ELEMENTS; shape.width /= 4)
        if (shape.width < widest) try_shape(survey, best, shape);
}

static void try_columns(const body_survey *survey, strip_shape *best, uint32_t inner) {
    const rx_loop_nest *nest = survey->nest;
    strip_shape shape = {.columns = group_from(survey, inner, 0)};
    try_widths(survey, best, shape);
    for (uint32_t level = nest->depth; level--;) {
        if (!nest->is_parallel[level] || (shape.columns.members >> level & 1)) continue;
        shape.rows = group_from(survey, level, shape.columns.members);
        try_widths(survey, best, shape);
    }
}

/* The innermost loop that is not parallel, if each of its steps takes the total from the one before
 * it. Else -1. */
static int32_t foldable_level(const rx_loop_nest *nest) {
    rx_accumulation sum = nest->accumulation;
    for (uint32_t level = nest->depth; sum.total && level--;)
        if (!nest->is_parallel[level])
            return sum.is_scattered || rx_stride_along(sum.total, nest->loops[level]) == sum.lag
                       ? (int32_t)level
                       : -1;
    return -1;
}

/* Without columns, its cost is that of plain loops. */
static strip_shape best_shape(rx_planner *planner, const rx_loop_nest *nest) {
    body_survey survey = {{planner, survey_step, survey_term}, .nest = nest};
    rx_walk_steps(&survey.walker, nest->loops[0]->body);
    strip_shape best = {.cost = CYCLES_PER_SCALAR * (float)(survey.terms.count + 1)};
    planner->effort -= (survey.uses.count + survey.terms.count) * nest->depth * nest->depth / 4;
    for (uint32_t level = nest->depth; survey.terms.count <= MOST_TERMS && level--;)
        if (nest->is_parallel[level] || (int32_t)level == foldable_level(nest))
            try_columns(&survey, &best, level);
    return best;
}

/* Fixing the outer loops may make an inner one parallel, as with the steps of time in a stencil. */
static bool is_better_inside(rx_planner *planner, const rx_loop_nest *nest, float cost) {
    uint32_t last = nest->depth - 1;
    if (nest->is_parallel[last] || foldable_level(nest) == (int32_t)last) return false;
    for (uint32_t level = 1; level <= last; level++) {
        const rx_loop_nest *inner = rx_find_nest(planner, nest->loops[level]);
        if (inner->is_perfect && inner->is_parallel[inner->depth - 1])
            return best_shape(planner, inner).cost < cost;
    }
    return false;
}

static void append(rx_strip_layout *layout, const rx_loop_nest *nest, const loop_group *group,
                   rx_code_role role, uint32_t width) {
    rx_strip_loop *loop = &layout->loops[layout->count++];
    *loop = (rx_strip_loop){.merged_count = group->count, group->iterations, role, width};
    for (uint32_t i = 0; i < group->count; i++)
        loop->merged[i] = nest->loops[group->levels[group->count - 1 - i]];
}

static void append_plain(rx_strip_layout *layout, const rx_loop_nest *nest, uint32_t taken,
                         bool parallel) {
    for (uint32_t level = 0; level < nest->depth; level++) {
        loop_group alone = {{(uint8_t)level}, 1, .iterations = rx_trip_count(nest->loops[level])};
        if (!(taken >> level & 1) && nest->is_parallel[level] == parallel)
            append(layout, nest, &alone, RX_COUNTS_PLAINLY, 1);
    }
}

/* Serial loops go inside the strip's, so that what they accumulate stays in the first cache. */
const rx_strip_layout *rx_choose_strips(rx_planner *planner, const rx_loop_nest *nest) {
    if (!nest->is_perfect) return NULL;
    strip_shape shape = best_shape(planner, nest);
    if (!shape.columns.count || is_better_inside(planner, nest, shape.cost)) return NULL;
    rx_strip_layout *layout = RX_NEW(planner->scratch, rx_strip_layout);
    layout->loops = rx_alloc_array(planner->scratch, nest->depth, sizeof *layout->loops);
    layout->folds = !nest->is_parallel[shape.columns.levels[0]];
    uint32_t taken = shape.rows.members | shape.columns.members;
    append_plain(layout, nest, taken, true);
    if (shape.rows.count) append(layout, nest, &shape.rows, RX_COUNTS_ROWS, shape.height);
    if (!layout->folds) append(layout, nest, &shape.columns, RX_COUNTS_COLUMNS, shape.width);
    append_plain(layout, nest, taken, false);
    if (layout->folds) append(layout, nest, &shape.columns, RX_COUNTS_COLUMNS, shape.width);
    return layout;
}
