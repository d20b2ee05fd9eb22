/* Chooses how a nest of loops runs: as a contraction, rewritten into simpler nests, or in strips.
 */
#include "run/executor/code/state.h"
#include "run/executor/plan/strips.h"
#include "run/executor/plan/table.h"

/* Marking a dense output at once spares each strip from doing so, in whatever order they run. */
static void mark_dense_stores(rx_emitter *e, const rx_loop_nest *nest) {
    for (uint32_t i = 0; !nest->guard && i < nest->body.count; i++) {
        const rx_plan_step *store = nest->body.items[i];
        if (store->kind != RX_STEP_STORE) continue;
        rx_plan_memory *memory = store->target->view->memory;
        if (memory->is_temporary || (memory->bit & nest->loops[0]->reads)) continue;
        rx_plan_term *first;
        int64_t count = rx_dense_extent(e->planner, nest, store->target, &first);
        if (!count) continue;
        rx_use_memory(e, memory);
        rx_code_access access = {memory, rx_dtype_bytes(store->target->view->dtype),
                                 .offset = rx_emit_sum(e, first)};
        rx_emit(e, (rx_instruction){RX_DO_MARK, .count = (size_t)count,
                                    .access = RX_COPY(e->planner->arena, &access, 1)});
    }
}

static void emit_fold(rx_emitter *e, rx_accumulation sum) {
    enum { WORK_OF_FOLD = 6, WORK_OF_CHAIN = 16 };
    const rx_plan_step *store = sum.store;
    rx_code_region branch = {0};
    rx_enter_scope(e, store->scope);
    if (sum.condition) branch = rx_open_branch(e, rx_emit_term(e, sum.condition), true);
    const rx_register *values = rx_emit_lanes(e, sum.operand);
    const rx_register *weights = sum.weight ? rx_emit_lanes(e, sum.weight) : NULL;
    const rx_register *running = sum.lag ? rx_new_register(e, true) : NULL;
    rx_code_access total = rx_emit_access(e, sum.total);
    rx_instruction fold = {sum.lag ? RX_DO_SCAN : RX_DO_FOLD,
                           true,
                           .lane_work = WORK_OF_FOLD,
                           .operations = store->operations,
                           .out = rx_new_register(e, true),
                           .operands = {values, running, weights},
                           .fold = rx_find_fold(store->value->primitive, sum.total->type),
                           .access = RX_COPY(e->planner->arena, &total, 1),
                           .site = rx_site_of_term(e, sum.total)};
    if (sum.weight) fold.fold = NULL;
    if (sum.weight || sum.is_scattered) fold.lane_work = WORK_OF_CHAIN;
    if (sum.is_scattered) {
        fold.kind = RX_DO_UPDATE;
        fold.update = rx_find_update(store->value->primitive, sum.total->type);
    }
    rx_emit(e, fold);
    if (running) {
        rx_code_access target = rx_emit_access(e, store->target);
        rx_emit(e, (rx_instruction){RX_DO_STORE, true, .operands = {running},
                                    .access = RX_COPY(e->planner->arena, &target, 1)});
    }
    rx_note_writes(e, total.memory->bit);
    if (sum.condition) rx_close_branch(e, branch);
}

/* How many of the loops stay outside the guard: the strip's, and those that it depends on. */
static uint32_t guard_level(const rx_loop_nest *nest, const rx_strip_layout *layout) {
    uint32_t level = layout->count;
    while (nest->guard && layout->loops[level - 1].role == RX_COUNTS_PLAINLY &&
           !(layout->loops[level - 1].merged[0]->variable->variables & nest->guard->variables))
        level--;
    return level;
}

