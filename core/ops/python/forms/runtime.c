/* The forms of effects, devices, fields and memory. */
#include "ops/python/form.h"
#include "ops/runtime/inspect.h"

static void spell_print(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                        rx_call_spelling *out) {
    (void)cx, (void)call, (void)dialect;
    RX_LAST(out->arguments).name = "format";
    out->needs_relax_tuples = true;
}

const rx_python_form rx_print_form = {.spell = spell_print};

enum { VALUES = 1, NAMED_VALUES, FORMAT };

static bool is_string(const rx_value *value) {
    return value->kind == RX_V_STRING ||
           (value->kind == RX_V_EXPR && value->expr->kind == RX_X_STRING);
}

/* TVM reads (condition, values, format), but prints the values one by one. */
static void prepare_assert(rx_python_call *py) {
    rx_value *values = &py->args[VALUES], *format = &py->args[FORMAT];
    if (values->count == 2 && is_string(&values->items[1]) && rx_span_is_empty(format->span)) {
        *format = values->items[--values->count];
    }
    if (!values->count) {
        const rx_value *named = &py->args[NAMED_VALUES];
        *values = (rx_value){RX_V_LIST, named->span, 1, .items = named};
    }
    if (values->count != 1) return;
    if (values->items[0].kind == RX_V_NONE)
        values->count = 0;
    else if (rx_value_is_sequence(values->items))
        *values = values->items[0];
}

static void spell_assert(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                         rx_call_spelling *out) {
    spell_print(cx, call, dialect, out);
    rx_named_attr *items = out->arguments.items;
    uint32_t count = out->arguments.count - 2;
    if (count < 2) return;
    rx_attr *values = RX_NEW_ARRAY(&cx->scratch, rx_attr, count);
    for (uint32_t i = 0; i < count; i++) values[i] = items[VALUES + i].value;
    items[VALUES].value = (rx_attr){.kind = RX_A_LIST, .count = count, .items = values};
    items[VALUES + 1] = RX_LAST(out->arguments);
    out->arguments.count = 3;
}

const rx_python_form rx_assert_form = {.prepare = prepare_assert, .spell = spell_assert};

/* DLPack's number for a kind of device, or 0. */
static int64_t device_type(const char *name) {
    static const struct {
        char name[8];
        uint8_t type;
    } types[] = {{"cpu", 1},    {"llvm", 1},     {"cuda", 2},    {"gpu", 2},
                 {"opencl", 4}, {"vulkan", 7},   {"metal", 8},   {"vpi", 9},
                 {"rocm", 10},  {"ext_dev", 12}, {"webgpu", 15}, {"hexagon", 16}};
    for (size_t i = 0; i < RX_COUNT(types); i++) {
        if (strcmp(name, types[i].name) == 0) return types[i].type;
    }
    return 0;
}

/* device: R.device(type, index?) | R.cuda(index?). Fills in the type and the index. */
static bool read_device(const rx_object *device, int64_t numbers[2]) {
    const char *name = strrchr(device->constructor, '.') + 1;
    numbers[0] = device_type(name);
    unsigned next = numbers[0] != 0;
    if (!next && strcmp(name, "device") != 0) return false;
    for (uint32_t i = 0; i < device->count; i++) {
        const char *keyword = device->arguments[i].name;
        const rx_attr *value = &device->arguments[i].value;
        bool is_type = keyword && (!strcmp(keyword, "device_type") || !strcmp(keyword, "dev_type"));
        unsigned slot = keyword ? !is_type : next++;
        if (slot == 0 && value->kind == RX_A_STRING)
            numbers[0] = device_type(value->string->text);
        else if (slot < 2 && value->kind == RX_A_INT)
            numbers[slot] = value->integer;
        else
            return false;
    }
    return numbers[0] > 0;
}

