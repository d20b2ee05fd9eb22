/* The checks on values that the plan could not prove: of indices, divisors and assertions. */
#include "run/executor/machine/machine.h"
#include "run/executor/simd/loops.h"

/* A uniform instruction runs only where some lane is active. */
static inline bool concerns(const rx_instruction *at, uint32_t lane) {
    return !at->is_varying || rx_lane_is_active(at->mask, lane);
}

static uint32_t faulty_lane(const rx_instruction *at, uint32_t lane) {
    return at->is_varying ? lane : rx_first_active_lane(at->mask);
}

/* For a uniform extent. It may say no in vain, since it looks at whole vectors and at no mask. */
static bool are_all_in_range(const rx_instruction *at, uint32_t lanes) {
    const rx_u64v *indices = (const rx_u64v *)at->operands[2]->lanes.data;
    rx_u64v signs = at->operands[1]->uniform, last = signs - 1;
    if (at->size == 4) {
        rx_u32v narrow_last = RX_NARROWED(last);
        for (uint32_t i = 0; 4 * i < lanes; i++)
            signs |= indices[i] | (rx_u64v)(narrow_last - (rx_u32v)indices[i]);
        signs |= signs << 32;
    } else {
        for (uint32_t i = 0; 2 * i < lanes; i++) signs |= indices[i] | (last - indices[i]);
    }
    return (int64_t)(signs[0] | signs[1]) >= 0;
}

bool rx_check_index(rx_machine *machine, const rx_instruction *at, uint32_t lanes) {
    rx_lanes indices = at->operands[0]->lanes, extents = at->operands[1]->lanes;
    if (!extents.step && at->operands[2]->lanes.step && are_all_in_range(at, lanes)) return true;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        int64_t index = RX_LANE_OF(i64, indices, lane), extent = RX_LANE_OF(i64, extents, lane);
        if ((index < 0 || index >= extent) && concerns(at, lane))
            return rx_fault_index(machine, at->site, faulty_lane(at, lane), index, extent);
    }
    return true;
}

bool rx_check_nonzero(rx_machine *machine, const rx_instruction *at, uint32_t lanes) {
    rx_lanes values = at->operands[0]->lanes;
    for (uint32_t lane = 0; lane < lanes; lane++) {
        bool is_zero =
            at->size == 8 ? !RX_LANE_OF(u64, values, lane) : !RX_LANE_OF(u32, values, lane);
        if (is_zero && concerns(at, lane))
            return rx_fault_zero(machine, at->site, faulty_lane(at, lane));
    }
    return true;
}
