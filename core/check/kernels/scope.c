/* The names that a kernel binds: one slot for each name, and a log of what was shadowed. */
#include "check/kernels/reader.h"
#include "check/recovery.h"

rx_kslot *rx_kr_slot(rx_kreader *r, const rx_name *name) {
    while (r->slots.count <= name->id) RX_PUSH(&r->cx->arena, r->slots, (rx_kslot){0});
    rx_kslot *slot = &r->slots.items[name->id];
    if (slot->kernel_serial != r->kernel_serial)
        *slot = (rx_kslot){.kernel_serial = r->kernel_serial};
    return slot;
}

void rx_kr_refer(rx_kreader *r, rx_span span, rx_kbinding binding) {
    if (binding.kind == RX_KB_ALIAS || rx_span_is_empty(span) || r->k.alias_depth) return;

    if (binding.value->kind == RX_K_VAR)
        rx_add_reference(r->ck,
                         binding.kind == RX_KB_DECLARED ? RX_REF_KERNEL_SIZE : RX_REF_KERNEL_VAR,
                         span, binding.value->var);
    else
        rx_add_reference(r->ck, RX_REF_BUFFER, span, binding.value->buffer);
}

void rx_kr_bind(rx_kreader *r, rx_kname name, rx_kbinding_kind kind, const rx_kexpr *value) {
    rx_kslot *slot = rx_kr_slot(r, name.name);
    RX_PUSH(&r->cx->arena, r->shadowed, (rx_kshadowed){name.name, slot->binding});
    slot->binding = (rx_kbinding){kind, value};
    slot->ended = name.span;
    rx_kr_refer(r, name.span, slot->binding);
}

rx_symbol *rx_kr_bind_new_var(rx_kreader *r, rx_kname name, rx_kbinding_kind kind, rx_dtype dtype) {
    rx_symbol *var = rx_k_new_var(RX_KB(r, name.span), name.name, dtype);
    rx_kr_bind(r, name, kind, rx_k_var(RX_KB(r, name.span), var));
    return var;
}

void rx_kr_bind_poison(rx_kreader *r, const rx_node *target) {
    if (target->kind == RX_N_NAME) {
        rx_kr_bind(r, rx_kr_name_of(target), RX_KB_ALIAS, rx_kr_poison(r, target->span));
    }
    for (const rx_node *part = rx_first_target(target); part; part = part->next)
        rx_kr_bind_poison(r, part);
}

void rx_kr_end_names(rx_kreader *r, uint32_t position) {
    while (r->shadowed.count > position) {
        const rx_kshadowed *shadowed = &r->shadowed.items[--r->shadowed.count];
        r->slots.items[shadowed->name->id].binding = shadowed->binding;
    }
}

bool rx_kr_target_names(rx_kreader *r, const rx_node *target, uint32_t count, rx_kname *names) {
    if (target->kind == RX_N_NAME) {
        for (uint32_t i = 0; i < count; i++) {
            names[i] = rx_kr_name_of(target);
            if (count == 1) break;
            const char *text = rx_format(&r->cx->arena, "%s_%u", target->name->text, i);
            names[i] = (rx_kname){rx_intern(r->cx, text), rx_span_at(target->span.start)};
        }
        return true;
    }
    if (target->kind != RX_N_TUPLE && target->kind != RX_N_LIST) return false;
    const rx_node *part = target->first;
    for (uint32_t i = 0; i < count; i++, part = part->next) {
        if (!part || part->kind != RX_N_NAME) return false;
        names[i] = rx_kr_name_of(part);
    }
    return !part;
}

void rx_kr_bind_group(rx_kreader *r, const rx_node *target, uint32_t count) {
    if (target->kind != RX_N_NAME || count == 1) return;
    const rx_kexpr **items = RX_NEW_ARRAY(&r->cx->arena, const rx_kexpr *, count);
    uint32_t position = r->shadowed.count - count;
    for (uint32_t i = 0; i < count; i++)
        items[i] = rx_kr_slot(r, r->shadowed.items[position + i].name)->binding.value;
    rx_kr_end_names(r, position);
    rx_kr_bind(r, rx_kr_name_of(target), RX_KB_ALIAS,
               rx_kr_python(r, RX_K_TUPLE, target->span, NULL, (rx_kexprs){items, count}));
}

bool rx_kr_join_complaint(rx_kreader *r, rx_kname use) {
    rx_kslot *slot = rx_kr_slot(r, use.name);
    if (slot->complaint) rx_add_later_use(r->cx, slot->complaint, &slot->uses, use.span);
    return slot->complaint;
}