/* Stores the device as `R.device(device_type=1, index=0)`. */
static void complete_hint(rx_python_call *py) {
    rx_infer *in = &py->in;
    int param = rx_param_of(in, "dst_vdevice");
    rx_value *device = &py->args[param];
    int64_t numbers[2] = {0};
    if (device->kind != RX_V_ATTR || device->attr->kind != RX_A_OBJECT ||
        !read_device(device->attr->object, numbers)) {
        rx_reject(in, param, RX_E_ARGUMENT_KIND,
                  "`dst_vdevice` must be a device, such as `R.cuda(0)` or "
                  "`R.device(device_type=2, index=0)`");
        return;
    }
    if (numbers[1] < 0)
        rx_refute(in, param, RX_E_ARGUMENT_VALUE, "a device's index cannot be negative");
    rx_named_attr fields[] = {{"device_type", rx_attr_int(numbers[0])},
                              {"index", rx_attr_int(numbers[1])}};
    rx_object object = {"R.device", RX_COPY(&in->cx->arena, fields, 2), 2};
    rx_attr attr = {RX_A_OBJECT, device->span, .object = RX_COPY(&in->cx->arena, &object, 1)};
    device->attr = RX_COPY(&in->cx->scratch, &attr, 1);
}

static void spell_by_position(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                              rx_call_spelling *out) {
    (void)cx, (void)call, (void)dialect;
    for (uint32_t i = 0; i < out->arguments.count; i++) out->arguments.items[i].name = NULL;
}

const rx_python_form rx_hint_form = {.complete = complete_hint, .spell = spell_by_position};

static void refuse_python_shapes(rx_python_call *py) {
    rx_infer *in = &py->in;
    for (int param = 0; param < in->op->param_count; param++) {
        if (in->op->params[param].kind != RX_P_SHAPE || !rx_value_is_sequence(&py->args[param]))
            continue;
        rx_reject_written(py, param, &py->args[param]);
        rx_help(in, "write it as `R.shape([...])`");
    }
}

const rx_python_form rx_explicit_shape_form = {.prepare = refuse_python_shapes};

/* TVM has no `R.` names for the operators that read a field, only the sugar. */
static void spell_field(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                        rx_call_spelling *out) {
    (void)cx;
    if (dialect > RX_TVM_0_25) out->obstacle = "a tensor has no such attribute there";
    out->name = NULL;
    out->property = rx_tensor_fields[call->call.op->variant].property;
}

const rx_python_form rx_field_form = {.spell = spell_field};

/* An operand of a view that is left out is the empty tuple. */
static void prepare_view(rx_python_call *py) {
    rx_infer *in = &py->in;
    rx_value *shape = rx_written_arg(py, "shape");
    if (rx_value_is_sequence(shape)) {
        *shape = rx_expr_value(rx_value_to_shape(in->cx, shape));
        in->failed |= rx_value_is_poison(shape);
    }
    for (int param = 1; param < in->op->param_count; param++) {
        if (rx_is_none(&py->args[param]))
            py->args[param] = rx_expr_value(rx_expr_tuple(in->cx, in->callee, NULL, 0));
    }
}

/* From 0.26 a dtype that is left out is a null value. */
static void spell_view(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                       rx_call_spelling *out) {
    int dtype = rx_param_index(call->call.op, "dtype");
    if (dialect > RX_TVM_0_25 ||
        !rx_is_call_of(rx_expr_resolve(call->call.operands[dtype]), "null_value"))
        return;
    rx_expr *nothing = RX_NEW(&cx->scratch, rx_expr);
    *nothing = (rx_expr){.kind = RX_X_TUPLE, .sinfo = rx_sinfo_tuple(cx, NULL, 0)};
    out->arguments.items[dtype].value = rx_attr_expr(nothing);
}

const rx_python_form rx_view_form = {.prepare = prepare_view, .spell = spell_view};

/* Before 0.18 the number of workers was a PrimValue. */
static void prepare_allgather(rx_python_call *py) {
    rx_value *workers = rx_written_arg(py, "num_workers");
    if (workers->kind != RX_V_EXPR || workers->expr->kind != RX_X_PRIM) return;
    const rx_dim *count = workers->expr->sinfo->value;
    if (rx_dim_is_int(count))
        *workers = (rx_value){RX_V_INT, workers->span, .integer = count->integer};
}

const rx_python_form rx_allgather_form = {.prepare = prepare_allgather};
