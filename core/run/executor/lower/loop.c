/* Loops of every kind become serial ones, and so do the lanes of a vector. */
#include "run/executor/lower/state.h"
#include "run/executor/plan/dependence.h"

/* The upper half of the bits is for the loops that unfusing makes. */
static rx_plan_term *new_variable(rx_kernel_lowering *kl, rx_term_range range) {
    return rx_term_variable(kl->planner, range, (uint64_t)1 << kl->depth % 32);
}

void rx_open_lanes(rx_kernel_lowering *kl, rx_lane_steps *lanes, uint32_t count) {
    *lanes = (rx_lane_steps){.outside = kl->out,
                             .variable = new_variable(kl, (rx_term_range){0, count - 1})};
    kl->out = &lanes->body;
    kl->lane = lanes->variable;
}

void rx_close_lanes(rx_kernel_lowering *kl, rx_lane_steps *lanes, rx_span span) {
    kl->out = lanes->outside;
    kl->lane = rx_term_index(kl->planner, 0);
    rx_add_counted_loop(kl->planner, kl->out, &(rx_plan_step){RX_STEP_LOOP, .span = span},
                        lanes->variable, lanes->body);
}

/* The memory that one thread writes for itself and another may read. NULL if there is none. */
static const rx_plan_memory *exchanged_memory(rx_planner *planner, const rx_plan_step *loop) {
    rx_plan_accesses accesses = rx_accesses_of(planner, loop->body);
    for (uint32_t i = 0; i < accesses.list.count; i++) {
        rx_plan_access write = accesses.list.items[i];
        if (!write.is_write || !write.element || !write.memory->is_shared ||
            !(write.element->operands[0]->variables & loop->variable->variables))
            continue;
        for (uint32_t j = 0; j < accesses.list.count; j++) {
            rx_plan_access read = accesses.list.items[j];
            if (!read.is_write && read.memory == write.memory &&
                read.element->operands[0] != write.element->operands[0] &&
                !rx_accesses_stay_apart(write, read, loop->variable, accesses.variables))
                return write.memory;
        }
    }
    return NULL;
}

/* Only the threads of one block share memory. */
static void refuse_exchange(rx_kernel_lowering *kl, const rx_kstmt *statement,
                            const rx_plan_step *loop) {
    const rx_name *thread = statement->loop->thread;
    if (!thread || strncmp(thread->text, "threadIdx.", strlen("threadIdx.")) != 0) return;
    const rx_plan_memory *memory = exchanged_memory(kl->planner, loop);
    if (memory)
        rx_refuse_kernel(kl, RX_KERNEL_CANNOT_RUN, statement->header,
                         "the threads of `%s` exchange values through `%s`, so they must wait for "
                         "one another, but here they run in turn",
                         thread->text, memory->name);
}

/* Launching a thread that is running already makes no new threads. */
static void lower_relaunch(rx_kernel_lowering *kl, const rx_kstmt *statement,
                           rx_plan_term *thread) {
    rx_plan_term *extent = rx_lower_index(kl, statement->loop->range.extent);
    rx_plan_step guard = {RX_STEP_IF, .value = rx_lower_binary(kl, RX_DIM_LT, RX_INT64, thread,
                                                               extent, statement->header)};
    guard.body = rx_lower_body(kl, statement->body);
    rx_lower_step(kl, statement->header, guard);
}

static rx_plan_term *add(rx_kernel_lowering *kl, rx_plan_term *a, rx_plan_term *b) {
    return rx_term_add_times(kl->planner, a, 1, b);
}

/* Sets the loop's bounds and variable, and gives the value of the source's variable. NULL if there
 * is no iteration. */
