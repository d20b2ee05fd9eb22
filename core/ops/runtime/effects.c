/* Printing, assertions, devices, and marks for the compiler. */
#include "ops/demand.h"

/* The format is the last operand of both print and assert_op. */
static const rx_sinfo *infer_formatted(rx_infer *in) {
    rx_require_literal(in, in->op->param_count - 1, RX_X_STRING, "a string");
    return rx_sinfo_tuple(in->cx, NULL, 0);
}

static void spell_print(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                        rx_call_spelling *out) {
    (void)cx, (void)call, (void)dialect;
    RX_LAST(out->arguments).keyword = "format";
    out->needs_relax_tuples = true;
}

enum { CONDITION, VALUES, NAMED_VALUES, FORMAT };

static bool is_string(const rx_value *value) {
    return value->kind == RX_V_STRING ||
           (value->kind == RX_V_EXPR && value->expr->kind == RX_X_STRING);
}

/* TVM reads (condition, values, format), but prints the values one by one. */
static void prepare_assert(rx_infer *in) {
    rx_value *values = &in->args[VALUES], *format = &in->args[FORMAT];
    if (values->count == 2 && is_string(&values->items[1]) && rx_span_is_empty(format->span)) {
        *format = values->items[--values->count];
    }
    if (!values->count) {
        const rx_value *named = &in->args[NAMED_VALUES];
        *values = (rx_value){RX_V_LIST, named->span, 1, .items = named};
    }
    if (values->count != 1) return;
    if (values->items[0].kind == RX_V_NONE)
        values->count = 0;
    else if (rx_value_is_sequence(values->items))
        *values = values->items[0];
}

static const rx_sinfo *infer_assert(rx_infer *in) {
    const rx_sinfo *condition = rx_arg(in, CONDITION);
    bool is_scalar =
        condition->kind == RX_S_PRIM || (condition->kind == RX_S_TENSOR && condition->rank <= 0);
    if (is_scalar && (condition->dtype == RX_BOOL || condition->dtype == RX_VOID)) {
        return infer_formatted(in);
    }
    return rx_reject(in, CONDITION, RX_E_ARGUMENT_KIND,
                     "the condition must be a bool scalar, but %s is %s", rx_label(in, CONDITION),
                     rx_sinfo_text(in->cx, condition));
}

static void spell_assert(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                         rx_call_spelling *out) {
    spell_print(cx, call, dialect, out);
    rx_argument *items = out->arguments.items;
    uint32_t count = out->arguments.count - 2;
    if (count < 2) return;
    rx_value *values = RX_NEW_ARRAY(&cx->scratch, rx_value, count);
    for (uint32_t i = 0; i < count; i++) values[i] = items[VALUES + i].value;
    items[VALUES].value = (rx_value){.kind = RX_V_LIST, .count = count, .items = values};
    items[VALUES + 1] = RX_LAST(out->arguments);
    out->arguments.count = 3;
}

enum { DATA, DEVICE, SCOPE };

static const rx_sinfo *infer_to_vdevice(rx_infer *in) {
    in->vdevice = rx_value_to_vdevice(in->cx, in->site->module, &in->args[DEVICE]);
    in->failed |= !in->vdevice;
    if (!in->vdevice) return NULL;
    in->args[DEVICE].string = in->vdevice->label;
    return rx_result_like(in, rx_arg(in, DATA), rx_arg(in, DATA)->dtype);
}

/* DLPack's number for a kind of device, or 0. */
static int64_t device_type(const rx_name *name) {
    static const struct {
        char name[8];
        uint8_t type;
    } types[] = {{"cpu", 1},    {"llvm", 1},     {"cuda", 2},    {"gpu", 2},
                 {"opencl", 4}, {"vulkan", 7},   {"metal", 8},   {"vpi", 9},
                 {"rocm", 10},  {"ext_dev", 12}, {"webgpu", 15}, {"hexagon", 16}};
    for (size_t i = 0; i < RX_COUNT(types); i++) {
        if (rx_name_is(name, types[i].name)) return types[i].type;
    }
    return 0;
}

/* device: R.device(type, index?) | R.cuda(index?). Fills in the type and the index. */
static bool read_device(const rx_node *call, int64_t numbers[2]) {
    if (call->kind != RX_N_CALL) return false;
    const rx_node *callee = call->first;
    if (callee->kind != RX_N_ATTRIBUTE && callee->kind != RX_N_NAME) return false;
    numbers[0] = device_type(callee->name);
    unsigned next = numbers[0] != 0;
    if (!next && !rx_name_is(callee->name, "device")) return false;
    for (const rx_node *argument = callee->next; argument; argument = argument->next) {
        bool is_named = argument->kind == RX_N_KEYWORD;
        const rx_node *value = is_named ? argument->first : argument;
        unsigned slot = is_named ? !strstr(argument->name->text, "_type") : next++;
        if (slot == 0 && value->kind == RX_N_STRING)
            numbers[0] = device_type(value->name);
        else if (slot < 2 && value->kind == RX_N_INT)
            numbers[slot] = value->integer;
        else if (slot == 1 && value->op == RX_OP_NEGATE)
            numbers[1] = -1;
        else
            return false;
    }
    return numbers[0] > 0;
}

