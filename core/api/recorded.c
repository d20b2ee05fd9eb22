#include "api/recorded.h"

/* The last text that was asked about. The page asks again on every move of the cursor. */
struct rx_print_cache {
    relax_style style;
    rx_recorded text;
    bool is_pair; /* it is the two texts of a step's diff instead */
    rx_recorded pair[2];
};

rx_print_options rx_print_options_of(const relax_style *style) {
    rx_releases chosen = rx_chosen_release(style->dialect);
    return (rx_print_options){
        .width = style->width,
        .view = style->view == RELAX_TREE      ? RX_VIEW_TREE
                : style->view == RELAX_COMPACT ? RX_VIEW_COMPACT
                                               : RX_VIEW_CANONICAL,
        .follows_input = !chosen,
        .dialect = chosen ? rx_oldest_release(chosen) : RX_TVM_0_25,
    };
}

rx_print_options rx_print_options_against(rx_print_options options, const rx_program *other) {
    options.indents_lone_members = other->modules.count > 0;
    for (uint32_t i = 0; i < other->modules.count; i++)
        if (!other->modules.items[i]->name) options.indents_lone_members = false;
    return options;
}

rx_recorded rx_record(const relax_analysis *analysis, rx_arena *arena, const rx_program *program,
                      rx_print_options options) {
    options.records_links = true;
    rx_printed printed = rx_print(analysis->cx, arena, program, &options);
    rx_units units = {.arena = arena,
                      .text = rx_buffer_text(&printed.page.text),
                      .length = (uint32_t)printed.page.text.length,
                      .utf16 = analysis->source.units.utf16};
    return (rx_recorded){printed, units};
}

static bool is_cached(const relax_analysis *analysis, const relax_style *style, bool is_pair) {
    const struct rx_print_cache *cache = analysis->print_cache;
    return cache && cache->is_pair == is_pair && cache->style.width == style->width &&
           cache->style.dialect == style->dialect && cache->style.view == style->view;
}

/* The caller installs it once it is filled, since printing may run out of memory. */
static struct rx_print_cache *new_cache(relax_analysis *analysis, const relax_style *style) {
    analysis->print_cache = NULL;
    rx_arena_restore(&analysis->print_arena, (rx_arena_mark){0});
    struct rx_print_cache *cache = RX_NEW(&analysis->print_arena, struct rx_print_cache);
    cache->style = *style;
    return cache;
}

rx_recorded *rx_record_own(relax_analysis *analysis, const relax_style *style, bool needs_groups) {
    if (!is_cached(analysis, style, false) ||
        (needs_groups && !analysis->print_cache->text.printed.page.records_groups)) {
        rx_print_options options = rx_print_options_of(style);
        options.records_groups = needs_groups;
        struct rx_print_cache *cache = new_cache(analysis, style);
        cache->text = rx_record(analysis, &analysis->print_arena, analysis->program, options);
        analysis->print_cache = cache;
    }
    return &analysis->print_cache->text;
}

rx_recorded *rx_record_step(relax_analysis *step, const relax_style *style) {
    if (!is_cached(step, style, true)) {
        struct rx_print_cache *cache = new_cache(step, style);
        rx_print_options options =
            rx_print_options_against(rx_print_options_of(style), step->program);
        cache->is_pair = true;
        cache->pair[0] = rx_record(step, &step->print_arena, rx_program_before(step), options);
        cache->pair[1] = rx_record(step, &step->print_arena, step->program, options);
        step->print_cache = cache;
    }
    return step->print_cache->pair;
}
