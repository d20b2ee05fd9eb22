/* The packed functions that stand for casts and shapes after VMShapeLower. They keep the values of
 * symbols in a vector of int64, the shape heap. */
#include "run/builtins/builtin.h"
#include "run/interpret.h"
#include "run/text.h"

static rx_run_value *allocate_heap(rx_run *run, const rx_invocation *in) {
    int64_t size = in->args[0]->scalar.integer;
    bool was_dry = run->options.is_dry;
    run->options.is_dry = false; /* an estimate needs its shapes */
    rx_tensor elements;
    rx_run_value *heap = rx_new_filled(run, RX_INT64, &size, 1, &elements);
    run->options.is_dry = was_dry;
    if (heap) memset(elements.data, 0, rx_tensor_bytes(&elements));
    return heap;
}

/* NULL after a fault. */
static int64_t *heap_entry(rx_run *run, const rx_run_value *heap, int64_t index) {
    if (heap->kind != RX_R_TENSOR || heap->dtype != RX_INT64 || index < 0 ||
        (uint64_t)index >= heap->tensor.elements)
        return rx_run_fail(run, RX_E_RUN_INDEX, "the shape heap is %s, which has no entry %lld",
                           rx_value_description(&run->cx.scratch, heap), (long long)index);
    if (!rx_require_written(run, heap, "the shape heap")) return NULL;
    if (!rx_storage_own(&run->budget, rx_storage_of(heap))) return rx_lack_memory(run, 0);
    return (int64_t *)rx_elements_of(heap).data + index;
}

/* A pair of arguments: what to do, and a number or a place in the heap to do it with. */
typedef struct {
    int64_t code, operand;
} instruction;

static bool read_instruction(rx_run *run, const rx_invocation *in, uint32_t at, instruction *out) {
    if (!rx_builtin_argument(run, in, at, RX_R_SCALAR) ||
        !rx_builtin_argument(run, in, at + 1, RX_R_SCALAR))
        return false;
    *out = (instruction){in->args[at]->scalar.integer, in->args[at + 1]->scalar.integer};
    return true;
}

/* The last argument says which cast it is. */
static rx_run_value *reject(rx_run *run, const rx_invocation *in, const char *needed) {
    rx_run_fail(run, RX_E_RUN_CAST, "the value is %s, but %s",
                rx_value_description(&run->cx.scratch, in->args[0]), needed);
    const rx_run_value *context = in->args[in->count - 1];
    if (context->kind == RX_R_STRING)
        rx_diag_help(&run->cx, rx_run_fault(run), "%.500s", context->string->text);
    return NULL;
}

static bool match_number(rx_run *run, const rx_invocation *in, uint32_t at, int64_t found) {
    enum { EQUALS_NUMBER, STORE, SKIP, EQUALS_ENTRY };
    instruction step;
    if (!read_instruction(run, in, at, &step)) return false;
    if (step.code == SKIP) return true;
    int64_t *wanted =
        step.code == EQUALS_NUMBER ? &step.operand : heap_entry(run, in->args[1], step.operand);
    if (!wanted) return false;
    if (step.code == STORE) *wanted = found;
    return *wanted == found ||
           reject(run, in,
                  rx_format(&run->cx.scratch, "%lld must stand where it has %lld",
                            (long long)*wanted, (long long)found));
}

static rx_run_value *match_shape(rx_run *run, const rx_invocation *in) {
    enum { FIRST_INSTRUCTION = 3 };
    const rx_run_value *value = in->args[0];
    if ((value->kind != RX_R_TENSOR && value->kind != RX_R_SHAPE) ||
        value->count != in->args[2]->scalar.integer)
        return reject(run, in, "its rank must be another");
    for (uint32_t i = 0; i < value->count; i++)
        if (!match_number(run, in, FIRST_INSTRUCTION + 2 * i, value->dims[i])) return NULL;
    return rx_new_void(run);
}

static rx_run_value *match_scalar(rx_run *run, const rx_invocation *in) {
    return match_number(run, in, 2, in->args[0]->scalar.integer) ? rx_new_void(run) : NULL;
}

static bool make_number(rx_run *run, const rx_invocation *in, uint32_t at, int64_t *number) {
    enum { USE_NUMBER };
    instruction step;
    if (!read_instruction(run, in, at, &step)) return false;
    const int64_t *source =
        step.code == USE_NUMBER ? &step.operand : heap_entry(run, in->args[0], step.operand);
    if (source) *number = *source;
    return source;
}

