#include <math.h>

#include "run/executor/lower/state.h"
#include "run/executor/plan/dependence.h"
#include "support/element.h"

enum { MOST_PICKS = 4 };

void rx_lower_step(rx_kernel_lowering *kl, rx_span span, rx_plan_step draft) {
    draft.span = span;
    draft.scope = kl->scope;
    rx_add_step(kl->planner, kl->out, draft);
}

/* Whether `bits` is an element of that dtype or a finite float32, or one that a few tests pick
 * among such. A view that is not whole may lie over elements of another dtype. */
static bool is_moved(const rx_plan_term *bits, rx_dtype dtype, int depth) {
    if (bits->kind == RX_TERM_ELEMENT) return bits->view->is_whole && bits->view->dtype == dtype;
    if (rx_term_is_constant(bits))
        return dtype == RX_FLOAT32 && isfinite(((rx_f32v)rx_constant_lanes(bits))[0]);
    bool picks = bits->kind == RX_TERM_CHOICE || rx_term_applies(bits, RX_P_SELECT) ||
                 rx_term_applies(bits, RX_P_MIN) || rx_term_applies(bits, RX_P_MAX);
    return picks && depth && is_moved(bits->operands[0], dtype, depth - 1) &&
           is_moved(bits->operands[1], dtype, depth - 1);
}

void rx_lower_write(rx_kernel_lowering *kl, rx_span span, rx_plan_term *target,
                    rx_plan_term *bits) {
    rx_plan_memory *memory = target->view->memory;
    memory->is_written = true;
    kl->result.computes |=
        !target->view->is_whole || !is_moved(bits, target->view->dtype, MOST_PICKS);
    kl->last_writes[__builtin_ctzll(memory->bit)] = ++kl->statement;
    rx_lower_step(kl, span,
                  (rx_plan_step){RX_STEP_STORE, .target = target, .value = bits,
                                 .operations = kl->operations});
    kl->operations = 0;
    kl->last_let = NULL;
}

/* A vector is read whole before any lane is stored, so lanes that overlap pass through a copy. */
static rx_plan_term *read_ahead(rx_kernel_lowering *kl, rx_lane_steps *lanes, rx_span span,
                                rx_plan_term *value) {
    rx_plan_term *lane = lanes->variable;
    const rx_plan_view *copy =
        rx_new_temporary(kl->planner, span, value->type, lane->range.most + 1);
    rx_plan_term *element = rx_temporary_element(kl->planner, copy, lane);
    rx_plan_step store = {RX_STEP_STORE, span, kl->scope, .target = element, .value = value};
    rx_plan_steps body = {0};
    rx_add_step(kl->planner, &body, store);
    rx_add_step(kl->planner, lanes->outside,
                (rx_plan_step){RX_STEP_FRESH, span, .memory = copy->memory});
    rx_add_counted_loop(kl->planner, lanes->outside, &(rx_plan_step){RX_STEP_LOOP, .span = span},
                        lane, body);
    return element;
}

static bool lanes_overlap(rx_kernel_lowering *kl, rx_plan_term *target, rx_plan_term *value) {
    if (!(value->reads & target->view->memory->bit)) return false;
    const rx_plan_step store = {RX_STEP_STORE, .target = target, .value = value};
    rx_plan_accesses accesses = rx_accesses_of(kl->planner, rx_steps_of(kl->planner, &store));
    return !rx_are_independent(kl->planner, &accesses, &accesses, kl->lane, 0);
}

static void lower_store(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    const rx_kexpr *target = statement->store.target;
    rx_dtype dtype = rx_runnable_dtype(kl, target->buffer->dtype, target->span);
    bool is_vector = rx_dtype_lanes(target->dtype) > 1;
    rx_lane_steps lanes;
    if (is_vector) rx_open_lanes(kl, &lanes, rx_dtype_lanes(target->dtype));
    rx_plan_term *bits =
        rx_encode_element(kl->planner, rx_lower_expr(kl, statement->store.value), dtype);
    rx_plan_term *element = rx_lower_element(kl, target);
    if (element && is_vector && lanes_overlap(kl, element, bits))
        bits = read_ahead(kl, &lanes, statement->span, bits);
    if (element && !rx_lower_as_let(kl, target->buffer, element, bits))
        rx_lower_write(kl, statement->span, element, bits);
    if (is_vector) rx_close_lanes(kl, &lanes, statement->span);
}

