/* The questions about a printed text: where its parts came from, and how they were laid out. */
#include "api/recorded.h"

typedef struct {
    const relax_style *style;
    uint32_t from, to;
} question;

static rx_span bytes_asked(rx_recorded *text, const question *asked) {
    return (rx_span){rx_byte_at(&text->units, asked->from), rx_byte_at(&text->units, asked->to)};
}

static void write_mapping(rx_json *json, rx_recorded *text, const rx_page_mark *mark) {
    static const char *const kinds[] = {"module", "function", "binding", "expression", "symbol"};
    const rx_link *link = &text->printed.links[mark->tag];
    rx_json_open(json, NULL, '{');
    rx_json_stretch(json, "output", &text->units, (rx_span){mark->from, mark->to});
    rx_json_span(json, "source", link->source);
    rx_json_string(json, "kind", kinds[link->kind]);
    if (link->is_generated) rx_json_bool(json, "generated", true);
    rx_json_close(json, '}');
}

static void write_source_map(relax_analysis *analysis, rx_json *json, const void *asked) {
    rx_recorded *text = rx_record_own(analysis, ((const question *)asked)->style, false);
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
    rx_recorded *text = rx_record_own(analysis, ((const question *)asked)->style, true);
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
    rx_recorded *text = rx_record_own(analysis, asked->style, false);
    uint32_t offset = rx_clean_offset(&analysis->source, asked->from), least = UINT32_MAX;
    const rx_page *page = &text->printed.page;
    const rx_page_mark *innermost = NULL;
    for (uint32_t i = 0; i < page->marks.count; i++) {
        const rx_link *link = &text->printed.links[page->marks.items[i].tag];
        uint32_t length = rx_span_length(link->source);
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
