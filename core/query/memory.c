/* Storages against time, in functions whose allocations are written out. A moment is a call that
 * does work; the bindings that only allocate, rename or release take no time. */
#include "ir/visit.h"
#include "ops/ops.h"
#include "query/member.h"

typedef struct storage storage;

typedef struct entry {
    const rx_binding *binding;
    uint32_t first, last; /* the moment of its binding, and the last at which its value is read */
    bool is_read, is_released;
    storage *storage; /* that it is, or that it has been placed in */
    struct entry *next_tensor;
} entry;

struct storage {
    const entry *allocation;
    entry *tensors, **end;
    int64_t bytes; /* -1 if that is not known */
};

typedef struct {
    const rx_query *q;
    rx_sizes sizes;
    rx_map entries; /* by variable */
    RX_VEC(entry *) order;
    RX_VEC(storage *) storages;
    RX_VEC(const rx_expr *) moments;
} timeline;

static bool has_trait(const rx_expr *value, rx_trait traits) {
    return value->kind == RX_X_CALL && rx_call_has(&value->call, traits);
}

static entry *entry_of(const timeline *t, const rx_expr *leaf) {
    return leaf && leaf->kind == RX_X_VAR ? rx_map_get(&t->entries, leaf->var) : NULL;
}

static void read_at(const timeline *t, const rx_expr *leaf, uint32_t moment) {
    for (uint32_t i = 0; leaf->kind == RX_X_TUPLE && i < leaf->tuple.count; i++)
        read_at(t, leaf->tuple.fields[i], moment);
    entry *read = entry_of(t, leaf);
    if (!read) return;
    read->is_read = true;
    if (read->last < moment) read->last = moment;
}

static void read_operands_at(const timeline *t, const rx_expr *value, uint32_t moment) {
    read_at(t, value, moment);
    for (uint32_t i = 0; !rx_expr_is_leaf(value) && rx_operand_at(value, i); i++)
        read_at(t, rx_operand_at(value, i), moment);
}

static int64_t bytes_of(const timeline *t, const rx_expr *allocation) {
    const rx_sinfo *sinfo = allocation->sinfo;
    if (sinfo->kind == RX_S_TENSOR) return rx_bytes_at(t->q->cx, sinfo, sinfo->dtype, t->sizes);
    return rx_bytes_at(t->q->cx, allocation->call.operands[0]->sinfo, RX_DTYPE(RX_KIND_UINT, 8, 1),
                       t->sizes);
}

static void allocate(timeline *t, entry *own) {
    const rx_expr *value = own->binding->value;
    if (has_trait(value, RX_ALIASES)) {
        const entry *host = entry_of(t, rx_operand_at(value, 0));
        own->storage = host ? host->storage : NULL;
    } else {
        own->storage = RX_NEW(t->q->scratch, storage);
        *own->storage = (storage){own, .end = &own->storage->tensors, .bytes = bytes_of(t, value)};
        RX_PUSH(t->q->scratch, t->storages, own->storage);
    }
    if (!own->storage || value->sinfo->kind != RX_S_TENSOR) return;
    *own->storage->end = own;
    own->storage->end = &own->next_tensor;
}

static void add_binding(void *state, const rx_binding *binding) {
    timeline *t = state;
    const rx_expr *value = binding->value;
    entry *own = RX_NEW(t->q->scratch, entry), *renamed = entry_of(t, value);
    *own = (entry){binding, .first = t->moments.count, .last = t->moments.count};
    rx_map_put(t->q->scratch, &t->entries, binding->var, own);
    RX_PUSH(t->q->scratch, t->order, own);
    if (renamed) {
        own->storage = renamed->storage;
    } else if (has_trait(value, RX_ALLOCATES)) {
        allocate(t, own);
    } else if (has_trait(value, RX_RELEASES)) {
        entry *released = entry_of(t, rx_operand_at(value, 0));
        if (released) released->is_released = true;
    } else if (value->kind == RX_X_CALL && !has_trait(value, RX_ALIASES)) {
        read_operands_at(t, value, t->moments.count);
        RX_PUSH(t->q->scratch, t->moments, value);
    }
}

/* Whether its result may hold on to its operands. */
static bool passes_on(const rx_expr *value) {
    return value->kind != RX_X_CALL || !value->call.op ||
           has_trait(value, RX_ALIASES | RX_WRITES_IN_PLACE);
}

/* Backwards, so that a tensor lives as long as the last of its aliases is read. */
static void extend_lives(const timeline *t, const rx_function *function) {
    read_at(t, function->body.result, t->moments.count);
    for (uint32_t i = t->order.count; i--;) {
        const entry *own = t->order.items[i];
        const rx_expr *value = own->binding->value;
        if (passes_on(value) && own->is_read) read_operands_at(t, value, own->last);
    }
}

static void write_life(rx_json *json, const entry *own, int64_t bytes, uint32_t last) {
    if (bytes >= 0) rx_json_int(json, "bytes", bytes);
    rx_json_int(json, "first", own->first);
    rx_json_int(json, "last", last);
    rx_json_span(json, "source", own->binding->statement);
}

static void write_storage(const timeline *t, const storage *held) {
    rx_json *json = t->q->json;
    const entry *allocation = held->allocation;
    rx_json_open(json, NULL, '{');
    write_life(json, allocation, held->bytes,
               allocation->is_released ? allocation->last : t->moments.count);
    rx_json_open(json, "tensors", '[');
    for (const entry *tensor = held->tensors; tensor; tensor = tensor->next_tensor) {
        rx_json_open(json, NULL, '{');
        write_life(json, tensor, bytes_of(t, tensor->binding->value), tensor->last);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
    rx_json_close(json, '}');
}

static const char *callee_of(const rx_expr *call) {
    const rx_expr *callee = call->call.callee;
    if (has_trait(call, RX_CALLS | RX_CALLS_KERNEL)) callee = call->call.operands[0];
    if (!callee) return rx_op_name(call->call.op);
    const char *target = rx_target_name(callee);
    if (target) return target;
    return callee->kind == RX_X_VAR ? callee->var->name->text : "";
}

static void write_function(const rx_query *q, const rx_global *member, rx_sizes sizes) {
    timeline t = {q, .sizes = sizes};
    rx_visit_function(&(rx_visitor){&t, .binding = add_binding}, member->function);
    if (!t.storages.count) return;
    extend_lives(&t, member->function);
    rx_json_open(q->json, NULL, '{');
    rx_json_string(q->json, "function", member->name->text);
    rx_json_open(q->json, "calls", '[');
    for (uint32_t i = 0; i < t.moments.count; i++)
        rx_json_string(q->json, NULL, callee_of(t.moments.items[i]));
    rx_json_close(q->json, ']');
    rx_json_open(q->json, "storages", '[');
    for (uint32_t i = 0; i < t.storages.count; i++) write_storage(&t, t.storages.items[i]);
    rx_json_close(q->json, ']');
    rx_json_close(q->json, '}');
}

void rx_query_memory(const rx_query *q, rx_sizes sizes) {
    rx_json_open(q->json, NULL, '[');
    for (uint32_t m = 0; m < q->program->modules.count; m++) {
        const rx_module *module = q->program->modules.items[m];
        for (uint32_t i = 0; i < module->globals.count; i++) {
            if (module->globals.items[i]->function)
                write_function(q, module->globals.items[i], sizes);
        }
    }
    rx_json_close(q->json, ']');
}
