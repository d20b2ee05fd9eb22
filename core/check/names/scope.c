#include "check/names/scope.h"

enum { REFERENCES_SEARCHED = 256 };

void rx_grow_slots(rx_checker *ck, const rx_name *name) {
    uint32_t old = ck->slots.count, count = ck->cx->names.count;
    count += count / 4 + 16;
    if (count <= name->id) count = name->id + 1;
    rx_slot *slots = RX_NEW_ARRAY(&ck->cx->arena, rx_slot, count);
    if (old) memcpy(slots, ck->slots.items, old * sizeof *slots);
    ck->slots.items = slots;
    ck->slots.count = count;
}

rx_slot *rx_history_of(rx_checker *ck, const rx_name *name) {
    rx_slot *slot = rx_slot_of(ck, name);
    if (slot->function_serial != ck->function_serial) {
        *slot = (rx_slot){.meaning = slot->meaning,
                          .position = slot->position,
                          .is_watched = slot->is_watched,
                          .function_serial = ck->function_serial};
    }
    return slot;
}

bool rx_is_bound_since(rx_checker *ck, const rx_name *name, uint32_t position) {
    const rx_slot *slot = rx_slot_of(ck, name);
    return slot->meaning.kind != RX_MEANS_NOTHING && slot->position >= position;
}

void rx_bind(rx_checker *ck, const rx_name *name, rx_meaning meaning) {
    rx_slot *slot = rx_slot_of(ck, name);
    RX_PUSH(&ck->cx->arena, ck->shadowed, (rx_shadowed){name, slot->meaning, slot->position});
    ck->epoch += slot->is_watched;
    slot->meaning = meaning;
    slot->position = ck->shadowed.count - 1;
}

void rx_bind_var(rx_checker *ck, rx_var *var) {
    rx_bind(ck, var->name, (rx_meaning){.kind = RX_MEANS_VAR, .span = var->span, .var = var});
}

void rx_bind_poison(rx_checker *ck, const rx_node *target) {
    if (target->kind == RX_N_NAME) {
        rx_bind(ck, target->name, (rx_meaning){.kind = RX_MEANS_POISON, .span = target->span});
    } else if (target->kind == RX_N_TUPLE || target->kind == RX_N_LIST ||
               target->kind == RX_N_STARRED || target->kind == RX_N_ERROR) {
        for (const rx_node *part = target->first; part; part = part->next) rx_bind_poison(ck, part);
    }
}

void rx_end_names(rx_checker *ck, uint32_t position, const rx_dataflow *block) {
    while (ck->shadowed.count > position) {
        const rx_shadowed *saved = &ck->shadowed.items[--ck->shadowed.count];
        rx_slot *slot = rx_history_of(ck, saved->name);
        /* Names end last first, so the one that is kept is the last of this scope. */
        if (slot->meaning.kind == RX_MEANS_VAR &&
            (!slot->ended || slot->ended->id <= slot->meaning.var->id)) {
            slot->ended = slot->meaning.var;
            slot->ended_by = block;
        }
        ck->epoch += slot->is_watched;
        slot->meaning = saved->meaning;
        slot->position = saved->position;
    }
}

void rx_add_reference(rx_checker *ck, rx_reference_kind kind, rx_span span, const void *target) {
    RX_PUSH(&ck->cx->arena, ck->program->references, (rx_reference){kind, span, target});
}

rx_symbol *rx_declare_symbol(rx_checker *ck, const rx_name *name, rx_dtype dtype, rx_span span) {
    rx_symbol *symbol = rx_symbol_new(ck->cx, name, dtype, span);
    rx_bind(ck, name, (rx_meaning){.kind = RX_MEANS_SYMBOL, .span = span, .symbol = symbol});
    return symbol;
}

/* Where the symbol is written in the statement at hand, or else `fallback`. */
static rx_span place_of(const rx_checker *ck, const rx_symbol *symbol, rx_span within,
                        rx_span fallback) {
    const rx_reference *references = ck->program->references.items;
    uint32_t count = ck->program->references.count;
    for (uint32_t i = count; i > 0 && count - i < REFERENCES_SEARCHED; i--) {
        const rx_reference *reference = &references[i - 1];
        if (reference->target == symbol && rx_span_touches(within, reference->span.start))
            fallback = reference->span;
    }
    return fallback;
}

static void define(void *state, rx_symbol *symbol, bool is_extent) {
    rx_checker *ck = state;
    symbol->is_extent |= is_extent && ck->place == RX_IN_PARAMETERS;
    if (symbol->defined) return;
    symbol->defined = true;
    symbol->is_extent |= is_extent;
    if (ck->place == RX_IN_PATTERN)
        symbol->span = place_of(ck, symbol, ck->statement, symbol->span);
    RX_PUSH(&ck->cx->arena, ck->defined, symbol);
}

void rx_define_symbols(rx_checker *ck, const rx_sinfo *sinfo) {
    if (sinfo->has_symbols) rx_sinfo_visit_definitions(sinfo, define, ck);
}

void rx_end_definitions(rx_checker *ck, uint32_t count) {
    while (ck->defined.count > count) ck->defined.items[--ck->defined.count]->defined = false;
}

typedef struct {
    rx_checker *ck;
    rx_span span;
} use;

static void require_definition(void *state, rx_symbol *symbol) {
    const use *at = state;
    rx_checker *ck = at->ck;
    if (symbol->defined) return;
    symbol->defined = true; /* so that it is reported once */
    RX_PUSH(&ck->cx->arena, ck->defined, symbol);
    if (ck->frame->is_damaged || ck->frame->has_broken_header) return;
    rx_span span = place_of(ck, symbol, at->span, at->span);
    rx_diag *diag =
        rx_report(ck->cx, RX_E_UNDEFINED_SYMBOL, span,
                  "the symbolic variable `%s` is used, but nothing here gives it a value",
                  symbol->name->text);
    rx_diag_help(
        ck->cx, diag,
        "it gets one by standing alone as a dimension, in a parameter or in an `R.match_cast` "
        "pattern, and keeps it to the end of that branch or function");
    if (symbol->span.start != span.start)
        rx_diag_related(ck->cx, diag, symbol->span, "it was introduced here");
}

void rx_check_symbols(rx_checker *ck, const rx_sinfo *sinfo, rx_span span) {
    /* A Callable's symbols are its own. */
    if (!sinfo->has_symbols || sinfo->kind == RX_S_CALLABLE) return;
    if (sinfo->kind != RX_S_TUPLE)
        rx_sinfo_visit_symbols(sinfo, require_definition, &(use){ck, span});
    for (uint32_t i = 0; i < sinfo->count; i++) rx_check_symbols(ck, sinfo->fields[i], span);
}
