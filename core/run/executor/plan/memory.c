/* New memory for a plan, and the planner's temporaries. */
#include "run/executor/plan/step.h"

rx_plan_memory *rx_new_memory(rx_planner *planner, const char *name, rx_span span, uint64_t size) {
    rx_plan_memory *memory = RX_NEW(planner->arena, rx_plan_memory);
    memory->argument = -1;
    memory->alias = memory;
    memory->bit = (uint64_t)1 << planner->memories.count % 64;
    memory->size = memory->copy_size = size;
    memory->name = name;
    memory->span = span;
    RX_PUSH(planner->scratch, planner->memories, memory);
    return memory;
}

const rx_plan_view *rx_new_temporary(rx_planner *planner, rx_span span, rx_lane_type type,
                                     int64_t count) {
    rx_plan_view *view = RX_NEW(planner->scratch, rx_plan_view);
    view->memory = rx_new_memory(planner, "", span, (uint64_t)count * rx_lane_bytes(type));
    view->memory->is_temporary = true;
    view->memory->element_bytes = rx_lane_bytes(type);
    view->dtype = rx_dtype_of_lane(type);
    return view;
}

rx_plan_term *rx_temporary_element(rx_planner *planner, const rx_plan_view *temporary,
                                   rx_plan_term *offset) {
    return rx_term_intern(planner,
                          (rx_plan_term){RX_TERM_ELEMENT, rx_lane_type_of(temporary->dtype),
                                         .count = 1, .operands = &offset, .view = temporary});
}
