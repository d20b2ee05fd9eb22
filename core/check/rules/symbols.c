#include "check/rules/symbols.h"

#include "check/members/frame.h"
#include "check/statements/emit.h"
#include "check/values/evaluate.h"

enum { REFERENCES_SEARCHED = 256 };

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
    symbol->is_extent |= is_extent && ck->eval->place == RX_IN_PARAMETERS;
    if (symbol->defined) return;
    symbol->defined = true;
    symbol->is_extent |= is_extent;
    if (ck->eval->place == RX_IN_PATTERN)
        symbol->span = place_of(ck, symbol, ck->statement, symbol->span);
    RX_PUSH(&ck->cx->arena, ck->normalizer->defined, symbol);
}

void rx_define_symbols(rx_checker *ck, const rx_sinfo *sinfo) {
    if (sinfo->has_symbols) rx_sinfo_visit_definitions(sinfo, define, ck);
}

void rx_end_definitions(rx_checker *ck, uint32_t count) {
    while (ck->normalizer->defined.count > count)
        ck->normalizer->defined.items[--ck->normalizer->defined.count]->defined = false;
}

typedef struct {
    rx_checker *ck;
    rx_span span;
    rx_basis basis;
} use;

static void require_definition(void *state, rx_symbol *symbol) {
    const use *at = state;
    rx_checker *ck = at->ck;
    if (symbol->defined) return;
    symbol->defined = true; /* so that it is reported once */
    RX_PUSH(&ck->cx->arena, ck->normalizer->defined, symbol);
    if (ck->frame->recovery.is_damaged || ck->frame->recovery.has_broken_header) return;
    rx_span span = place_of(ck, symbol, at->span, at->span);
    rx_diag *diag =
        rx_report(ck->cx, RX_E_UNDEFINED_SYMBOL, span,
                  "the symbolic variable `%s` is used, but nothing here gives it a value",
                  symbol->name->text);
    diag->basis = at->basis;
    rx_diag_help(
        ck->cx, diag,
        "it gets one by standing alone as a dimension, in a parameter or in an `R.match_cast` "
        "pattern, and keeps it to the end of that branch or function");
    if (symbol->span.start != span.start)
        rx_diag_related(ck->cx, diag, symbol->span, "it was introduced here");
}

void rx_check_symbols(rx_checker *ck, const rx_sinfo *sinfo, rx_span span, rx_basis basis) {
    /* A Callable's symbols are its own. */
    if (!sinfo->has_symbols || sinfo->kind == RX_S_CALLABLE) return;
    if (sinfo->kind != RX_S_TUPLE)
        rx_sinfo_visit_symbols(sinfo, require_definition, &(use){ck, span, basis});
    for (uint32_t i = 0; i < sinfo->count; i++) rx_check_symbols(ck, sinfo->fields[i], span, basis);
}
