#include "check/rules/symbols.h"

#include "check/members/frame.h"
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
    if (!rx_env_define(&ck->builder->env, symbol)) return;
    symbol->is_extent |= is_extent;
    if (ck->eval->place == RX_IN_PATTERN)
        symbol->span = place_of(ck, symbol, ck->builder->statement, symbol->span);
}

void rx_define_symbols(rx_checker *ck, const rx_sinfo *sinfo) {
    if (sinfo->has_symbols) rx_sinfo_visit_definitions(sinfo, define, ck);
}

typedef struct {
    rx_checker *ck;
    rx_span span;
    rx_basis basis;
} use;

static void report_undefined(void *state, rx_symbol *symbol) {
    const use *at = state;
    rx_checker *ck = at->ck;
    rx_env_define(&ck->builder->env, symbol); /* so that it is reported once */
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
    rx_visit_undefined(&ck->builder->env, sinfo, report_undefined, &(use){ck, span, basis});
}
