/* Terms become registers. A register is varying if its term depends on the strip's loops. */
#include "run/executor/code/state.h"

/* For 16 lanes. */
enum {
    WORK_OF_SUM = 6,
    WORK_OF_CHECK = 8,
    WORK_OF_MOVE = 2,
    WORK_OF_STRIDE = 6,
    WORK_OF_GATHER = 24
};

void rx_note_writes(rx_emitter *e, uint64_t memories) {
    e->epoch++;
    for (; memories; memories &= memories - 1) e->last_writes[__builtin_ctzll(memories)] = e->epoch;
}

static bool is_at_hand(const rx_emitter *e, const rx_plan_term *term) {
    for (uint64_t bits = term->reads; bits; bits &= bits - 1)
        if (e->last_writes[__builtin_ctzll(bits)] > term->epoch) return false;
    return term->value;
}

static bool is_strip_variable(const rx_emitter *e, const rx_plan_term *term) {
    return term == e->row_variable || term == e->column_variable;
}

rx_code_sum rx_emit_sum(rx_emitter *e, const rx_plan_term *index) {
    rx_index_sum form = rx_addends_of(index);
    rx_code_addend *addends = RX_NEW_ARRAY(e->planner->arena, rx_code_addend, form.count);
    rx_code_sum sum = {(uint64_t)form.constant, .addends = addends, .count = form.count};
    for (uint32_t i = 0, varying = form.count; i < form.count; i++) {
        rx_plan_term *addend = form.operands[i];
        uint64_t factor = (uint64_t)form.factors[i];
        const rx_register *value =
            addend->kind == RX_TERM_VARIABLE ? addend->value : rx_emit_term(e, addend);
        addends[rx_is_varying(value) ? --varying : sum.uniform_count++] =
            (rx_code_addend){value, factor};
        if (addend == e->row_variable) sum.row_stride = factor;
        if (addend == e->column_variable) sum.column_stride = factor;
    }
    return sum;
}

static bool varies(const rx_code_sum *sum) {
    return sum->row_stride || sum->column_stride || sum->count > sum->uniform_count;
}

static rx_register *emit_result(rx_emitter *e, rx_instruction instruction) {
    instruction.out = rx_new_register(e, instruction.is_varying);
    rx_emit(e, instruction);
    return instruction.out;
}

static rx_register *emit_index(rx_emitter *e, rx_instruction_kind kind, const rx_plan_term *index,
                               uint32_t size) {
    rx_code_sum sum = rx_emit_sum(e, index);
    return emit_result(e, (rx_instruction){kind, varies(&sum), .size = (uint8_t)size,
                                           .lane_work = WORK_OF_SUM,
                                           .sum = RX_COPY(e->planner->arena, &sum, 1)});
}

rx_code_access rx_emit_access(rx_emitter *e, const rx_plan_term *element) {
    for (uint32_t i = 1; i < element->count; i++)
        if (rx_term_needs_operand(element, i)) rx_emit_term(e, element->operands[i]);
    const rx_plan_term *offset = element->operands[0];
    rx_plan_memory *memory = element->view->memory;
    uint32_t size = rx_dtype_bytes(element->view->dtype);
    rx_use_memory(e, memory);
    rx_term_range inside = {0, (int64_t)(memory->size / size) - 1};
    return (rx_code_access){memory, size, rx_emit_sum(e, offset),
                            !offset->may_fault && rx_range_within(offset->range, inside)};
}

const rx_code_site *rx_site_of_term(rx_emitter *e, const rx_plan_term *term) {
    rx_code_site *site = rx_new_site(e, term->span);
    if (term->kind == RX_TERM_NONZERO) {
        site->assertion = term->assertion;
    } else {
        site->buffer = term->view->name;
        site->axis = (int32_t)term->constant;
        site->argument = term->view->memory->argument;
    }
    return site;
}

static uint32_t work_of_access(const rx_emitter *e, const rx_code_access *access) {
    if (access->offset.count > access->offset.uniform_count || e->mask) return WORK_OF_GATHER / 2;
    return access->offset.column_stride > 1 ? WORK_OF_STRIDE : WORK_OF_MOVE;
}

static rx_register *emit_load(rx_emitter *e, const rx_plan_term *element) {
    rx_code_access access = rx_emit_access(e, element);
    return emit_result(e, (rx_instruction){RX_DO_LOAD, varies(&access.offset),
                                           .lane_work = work_of_access(e, &access),
                                           .access = RX_COPY(e->planner->arena, &access, 1),
                                           .site = rx_site_of_term(e, element)});
}

static rx_instruction computation(rx_primitive primitive, rx_lane_type type, const rx_register *a,
                                  const rx_register *b, const rx_register *c) {
    rx_primitive_entry entry = rx_find_primitive(primitive, type);
    bool is_varying = rx_is_varying(a) || (b && rx_is_varying(b)) || (c && rx_is_varying(c));
    return (rx_instruction){RX_DO_COMPUTE, is_varying, .lane_work = entry.cost,
                            .operands = {a, b, c}, .compute = entry.loop};
}

