/* Printing, and the questions about a printed text. */
#include "print/print.h"
#include "api/handle.h"

/* The last text that was asked about. The page asks again on every move of the cursor. */
struct rx_print_cache {
    relax_style style;
    rx_printed printed;
    rx_units units;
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

rx_print_options rx_print_options_of(const relax_style *style) {
    bool is_chosen = style->dialect >= RELAX_TVM_0_25 && style->dialect <= RELAX_TVM_0_27;
    return (rx_print_options){
        .width = style->width,
        .view = style->view == RELAX_TREE      ? RX_VIEW_TREE
                : style->view == RELAX_COMPACT ? RX_VIEW_COMPACT
                                               : RX_VIEW_CANONICAL,
        .follows_input = !is_chosen,
        .dialect = is_chosen ? (rx_dialect)(style->dialect - RELAX_TVM_0_25) : RX_TVM_0_25,
    };
}

rx_units rx_units_of_output(const relax_analysis *analysis, rx_buffer *text) {
    return (rx_units){.arena = text->arena,
                      .text = rx_buffer_text(text),
                      .length = (uint32_t)text->length,
                      .utf16 = analysis->source.units.utf16};
}

static void write_text(relax_analysis *analysis, rx_json *json, const void *style) {
    rx_print_options options = rx_print_options_of(style);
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

static struct rx_print_cache *recorded(relax_analysis *analysis, const relax_style *style,
                                       bool needs_groups) {
    struct rx_print_cache *cache = analysis->print_cache;
    if (cache && cache->style.width == style->width && cache->style.dialect == style->dialect &&
        cache->style.view == style->view && (cache->printed.page.records_groups || !needs_groups))
        return cache;
    rx_arena *arena = &analysis->print_arena;
    analysis->print_cache = NULL;
    rx_arena_restore(arena, (rx_arena_mark){0});
    rx_print_options options = rx_print_options_of(style);
    options.records_links = true;
    options.records_groups = needs_groups;
    cache = RX_NEW(arena, struct rx_print_cache);
    cache->style = *style;
    cache->printed = rx_print(analysis->cx, arena, analysis->program, &options);
    cache->units = rx_units_of_output(analysis, &cache->printed.page.text);
    return analysis->print_cache = cache;
}

static rx_span bytes_asked(struct rx_print_cache *cache, const question *asked) {
    return (rx_span){rx_byte_at(&cache->units, asked->from), rx_byte_at(&cache->units, asked->to)};
}

static void write_mapping(rx_json *json, struct rx_print_cache *cache, const rx_page_mark *mark) {
    static const char *const kinds[] = {"module", "function", "binding", "expression", "symbol"};
    const rx_link *link = &cache->printed.links[mark->tag];
    rx_json_open(json, NULL, '{');
    rx_json_open(json, "output", '{');
    rx_json_offsets(json, &cache->units, (rx_span){mark->from, mark->to});
    rx_json_close(json, '}');
    rx_json_span(json, "source", link->source);
    rx_json_string(json, "kind", kinds[link->kind]);
    if (link->is_generated) rx_json_bool(json, "generated", true);
    rx_json_close(json, '}');
}

static void write_source_map(relax_analysis *analysis, rx_json *json, const void *asked) {
    struct rx_print_cache *cache = recorded(analysis, ((const question *)asked)->style, false);
    rx_span within = bytes_asked(cache, asked);
    const rx_page *page = &cache->printed.page;
    rx_json_open(json, NULL, '[');
    for (uint32_t i = 0; i < page->marks.count && page->marks.items[i].from <= within.end; i++) {
        if (page->marks.items[i].to >= within.start)
            write_mapping(json, cache, &page->marks.items[i]);
    }
    rx_json_close(json, ']');
}

relax_text relax_source_map(relax_analysis *analysis, const relax_style *style, uint32_t from,
                            uint32_t to) {
    return rx_answer(analysis, write_source_map, &(question){style, from, to});
}

static void write_layout(relax_analysis *analysis, rx_json *json, const void *asked) {
    struct rx_print_cache *cache = recorded(analysis, ((const question *)asked)->style, true);
    rx_span within = bytes_asked(cache, asked);
    const rx_page *page = &cache->printed.page;
    rx_json_open(json, NULL, '[');
    for (uint32_t i = 0; i < page->groups.count && page->groups.items[i].from <= within.end; i++) {
        const rx_page_group *group = &page->groups.items[i];
        if (group->to < within.start) continue;
        rx_json_open(json, NULL, '{');
        rx_json_offsets(json, &cache->units, (rx_span){group->from, group->to});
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
    struct rx_print_cache *cache = recorded(analysis, asked->style, false);
    uint32_t offset = rx_clean_offset(&analysis->source, asked->from), least = UINT32_MAX;
    const rx_page *page = &cache->printed.page;
    const rx_page_mark *innermost = NULL;
    for (uint32_t i = 0; i < page->marks.count; i++) {
        const rx_link *link = &cache->printed.links[page->marks.items[i].tag];
        uint32_t length = link->source.end - link->source.start;
        bool is_named = !rx_span_is_empty(link->name) && rx_span_touches(link->name, offset);
        if (link->kind <= RX_LINK_BINDING && rx_span_touches(link->source, offset) &&
            (length < least || (length == least && is_named))) {
            innermost = &page->marks.items[i];
            least = length;
        }
    }
    if (innermost)
        write_mapping(json, cache, innermost);
    else
        rx_json_null(json, NULL);
}

relax_text relax_locate(relax_analysis *analysis, const relax_style *style, uint32_t offset) {
    return rx_answer(analysis, write_location, &(question){style, offset, offset});
}