static rx_run_value *make_shape(rx_run *run, const rx_invocation *in) {
    enum { FIRST_INSTRUCTION = 2 };
    rx_run_value *shape = rx_new_value(run, RX_R_SHAPE, (uint32_t)in->args[1]->scalar.integer);
    for (uint32_t i = 0; shape && i < shape->count; i++)
        if (!make_number(run, in, FIRST_INSTRUCTION + 2 * i, &shape->dims[i])) return NULL;
    return shape;
}

static rx_run_value *make_scalar(rx_run *run, const rx_invocation *in) {
    int64_t number;
    return make_number(run, in, 1, &number) ? rx_new_integer(run, RX_INT64, number) : NULL;
}

/* The second argument is a rank or a length, or -1 for any. */
static rx_run_value *check_count(rx_run *run, const rx_invocation *in, rx_run_kind kind) {
    int64_t count = in->args[1]->scalar.integer;
    if (in->args[0]->kind == kind && (count < 0 || count == in->args[0]->count))
        return rx_new_void(run);
    const char *size = rx_format(&run->cx.scratch, " of %s%lld", kind == RX_R_TUPLE ? "" : "rank ",
                                 (long long)count);
    return reject(run, in,
                  rx_format(&run->cx.scratch, "it must be %s%s", rx_run_kind_text(kind),
                            count < 0 ? "" : size));
}

static rx_run_value *check_tensor(rx_run *run, const rx_invocation *in) {
    rx_run_value *done = check_count(run, in, RX_R_TENSOR);
    rx_dtype dtype = in->args[2]->kind == RX_R_DTYPE ? in->args[2]->dtype : RX_VOID;
    if (!done || dtype == RX_VOID || dtype == in->args[0]->dtype) return done;
    rx_arena *arena = &run->cx.scratch;
    return reject(run, in, rx_format(arena, "its dtype must be %s", rx_dtype_text(arena, dtype)));
}

static rx_run_value *check_shape(rx_run *run, const rx_invocation *in) {
    return check_count(run, in, RX_R_SHAPE);
}

static rx_run_value *check_tuple(rx_run *run, const rx_invocation *in) {
    return check_count(run, in, RX_R_TUPLE);
}

static rx_run_value *check_scalar(rx_run *run, const rx_invocation *in) {
    return in->args[0]->kind == RX_R_SCALAR ? rx_new_void(run)
                                            : reject(run, in, "it must be a scalar");
}

static rx_run_value *check_function(rx_run *run, const rx_invocation *in) {
    return in->args[0]->kind >= RX_R_EXTERN ? rx_new_void(run)
                                            : reject(run, in, "it must be a function");
}

static rx_run_value *make_tuple(rx_run *run, const rx_invocation *in) {
    return rx_new_compound(run, RX_R_TUPLE, rx_arguments_from(in, 0));
}

static rx_run_value *get_field(rx_run *run, const rx_invocation *in) {
    return rx_field_of(run, in->args[0], in->args[1]->scalar.integer);
}

/* It only lets TVM free a field early. */
static rx_run_value *reset_field(rx_run *run, const rx_invocation *in) {
    return get_field(run, in) ? rx_new_void(run) : NULL;
}

static rx_run_value *read_condition(rx_run *run, const rx_invocation *in) {
    bool holds = false;
    return rx_read_condition(run, in->args[0], &holds) ? rx_new_integer(run, RX_BOOL, holds) : NULL;
}

const rx_run_builtin rx_vm_builtins[] = {
    RX_RUN_BUILTIN("vm.builtin.alloc_shape_heap", allocate_heap, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.match_shape", match_shape, RX_R_ANY, RX_R_ANY, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.match_prim_value", match_scalar, RX_R_SCALAR, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.make_shape", make_shape, RX_R_ANY, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.make_prim_value", make_scalar, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.check_tensor_info", check_tensor, RX_R_ANY, RX_R_SCALAR, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.check_shape_info", check_shape, RX_R_ANY, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.check_tuple_info", check_tuple, RX_R_ANY, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.check_prim_value_info", check_scalar, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.check_func_info", check_function, RX_R_ANY),
    RX_RUN_BUILTIN("vm.builtin.tuple_getitem", get_field, RX_R_ANY, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.tuple_reset_item", reset_field, RX_R_ANY, RX_R_SCALAR),
    RX_RUN_BUILTIN("vm.builtin.read_if_cond", read_condition, RX_R_ANY),
    {.name = "vm.builtin.make_tuple", .run = make_tuple},
    {0},
};
