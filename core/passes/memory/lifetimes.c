#include "passes/memory/lifetimes.h"

#include "ir/visit.h"
#include "ops/ops.h"
#include "support/sort.h"

/* The allocated tensors in a value, which has the form of its tuples. NULL holds none. */
typedef struct contents {
    rx_lifetime *tensor;
    struct contents **fields;
    uint32_t count;
    bool has_escaped;
} contents;

typedef struct {
    rx_arena *arena;
    rx_lifetimes found;
    rx_lifetime_list all;
    rx_map variables; /* to their contents */
    uint32_t position;
} tracker;

static contents *contents_of(tracker *t, const rx_expr *expr) {
    if (expr->kind == RX_X_VAR) return rx_map_get(&t->variables, expr->var);
    if (expr->kind == RX_X_FIELD) {
        const contents *tuple = contents_of(t, expr->field.tuple);
        return tuple && expr->field.index < tuple->count ? tuple->fields[expr->field.index] : NULL;
    }
    contents *tuple = NULL;
    for (uint32_t i = 0; expr->kind == RX_X_TUPLE && i < expr->tuple.count; i++) {
        contents *field = contents_of(t, expr->tuple.fields[i]);
        if (field && !tuple) {
            tuple = RX_NEW(t->arena, contents);
            tuple->count = expr->tuple.count;
            tuple->fields = RX_NEW_ARRAY(t->arena, contents *, tuple->count);
        }
        if (field) tuple->fields[i] = field;
    }
    return tuple;
}

static void use(tracker *t, contents *value, const rx_binding *user, rx_escape escape) {
    if (!value || value->has_escaped) return;
    value->has_escaped = escape != RX_CONTAINED;
    for (uint32_t i = 0; i < value->count; i++) use(t, value->fields[i], user, escape);
    rx_lifetime *tensor = value->tensor;
    if (!tensor || tensor->escape) return;
    tensor->escape =
        !escape && user->block != tensor->allocation->block ? RX_USED_ELSEWHERE : escape;
    tensor->last_use = user;
    tensor->last_position = t->position++;
}

static contents *begin_lifetime(tracker *t, const rx_binding *allocation) {
    contents *value = RX_NEW(t->arena, contents);
    value->tensor = RX_NEW(t->arena, rx_lifetime);
    *value->tensor = (rx_lifetime){allocation, .holder = allocation->var};
    rx_map_put(t->arena, &t->found.begun, allocation, value->tensor);
    RX_PUSH(t->arena, t->all, value->tensor);
    return value;
}

/* Unlike the other operators that may alias, these stay as they are until the program runs. */
static bool is_view(const rx_expr *call) {
    return rx_is_call_of(call, "reshape") || rx_is_call_of(call, "memory.view") ||
           rx_is_call_of(call, "memory.ensure_zero_offset");
}

static bool holds_tensor(const rx_sinfo *sinfo) {
    for (uint32_t i = 0; sinfo->kind == RX_S_TUPLE && i < sinfo->count; i++)
        if (holds_tensor(sinfo->fields[i])) return true;
    return sinfo->kind == RX_S_TENSOR;
}

/* By TVM's convention, kernels and external functions do not keep their arguments. A tensor that
 * one returns may still be a view of an argument, as that of `vm.builtin.reshape` is. */
static bool only_borrows(const rx_expr *call) {
    const rx_expr *callee = call->call.callee;
    if (holds_tensor(call->sinfo)) return false;
    if (!callee)
        return rx_is_call_of(call, "vm.call_tir_dyn") || rx_is_call_of(call, "call_packed");
    return callee->kind == RX_X_EXTERN ||
           (callee->kind == RX_X_GLOBAL && callee->global->kind == RX_G_KERNEL);
}

static contents *follow_call(tracker *t, const rx_binding *binding) {
    const rx_expr *call = binding->value;
    if (rx_is_call_of(call, "builtin.alloc_tensor")) return begin_lifetime(t, binding);
    if (is_view(call)) return contents_of(t, call->call.operands[0]);
    rx_escape escape = only_borrows(call) ? RX_CONTAINED : RX_HANDED_ON;
    for (uint32_t i = 0; i < call->call.operand_count; i++)
        use(t, contents_of(t, call->call.operands[i]), binding, escape);
    return NULL;
}

static void follow_binding(void *state, const rx_binding *binding) {
    tracker *t = state;
    const rx_expr *value = binding->value;
    if (value->kind == RX_X_IF)
        use(t, contents_of(t, value->branch.condition), binding, RX_DECIDES_BRANCH);
    contents *held = value->kind == RX_X_CALL ? follow_call(t, binding) : contents_of(t, value);
    if (!held) return;
    rx_map_put(t->arena, &t->variables, binding->var, held);
    rx_lifetime *tensor = held->tensor;
    if (tensor && value->kind != RX_X_CALL && tensor->holder == tensor->allocation->var)
        tensor->holder = binding->var;
}

static void follow_result(void *state, const rx_body *body) {
    use(state, contents_of(state, body->result), NULL, RX_RETURNED);
}

static bool ends_before(const void *a, const void *b) {
    return ((const rx_lifetime *)a)->last_position < ((const rx_lifetime *)b)->last_position;
}

rx_lifetimes rx_find_lifetimes(rx_arena *arena, const rx_function *function) {
    tracker t = {.arena = arena};
    rx_map_reserve(arena, &t.variables, rx_count_variables(function));
    rx_visit_function(&(rx_visitor){&t, .binding = follow_binding, .leave_body = follow_result},
                      function);
    rx_sort(arena, t.all.items, t.all.count, ends_before);
    for (uint32_t i = 0; i < t.all.count; i++) {
        rx_lifetime *tensor = t.all.items[i];
        if (tensor->escape || !tensor->last_use) continue;
        rx_map_slot *slot = rx_map_place(arena, &t.found.ended, tensor->last_use);
        if (!slot->value) slot->value = RX_NEW(arena, rx_lifetime_list);
        RX_PUSH(arena, *(rx_lifetime_list *)slot->value, tensor);
    }
    return t.found;
}
