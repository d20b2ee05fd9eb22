/* Explicit memory, as it appears once a module is lowered. */
#include "ops/rule.h"
#include "ops/runtime/view.h"

/* Indices, dtypes and scopes must be literals, not variables that hold them. */
static bool check_literals(rx_infer *in) {
    for (int param = 0; param < in->op->param_count; param++) {
        rx_param_kind kind = in->op->params[param].kind;
        if ((kind == RX_P_PRIM && !rx_prim_value(in, param)) ||
            (kind == RX_P_DTYPE_EXPR && !rx_require_literal(in, param, RX_X_DTYPE, "a dtype")) ||
            (kind == RX_P_STRING_EXPR && !rx_require_literal(in, param, RX_X_STRING, "a string"))) {
            return false;
        }
    }
    return true;
}

static const rx_sinfo *infer_storage(rx_infer *in) {
    return check_literals(in) ? rx_sinfo_object(in->cx) : NULL;
}

static const rx_sinfo *infer_fresh_tensor(rx_infer *in) {
    enum { SHAPE, DTYPE };
    if (!rx_require_literal(in, SHAPE, RX_X_SHAPE, "`R.shape([...])`") || !check_literals(in)) {
        return NULL;
    }
    return rx_result_shaped(in, SHAPE, rx_operand(in, DTYPE)->dtype);
}

enum { STORAGE, OFFSET, SHAPE, DTYPE };

static const rx_sinfo *infer_placed_tensor(rx_infer *in) {
    in->vdevice = NULL;
    return check_literals(in) ? rx_result_shaped(in, SHAPE, rx_operand(in, DTYPE)->dtype) : NULL;
}

static const rx_sinfo *infer_vm_tensor(rx_infer *in) {
    if (!check_literals(in)) return NULL;
    const rx_sinfo *shape = rx_arg(in, SHAPE);
    bool is_shape = shape->kind == RX_S_SHAPE;
    return rx_sinfo_tensor(in->cx, rx_operand(in, DTYPE)->dtype,
                           is_shape ? shape->rank : RX_UNKNOWN_RANK, is_shape ? shape->dims : NULL,
                           NULL);
}

static const rx_sinfo *infer_void(rx_infer *in) { return rx_sinfo_tuple(in->cx, NULL, 0); }

#define DTYPE_NAME RX_PARAM(DTYPE_EXPR, "dtype")
#define DEVICE_INDEX RX_NUMBER("runtime_device_index")
#define SCOPE RX_OPTIONAL(STRING_EXPR, "storage_scope", "\"global\"")
#define PLACED(shape_kind)                                                                         \
    {                                                                                              \
        RX_PARAM(EXPR, "storage"), RX_NUMBER("offset"),                                            \
            RX_PARAM(shape_kind, "shape", .words = "Shape"), DTYPE_NAME,                           \
            RX_PARAM(PRIM, "runtime_device_ind", .flags = RX_NO_VARIABLE | RX_WRAPPED_IN_0_25,     \
                     .fallback = "0")                                                              \
    }

static const rx_param view[] = {
    RX_TENSOR("data"), RX_PARAM(EXPR, "shape", .fallback = "None", .words = "Shape"),
    RX_OPTIONAL(DTYPE_EXPR, "dtype", "None"),
    RX_PARAM(VALUE, "relative_byte_offset", .fallback = "None", .words = "int")};
static const rx_param fresh_tensor[] = {RX_PARAM(SHAPE, "shape", .words = "Shape"), DTYPE_NAME,
                                        DEVICE_INDEX, SCOPE};
static const rx_param storage[] = {RX_PARAM(VALUE, "size", .words = "Shape"),
                                   RX_NUMBER("virtual_device_index"),
                                   RX_PARAM(STRING_EXPR, "storage_scope"), DTYPE_NAME};
static const rx_param vm_storage[] = {RX_PARAM(VALUE, "shape", .words = "Shape"), DEVICE_INDEX,
                                      DTYPE_NAME, SCOPE};
static const rx_param placed_tensor[] = PLACED(SHAPE), vm_tensor[] = PLACED(VALUE);
static const rx_param of_data[] = {RX_PARAM(EXPR, "data")},
                      of_storage[] = {RX_PARAM(EXPR, "storage")};
static const rx_param of_tensor[] = {RX_PARAM(EXPR, "tensor")},
                      of_object[] = {RX_PARAM(EXPR, "obj")};
static const rx_param call_dynamic[] = {RX_PARAM(VALUE, "func", .words = "kernel"),
                                        RX_PARAM(ARGUMENTS, "args")};

static const rx_op ops[] = {
    RX_OP("memory.view", "The same bytes with another shape, dtype or starting offset.", view,
          rx_infer_view, .python = &rx_view_form, .traits = RX_ALIASES),
    RX_OP("memory.ensure_zero_offset", "The tensor, copied if it does not start its buffer.",
          of_data, rx_infer_same, .traits = RX_ALIASES),
    RX_OP("builtin.alloc_tensor", "Allocates a tensor with storage of its own.", fresh_tensor,
          infer_fresh_tensor, .python = &rx_explicit_shape_form, .traits = RX_ALLOCATES),
    RX_OP("memory.alloc_storage", "Allocates storage that the memory plan shares out.", storage,
          infer_storage, .traits = RX_ALLOCATES),
    RX_OP("memory.alloc_tensor", "Places a tensor in planned storage.", placed_tensor,
          infer_placed_tensor, .python = &rx_explicit_shape_form,
          .traits = RX_ALLOCATES | RX_ALIASES),
    RX_OP("memory.kill_storage", "Marks the end of a storage's life.", of_storage, infer_void,
          .traits = RX_HAS_EFFECTS | RX_RELEASES),
    RX_OP("memory.kill_tensor", "Marks the end of a tensor's life.", of_tensor, infer_void,
          .traits = RX_HAS_EFFECTS | RX_RELEASES),
    RX_OP("vm.alloc_storage", "Allocates storage in the virtual machine.", vm_storage,
          infer_storage, .traits = RX_ALLOCATES),
    RX_OP("vm.alloc_tensor", "Places a tensor in the virtual machine's storage.", vm_tensor,
          infer_vm_tensor, .traits = RX_ALLOCATES | RX_ALIASES),
    RX_OP("vm.kill_object", "Releases the register that holds an object.", of_object, infer_void,
          .traits = RX_HAS_EFFECTS | RX_RELEASES),
    RX_OP("vm.call_tir_dyn", "Calls a kernel, unpacking a last Shape argument into scalars.",
          call_dynamic, infer_void, .traits = RX_HAS_EFFECTS),
};
RX_DEFINE_FAMILY(memory, "Memory", ops);
