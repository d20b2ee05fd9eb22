/* The functions that make leaves and Python values, and the names that belong in one place only. */
#include <math.h>

#include "check/members/attributes.h"
#include "check/values/builtin.h"
#include "check/values/evaluate.h"

static rx_value reject(const rx_builtin_call *call, const rx_value *value, const char *wanted) {
    rx_reject_value(call->cx, value, wanted);
    return rx_poison(call->span);
}

static rx_value apply_const(const rx_builtin_call *call) {
    rx_dtype dtype;
    if (!rx_value_to_dtype(call->cx, &call->args[1], &dtype)) return rx_poison(call->span);
    return rx_expr_value(rx_value_to_constant(call->cx, call->span, &call->args[0], dtype));
}

static rx_value apply_shape(const rx_builtin_call *call) {
    rx_value dims = call->args[0];
    if (dims.kind == RX_V_EXPR && dims.expr->kind == RX_X_SHAPE) return dims;

    rx_expr *shape = rx_value_to_shape(call->cx, &dims);
    shape->span = call->span;
    return rx_expr_value(shape);
}

static rx_value apply_prim_value(const rx_builtin_call *call) {
    rx_value value = call->args[0];
    rx_dtype dtype;
    if (!rx_value_to_dtype(call->cx, &call->args[1], &dtype)) return rx_poison(call->span);
    if (dtype) value = rx_cast_scalar(call->ck, call->span, dtype, &value);
    if (value.kind == RX_V_BOOL && (!call->ck->module || call->ck->module->dialect == RX_TVM_0_25))
        value.kind = RX_V_INT;
    const rx_dim *dim = rx_to_scalar(call->ck, &value, NULL);
    return dim ? rx_expr_value(rx_expr_prim(call->cx, call->span, dim)) : rx_poison(call->span);
}

enum { STRING, EXTERN };

static rx_value apply_string(const rx_builtin_call *call) {
    const rx_value *text = &call->args[0];
    if (text->kind != RX_V_STRING) return reject(call, text, "a string");
    return rx_expr_value((call->builtin->variant == EXTERN ? rx_expr_extern : rx_expr_string)(
        call->cx, call->span, text->string));
}

static rx_value apply_dtype(const rx_builtin_call *call) {
    rx_dtype dtype;
    if (!rx_value_to_dtype(call->cx, &call->args[0], &dtype)) return rx_poison(call->span);
    return rx_expr_value(rx_expr_dtype(call->cx, call->span, dtype));
}

/* `R.emit` needs no more, as every nested call is bound to a variable anyway. */
static rx_value apply_as_expr(const rx_builtin_call *call) {
    return rx_expr_value(rx_value_to_expr(call->cx, &call->args[0]));
}

static rx_value apply_identity(const rx_builtin_call *call) { return call->args[0]; }

static rx_value apply_field(const rx_builtin_call *call) {
    return rx_index_tuple(call->ck, call->span, rx_value_to_expr(call->cx, &call->args[0]),
                          &call->args[1]);
}

static rx_value apply_float(const rx_builtin_call *call) {
    rx_value value = call->args[0];
    if (value.kind == RX_V_INT) value.real = (double)value.integer;
    if (value.kind == RX_V_STRING && rx_parse_non_finite(value.string, &value.real))
        value.kind = RX_V_FLOAT;
    if (value.kind != RX_V_INT && value.kind != RX_V_FLOAT)
        return reject(call, &value, "a number, \"inf\" or \"nan\"");
    value.kind = RX_V_FLOAT;
    return value;
}

static rx_value apply_int(const rx_builtin_call *call) {
    rx_value value = call->args[0];
    if (value.kind == RX_V_FLOAT && fabs(value.real) < 0x1p63)
        return (rx_value){RX_V_INT, .integer = (int64_t)value.real};
    if (value.kind == RX_V_DIM && rx_dim_is_int(value.dim))
        return (rx_value){RX_V_INT, .integer = value.dim->integer};
    return value.kind == RX_V_INT ? value : reject(call, &value, "a number");
}

/* `variant` is the kind of the result: a tuple, a list, or an integer for the length. */
static rx_value apply_sequence(const rx_builtin_call *call) {
    rx_value sequence;
    if (!rx_spread(call->ck, &call->args[0], &sequence))
        return reject(call, &call->args[0], "a tuple or a list");
    sequence.kind = call->builtin->variant;
    if (sequence.kind == RX_V_INT) sequence.integer = sequence.count;
    return sequence;
}

