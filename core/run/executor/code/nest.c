/* Chooses how a nest of loops runs: as a contraction, cut into parts without guards, or in strips.
 */
#include "run/executor/code/state.h"
#include "run/executor/plan/strips.h"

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

static void emit_fold(rx_emitter *e, const rx_plan_step *store, rx_accumulation sum) {
    rx_enter_scope(e, store->scope);
    const rx_register *values = rx_emit_lanes(e, sum.operand);
    rx_code_access access = rx_emit_access(e, sum.total);
    enum { WORK_OF_FOLD = 6 };
    rx_emit(e, (rx_instruction){RX_DO_FOLD, true, .lane_work = WORK_OF_FOLD,
                                .operations = store->operations, .out = rx_new_register(e, true),
                                .operands = {values},
                                .fold = rx_find_fold(store->value->primitive, sum.total->type),
                                .access = RX_COPY(e->planner->arena, &access, 1),
                                .site = rx_site_of_term(e, sum.total)});
    e->epoch++;
}

static void emit_body(rx_emitter *e, const rx_loop_nest *nest, const rx_strip_layout *layout) {
    if (layout->folds) {
        emit_fold(e, nest->body.items[0], nest->accumulation);
    } else if (nest->guard) {
        rx_code_region guarded = rx_open_branch(e, rx_emit_term(e, nest->guard), true);
        rx_emit_steps(e, nest->body);
        rx_close_branch(e, guarded);
    } else {
        rx_emit_steps(e, nest->body);
    }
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

static void emit_strips(rx_emitter *e, const rx_loop_nest *nest, const rx_strip_layout *layout) {
    rx_code_loop codes[RX_MOST_NESTED];
    rx_code_region regions[RX_MOST_NESTED];
    double steps[RX_MOST_NESTED];
    for (uint32_t i = 0; i < layout->count; i++) codes[i] = loop_code(e, &layout->loops[i]);
    e->lanes = 1;
    e->homes_used = 0;
    for (uint32_t i = 0; i < layout->count; i++) {
        const rx_strip_loop *loop = &layout->loops[i];
        const rx_plan_step *inner = loop->merged[loop->merged_count - 1];
        regions[i] = rx_open_loop(e, inner, codes[i]);
        int64_t step_count = loop->count > 0 ? (loop->count - 1) / loop->width + 1 : 0;
        steps[i] = (double)step_count;
        if (loop->count > 0) e->lanes *= (double)loop->count / steps[i];
        if (loop->role == RX_COUNTS_ROWS) e->row_variable = inner->variable;
        if (loop->role == RX_COUNTS_COLUMNS) e->column_variable = inner->variable;
    }
    emit_body(e, nest, layout);
    e->row_variable = e->column_variable = NULL;
    for (uint32_t i = layout->count; i--;) {
        const rx_strip_loop *loop = &layout->loops[i];
        rx_close_loop(e, loop->merged[loop->merged_count - 1], regions[i], steps[i]);
        for (uint32_t j = 0; j < loop->merged_count; j++) loop->merged[j]->variable->value = NULL;
    }
}

bool rx_emit_nest(rx_emitter *e, const rx_plan_step *loop) {
    if (loop->has_jump || e->planner->effort < 0) return false;
    rx_loop_nest *nest = rx_find_nest(e->planner, loop);
    if (rx_emit_contraction(e, nest)) return true;
    if (nest->is_perfect) mark_dense_stores(e, nest);
    rx_plan_steps parts = {0};
    if (e->cuts_left && rx_partition_nest(e->planner, nest, &parts)) {
        e->cuts_left--;
        rx_emit_steps(e, parts);
        return true;
    }
    const rx_strip_layout *layout = rx_choose_strips(e->planner, nest);
    if (layout) emit_strips(e, nest, layout);
    return layout;
}