static rx_plan_term *lower_range(rx_kernel_lowering *kl, const rx_kloop *source,
                                 rx_plan_step *loop) {
    rx_planner *planner = kl->planner;
    rx_plan_term *least = rx_lower_held_index(kl, source->range.min), *step = NULL;
    rx_plan_term *extent = rx_lower_index(kl, source->range.extent);
    loop->start = least;
    if (source->step) {
        step = rx_lower_held_index(kl, source->step);
        loop->start = rx_term_index(planner, 0);
        extent = rx_lower_binary(kl, RX_DIM_FLOORDIV, RX_INT64,
                                 rx_term_add_constant(planner, add(kl, extent, step), -1), step,
                                 source->step->span);
    }
    loop->end = add(kl, loop->start, rx_term_cast(planner, extent, RX_I64));
    if (loop->end->range.most <= loop->start->range.least) return NULL;
    loop->variable =
        new_variable(kl, (rx_term_range){loop->start->range.least, loop->end->range.most - 1});
    rx_plan_term *value = rx_variable_value(planner, loop->variable);
    if (rx_trip_count(loop) < 0 && rx_term_is_pure(loop->start) && rx_term_is_pure(loop->end)) {
        rx_lower_assuming(kl, rx_term_precedes(planner, loop->start, 0, value));
        rx_lower_assuming(kl, rx_term_precedes(planner, value, 1, loop->end));
    }
    return step ? add(kl, least, rx_term_product(planner, value, step)) : value;
}

/* Whether the loop is all of a reduction axis of a block with a `T.init`, and holds nothing else.
 */
static bool is_reduction_axis(const rx_kstmt *loop) {
    const rx_kstmt *inner = loop;
    while (inner->kind == RX_KS_LOOP && inner->body.count == 1) inner = inner->body.items[0];
    if (inner->kind != RX_KS_BLOCK || !inner->block->init) return false;
    const rx_dim *extent = loop->loop->range.extent->dim;
    for (uint32_t i = 0; i < inner->block->axis_count; i++) {
        const rx_kaxis *axis = &inner->block->axes[i];
        if (axis->kind == RX_AXIS_REDUCE && axis->value->kind == RX_K_VAR &&
            axis->value->var == loop->loop->var && extent && axis->domain.extent->dim == extent)
            return true;
    }
    return false;
}

/* A reduction over no elements gives its first value, as the operator that it came from does. */
static void lower_empty_loop(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    if (!is_reduction_axis(statement)) return;
    bool reduced_nothing = kl->reduces_nothing;
    kl->reduces_nothing = true;
    rx_bind_lowered(kl, statement->loop->var, rx_lower_index(kl, statement->loop->range.min));
    rx_add_steps(kl->planner, kl->out, rx_lower_body(kl, statement->body));
    kl->reduces_nothing = reduced_nothing;
}

void rx_lower_loop(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    const rx_kloop *source = statement->loop;
    rx_lowered_variable *bound = rx_find_lowered(kl, source->var);
    if (bound && bound->is_live_thread) {
        lower_relaunch(kl, statement, bound->value);
        return;
    }
    const rx_index_fact *facts = kl->facts;
    rx_plan_step loop = {RX_STEP_LOOP, .first_statement = kl->statement + 1};
    rx_plan_term *value = lower_range(kl, source, &loop), *outer = kl->scope;
    if (!value) {
        lower_empty_loop(kl, statement);
        return;
    }
    kl->scope =
        rx_term_intern(kl->planner, (rx_plan_term){RX_TERM_SCOPE, RX_I64, .count = outer ? 2 : 1,
                                                   .operands = (rx_plan_term *[]){value, outer},
                                                   .name = source->var->name});
    kl->depth++;
    bound = rx_bind_lowered(kl, source->var, value);
    bound->is_live_thread = source->kind == RX_LOOP_LAUNCH_THREAD;
    loop.body = rx_lower_body(kl, statement->body);
    loop.last_statement = kl->statement;
    bound->is_live_thread = false;
    kl->depth--;
    kl->scope = outer;
    kl->facts = facts;
    refuse_exchange(kl, statement, &loop);
    rx_lower_step(kl, statement->header, loop);
}