/* It counts no operations, since only stores do. */
static rx_plan_term *lower_test(rx_kernel_lowering *kl, const rx_kexpr *condition) {
    uint32_t operations = kl->operations;
    rx_plan_term *test = rx_lower_condition(kl, condition);
    kl->operations = operations;
    return test;
}

static bool is_false(const rx_plan_term *condition) {
    return rx_term_is_constant(condition) && !condition->constant;
}

static rx_plan_steps lower_branch(rx_kernel_lowering *kl, rx_plan_term *condition, rx_kbody body) {
    if (is_false(condition)) return (rx_plan_steps){0};
    const rx_index_fact *facts = kl->facts;
    rx_lower_assuming(kl, condition);
    rx_plan_steps steps = rx_lower_body(kl, body);
    kl->facts = facts;
    return steps;
}

/* Two arms that store to one element are one store, which is then known to be made. */
static rx_plan_step merge_arms(rx_planner *planner, rx_plan_step branch) {
    const rx_plan_step *then = rx_only_step(branch.body, RX_STEP_STORE);
    const rx_plan_step *otherwise = rx_only_step(branch.otherwise, RX_STEP_STORE);
    if (!then || !otherwise || then->target->view != otherwise->target->view ||
        then->target->operands[0] != otherwise->target->operands[0] || then->target->may_fault ||
        otherwise->target->may_fault || then->scope != otherwise->scope)
        return branch;
    return (rx_plan_step){RX_STEP_STORE, .target = then->target,
                          .value =
                              rx_term_choice(planner, branch.value, then->value, otherwise->value),
                          .operations = then->operations + otherwise->operations};
}

static void lower_if(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    rx_plan_step branch = {RX_STEP_IF, .value = lower_test(kl, statement->branch.condition)};
    branch.body = lower_branch(kl, branch.value, statement->body);
    if (statement->branch.otherwise.count)
        branch.otherwise =
            lower_branch(kl, rx_term_not(kl->planner, branch.value), statement->branch.otherwise);
    rx_lower_step(kl, statement->header, merge_arms(kl->planner, branch));
}

static void lower_while(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    kl->depth++;
    rx_plan_step loop = {RX_STEP_WHILE, .value = lower_test(kl, statement->value)};
    loop.body = lower_branch(kl, loop.value, statement->body);
    kl->depth--;
    rx_lower_step(kl, statement->header, loop);
}

/* It runs when each reduction axis is at the start of its domain. */
static void lower_init(rx_kernel_lowering *kl, const rx_kblock *block) {
    rx_plan_term *is_first = rx_term_integer(kl->planner, 1, RX_I32);
    for (const rx_kaxis *axis = block->axes; axis < block->axes + block->axis_count; axis++) {
        if (axis->kind != RX_AXIS_REDUCE) continue;
        rx_kexpr use = {RX_K_VAR, .dtype = axis->var->dtype, .span = axis->span, .var = axis->var};
        rx_plan_term *value = rx_lower_index(kl, &use),
                     *least = rx_lower_index(kl, axis->domain.min);
        rx_plan_term *is_least = rx_lower_binary(kl, RX_DIM_EQ, RX_INT64, value, least, axis->span);
        is_first = rx_term_apply(kl->planner, RX_P_AND, is_first, is_least, NULL);
    }
    bool reduces_nothing = kl->reduces_nothing;
    kl->reduces_nothing = false;
    rx_plan_steps body = lower_branch(kl, is_first, block->init->body);
    kl->reduces_nothing = reduces_nothing;
    rx_lower_step(kl, block->init->header,
                  (rx_plan_step){RX_STEP_IF, .value = is_first, .body = body});
}

