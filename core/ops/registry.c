/* Finding entries, and describing them. */
#include "ops/entry.h"

static const rx_family *const families[] = {
#define RX_FAMILY(id) &rx_##id##_family,
#include "ops/families.def"
#undef RX_FAMILY
};

const rx_op *rx_op_find(const char *name) {
    size_t length = strlen(name);
    for (size_t i = 0; i < RX_COUNT(families); i++) {
        const rx_op *op = families[i]->ops;
        for (const rx_op *end = op + families[i]->count; op < end; op++) {
            if (op->name_length != length || op->name[length - 1] != name[length - 1]) continue;
            if (memcmp(op->name, name, length) == 0) return op;
        }
    }
    return NULL;
}

uint32_t rx_op_count(void) {
    uint32_t count = 0;
    for (size_t i = 0; i < RX_COUNT(families); i++) count += families[i]->count;
    return count;
}

const rx_op *rx_op_at(uint32_t index) {
    const rx_family *const *family = families;
    for (; index >= (*family)->count; family++) index -= (*family)->count;
    return &(*family)->ops[index];
}

const char *rx_op_name(const rx_op *op) { return op->name; }

const char *rx_op_summary(const rx_op *op) { return op->summary; }

const char *rx_op_family(const rx_op *op) {
    const rx_family *const *family = families;
    while ((uintptr_t)op - (uintptr_t)(*family)->ops >= (*family)->count * sizeof *op) family++;
    return (*family)->title;
}

const char *rx_param_kind_text(const rx_param *param) {
    static const char *const texts[] = {
        [RX_P_TENSOR] = "Tensor",
        [RX_P_TENSORS] = "tuple of Tensors",
        [RX_P_SHAPE] = "Shape or tuple of dimensions",
        [RX_P_PRIM] = "number or Prim",
        [RX_P_EXPR] = "Relax value",
        [RX_P_VALUE] = "value",
        [RX_P_STRING_EXPR] = "string",
        [RX_P_DTYPE_EXPR] = "dtype",
        [RX_P_FUNCTION] = "function or its name",
        [RX_P_ARGUMENTS] = "tuple of values",
        [RX_P_INT] = "int",
        [RX_P_FLOAT] = "float",
        [RX_P_BOOL] = "bool",
        [RX_P_STRING] = "string",
        [RX_P_DTYPE] = "dtype",
        [RX_P_INTS] = "int or list of ints",
        [RX_P_PADDING] = "int or list of ints",
        [RX_P_FLOATS] = "float or list of floats",
        [RX_P_VDEVICE] = "string",
        [RX_P_MESH] = "string",
        [RX_P_PLACEMENT] = "string",
        [RX_P_CUSTOM] = "value",
        [RX_P_SINFOS] = "StructInfo or list of them",
    };
    if (param->words) return param->words;
    if (param->flags & RX_LIST_ONLY)
        return param->kind == RX_P_FLOATS ? "list of floats" : "list of ints";
    return texts[param->kind];
}

uint32_t rx_op_param_count(const rx_op *op) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < op->param_count; i++) count += rx_param_is_listed(&op->params[i]);
    return count;
}

rx_param_info rx_op_param(const rx_op *op, uint32_t index) {
    const rx_param *param = op->params;
    while (!rx_param_is_listed(param) || index-- > 0) param++;
    return (rx_param_info){
        .name = param->name,
        .kind = rx_param_kind_text(param),
        .default_text = param->fallback,
        .is_variadic = param->flags & (RX_VARIADIC | RX_OTHER_KEYWORDS),
        .takes_dtype = param->kind == RX_P_DTYPE || param->kind == RX_P_DTYPE_EXPR,
    };
}

int rx_param_index(const rx_op *op, const char *name) {
    for (int i = 0; i < op->param_count; i++)
        if (op->params[i].name[0] == name[0] && strcmp(op->params[i].name, name) == 0) return i;
    return -1;
}

bool rx_op_has(const rx_op *op, unsigned traits) { return op->traits & traits; }

rx_fusion_kind rx_op_fusion(const rx_op *op) { return op->fusion; }

bool rx_is_call_named(const rx_expr *expr, const char *name, size_t length) {
    const rx_op *op = expr->kind == RX_X_CALL ? expr->call.op : NULL;
    return op && op->name_length == length && (op->name == name || !memcmp(op->name, name, length));
}

bool rx_operand_holds_indices(const rx_call *call, uint32_t operand) {
    /* Indices come before any attribute or variadic parameter. */
    return call->op && operand < call->op->param_count &&
           call->op->params[operand].flags & RX_HOLDS_INDICES;
}

bool rx_call_is_impure(const rx_call *call) {
    if (call->op) return rx_op_has(call->op, RX_HAS_EFFECTS);
    return call->callee->sinfo->kind == RX_S_CALLABLE && !call->callee->sinfo->pure;
}
