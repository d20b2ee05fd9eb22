/* Plans a call, or finds the plan of an earlier one like it, and runs that. */
#include "run/executor/executor.h"

#include "run/executor/code/emit.h"
#include "run/executor/lower/lower.h"
#include "run/executor/machine/machine.h"
#include "run/executor/plan/transform.h"

enum {
    /* Past this many instructions all plans are dropped, so ever new sizes cannot fill memory. */
    MOST_KEPT_INSTRUCTIONS = 20000,
    LEAST_SPARE_BYTES = 1 << 20,
    BASE_EFFORT = 200000,
    EFFORT_PER_TERM = 200,
    WORK_PER_TERM = 200,
    WORK_PER_CALL = 100,
};

struct rx_workspace {
    rx_set plans;
    uint32_t kept_instructions;
    rx_register_homes homes;
    rx_machine_room room;
};

/* All that a plan depends on. */
typedef struct {
    const rx_kernel *kernel;
    const int64_t *words;
    uint32_t count;
} signature;

typedef struct {
    signature signature;
    rx_plan_memory **arguments;
    rx_dtype result;
    bool only_moves;
    double likely_operations;
    rx_kernel_code code;
} plan;

static bool overlap(const rx_kernel_argument *a, const rx_kernel_argument *b) {
    return a->storage && a->storage == b->storage && a->offset < b->offset + rx_argument_bytes(b) &&
           b->offset < a->offset + rx_argument_bytes(a);
}

/* Arguments that overlap, if only by way of others, get the first of them. */
static const uint32_t *find_aliases(rx_arena *scratch, const rx_kernel_argument *arguments,
                                    uint32_t count) {
    uint32_t *aliases = RX_NEW_ARRAY(scratch, uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        aliases[i] = i;
        for (uint32_t j = 0; j < i; j++) {
            if (aliases[i] == aliases[j] || !overlap(&arguments[i], &arguments[j])) continue;
            uint32_t later = aliases[i] > aliases[j] ? aliases[i] : aliases[j];
            uint32_t earlier = aliases[i] + aliases[j] - later;
            for (uint32_t k = later; k <= i; k++)
                if (aliases[k] == later) aliases[k] = earlier;
        }
    }
    return aliases;
}

static signature signature_of(rx_arena *scratch, rx_planned_call call) {
    RX_VEC(int64_t) words = {0};
    for (uint32_t i = 0; i < call.count; i++) {
        const rx_kernel_argument *argument = &call.arguments[i];
        bool is_tensor = argument->storage;
        RX_PUSH(scratch, words, is_tensor ? (int64_t)call.aliases[i] : -1);
        RX_PUSH(scratch, words, is_tensor ? argument->dtype : argument->scalar.dtype);
        RX_PUSH(scratch, words, is_tensor ? argument->rank : argument->scalar.integer);
        for (uint32_t axis = 0; is_tensor && axis < argument->rank; axis++)
            RX_PUSH(scratch, words, argument->shape[axis]);
    }
    return (signature){call.kernel, words.items, words.count};
}

static uint32_t hash_of(const signature *key) {
    uint32_t hash = rx_hash_pointer(0, key->kernel);
    for (uint32_t i = 0; i < key->count; i++) hash = rx_hash_mix(hash, (uint64_t)key->words[i]);
    return hash;
}

static bool has_signature(const void *item, const void *key) {
    const signature *a = &((const plan *)item)->signature, *b = key;
    return a->kernel == b->kernel && a->count == b->count &&
           (!a->count || memcmp(a->words, b->words, a->count * sizeof *a->words) == 0);
}

/* NULL if the call is refused, which the outcome then says. */
static plan *make_plan(rx_executor *executor, rx_planned_call call, rx_kernel_outcome *outcome) {
    rx_planner planner = {&executor->plans, &executor->scratch, .spare_bytes = LEAST_SPARE_BYTES,
                          .effort = BASE_EFFORT};
    rx_lowered_kernel lowered = rx_lower_kernel(&planner, executor->arena, call);
    if (lowered.refusal.status != RX_KERNEL_FINISHED) {
        *outcome = lowered.refusal;
        return NULL;
    }
    planner.effort = BASE_EFFORT + (int64_t)EFFORT_PER_TERM * planner.term_count;
    rx_plan_steps steps = rx_distribute_loops(&planner, rx_unfuse_loops(&planner, lowered.steps));
    plan *made = RX_NEW(&executor->plans, plan);
    made->arguments = lowered.arguments;
    made->result = lowered.result;
    made->only_moves = !lowered.computes;
    made->likely_operations = rx_likely_operations(steps);
    made->code = rx_emit_kernel(&planner, &executor->workspace->homes, steps);
    executor->workspace->kept_instructions += made->code.instruction_count + call.count;
    executor->budget->work += (uint64_t)WORK_PER_TERM * planner.term_count;
    return made;
}

