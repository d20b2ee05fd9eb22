/* The editor's questions: each turns the caller's offsets into the clean text's, and asks. */
#include "api/handle.h"
#include "query/query.h"

/* One of the functions is set. */
typedef struct {
    void (*about_all)(const rx_query *q);
    void (*about_span)(const rx_query *q, rx_span within);
    void (*about_offset)(const rx_query *q, uint32_t offset);
    uint32_t from, to, limit;
    const char *name;
} question;

/* A step has no text of its own, so a question about a place in the text is about the source. */
static rx_query query_of(relax_analysis *analysis, rx_json *json, bool is_about_text) {
    return (rx_query){analysis->cx, &analysis->cx->scratch,
                      is_about_text ? analysis->shared->source : analysis->program,
                      analysis->diag_count, json};
}

static void answer(relax_analysis *analysis, rx_json *json, const void *asked) {
    const question *it = asked;
    rx_query q = query_of(analysis, json, !it->about_all);
    if (it->about_all) {
        it->about_all(&q);
        return;
    }
    uint32_t from = rx_clean_offset(json->source, it->from);
    if (it->about_offset) it->about_offset(&q, from);
    if (it->about_span) it->about_span(&q, (rx_span){from, rx_clean_offset(json->source, it->to)});
}

static void answer_rename(relax_analysis *analysis, rx_json *json, const void *asked) {
    const question *it = asked;
    rx_query q = query_of(analysis, json, true);
    rx_query_rename(&q, rx_clean_offset(json->source, it->from), it->name);
}

static void answer_graph(relax_analysis *analysis, rx_json *json, const void *asked) {
    const question *it = asked;
    rx_query q = query_of(analysis, json, false);
    rx_query_graph(&q, rx_clean_offset(json->source, it->from), it->limit);
}

static void answer_memory(relax_analysis *analysis, rx_json *json, const void *sizes) {
    rx_query q = query_of(analysis, json, false);
    rx_query_memory(&q, rx_read_sizes(q.cx, json->out.arena, sizes));
}

static relax_text ask_at(relax_analysis *analysis, void (*query)(const rx_query *, uint32_t),
                         uint32_t offset) {
    return rx_answer(analysis, answer, &(question){.about_offset = query, .from = offset});
}

relax_text relax_release(relax_analysis *analysis) {
    return rx_answer(analysis, answer, &(question){.about_all = rx_query_release});
}

relax_text relax_outline(relax_analysis *analysis) {
    return rx_answer(analysis, answer, &(question){.about_all = rx_query_outline});
}

relax_text relax_memory_plans(relax_analysis *analysis, const char *sizes) {
    return rx_answer(analysis, answer_memory, sizes);
}

relax_text relax_operators(relax_analysis *analysis) {
    return rx_answer(analysis, answer, &(question){.about_all = rx_query_operators});
}

relax_text relax_hints(relax_analysis *analysis, uint32_t from, uint32_t to) {
    return rx_answer(analysis, answer,
                     &(question){.about_span = rx_query_hints, .from = from, .to = to});
}

relax_text relax_symbols(relax_analysis *analysis, uint32_t from, uint32_t to) {
    return rx_answer(analysis, answer,
                     &(question){.about_span = rx_query_symbols, .from = from, .to = to});
}

relax_text relax_hover(relax_analysis *analysis, uint32_t offset) {
    return ask_at(analysis, rx_query_hover, offset);
}

relax_text relax_explain(relax_analysis *analysis, uint32_t offset) {
    return ask_at(analysis, rx_query_explain, offset);
}

relax_text relax_complete(relax_analysis *analysis, uint32_t offset) {
    return ask_at(analysis, rx_query_complete, offset);
}

relax_text relax_signature(relax_analysis *analysis, uint32_t offset) {
    return ask_at(analysis, rx_query_signature, offset);
}

relax_text relax_references(relax_analysis *analysis, uint32_t offset) {
    return ask_at(analysis, rx_query_references, offset);
}

relax_text relax_rename(relax_analysis *analysis, uint32_t offset, const char *name) {
    return rx_answer(analysis, answer_rename, &(question){.from = offset, .name = name});
}

relax_text relax_graph(relax_analysis *analysis, uint32_t offset, uint32_t limit) {
    return rx_answer(analysis, answer_graph, &(question){.from = offset, .limit = limit});
}
