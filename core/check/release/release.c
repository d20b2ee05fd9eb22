#include "check/release/release.h"

enum { MOST_RELATED_PLACES = 3 };

rx_candidates rx_weigh_spellings(const rx_survey *survey) {
    uint32_t against[RX_DIALECT_COUNT] = {0}, least = UINT32_MAX;
    for (uint32_t i = 0; i < survey->spellings.count; i++) {
        const rx_spelling_uses *uses = &survey->spellings.items[i];
        for (rx_dialect release = 0; uses->spelling.points_to && release < RX_DIALECT_COUNT;
             release++) {
            if (!rx_releases_have(uses->spelling.points_to, release))
                against[release] += uses->places.count;
        }
    }
    rx_releases best = RX_NO_TVM;
    for (rx_dialect release = 0; release < RX_DIALECT_COUNT; release++) {
        if (against[release] < least) best = RX_NO_TVM, least = against[release];
        if (against[release] == least) best |= rx_only_release(release);
    }
    /* The language changed between 0.25 and 0.26. A text that mixes releases may be in either. */
    rx_releases alike = best & RX_UP_TO_TVM_0_25 ? RX_UP_TO_TVM_0_25 : RX_FROM_TVM_0_26;
    return (rx_candidates){best & alike, (least ? RX_EVERY_TVM : best) & ~alike,
                           best == RX_EVERY_TVM && !least ? RX_RELEASE_OPEN : RX_RELEASE_SPELLED};
}

rx_span rx_find_evidence(const rx_survey *survey, rx_dialect release) {
    rx_span found = {0};
    rx_releases narrowest = RX_EVERY_TVM;
    for (uint32_t i = 0; i < survey->spellings.count; i++) {
        rx_releases points_to = survey->spellings.items[i].spelling.points_to;
        if (!rx_releases_have(points_to, release) || (points_to & narrowest) == narrowest) continue;
        narrowest = points_to;
        found = survey->spellings.items[i].places.items[0];
    }
    return found;
}

static bool can_update(const rx_dated_parts *dated, const rx_spelling *spelling) {
    for (uint32_t i = 0; i < dated->count; i++) {
        if (dated->items[i].dated_by & spelling->flags && !dated->items[i].update) return false;
    }
    return true;
}

static void offer_respelling(rx_context *cx, rx_diag *diag, const rx_spelling_uses *uses,
                             const rx_dated_parts *dated, rx_dialect release) {
    const char *word = uses->word ? uses->word->replacement[release > RX_TVM_0_25] : NULL;
    const char *cure = word ? rx_format(&cx->arena, "write `%s`", word) : uses->spelling.cure;
    uint32_t count = uses->places.count;
    if (!can_update(dated, &uses->spelling)) {
        rx_diag_help(
            cx, diag,
            "take the print: a new spelling here alone would change what other lines mean");
        return;
    }
    rx_diag_help(cx, diag, "%s",
                 cure ? cure : "the print for that release has another spelling, if there is one");
    if (!word && uses->edited_places < count) return;
    for (uint32_t i = 0; i < (word ? count : uses->edits.count); i++) {
        rx_note edit =
            word ? (rx_note){.span = uses->places.items[i], .text = word} : uses->edits.items[i];
        rx_diag_edit(cx, diag, edit.span, edit.text);
    }
    for (uint32_t i = 0; i < dated->count; i++) {
        if (dated->items[i].dated_by & uses->spelling.flags)
            rx_diag_edit(cx, diag, dated->items[i].span, dated->items[i].update);
    }
    diag->fix_title = rx_format(&cx->arena, "%c%s%s", cure[0] - 'a' + 'A', cure + 1,
                                count > 1 ? rx_format(&cx->arena, ", in %u places", count) : "");
}

static rx_diag *report(rx_context *cx, const rx_spelling *spelling, rx_span span,
                       const rx_module *module) {
    const char *name = rx_dialect_name(module->dialect);
    if (module->release_reason == RX_RELEASE_CHOSEN)
        return rx_report(cx, RX_E_WRONG_RELEASE, span, "TVM %s does not read %s", name,
                         spelling->subject);
    if (!spelling->read_by)
        return rx_report(cx, RX_E_REJECTED_SPELLING, span, "no current release of TVM reads %s",
                         spelling->subject);
    rx_diag *diag = rx_report(cx, RX_E_REJECTED_SPELLING, span,
                              "the rest is written for TVM %s, which does not read %s", name,
                              spelling->subject);
    if (!rx_span_is_empty(module->release_evidence))
        rx_diag_related(cx, diag, module->release_evidence, "this is a spelling of %s", name);
    return diag;
}

void rx_report_spellings(rx_context *cx, const rx_survey *survey, const rx_dated_parts *dated,
                         const rx_module *module) {
    for (uint32_t i = 0; i < survey->spellings.count; i++) {
        const rx_spelling_uses *uses = &survey->spellings.items[i];
        if (rx_releases_have(uses->spelling.read_by, module->dialect) ||
            (uses->spelling.flags & RX_IS_TOLERATED && module->release_reason != RX_RELEASE_CHOSEN))
            continue;
        rx_diag *diag = report(cx, &uses->spelling, uses->places.items[0], module);
        for (uint32_t k = 1; k < uses->places.count && k <= MOST_RELATED_PLACES; k++)
            rx_diag_related(cx, diag, uses->places.items[k], "it is also used here");
        offer_respelling(cx, diag, uses, dated, module->dialect);
    }
}
