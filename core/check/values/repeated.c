/* An annotation with the text of an earlier one has its value, while its names mean the same. */
#include "check/names/scope.h"
#include "check/values/evaluate.h"
#include "syntax/parser.h"

typedef struct {
    const rx_sinfo *sinfo;
    uint32_t epoch, function_serial;
    rx_name_context place;
    uint32_t start; /* of the occurrence that was evaluated */
    uint32_t first_reference, reference_count;
    bool saw_unbound_symbol;
} memo;

static void watch_names(rx_checker *ck, const rx_node *tree) {
    if (tree->kind == RX_N_NAME) rx_slot_of(ck, tree->name)->is_watched = true;
    for (const rx_node *child = rx_first(tree); child; child = child->next) watch_names(ck, child);
}

static rx_value replay(rx_checker *ck, const memo *known, rx_span span) {
    ck->saw_unbound_symbol |= known->saw_unbound_symbol;
    for (uint32_t i = 0; i < known->reference_count; i++) {
        rx_reference reference = ck->program->references.items[known->first_reference + i];
        uint32_t shift = span.start - known->start;
        ck->saw_unbound_symbol |= !((const rx_symbol *)reference.target)->defined;
        rx_add_reference(ck, RX_REF_SYMBOL,
                         (rx_span){reference.span.start + shift, reference.span.end + shift},
                         reference.target);
    }
    return (rx_value){RX_V_SINFO, span, .sinfo = known->sinfo};
}

/* False if it refers to more than symbols, or to places outside itself. */
static bool watch_references(rx_checker *ck, const memo *draft, rx_span span) {
    for (uint32_t i = 0; i < draft->reference_count; i++) {
        const rx_reference *reference = &ck->program->references.items[draft->first_reference + i];
        if (reference->kind != RX_REF_SYMBOL || !rx_span_touches(span, reference->span.start))
            return false;
        rx_slot_of(ck, ((const rx_symbol *)reference->target)->name)->is_watched = true;
    }
    return true;
}

rx_value rx_evaluate_repeated(rx_checker *ck, const rx_node *node) {
    rx_context *cx = ck->cx;
    memo *known = rx_map_get(&ck->annotations, node->name);
    if (known && known->epoch == ck->epoch && known->function_serial == ck->function_serial &&
        known->place == ck->place)
        return replay(ck, known, node->span);

    const rx_node *tree = rx_repeated_tree(cx, ck->program->text, node);
    uint32_t diag_count = cx->diags.count, symbol_count = cx->symbol_count,
             names = ck->shadowed.count;
    uint64_t budget = ck->budget;
    bool saw_unbound_symbol = ck->saw_unbound_symbol;
    memo draft = {.function_serial = ck->function_serial,
                  .place = ck->place,
                  .start = node->span.start,
                  .first_reference = ck->program->references.count};
    ck->saw_unbound_symbol = false;
    rx_value value = rx_evaluate(ck, tree);
    draft.saw_unbound_symbol = ck->saw_unbound_symbol;
    draft.reference_count = ck->program->references.count - draft.first_reference;
    ck->saw_unbound_symbol |= saw_unbound_symbol;

    bool had_effects = cx->diags.count != diag_count || cx->symbol_count != symbol_count ||
                       ck->shadowed.count != names || ck->budget != budget;
    if (value.kind != RX_V_SINFO || had_effects || !watch_references(ck, &draft, node->span))
        return value;
    watch_names(ck, tree);
    draft.sinfo = value.sinfo;
    draft.epoch = ck->epoch;
    if (!known)
        rx_map_put(&cx->arena, &ck->annotations, node->name, known = RX_NEW(&cx->arena, memo));
    *known = draft;
    return value;
}
