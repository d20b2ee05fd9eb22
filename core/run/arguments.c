#include "run/arguments.h"

#include "run/fault.h"
#include "run/interpret.h"
#include "run/text.h"
#include "sinfo/describe.h"

rx_run_value *rx_allocate_output(rx_run *run, const rx_sinfo *declared) {
    if (declared->kind != RX_S_TENSOR || (!declared->dims && !declared->shape_var))
        return rx_run_fail(run, RX_E_CANNOT_RUN, "an output of %s cannot be allocated",
                           rx_sinfo_text(&run->cx, declared));
    const rx_run_value *shape =
        declared->dims ? rx_evaluate_shape(run, declared->dims, (uint32_t)declared->rank)
                       : rx_read_var(run, declared->shape_var);
    if (shape && shape->kind != RX_R_SHAPE)
        return rx_run_fail(run, RX_E_RUN_ARGUMENT, "the shape of the output is %s",
                           rx_value_description(&run->cx.scratch, shape));
    return shape ? rx_new_unwritten(run, declared->dtype, shape->dims, shape->count) : NULL;
}

rx_run_value *rx_pack_outputs(rx_run *run, rx_run_values outputs) {
    return outputs.count == 1 ? outputs.items[0] : rx_new_compound(run, RX_R_TUPLE, outputs);
}

rx_run_values rx_unpack_shape(rx_run *run, const rx_run_value *shape) {
    rx_run_value **scalars = rx_value_array(run, shape->count + 1);
    for (uint32_t i = 0; i < shape->count; i++)
        if (!(scalars[i] = rx_new_integer(run, RX_INT64, shape->dims[i])))
            return (rx_run_values){0};
    return (rx_run_values){scalars, shape->count};
}

rx_run_values rx_join_values(rx_run *run, rx_run_values first, rx_run_values second) {
    rx_run_value **all = rx_value_array(run, first.count + second.count + 1);
    for (uint32_t i = 0; i < first.count; i++) all[i] = first.items[i];
    for (uint32_t i = 0; i < second.count; i++) all[first.count + i] = second.items[i];
    return (rx_run_values){all, first.count + second.count};
}
