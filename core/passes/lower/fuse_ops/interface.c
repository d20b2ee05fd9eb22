#include "passes/lower/fuse_ops/interface.h"

#include "passes/lower/kernels.h"

/* A place among the parameters. A tuple from outside passes only the fields that are taken. */
typedef struct {
    rx_group_value *whole; /* NULL for such a tuple */
    RX_VEC(const rx_binding *) fields;
} slot;

typedef struct {
    rx_context *cx;
    rx_arena *arena;
    rx_group_interface *interface;
    RX_VEC(slot *) slots;
    rx_map tuples; /* to their slots */
    uint32_t literal_count;
} collector;

rx_expr *const *rx_member_operands(const rx_fusion_node *member, uint32_t *count) {
    const rx_expr *value = member->binding->value;
    *count = 1;
    if (value->kind == RX_X_FIELD) return &value->field.tuple;
    const rx_expr *inputs = value->call.operands[RX_KERNEL_INPUTS];
    *count = inputs->tuple.count;
    return inputs->tuple.fields;
}

/* Two mentions of one constant share a parameter; two constants that are only equal do not. */
static const void *identity_of(rx_context *cx, const rx_expr *leaf) {
    if (leaf->kind == RX_X_VAR) return leaf->var;
    if (leaf->kind != RX_X_CONSTANT) return leaf;
    const rx_constant *constant = leaf->constant;
    if (constant->index < 0) return constant;
    return rx_intern_bytes(cx, (const char *)&constant->index, sizeof constant->index);
}

rx_group_value *rx_value_of_leaf(rx_context *cx, const rx_group_interface *interface,
                                 const rx_expr *leaf) {
    return rx_map_get(&interface->values, identity_of(cx, leaf));
}

static rx_group_value *new_value(collector *c, const void *identity, rx_group_value draft) {
    rx_group_value *value = RX_COPY(c->arena, &draft, 1);
    rx_map_put(c->arena, &c->interface->values, identity, value);
    return value;
}

static slot *new_slot(collector *c, rx_group_value *whole) {
    slot *added = RX_COPY(c->arena, &(slot){.whole = whole}, 1);
    RX_PUSH(c->arena, c->slots, added);
    return added;
}

static void take_operand(collector *c, const rx_expr *leaf) {
    if (rx_value_of_leaf(c->cx, c->interface, leaf)) return;
    rx_group_value param = {.argument = leaf};
    if (leaf->kind == RX_X_VAR)
        param.name = leaf->var->name;
    else
        param.number = c->literal_count++;
    if ((leaf->kind == RX_X_PRIM || leaf->kind == RX_X_SHAPE) && !leaf->sinfo->has_symbols) return;
    new_slot(c, new_value(c, identity_of(c->cx, leaf), param));
}

static void take_field(collector *c, const rx_binding *binding) {
    const rx_var *tuple = binding->value->field.tuple->var;
    rx_group_value *field = new_value(c, binding->var, (rx_group_value){0});
    if (rx_map_get(&c->interface->values, tuple)) return;
    field->argument = binding->value;
    field->name = tuple->name;
    slot *place = rx_map_get(&c->tuples, tuple);
    if (!place) rx_map_put(c->arena, &c->tuples, tuple, place = new_slot(c, NULL));
    RX_PUSH(c->arena, place->fields, binding);
}

/* As in TVM, a field that is taken twice is passed twice, and only the last is read. */
static void pass_fields(collector *c, const slot *tuple) {
    rx_group_interface *interface = c->interface;
    for (uint32_t i = 0; i < tuple->fields.count; i++) {
        const rx_binding *field = tuple->fields.items[i], *last = field;
        for (uint32_t j = i + 1; j < tuple->fields.count; j++) {
            if (tuple->fields.items[j]->value->field.index == field->value->field.index)
                last = tuple->fields.items[j];
        }
        rx_group_value *param = rx_map_get(&interface->values, field->var);
        RX_PUSH(c->arena, interface->params, param);
        rx_map_put(c->arena, &interface->values, field->var,
                   rx_map_get(&interface->values, last->var));
    }
}

static void find_symbols(rx_group_interface *interface, const rx_fusion_group *group) {
    rx_free_symbols *symbols = &interface->symbols;
    for (uint32_t i = 0; i < interface->params.count; i++)
        rx_env_define_pattern(&symbols->env, interface->params.items[i]->argument->sinfo);
    for (uint32_t i = 0; i < interface->params.count; i++)
        rx_search_sinfo(symbols, interface->params.items[i]->argument->sinfo);
    for (uint32_t i = 0; i < group->members.count; i++) {
        const rx_fusion_node *member = group->members.items[i];
        if (!rx_value_of_member(interface, member)->argument)
            rx_search_binding(symbols, member->binding);
    }
}

rx_group_interface rx_interface_of(rx_context *cx, rx_arena *arena, const rx_fusion_group *group) {
    rx_group_interface interface = {.symbols = {.env = {.arena = arena}}};
    collector c = {cx, arena, .interface = &interface};
    for (uint32_t i = 0; i < group->members.count; i++) {
        const rx_binding *binding = group->members.items[i]->binding;
        if (binding->value->kind == RX_X_FIELD) {
            take_field(&c, binding);
            continue;
        }
        uint32_t count;
        rx_expr *const *operands = rx_member_operands(group->members.items[i], &count);
        for (uint32_t j = 0; j < count; j++) take_operand(&c, operands[j]);
        new_value(&c, binding->var, (rx_group_value){0});
    }
    for (uint32_t i = 0; i < c.slots.count; i++) {
        if (c.slots.items[i]->whole) RX_PUSH(arena, interface.params, c.slots.items[i]->whole);
        pass_fields(&c, c.slots.items[i]);
    }
    find_symbols(&interface, group);
    return interface;
}