/* Bounds are computed before any loop is entered, as they were when the loops stood in order. */
static rx_code_loop loop_code(rx_emitter *e, const rx_strip_loop *loop) {
    const rx_plan_step *inner = loop->merged[loop->merged_count - 1];
    rx_code_loop code = {loop->role, .start = rx_emit_term(e, inner->start), .width = loop->width};
    if (loop->merged_count == 1) {
        code.end = rx_emit_term(e, inner->end);
        return code;
    }
    rx_code_axis *axes = RX_NEW_ARRAY(e->planner->arena, rx_code_axis, loop->merged_count);
    for (uint32_t i = 0; i < loop->merged_count; i++) axes[i] = rx_open_axis(e, loop->merged[i]);
    code.merged = (rx_code_axes){axes, loop->merged_count};
    code.end = rx_emit_term(e, rx_term_add_constant(e->planner, inner->start, loop->count));
    return code;
}

typedef struct {
    const rx_loop_nest *nest;
    const rx_strip_layout *layout;
    rx_code_loop codes[RX_MOST_NESTED];
    uint32_t guard_level;
} strip_loops;

static void emit_from_level(rx_emitter *e, const strip_loops *s, uint32_t level);

static void emit_strip_loop(rx_emitter *e, const strip_loops *s, uint32_t level) {
    enum { LANES_PER_CALL = 32 };
    const rx_strip_loop *loop = &s->layout->loops[level];
    const rx_plan_step *inner = loop->merged[loop->merged_count - 1];
    rx_code_region region = rx_open_loop(e, inner, s->codes[level]);
    int64_t steps = loop->count > 0 ? (loop->count - 1) / loop->width + 1 : 0;
    if (steps) e->lanes *= (double)loop->count / (double)steps;
    /* Without a count, a strip is reckoned as one lane, whose call costs as much as some dozens. */
    e->likely_runs *=
        steps ? (double)steps : rx_likely_trips(inner) / (loop->width > 1 ? LANES_PER_CALL : 1);
    if (loop->role == RX_COUNTS_ROWS) e->row_variable = inner->variable;
    if (loop->role == RX_COUNTS_COLUMNS) e->column_variable = inner->variable;
    emit_from_level(e, s, level + 1);
    rx_close_loop(e, inner, region, (double)steps);
    for (uint32_t i = 0; i < loop->merged_count; i++) loop->merged[i]->variable->value = NULL;
}

static void emit_from_level(rx_emitter *e, const strip_loops *s, uint32_t level) {
    bool is_guarded = s->nest->guard && level == s->guard_level;
    rx_code_region guarded = {0};
    if (is_guarded) guarded = rx_open_branch(e, rx_emit_term(e, s->nest->guard), true);
    if (level < s->layout->count)
        emit_strip_loop(e, s, level);
    else if (s->layout->folds)
        emit_fold(e, s->nest->accumulation);
    else
        rx_emit_steps(e, s->nest->body);
    if (is_guarded) rx_close_branch(e, guarded);
}

static void emit_strips(rx_emitter *e, const rx_loop_nest *nest, const rx_strip_layout *layout) {
    strip_loops s = {nest, layout, .guard_level = guard_level(nest, layout)};
    for (uint32_t i = 0; i < layout->count; i++) s.codes[i] = loop_code(e, &layout->loops[i]);
    e->lanes = 1;
    e->homes_used = 0;
    emit_from_level(e, &s, 0);
    e->row_variable = e->column_variable = NULL;
}

bool rx_emit_nest(rx_emitter *e, const rx_plan_step *loop) {
    if (loop->has_jump || e->planner->effort < 0) return false;
    rx_loop_nest *nest = rx_find_nest(e->planner, loop);
    if (rx_emit_contraction(e, nest)) return true;
    if (nest->is_perfect) mark_dense_stores(e, nest);
    rx_plan_steps parts = {0};
    if (e->rewrites_left && e->planner->effort > e->effort_to_keep &&
        (rx_partition_nest(e->planner, nest, &parts) ||
         rx_tabulate_nest(e->planner, nest, &parts))) {
        e->rewrites_left--;
        rx_emit_steps(e, parts);
        return true;
    }
    const rx_strip_layout *layout = rx_choose_strips(e->planner, nest);
    if (layout) emit_strips(e, nest, layout);
    return layout;
}
