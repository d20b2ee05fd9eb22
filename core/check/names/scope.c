#include "check/names/scope.h"

void rx_grow_slots(rx_scopes *scopes, const rx_name *name) {
    uint32_t old = scopes->slots.count, count = scopes->cx->names.count;
    count += count / 4 + 16;
    if (count <= name->id) count = name->id + 1;
    rx_slot *slots = RX_NEW_ARRAY(&scopes->cx->arena, rx_slot, count);
    if (old) memcpy(slots, scopes->slots.items, old * sizeof *slots);
    scopes->slots.items = slots;
    scopes->slots.count = count;
}

rx_name_history *rx_history_of(rx_scopes *scopes, const rx_name *name) {
    rx_name_history *history = &rx_slot_of(scopes, name)->history;
    if (history->function_serial != scopes->function_serial)
        *history = (rx_name_history){.function_serial = scopes->function_serial};
    return history;
}

bool rx_is_bound_since(rx_scopes *scopes, const rx_name *name, uint32_t position) {
    const rx_slot *slot = rx_slot_of(scopes, name);
    return slot->meaning.kind != RX_MEANS_NOTHING && slot->position >= position;
}

void rx_bind(rx_scopes *scopes, const rx_name *name, rx_meaning meaning) {
    rx_slot *slot = rx_slot_of(scopes, name);
    RX_PUSH(&scopes->cx->arena, scopes->shadowed,
            (rx_shadowed){name, slot->meaning, slot->position});

    slot->meaning = meaning;
    slot->position = scopes->shadowed.count - 1;
}

void rx_bind_var(rx_scopes *scopes, rx_var *var) {
    rx_bind(scopes, var->name, (rx_meaning){.kind = RX_MEANS_VAR, .span = var->span, .var = var});
}

void rx_bind_poison(rx_scopes *scopes, const rx_node *target) {
    if (target->kind == RX_N_NAME) {
        rx_bind(scopes, target->name, (rx_meaning){.kind = RX_MEANS_POISON, .span = target->span});
    }
    for (const rx_node *part = rx_first_target(target); part; part = part->next)
        rx_bind_poison(scopes, part);
}

void rx_end_names(rx_scopes *scopes, uint32_t position, const struct rx_dataflow *block) {
    while (scopes->shadowed.count > position) {
        const rx_shadowed *saved = &scopes->shadowed.items[--scopes->shadowed.count];
        rx_slot *slot = rx_slot_of(scopes, saved->name);
        rx_name_history *history = rx_history_of(scopes, saved->name);
        /* Names end last first, so the one that is kept is the last of this scope. */
        if (slot->meaning.kind == RX_MEANS_VAR &&
            (!history->ended || history->ended->span.start <= slot->meaning.var->span.start)) {
            history->ended = slot->meaning.var;
            history->ended_by = block;
        }

        slot->meaning = saved->meaning;
        slot->position = saved->position;
    }
}

rx_symbol *rx_declare_symbol(rx_scopes *scopes, const rx_name *name, rx_dtype dtype, rx_span span) {
    rx_symbol *symbol = rx_symbol_new(scopes->cx, name, dtype, span);
    rx_bind(scopes, name, (rx_meaning){.kind = RX_MEANS_SYMBOL, .span = span, .symbol = symbol});
    return symbol;
}