/* Emits the operands, and gives the instruction that is left to emit. */
static rx_instruction prepare_operation(rx_emitter *e, const rx_plan_term *term) {
    rx_primitive primitive = term->primitive;
    rx_plan_term *operands[3] = {0};
    for (uint32_t i = 0; i < term->count; i++) operands[i] = term->operands[i];
    for (uint32_t i = 2; primitive == RX_P_ADD && i--;) {
        rx_plan_term *product = term->operands[i];
        if (!rx_term_applies(product, RX_P_MUL) || is_at_hand(e, product)) continue;
        primitive = RX_P_ADD_PRODUCT;
        operands[0] = term->operands[1 - i];
        operands[1] = product->operands[0], operands[2] = product->operands[1];
    }
    const rx_register *values[3] = {0};
    for (uint32_t i = 0; i < 3 && operands[i]; i++) values[i] = rx_emit_term(e, operands[i]);
    rx_instruction operation =
        computation(primitive, operands[0]->type, values[0], values[1], values[2]);
    if (primitive == RX_P_ENCODE || primitive == RX_P_DECODE)
        operation.lane_work = rx_cost_of_format((rx_dtype)operands[1]->constant, operands[0]->type);
    bool floors = primitive == RX_P_FLOORDIV || primitive == RX_P_FLOORMOD;
    if (floors && term->type == RX_I32 && !rx_is_varying(values[1]))
        operation.lane_work = RX_COST_SCALAR;
    return operation;
}

static bool narrows_sum(const rx_plan_term *term) {
    return (term->primitive == RX_P_TO_I32 || term->primitive == RX_P_TO_U32) &&
           term->operands[0]->kind <= RX_TERM_SUM;
}

static rx_register *emit_operation(rx_emitter *e, const rx_plan_term *term) {
    if (narrows_sum(term)) return emit_index(e, RX_DO_SUM, term->operands[0], 4);
    if (term->primitive == RX_P_COPY) return rx_emit_term(e, term->operands[0]);
    return emit_result(e, prepare_operation(e, term));
}

/* Whether a term will be varying, told before it is emitted. It may say yes in vain. */
static bool may_vary(const rx_emitter *e, const rx_plan_term *term) {
    uint64_t bits = (e->row_variable ? e->row_variable->variables : 0) |
                    (e->column_variable ? e->column_variable->variables : 0);
    return term->variables & bits;
}

/* Each statement has its own term for an element, for its faults. Their loads share a register. */
static rx_plan_term *keeper_of(rx_emitter *e, rx_plan_term *term) {
    if (term->kind != RX_TERM_ELEMENT) return term;
    rx_plan_term draft = *term;
    draft.statement = 0;
    return rx_term_intern(e->planner, draft);
}

/* Whether a few operations give it from what is at hand, so that it cannot fault. */
static bool is_within_reach(rx_emitter *e, rx_plan_term *term, uint32_t depth) {
    if (rx_term_is_pure(term) || is_at_hand(e, keeper_of(e, term))) return true;
    if (term->kind != RX_TERM_OPERATION || !depth) return false;
    for (uint32_t i = 0; i < term->count; i++)
        if (!is_within_reach(e, term->operands[i], depth - 1)) return false;
    return true;
}

/* A choice such as `x[i] > 0 ? x[i] : x[i] / 8` needs no masks, since its condition has made all of
 * its loads. This emits the condition, and gives a selection then. Else it gives `term`. */
static rx_plan_term *as_selection(rx_emitter *e, rx_plan_term *term) {
    enum { DEEPEST_ARM = 5 };
    rx_plan_term *const *of = term->operands;
    bool selects = term->kind == RX_TERM_CHOICE && rx_is_varying(rx_emit_term(e, of[2])) &&
                   is_within_reach(e, of[0], DEEPEST_ARM) && is_within_reach(e, of[1], DEEPEST_ARM);
    return selects ? rx_term_apply(e->planner, RX_P_SELECT, of[0], of[1], of[2]) : term;
}

/* Each arm puts its lanes in the result before its branch ends, since it may be skipped. */
static rx_register *emit_choice(rx_emitter *e, const rx_plan_term *choice) {
    const rx_register *condition = rx_emit_term(e, choice->operands[2]);
    rx_register *result = rx_new_register(e, may_vary(e, choice));
    for (uint32_t arm = 0; arm < 2; arm++) {
        rx_code_region branch = rx_open_branch(e, condition, arm == 0);
        const rx_register *value = rx_emit_term(e, choice->operands[arm]);
        rx_instruction put = arm == 1 && rx_is_varying(condition)
                                 ? computation(RX_P_SELECT, choice->type, result, value, condition)
                                 : computation(RX_P_COPY, choice->type, value, NULL, NULL);
        put.out = result;
        put.is_varying = rx_is_varying(result);
        rx_emit(e, put);
        rx_close_branch(e, branch);
    }
    return result;
}

