/* Calls of kernels, of packed functions and of closures. */
#include "run/arguments.h"
#include "run/builtins/builtin.h"
#include "run/interpret.h"
#include "run/kernel_call.h"

enum { CALLEE, ARGUMENTS, SCALARS };

/* A new tensor, or the argument that an in-place call overwrites. */
static rx_run_value *output_at(rx_run *run, const rx_invocation *in, uint32_t index, bool *is_new) {
    const rx_attr *in_place = rx_call_attr(in->call, "inplace_indices");
    int64_t overwritten = in_place ? in_place->items[index].integer : -1;
    *is_new = overwritten < 0;
    return *is_new ? rx_allocate_output(run, in->call->sinfo_args[index])
                   : rx_field_of(run, in->args[ARGUMENTS], overwritten);
}

static rx_run_value *call_with_destinations(rx_run *run, const rx_invocation *in) {
    uint32_t count = in->call->sinfo_arg_count, new_count = 0;
    rx_run_value **outputs = rx_value_array(run, count), **fresh = rx_value_array(run, count);
    for (uint32_t i = 0; i < count; i++) {
        bool is_new;
        if (!(outputs[i] = output_at(run, in, i, &is_new))) return NULL;
        if (is_new) fresh[new_count++] = outputs[i];
    }
    rx_run_values inputs = rx_fields_of(in->args[ARGUMENTS]);
    rx_run_values all = rx_join_values(run, inputs, (rx_run_values){fresh, new_count});
    if (in->count > SCALARS) {
        const rx_run_value *shape = rx_builtin_argument(run, in, SCALARS, RX_R_SHAPE);
        rx_run_values scalars = shape ? rx_unpack_shape(run, shape) : (rx_run_values){0};
        if (!scalars.items) return NULL;
        all = rx_join_values(run, all, scalars);
    }
    const rx_run_value *callee = in->args[CALLEE];
    const rx_global *kernel = callee->kind == RX_R_KERNEL   ? callee->global
                              : callee->kind == RX_R_EXTERN ? rx_exported_as(run, callee->string)
                                                            : NULL;
    const rx_run_value *done = NULL;
    if (kernel && kernel->kernel)
        done = rx_run_kernel(run, kernel, all, inputs.count, new_count);
    else if (callee->kind == RX_R_EXTERN && !kernel)
        done = rx_call_packed(run, callee->string, all);
    if (done) return rx_pack_outputs(run, (rx_run_values){outputs, count});
    return rx_run_fail(run, RX_E_CANNOT_RUN, "`%s` needs a kernel to fill its outputs",
                       in->builtin->name);
}

static rx_run_value *call_directly(rx_run *run, const rx_invocation *in) {
    return rx_call_value(run, in->args[CALLEE], rx_arguments_from(in, ARGUMENTS));
}

/* Its callee must not be itself, or calls would nest without a frame to count them. */
static rx_run_value *invoke_closure(rx_run *run, const rx_invocation *in) {
    const rx_run_value *callee = in->args[CALLEE];
    while (callee->kind == RX_R_CLOSURE) callee = callee->fields[0];
    if (callee->kind != RX_R_EXTERN) return call_directly(run, in);
    return rx_run_fail(run, RX_E_RUN_ARGUMENT, "`%s` needs a function of the module",
                       in->builtin->name);
}

static rx_run_value *call_with_tuple(rx_run *run, const rx_invocation *in) {
    return rx_call_value(run, in->args[CALLEE], rx_fields_of(in->args[ARGUMENTS]));
}

static rx_run_value *call_alone(rx_run *run, const rx_invocation *in) {
    return rx_call_value(run, in->args[CALLEE], rx_arguments_from(in, in->count));
}

/* The last argument is a shape, whose extents are passed one by one. */
static rx_run_value *call_unpacking(rx_run *run, const rx_invocation *in) {
    rx_run_values given = in->call ? rx_fields_of(in->args[ARGUMENTS]) : rx_arguments_from(in, 1);
    rx_invocation flat = {in->builtin, NULL, given.items, given.count, NULL};
    const rx_run_value *shape =
        rx_builtin_argument(run, &flat, given.count ? given.count - 1 : 0, RX_R_SHAPE);
    rx_run_values scalars = shape ? rx_unpack_shape(run, shape) : (rx_run_values){0};
    if (!scalars.items) return NULL;
    given.count--;
    return rx_run_kernel(run, in->args[CALLEE]->global, rx_join_values(run, given, scalars), 0, 0);
}

static rx_run_value *make_closure(rx_run *run, const rx_invocation *in) {
    rx_run_values bound = in->call ? rx_fields_of(in->args[ARGUMENTS]) : rx_arguments_from(in, 1);
    return rx_new_compound(run, RX_R_CLOSURE,
                           rx_join_values(run, (rx_run_values){in->args, 1}, bound));
}

static rx_run_value *refuse_python(rx_run *run, const rx_invocation *in) {
    return rx_run_fail(run, RX_E_CANNOT_RUN, "`%s` cannot be run, since Python is never executed",
                       in->builtin->name);
}

const rx_run_builtin rx_call_builtins[] = {
    RX_RUN_BUILTIN("R.call_tir", call_with_destinations, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.call_tir_inplace", call_with_destinations, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.call_tir_with_grad", call_with_destinations, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.call_dps_packed", call_with_destinations, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.call_packed", call_directly, RX_R_ANY),
    RX_RUN_BUILTIN("R.call_pure_packed", call_directly, RX_R_ANY),
    RX_RUN_BUILTIN("R.call_inplace_packed", call_directly, RX_R_ANY),
    RX_RUN_BUILTIN("R.call_builtin_with_ctx", call_with_tuple, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.invoke_closure", call_with_tuple, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.invoke_pure_closure", call_with_tuple, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.make_closure", make_closure, RX_R_ANY, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.vm.call_tir_dyn", call_unpacking, RX_R_KERNEL, RX_R_TUPLE),
    RX_RUN_BUILTIN("R.call_py_func", refuse_python, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.call_py_func", refuse_python, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.call_tir_dyn", call_unpacking, RX_R_KERNEL),
    RX_RUN_BUILTIN("vm.builtin.make_closure", make_closure, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.invoke_closure", invoke_closure, RX_R_ANY),
    /* A CUDA graph only replays what its function does. */
    RX_RUN_BUILTIN("vm.builtin.cuda_graph.get_cached_alloc", call_alone, RX_R_FUNCTION),
    RX_RUN_BUILTIN("vm.builtin.cuda_graph.run_or_capture", call_with_tuple, RX_R_FUNCTION,
                   RX_R_TUPLE),
    {0},
};
