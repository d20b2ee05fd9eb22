/* The instructions that work on one value, which are all that a loop without strips consists of.
 * This loop makes no call, so that a browser keeps its state in registers. What needs one, such as
 * a fault or a look at the budget, it leaves to its caller. */
#include "run/executor/machine/machine.h"

static inline rx_u64v spread(uint64_t bits, size_t size) {
    return size == 8 ? rx_u64_splat(bits) : (rx_u64v)rx_u32_splat((uint32_t)bits);
}

#define OPERAND(T, i) ((rx_##T##v)at->operands[i]->uniform)

#define VECTOR_CASE(name, T, arity, result)                                                        \
    case RX_DO_BASIC + RX_BASIC_##name: {                                                          \
        __attribute__((unused)) rx_##T##v a = OPERAND(T, 0), b = OPERAND(T, (arity) > 1),          \
                                          c = OPERAND(T, (arity)-1);                               \
        at->out->uniform = (rx_u64v)(result);                                                      \
        break;                                                                                     \
    }

#define PAIR_CASE(name, To, From, arity, result)                                                   \
    case RX_DO_BASIC + RX_BASIC_##name: {                                                          \
        __attribute__((unused)) rx_##From##v a = OPERAND(From, 0), b = OPERAND(From, (arity) > 1); \
        __attribute__((unused)) rx_u32v c = OPERAND(u32, (arity)-1);                               \
        at->out->uniform = (rx_u64v)(result);                                                      \
        break;                                                                                     \
    }

/* These two are false if they leave the instruction to the caller. */

static inline bool load(const rx_instruction *at) {
    size_t place = rx_place_of(at->access);
    if (!rx_element_is_written(at->access->memory->storage, place, at->access->size)) return false;
    rx_load_scalar(at, place);
    return true;
}

static inline bool store(const rx_instruction *at) {
    size_t place = rx_place_of(at->access);
    if (!rx_try_marking_element(at->access->memory->storage, place, at->access->size)) return false;
    rx_store_scalar(at, place);
    return true;
}

const rx_instruction *rx_run_scalars(rx_machine *machine, const rx_instruction *at) {
    uint64_t work = machine->budget->work, next_check = machine->budget->next_check;
    for (;; at++) {
        switch (at->scalar_form) {
            RX_BASIC_ROWS(VECTOR_CASE, PAIR_CASE)
        case RX_DO_SUM: at->out->uniform = spread(rx_first_lane_of(at->sum), at->size); break;
        case RX_DO_TEST:
            at->out->uniform = spread((int64_t)rx_first_lane_of(at->sum) >= 0, 4);
            break;
        case RX_DO_CHECK_INDEX:
            if (OPERAND(i64, 0)[0] < 0 || OPERAND(i64, 0)[0] >= OPERAND(i64, 1)[0]) goto leave;
            break;
        case RX_DO_CHECK_NONZERO:
            if (!OPERAND(u64, 0)[0]) goto leave;
            break;
        case RX_DO_LOAD:
            if (!load(at)) goto leave;
            break;
        case RX_DO_STORE:
            if (!store(at)) goto leave;
            machine->outcome.operations += at->operations;
            break;
        case RX_DO_BRANCH:
            if ((OPERAND(u64, 0)[0] != 0) != at->expected) at += at->target - 1;
            break;
        case RX_DO_JUMP:
            if (work >= next_check) goto leave;
            at += at->target - 1;
            break;
        case RX_DO_REPEAT:
            if (work >= next_check) goto leave;
            at->loop->counter->uniform += 1;
            if (rx_register_index(at->loop->counter) < rx_register_index(at->loop->end))
                at += at->target - 1;
            break;
        default: goto leave;
        }
        work += RX_WORK_OF_SCALAR;
    }
leave:
    machine->budget->work = work;
    return at;
}

uint32_t rx_scalar_form(const rx_instruction *instruction) {
    if (instruction->is_varying) return RX_DO_STOP;
    switch (instruction->kind) {
    case RX_DO_COMPUTE: {
        uint32_t number = rx_basic_number(instruction->compute);
        return number < RX_BASIC_COUNT ? RX_DO_BASIC + number : RX_DO_STOP;
    }
    case RX_DO_REPEAT:
        return instruction->loop->role == RX_COUNTS_PLAINLY ? RX_DO_REPEAT : RX_DO_STOP;
    default: return instruction->kind;
    }
}