static rx_register *emit_check(rx_emitter *e, rx_instruction_kind kind, const rx_plan_term *check) {
    rx_register *value = rx_emit_term(e, check->operands[0]);
    const rx_register *extent = check->count > 1 ? rx_emit_term(e, check->operands[1]) : value;
    /* An index that was widened from 32 bits is screened as it was, four lanes at a time. */
    rx_plan_term *screened = check->operands[0];
    if (kind == RX_DO_CHECK_INDEX && rx_term_applies(screened, RX_P_TO_I64) &&
        screened->operands[0]->type <= RX_U32 &&
        rx_range_within(check->operands[1]->range, (rx_term_range){0, INT32_MAX}))
        screened = screened->operands[0];
    rx_emit(e, (rx_instruction){
                   kind, rx_is_varying(value) || rx_is_varying(extent),
                   .size = (uint8_t)rx_lane_bytes(screened->type), .lane_work = WORK_OF_CHECK,
                   .operands = {value, extent,
                                screened == check->operands[0] ? value : rx_emit_term(e, screened)},
                   .site = rx_site_of_term(e, check)});
    return value;
}

static rx_register *emit_anew(rx_emitter *e, const rx_plan_term *term) {
    switch (term->kind) {
    case RX_TERM_TEST: {
        bool is_small = rx_range_within(term->operands[0]->range, rx_range_of_dtype(RX_INT32));
        return emit_index(e, RX_DO_TEST, term->operands[0], is_small ? 4 : 8);
    }
    case RX_TERM_OPERATION: return emit_operation(e, term);
    case RX_TERM_CHOICE: return emit_choice(e, term);
    case RX_TERM_CHECKED: return emit_check(e, RX_DO_CHECK_INDEX, term);
    case RX_TERM_NONZERO: return emit_check(e, RX_DO_CHECK_NONZERO, term);
    case RX_TERM_ELEMENT: return emit_load(e, term);
    default: return emit_index(e, RX_DO_SUM, term, 8);
    }
}

rx_register *rx_emit_term(rx_emitter *e, rx_plan_term *term) {
    if (is_strip_variable(e, term)) return emit_anew(e, term);
    rx_plan_term *keeper = keeper_of(e, term);
    if (is_at_hand(e, keeper)) return keeper->value;
    if (rx_term_is_constant(term)) {
        term->value = rx_new_register(e, false);
        term->value->uniform = rx_constant_lanes(term);
        return term->value;
    }
    keeper->value = emit_anew(e, as_selection(e, term));
    keeper->epoch = e->epoch;
    RX_PUSH(e->planner->scratch, e->computed, keeper);
    return keeper->value;
}

const rx_register *rx_emit_lanes(rx_emitter *e, rx_plan_term *term) {
    const rx_register *value = rx_emit_term(e, term);
    if (rx_is_varying(value)) return value;
    rx_instruction copy = computation(RX_P_COPY, term->type, value, NULL, NULL);
    copy.is_varying = true;
    return emit_result(e, copy);
}

/* Whether it is `primitive` of something and that constant. */
static bool applies_with(const rx_plan_term *term, rx_primitive primitive, int64_t constant) {
    return rx_term_applies(term, primitive) && rx_term_is_constant(term->operands[1]) &&
           term->operands[1]->constant == constant;
}

/* A store keeps only the low `bits` of a lane, so the value need not be wrapped to them first. */
static rx_plan_term *unwrapped(rx_plan_term *value, uint32_t bits) {
    if (bits >= 32) return value;
    if (applies_with(value, RX_P_AND, (1 << bits) - 1)) return value->operands[0];
    bool extends_sign = applies_with(value, RX_P_SHIFT_RIGHT, 32 - bits) &&
                        applies_with(value->operands[0], RX_P_SHIFT_LEFT, 32 - bits);
    return extends_sign ? value->operands[0]->operands[0] : value;
}

/* The last operation of a strip's store goes straight into memory. */
static rx_instruction prepare_stored_lanes(rx_emitter *e, rx_plan_term *value) {
    if (!is_at_hand(e, value)) value = as_selection(e, value);
    const rx_register *stored;
    if (value->kind == RX_TERM_OPERATION && !is_at_hand(e, value) && !narrows_sum(value)) {
        rx_instruction last = prepare_operation(e, value);
        if (last.is_varying) return last;
        stored = emit_result(e, last);
    } else {
        stored = rx_emit_term(e, value);
    }
    return rx_is_varying(stored) ? (rx_instruction){.operands = {stored}}
                                 : computation(RX_P_COPY, value->type, stored, NULL, NULL);
}

void rx_emit_store(rx_emitter *e, const rx_plan_step *store) {
    bool is_varying = e->column_variable;
    rx_plan_term *value = unwrapped(store->value, 8 * rx_dtype_bytes(store->target->view->dtype));
    rx_instruction instruction = is_varying
                                     ? prepare_stored_lanes(e, value)
                                     : (rx_instruction){.operands = {rx_emit_term(e, value)}};
    rx_code_access access = rx_emit_access(e, store->target);
    instruction.kind = RX_DO_STORE;
    instruction.is_varying = is_varying;
    instruction.lane_work += work_of_access(e, &access);
    instruction.operations = store->operations;
    instruction.out = instruction.compute ? rx_new_register(e, true) : NULL;
    instruction.access = RX_COPY(e->planner->arena, &access, 1);
    rx_emit(e, instruction);
    rx_note_writes(e, access.memory->bit);
}