static void lower_block(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    const rx_kblock *block = statement->block;
    rx_plan_step guard = {RX_STEP_IF, .value = block->where
                                                   ? lower_test(kl, block->where)
                                                   : rx_term_integer(kl->planner, 1, RX_I32)};
    if (is_false(guard.value)) return;
    const rx_index_fact *facts = kl->facts;
    rx_plan_steps *outside = kl->out;
    kl->out = &guard.body;
    rx_lower_assuming(kl, guard.value);
    for (uint32_t i = 0; i < block->axis_count; i++)
        rx_lower_let(kl, block->axes[i].var, block->axes[i].value);
    for (uint32_t i = 0; i < block->allocations.count; i++)
        rx_lower_allocation(kl, block->allocations.items[i]);
    for (uint32_t i = 0; i < block->match_count; i++) rx_lower_match(kl, &block->matches[i]);
    if (block->init) lower_init(kl, block);
    if (!kl->reduces_nothing)
        rx_add_steps(kl->planner, kl->out, rx_lower_body(kl, statement->body));
    kl->out = outside;
    kl->facts = facts;
    rx_lower_step(kl, statement->header, guard);
}

static void lower_assertion(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    rx_plan_term *condition = lower_test(kl, statement->assertion.condition);
    rx_plan_term *check = rx_term_make(
        kl->planner, (rx_plan_term){RX_TERM_NONZERO, RX_I32, .count = 1, .operands = &condition,
                                    .assertion = statement, .span = statement->span});
    rx_lower_step(kl, statement->span, (rx_plan_step){RX_STEP_EVALUATE, .value = check});
}

static void lower_evaluation(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    uint32_t operations = kl->operations;
    rx_plan_term *value = rx_lower_expr(kl, statement->value);
    kl->operations = operations;
    if (statement->kind == RX_KS_EVALUATE) {
        rx_lower_step(kl, statement->span, (rx_plan_step){RX_STEP_EVALUATE, .value = value});
        return;
    }
    if (kl->result.result == RX_VOID) kl->result.result = statement->value->dtype;
    rx_dtype result = rx_runnable_dtype(kl, kl->result.result, statement->span);
    value = rx_lower_cast(kl->planner, value, statement->value->dtype, result);
    value = rx_term_cast(kl->planner, value, rx_dtype_is_real(result) ? RX_F64 : RX_I64);
    rx_lower_step(kl, statement->span, (rx_plan_step){RX_STEP_RETURN, .value = value});
}

static void lower_statement(rx_kernel_lowering *kl, const rx_kstmt *statement) {
    kl->statement++;
    switch (statement->kind) {
    case RX_KS_STORE: lower_store(kl, statement); break;
    case RX_KS_LOOP: rx_lower_loop(kl, statement); break;
    case RX_KS_BLOCK: lower_block(kl, statement); break;
    case RX_KS_IF: lower_if(kl, statement); break;
    case RX_KS_WHILE: lower_while(kl, statement); break;
    case RX_KS_LET: rx_lower_let(kl, statement->let.var, statement->let.value); break;
    case RX_KS_ALLOCATE: rx_lower_allocation(kl, statement->allocation.buffer); break;
    case RX_KS_DECLARE: rx_lower_declaration(kl, statement->allocation.buffer); break;
    case RX_KS_ASSERT: lower_assertion(kl, statement); break;
    case RX_KS_INIT:
    case RX_KS_ATTR: rx_add_steps(kl->planner, kl->out, rx_lower_body(kl, statement->body)); break;
    case RX_KS_EVALUATE:
    case RX_KS_RETURN: lower_evaluation(kl, statement); break;
    case RX_KS_BREAK:
        rx_lower_step(kl, statement->span, (rx_plan_step){.kind = RX_STEP_BREAK});
        break;
    case RX_KS_CONTINUE:
        rx_lower_step(kl, statement->span, (rx_plan_step){.kind = RX_STEP_CONTINUE});
        break;
    case RX_KS_OPAQUE_ASSIGN:
    case RX_KS_OPAQUE_WITH:
    case RX_KS_OPAQUE_FOR: rx_refuse_opaque(kl, statement->opaque.value); break;
    case RX_KS_OPAQUE_TEXT: rx_refuse_opaque(kl, statement->value); break;
    }
}

rx_plan_steps rx_lower_body(rx_kernel_lowering *kl, rx_kbody body) {
    rx_plan_steps steps = {0}, *outside = kl->out;
    kl->out = &steps;
    rx_settle_operations(kl);
    for (uint32_t i = 0; i < body.count && kl->result.refusal.status == RX_KERNEL_FINISHED; i++)
        lower_statement(kl, body.items[i]);
    rx_settle_operations(kl);
    kl->out = outside;
    return steps;
}
