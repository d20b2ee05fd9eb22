#include "passes/analysis/numbering.h"

#include "ir/visit.h"

static void add_word(rx_numbering *n, uint64_t word) { rx_key_word(&n->keys, word); }

/* Names, dimensions and StructInfo are interned, so their addresses stand for them. */
static void add_address(rx_numbering *n, const void *address) { add_word(n, (uintptr_t)address); }

static bool is_same_tensor(const void *a, const void *b) { return rx_tensors_identical(a, b); }

/* The first tensor with these contents. */
static const rx_tensor *first_like(rx_numbering *n, const rx_tensor *tensor) {
    const rx_tensor *known = rx_map_get(&n->tensor_numbers, tensor);
    if (known) return known;
    uint32_t hash = tensor->dtype;
    for (uint32_t i = 0; i < tensor->rank; i++)
        hash = rx_hash_mix(hash, (uint64_t)tensor->shape[i]);
    for (size_t i = 0; i < rx_tensor_bytes(tensor); i++)
        hash = rx_hash_mix(hash, ((const uint8_t *)tensor->data)[i]);
    void **first = rx_set_place(n->arena, &n->tensors, hash, tensor, is_same_tensor);
    if (!*first) *first = (void *)tensor;
    rx_map_put(n->arena, &n->tensor_numbers, tensor, *first);
    return *first;
}

static void add_constant(rx_numbering *n, const rx_expr *expr) {
    const rx_constant *constant = expr->constant;
    add_address(n, expr->sinfo);
    add_address(n,
                constant->tensor ? (const void *)first_like(n, constant->tensor) : constant->table);
    if (!constant->tensor) add_word(n, (uint64_t)constant->index);
}

static void add_expr(rx_numbering *n, const rx_expr *expr);

static void add_dim(rx_numbering *n, const rx_dim *dim) {
    uint32_t local = dim->kind == RX_DIM_SYMBOL ? rx_map_number(&n->locals, dim->symbol) : 0;
    add_word(n, local);
    if (local) return;
    if (!dim->has_symbols || dim->kind == RX_DIM_SYMBOL) {
        add_address(n, dim);
        return;
    }
    add_word(n, (uint64_t)dim->kind << 32 | dim->dtype);
    add_address(n, dim->intrinsic);
    for (size_t i = 0; i < RX_COUNT(dim->operands) && dim->operands[i]; i++)
        add_dim(n, dim->operands[i]);
}

static void define(rx_numbering *n, const void *var_or_symbol) {
    add_word(n, 0);
    rx_map_place(n->arena, &n->locals, var_or_symbol)->number = n->keys.words.count;
}

static void add_index_map(rx_numbering *n, const rx_index_map *map) {
    add_word(n, (uint64_t)map->input_count << 32 | map->output_count);
    for (uint32_t i = 0; i < map->input_count; i++) define(n, map->inputs[i]);
    for (uint32_t i = 0; i < map->output_count; i++) add_dim(n, map->outputs[i]);
}

static void add_attr(rx_numbering *n, const rx_attr *attr) {
    add_word(n, rx_attr_is_sequence(attr) ? RX_A_LIST : attr->kind);
    switch (attr->kind) {
    case RX_A_NONE: break;
    case RX_A_BOOL:
    case RX_A_INT:
    case RX_A_FLOAT: add_word(n, (uint64_t)attr->integer); break;
    case RX_A_STRING: add_address(n, attr->string); break;
    case RX_A_DTYPE: add_word(n, attr->dtype); break;
    case RX_A_LIST:
    case RX_A_TUPLE:
    case RX_A_DICT:
        add_word(n, attr->count);
        for (uint32_t i = 0; i < attr->count; i++) add_attr(n, &attr->items[i]);
        break;
    case RX_A_DIM: add_address(n, attr->dim); break;
    case RX_A_SINFO: add_address(n, attr->sinfo); break;
    case RX_A_EXPR: add_expr(n, attr->expr); break;
    case RX_A_INDEX_MAP: add_index_map(n, attr->index_map); break;
    case RX_A_VDEVICE: add_address(n, attr->vdevice->label); break;
    case RX_A_MESH: add_address(n, attr->mesh->label); break;
    case RX_A_OBJECT: add_address(n, attr->object); break;
    }
}

static void add_exprs(rx_numbering *n, rx_expr *const *exprs, uint32_t count) {
    add_word(n, count);
    for (uint32_t i = 0; i < count; i++) add_expr(n, exprs[i]);
}

static void add_call(rx_numbering *n, const rx_call *call) {
    add_address(n, call->op);
    if (call->callee) add_expr(n, call->callee);
    add_exprs(n, call->operands, call->operand_count);
    add_word(n, (uint64_t)call->attr_count << 32 | call->sinfo_arg_count);
    for (uint32_t i = 0; i < call->attr_count; i++) add_attr(n, &call->attrs[i].value);
    for (uint32_t i = 0; i < call->sinfo_arg_count; i++) add_address(n, call->sinfo_args[i]);
}

static void add_value(rx_numbering *n, const rx_binding *binding) {
    add_address(n, binding->is_match_cast ? binding->var->sinfo : NULL);
    add_expr(n, binding->value);
}

static void add_body(rx_numbering *n, const rx_body *body) {
    RX_EACH_BINDING(binding, body) {
        add_word(n, 1 + binding->block->is_dataflow + binding->var->is_dataflow);
        define(n, binding->var);
        add_address(n, binding->var->sinfo);
        add_value(n, binding);
    }
    add_word(n, 0);
    add_expr(n, body->result);
}

static void add_function(rx_numbering *n, const rx_expr *expr) {
    add_address(n, expr->sinfo);
    for (uint32_t i = 0; i < expr->function->param_count; i++) define(n, expr->function->params[i]);
    add_attr(n, &expr->function->attrs);
    add_body(n, &expr->function->body);
}

static void add_expr(rx_numbering *n, const rx_expr *expr) {
    uint32_t local = expr->kind == RX_X_VAR ? rx_map_number(&n->locals, expr->var) : 0;
    add_word(n, (uint64_t)local << 32 | expr->kind);
    switch (expr->kind) {
    case RX_X_VAR: add_address(n, local ? NULL : expr->var); break;
    case RX_X_GLOBAL: add_address(n, expr->global->name); break;
    case RX_X_CONSTANT: add_constant(n, expr); break;
    case RX_X_STRING:
    case RX_X_EXTERN: add_address(n, expr->string); break;
    case RX_X_DTYPE: add_word(n, expr->dtype); break;
    case RX_X_TUPLE: add_exprs(n, expr->tuple.fields, expr->tuple.count); break;
    case RX_X_FIELD:
        add_word(n, expr->field.index);
        add_expr(n, expr->field.tuple);
        break;
    case RX_X_CALL: add_call(n, &expr->call); break;
    case RX_X_IF:
        add_expr(n, expr->branch.condition);
        add_body(n, expr->branch.then);
        add_body(n, expr->branch.otherwise);
        break;
    case RX_X_FUNCTION: add_function(n, expr); break;
    default: add_address(n, expr->sinfo);
    }
}

const void *rx_value_number(rx_numbering *n, const rx_binding *binding) {
    n->keys.arena = n->arena;
    n->locals = (rx_map){0};
    add_value(n, binding);
    return (const void *)rx_key_entry(&n->keys);
}
