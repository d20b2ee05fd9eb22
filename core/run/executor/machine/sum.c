/* The value of a sum of indices in each lane of a strip. */
#include "run/executor/machine/machine.h"

/* Each row's last vector spills into the next row, which is written after it. */
#define SPREAD(T, steps)                                                                           \
    static void spread_##T(const rx_machine *machine, const rx_code_sum *sum, char *out) {         \
        rx_##T stride = (rx_##T)sum->column_stride, first = (rx_##T)rx_first_lane_of(sum);         \
        size_t row_bytes = machine->columns * sizeof first;                                        \
        for (uint32_t row = machine->rows; row--; out += row_bytes, first += sum->row_stride) {    \
            rx_##T##v values = first + stride * (steps);                                           \
            for (size_t at = 0; at < row_bytes; at += RX_VECTOR_BYTES) {                           \
                *(rx_##T##v *)(out + at) = values;                                                 \
                values += stride * (rx_##T)(RX_VECTOR_BYTES / sizeof first);                       \
            }                                                                                      \
        }                                                                                          \
    }
SPREAD(u32, ((rx_u32v){0, 1, 2, 3}))
SPREAD(u64, ((rx_u64v){0, 1}))

#define ADD_VARYING(T)                                                                             \
    for (uint32_t lane = 0; lane < lanes; lane++)                                                  \
    ((rx_##T *)out)[lane] += (rx_##T)(indices[lane] * factor)

void rx_spread_sum(const rx_machine *machine, const rx_code_sum *sum, char *out, uint32_t size) {
    (size == 4 ? spread_u32 : spread_u64)(machine, sum, out);
    uint32_t lanes = machine->lanes;
    for (uint32_t i = sum->uniform_count; i < sum->count; i++) {
        const rx_u64 *indices = (const rx_u64 *)sum->addends[i].index->lanes.data;
        uint64_t factor = sum->addends[i].factor;
        if (size == 4)
            ADD_VARYING(u32);
        else if (factor == 1)
            for (uint32_t k = 0; 2 * k < lanes; k++)
                ((rx_u64v *)out)[k] += ((const rx_u64v *)indices)[k];
        else
            ADD_VARYING(u64);
    }
}

void rx_test_sum(const rx_machine *machine, const rx_instruction *test) {
    char *out = test->out->home;
    uint32_t lanes = machine->lanes;
    rx_spread_sum(machine, test->sum, out, test->size);
    if (test->size == 4)
        for (uint32_t i = 0; 4 * i < lanes; i++) ((rx_u32v *)out)[i] = ~((rx_u32v *)out)[i] >> 31;
    else
        for (uint32_t i = 0; i < lanes; i++) ((rx_i32 *)out)[i] = ((rx_i64 *)out)[i] >= 0;
}
