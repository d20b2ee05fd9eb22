#include "run/symbols.h"

#include "kernel/build.h"
#include "run/fault.h"
#include "sinfo/describe.h"

const rx_kernel_scalar *rx_value_of_symbol(const rx_run *run, const rx_symbol *symbol) {
    uint32_t number = rx_map_number(&run->symbols.latest, symbol);
    return number > run->symbols.base ? &run->symbols.definitions.items[number - 1].value : NULL;
}

void rx_give_symbol(rx_run *run, const rx_symbol *symbol, rx_kernel_scalar value) {
    rx_symbol_table *table = &run->symbols;
    rx_map_slot *latest = rx_map_place(&run->cx.arena, &table->latest, symbol);
    if (rx_dtype_is_integer(symbol->dtype) && !rx_dtype_is_real(value.dtype))
        value =
            (rx_kernel_scalar){symbol->dtype, .integer = rx_int_wrap(symbol->dtype, value.integer)};
    RX_PUSH(&run->cx.arena, table->definitions,
            (rx_symbol_definition){symbol, value, (uint32_t)latest->number});
    latest->number = table->definitions.count;
}

void rx_forget_symbols(rx_run *run, uint32_t count) {
    rx_symbol_table *table = &run->symbols;
    for (; table->definitions.count > count; table->definitions.count--) {
        const rx_symbol_definition *last = &RX_LAST(table->definitions);
        rx_map_place(&run->cx.arena, &table->latest, last->symbol)->number = last->shadowed;
    }
}

const rx_dim *rx_scalar_dim(rx_context *cx, rx_kernel_scalar scalar) {
    return rx_dtype_is_real(scalar.dtype) ? rx_dim_float(cx, scalar.real, scalar.dtype)
                                          : rx_dim_typed_int(cx, scalar.integer, scalar.dtype);
}

rx_kernel_scalar rx_scalar_at(const rx_tensor *tensor, size_t index) {
    if (rx_dtype_is_real(tensor->dtype))
        return (rx_kernel_scalar){tensor->dtype, .real = rx_tensor_real(tensor, index)};
    return (rx_kernel_scalar){tensor->dtype, .integer = rx_tensor_int(tensor, index)};
}

static const rx_dim *literal_for(void *state, const rx_dim *symbol) {
    rx_run *run = state;
    const rx_kernel_scalar *value = rx_value_of_symbol(run, symbol->symbol);
    if (value) return rx_scalar_dim(&run->cx, *value);
    return rx_run_fail(run, RX_E_CANNOT_RUN, "nothing has given `%s` a value",
                       symbol->symbol->name->text);
}

typedef struct {
    rx_arena *arena;
    RX_VEC(rx_kparam) params;
} parameter_list;

static void add_parameter(void *state, rx_symbol *symbol) {
    parameter_list *list = state;
    for (uint32_t i = 0; i < list->params.count; i++)
        if (list->params.items[i].var == symbol) return;
    RX_PUSH(list->arena, list->params, (rx_kparam){.var = symbol});
}

/* A kernel that takes the symbols of `dim`, and returns it. */
static const rx_kernel *kernel_for(rx_run *run, const rx_dim *dim) {
    rx_arena *arena = &run->cx.arena;
    rx_kernel *kernel = rx_map_get(&run->scalar_kernels, dim);
    if (kernel) return kernel;
    rx_kbuilder kb = {.cx = &run->cx};
    parameter_list list = {.arena = arena};
    rx_dim_visit_symbols(dim, add_parameter, &list);
    rx_kstmt result = {.kind = RX_KS_RETURN, .value = rx_k_from_dim(&kb, dim)};
    kernel = RX_NEW(arena, rx_kernel);
    *kernel = (rx_kernel){.params = list.params.items,
                          .param_count = list.params.count,
                          .result = dim->dtype,
                          .body = rx_k_body_of(&kb, rx_k_statement(&kb, result))};
    rx_map_put(arena, &run->scalar_kernels, dim, kernel);
    return kernel;
}

/* For what folding leaves: functions, narrow floats, and integers that wrap. */
static bool execute_dim(rx_run *run, const rx_dim *dim, rx_kernel_scalar *value) {
    const rx_kernel *kernel = kernel_for(run, dim);
    rx_kernel_argument *arguments =
        RX_NEW_ARRAY(&run->cx.scratch, rx_kernel_argument, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        arguments[i].scalar = *rx_value_of_symbol(run, kernel->params[i].var);
    rx_kernel_outcome outcome =
        rx_execute_kernel(&run->executor, kernel, arguments, kernel->param_count);
    *value = outcome.result;
    switch (outcome.status) {
    case RX_KERNEL_FINISHED: return true;
    case RX_KERNEL_OUT_OF_MEMORY: return rx_lack_memory(run, 0);
    case RX_KERNEL_OUT_OF_WORK:
    case RX_KERNEL_CANCELLED: return rx_lack_work(run);
    case RX_KERNEL_ZERO_DIVISOR:
        return rx_run_fail(run, RX_E_RUN_DIVISION, "`%s` divides by zero",
                           rx_dim_text(&run->cx, dim));
    default:
        return rx_run_fail(run, RX_E_CANNOT_RUN, "`%s` cannot be computed: %s",
                           rx_dim_text(&run->cx, dim), outcome.message);
    }
}

bool rx_evaluate_dim(rx_run *run, const rx_dim *dim, rx_kernel_scalar *value) {
    enum { WORK_PER_NODE = 30 };
    const rx_dim *folded = rx_dim_substitute(&run->cx, dim, literal_for, run);
    if (!folded || !rx_run_spend(run, (uint64_t)dim->size * WORK_PER_NODE)) return false;
    if (folded->kind == RX_DIM_INT)
        *value = (rx_kernel_scalar){folded->dtype, .integer = folded->integer};
    else if (folded->kind == RX_DIM_FLOAT)
        *value = (rx_kernel_scalar){folded->dtype, .real = folded->real};
    else
        return execute_dim(run, dim, value);
    return true;
}

rx_run_value *rx_evaluate_shape(rx_run *run, const rx_dim *const *dims, uint32_t count) {
    rx_run_value *shape = rx_new_value(run, RX_R_SHAPE, count);
    for (uint32_t i = 0; shape && i < count; i++) {
        rx_kernel_scalar extent;
        if (!rx_evaluate_dim(run, dims[i], &extent)) return NULL;
        shape->dims[i] = extent.integer;
    }
    return shape;
}