static rx_node *new_node(rx_context *cx, rx_node_kind kind, const char *name, rx_node *child) {
    rx_node *node = RX_NEW(&cx->arena, rx_node);
    node->kind = kind;
    node->height = child ? child->height + 1 : 0;
    node->first = child;
    node->name = name ? rx_intern(cx, name) : NULL;
    return node;
}

/* R.device(device_type=1, index=0) */
static const rx_node *device_syntax(rx_context *cx, const int64_t numbers[2]) {
    rx_node *last = new_node(cx, RX_N_ATTRIBUTE, "device", new_node(cx, RX_N_NAME, "R", NULL));
    const rx_node *call = new_node(cx, RX_N_CALL, NULL, last);
    for (int i = 0; i < 2; i++) {
        rx_node *number = new_node(cx, RX_N_INT, NULL, NULL);
        number->integer = numbers[i];
        last = last->next = new_node(cx, RX_N_KEYWORD, i ? "index" : "device_type", number);
    }
    return call;
}

static const rx_sinfo *infer_hint(rx_infer *in) {
    rx_value *device = &in->args[DEVICE];
    int64_t numbers[2] = {0};
    if (device->kind != RX_V_SYNTAX || !read_device(device->syntax, numbers)) {
        return rx_reject(in, DEVICE, RX_E_ARGUMENT_KIND,
                         "`dst_vdevice` must be a device, such as `R.cuda(0)` or "
                         "`R.device(device_type=2, index=0)`");
    }
    if (numbers[1] < 0)
        return rx_refute(in, DEVICE, RX_E_ARGUMENT_VALUE, "a device's index cannot be negative");
    device->syntax = device_syntax(in->cx, numbers);
    return rx_arg(in, DATA);
}

static void spell_hint(rx_context *cx, const rx_expr *call, rx_dialect dialect,
                       rx_call_spelling *out) {
    (void)cx, (void)call, (void)dialect;
    out->arguments.items[DEVICE].keyword = out->arguments.items[SCOPE].keyword = NULL;
}

static const rx_sinfo *infer_null(rx_infer *in) { return rx_sinfo_object(in->cx); }

static rx_expr *expand_stop_lift(rx_infer *in) {
    return rx_apply_named(in, "builtin.stop_lift_params", in->args, 1);
}

#define FORMAT_STRING RX_PARAM(STRING_EXPR, "format", .flags = RX_KEYWORD_ONLY, .fallback = "\"\"")

static const rx_param print[] = {RX_PARAM(VALUE, "values", .flags = RX_VARIADIC), FORMAT_STRING};
static const rx_param assert_op[] = {
    RX_PARAM(VALUE, "condition"), RX_PARAM(VALUE, "values", .flags = RX_VARIADIC),
    RX_PARAM(RAW, "format_args", .flags = RX_OBSOLETE | RX_KEYWORD_ONLY, .fallback = "None"),
    FORMAT_STRING};
static const rx_param to_vdevice[] = {RX_TENSOR("data"), RX_PARAM(STRING, "dst_vdevice")};
static const rx_param hint[] = {RX_TENSOR("data"), RX_PARAM(RAW, "dst_vdevice", .words = "device"),
                                RX_OPTIONAL(STRING, "memory_scope", "\"global\"")};
static const rx_param stop_lift[] = {RX_TENSOR("x")};

static const rx_op ops[] = {
    RX_OP("print", "Prints values when the program runs.", print, infer_formatted,
          .flags = RX_OP_IMPURE, RX_HOOKS(.spell = spell_print)),
    RX_OP("assert_op", "Stops the program with a message unless the condition holds.", assert_op,
          infer_assert, .flags = RX_OP_IMPURE,
          RX_HOOKS(.prepare = prepare_assert, .spell = spell_assert)),
    RX_OP("to_vdevice", "Copies a tensor to one of the module's virtual devices.", to_vdevice,
          infer_to_vdevice),
    RX_OP("hint_on_device", "Tells the compiler on which device a tensor lives.", hint, infer_hint,
          RX_HOOKS(.spell = spell_hint)),
    RX_OP("builtin.stop_lift_params", "The input; what uses it is not lifted out with the weights.",
          stop_lift, rx_infer_same, .flags = RX_OP_ANY_PLACEMENT),
    RX_OP("stop_lift_params", "Short for `R.builtin.stop_lift_params`.", stop_lift, NULL,
          .flags = RX_OP_ANY_PLACEMENT, RX_HOOKS(.expand = expand_stop_lift)),
    {.name = "null_value",
     .name_length = sizeof "null_value" - 1,
     .summary = "The null object.",
     .rule = infer_null},
};
RX_DEFINE_FAMILY(effect, "Effects and devices", ops);