static const rx_builtin entries[] = {
    {"R.const", RX_B_VALUE, 1, 0, "value dtype", apply_const},
    {"R.shape", RX_B_VALUE, 1, 0, "value", apply_shape},
    {"R.prim_value", RX_B_VALUE, 1, 0, "value dtype", apply_prim_value},
    {"R.str", RX_B_VALUE, 1, STRING, "value", apply_string},
    {"R.ExternFunc", RX_B_VALUE, 1, EXTERN, "global_symbol", apply_string},
    {"R.extern", RX_B_VALUE, 1, EXTERN, "name", apply_string},
    {"R.dtype", RX_B_VALUE, 1, 0, "value", apply_dtype},
    {"R.tuple", RX_B_VALUE, 0, 0, "*", apply_as_expr},
    {"R.TupleGetItem", RX_B_VALUE, 2, 0, "tuple_value index", apply_field},
    {"R.emit", RX_B_VALUE, 1, 0, "value", apply_as_expr},
    {"I.meta_var", RX_B_VALUE, 1, 0, "value", apply_identity},
    {"T.meta_var", RX_B_VALUE, 1, 0, "value", apply_identity},
    {"float", RX_B_VALUE, 1, 0, "x", apply_float},
    {"int", RX_B_VALUE, 1, 0, "x", apply_int},
    {"len", RX_B_VALUE, 1, RX_V_INT, "sequence", apply_sequence},
    {"tuple", RX_B_VALUE, 1, RX_V_TUPLE, "sequence", apply_sequence},
    {"list", RX_B_VALUE, 1, RX_V_LIST, "sequence", apply_sequence},

    {"T.index_map", RX_B_SYNTAX, 0, 0, "", NULL},
    {"T.target", RX_B_SYNTAX, 0, 0, "", NULL},
    {"I.Range", RX_B_SYNTAX, 2, 0, "begin end", NULL},
    {"I.dummy_global_info", RX_B_SYNTAX, 0, 0, "", NULL},
    {"I.vdevice", RX_B_SYNTAX, 1, 0, "target vdevice_id memory_scope", NULL},
    {"R.device_mesh", RX_B_SYNTAX, 2, 0, "shape device_ids", rx_apply_inline_mesh},
    {"R.device", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.cpu", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.cuda", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.gpu", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.rocm", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.opencl", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.metal", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.vulkan", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.vpi", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.ext_dev", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.hexagon", RX_B_SYNTAX, 0, 0, "", NULL},
    {"R.webgpu", RX_B_SYNTAX, 0, 0, "", NULL},

    {"R.match_cast", RX_B_STATEMENT, 0, RX_MATCH_CAST, "alone on the right of an assignment", NULL},
    {"R.match_shape", RX_B_STATEMENT, 0, RX_MATCH_SHAPE, "alone on the right of an assignment",
     NULL},
    {"R.dataflow", RX_B_STATEMENT, 0, RX_DATAFLOW, "after `with`", NULL},
    {"R.output", RX_B_STATEMENT, 0, RX_OUTPUT,
     "on a line of its own, at the end of a dataflow block", NULL},
    {"R.func_attr", RX_B_STATEMENT, 0, RX_FUNC_ATTR, "on a line of its own, in a function", NULL},
    {"R.is_impure", RX_B_STATEMENT, 0, RX_DECLARE_IMPURE, "on a line of its own, in a function",
     NULL},
    {"R.force_pure", RX_B_STATEMENT, 0, RX_DECLARE_PURE, "on a line of its own, in a function",
     NULL},
    {"R.function", RX_B_STATEMENT, 0, RX_DECORATOR, "after `@`, above a `def`", NULL},
    {"T.prim_func", RX_B_STATEMENT, 0, RX_DECORATOR, "after `@`, above a `def`", NULL},
    {"I.ir_module", RX_B_STATEMENT, 0, RX_DECORATOR, "after `@`, above a `class`", NULL},
    {"I.module_attrs", RX_B_STATEMENT, 0, RX_MODULE_ATTRS, "in the module, outside its functions",
     NULL},
    {"I.module_global_infos", RX_B_STATEMENT, 0, RX_MODULE_GLOBAL_INFOS,
     "in the module, outside its functions", NULL},
};

const rx_builtin_family rx_value_builtins = {entries, RX_COUNT(entries)};
