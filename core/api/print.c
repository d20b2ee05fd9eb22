/* Printing, and the questions about a printed text. */
#include "print/print.h"
#include "api/handle.h"

/* The last text that was asked about. The page asks again on every move of the cursor. */
struct rx_print_cache {
    relax_style style;
    rx_recorded text;
    bool is_pair; /* it is the two texts of a step's diff instead */
    rx_recorded pair[2];
};

typedef struct {
    const relax_style *style;
    uint32_t from, to;
} question;

rx_print_options rx_print_options_against(rx_print_options options, const rx_program *other) {
    options.indents_lone_members = other->modules.count > 0;
    for (uint32_t i = 0; i < other->modules.count; i++)
        if (!other->modules.items[i]->name) options.indents_lone_members = false;
    return options;
}

static rx_print_options options_of(const relax_style *style) {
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

static void write_text(relax_analysis *analysis, rx_json *json, const void *style) {
    rx_print_options options = options_of(style);
    options.reports = true;
    rx_diags_rewind(analysis->cx, analysis->diag_count);
    json->out = rx_print(analysis->cx, json->out.arena, analysis->program, &options).page.text;
}

relax_text relax_print(relax_analysis *analysis, const relax_style *style) {
    return rx_answer(analysis, write_text, style);
}

static void write_diagnostics(relax_analysis *analysis, rx_json *json, const void *unused) {
    (void)unused;
    uint32_t count = analysis->cx->diags.count - analysis->diag_count;
    rx_json_diagnostics(json, NULL, count ? analysis->cx->diags.items + analysis->diag_count : NULL,
                        count);
}

relax_text relax_print_diagnostics(relax_analysis *analysis) {
    return rx_answer(analysis, write_diagnostics, NULL);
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

static rx_recorded *recorded(relax_analysis *analysis, const relax_style *style,
                             bool needs_groups) {
    if (!is_cached(analysis, style, false) ||
        (needs_groups && !analysis->print_cache->text.printed.page.records_groups)) {
        rx_print_options options = options_of(style);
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
        rx_print_options options = rx_print_options_against(options_of(style), step->program);
        cache->is_pair = true;
        cache->pair[0] = rx_record(step, &step->print_arena, rx_program_before(step), options);
        cache->pair[1] = rx_record(step, &step->print_arena, step->program, options);
        step->print_cache = cache;
    }
    return step->print_cache->pair;
}

static rx_span bytes_asked(rx_recorded *text, const question *asked) {
    return (rx_span){rx_byte_at(&text->units, asked->from), rx_byte_at(&text->units, asked->to)};
}

static void write_mapping(rx_json *json, rx_recorded *text, const rx_page_mark *mark) {
    static const char *const kinds[] = {"module", "function", "binding", "expression", "symbol"};
    const rx_link *link = &text->printed.links[mark->tag];
    rx_json_open(json, NULL, '{');
    rx_json_open(json, "output", '{');
    rx_json_offsets(json, &text->units, (rx_span){mark->from, mark->to});
    rx_json_close(json, '}');
    rx_json_span(json, "source", link->source);
    rx_json_string(json, "kind", kinds[link->kind]);
    if (link->is_generated) rx_json_bool(json, "generated", true);
    rx_json_close(json, '}');
}

static void write_source_map(relax_analysis *analysis, rx_json *json, const void *asked) {
    rx_recorded *text = recorded(analysis, ((const question *)asked)->style, false);
    rx_span within = bytes_asked(text, asked);
    const rx_page *page = &text->printed.page;
    rx_json_open(json, NULL, '[');
    for (uint32_t i = 0; i < page->marks.count && page->marks.items[i].from <= within.end; i++) {
        if (page->marks.items[i].to >= within.start)
            write_mapping(json, text, &page->marks.items[i]);
    }
    rx_json_close(json, ']');
}

relax_text relax_source_map(relax_analysis *analysis, const relax_style *style, uint32_t from,
                            uint32_t to) {
    return rx_answer(analysis, write_source_map, &(question){style, from, to});
}

static void write_layout(relax_analysis *analysis, rx_json *json, const void *asked) {
    rx_recorded *text = recorded(analysis, ((const question *)asked)->style, true);
    rx_span within = bytes_asked(text, asked);
    const rx_page *page = &text->printed.page;
    rx_json_open(json, NULL, '[');
    for (uint32_t i = 0; i < page->groups.count && page->groups.items[i].from <= within.end; i++) {
        const rx_page_group *group = &page->groups.items[i];
        if (group->to < within.start) continue;
        rx_json_open(json, NULL, '{');
        rx_json_offsets(json, &text->units, (rx_span){group->from, group->to});
        rx_json_int(json, "depth", group->depth);
        rx_json_bool(json, "broken", (int64_t)group->needs > group->room);
        rx_json_int(json, "needs", group->needs);
        rx_json_int(json, "room", group->room);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
}

relax_text relax_layout(relax_analysis *analysis, const relax_style *style, uint32_t from,
                        uint32_t to) {
    return rx_answer(analysis, write_layout, &(question){style, from, to});
}

static void write_location(relax_analysis *analysis, rx_json *json, const void *unknown) {
    const question *asked = unknown;
    rx_recorded *text = recorded(analysis, asked->style, false);
    uint32_t offset = rx_clean_offset(&analysis->source, asked->from), least = UINT32_MAX;
    const rx_page *page = &text->printed.page;
    const rx_page_mark *innermost = NULL;
    for (uint32_t i = 0; i < page->marks.count; i++) {
        const rx_link *link = &text->printed.links[page->marks.items[i].tag];
        uint32_t length = link->source.end - link->source.start;
        bool is_named = !rx_span_is_empty(link->name) && rx_span_touches(link->name, offset);
        if (link->kind <= RX_LINK_BINDING && rx_span_touches(link->source, offset) &&
            (length < least || (length == least && is_named))) {
            innermost = &page->marks.items[i];
            least = length;
        }
    }
    if (innermost)
        write_mapping(json, text, innermost);
    else
        rx_json_null(json, NULL);
}

relax_text relax_locate(relax_analysis *analysis, const relax_style *style, uint32_t offset) {
    return rx_answer(analysis, write_location, &(question){style, offset, offset});
}