static void start_afresh(rx_executor *executor) {
    rx_arena_restore(&executor->plans, (rx_arena_mark){0});
    struct rx_workspace *workspace = rx_alloc(&executor->plans, sizeof *workspace);
    memset(workspace, 0, offsetof(struct rx_workspace, room));
    executor->workspace = workspace;
}

static plan *find_plan(rx_executor *executor, rx_planned_call call, rx_kernel_outcome *outcome) {
    if (!executor->workspace || executor->workspace->kept_instructions > MOST_KEPT_INSTRUCTIONS)
        start_afresh(executor);
    signature key = signature_of(&executor->scratch, call);
    void **place = rx_set_place(&executor->plans, &executor->workspace->plans, hash_of(&key), &key,
                                has_signature);
    if (*place) return *place;
    plan *made = make_plan(executor, call, outcome);
    if (!made) {
        executor->workspace = NULL; /* a set with an empty place cannot be used again */
        return NULL;
    }
    key.words = RX_COPY(&executor->plans, key.words, key.count);
    made->signature = key;
    return *place = made;
}

static bool attach_arguments(rx_machine *machine, const plan *found, rx_planned_call call) {
    for (uint32_t i = 0; i < call.count; i++) {
        rx_plan_memory *memory = found->arguments[i];
        if (!memory) continue;
        memory->storage = call.arguments[i].storage;
        memory->offset = call.arguments[i].offset;
        if (memory->is_written && !rx_storage_own(machine->budget, memory->storage))
            return rx_fault_memory(machine, memory);
    }
    return true;
}

static void check_outputs(rx_machine *machine, const plan *found, rx_planned_call call) {
    for (uint32_t i = 0; i < call.count && machine->outcome.status == RX_KERNEL_FINISHED; i++) {
        const rx_plan_memory *memory = found->arguments[i];
        if (!memory || !call.arguments[i].is_output) continue;
        size_t end = memory->offset + (size_t)memory->size;
        size_t place = rx_storage_first_unwritten(memory->storage, memory->offset, end);
        if (place < end && memory->size) rx_fault_unwritten_output(machine, memory, place);
    }
}

static void run_plan(rx_machine *machine, const plan *found, rx_planned_call call) {
    if (!rx_budget_spend(machine->budget, WORK_PER_CALL)) {
        rx_fault_work(machine, NULL);
        return;
    }
    if (!attach_arguments(machine, found, call)) return;
    rx_run_code(machine, &found->code);
    check_outputs(machine, found, call);
    machine->outcome.only_moves = found->only_moves;
    if (machine->returned)
        machine->outcome.result =
            (rx_kernel_scalar){found->result, .integer = rx_register_index(machine->returned)};
}

static rx_planned_call begin_call(rx_executor *executor, const rx_kernel *kernel,
                                  const rx_kernel_argument *arguments, uint32_t count) {
    executor->plans.escape = executor->scratch.escape = executor->arena->escape;
    rx_arena_restore(&executor->scratch, (rx_arena_mark){0});
    return (rx_planned_call){kernel, arguments, find_aliases(&executor->scratch, arguments, count),
                             count};
}

rx_kernel_estimate rx_estimate_kernel(rx_executor *executor, const rx_kernel *kernel,
                                      const rx_kernel_argument *arguments, uint32_t count) {
    rx_kernel_outcome refusal;
    const plan *found =
        find_plan(executor, begin_call(executor, kernel, arguments, count), &refusal);
    if (!found) return (rx_kernel_estimate){0};
    return (rx_kernel_estimate){found->likely_operations, found->code.likely_work};
}

rx_kernel_outcome rx_execute_kernel(rx_executor *executor, const rx_kernel *kernel,
                                    const rx_kernel_argument *arguments, uint32_t count) {
    rx_planned_call call = begin_call(executor, kernel, arguments, count);
    rx_machine machine = {executor->budget, executor->arena, .outcome.argument = -1};
    const plan *found = find_plan(executor, call, &machine.outcome);
    if (!found) return machine.outcome;
    machine.room = &executor->workspace->room;
    run_plan(&machine, found, call);
    return machine.outcome;
}

void rx_executor_free(rx_executor *executor) {
    rx_arena_free(&executor->plans);
    rx_arena_free(&executor->scratch);
    executor->workspace = NULL;
}
