/* A pass log: one module, printed again at each pass by one of TVM's instruments. */
#include "query/member.h"

typedef enum { NO_HEADING, AFTER_PASS, BEFORE_PASS } heading_kind;

typedef struct {
    heading_kind kind;
    const char *name;
    size_t length;
} heading;

/* What PrintAfterAll, PrintBeforeAll and PrintIR write. The name stands later on that line, between
 * `opener` and `closer`. Older releases describe a pass in words. */
static const struct {
    const char *start, *opener, *closer;
    heading_kind kind;
} FORMS[] = {
    {"After Running Pass:", "name=\"", "\"", AFTER_PASS},
    {"After Running Pass:", "pass name: ", ",", AFTER_PASS},
    {"Before Running Pass:", "name=\"", "\"", BEFORE_PASS},
    {"Before Running Pass:", "pass name: ", ",", BEFORE_PASS},
    {"PrintIR", "(", "):", AFTER_PASS},
};

/* Just past the first `word` in the range, or NULL. */
static const char *past(const char *from, const char *end, const char *word) {
    size_t length = strlen(word);
    for (; from && (size_t)(end - from) >= length; from++) {
        if (*from == *word && memcmp(from, word, length) == 0) return from + length;
    }
    return NULL;
}

static heading heading_on(const char *line, const char *end) {
    for (size_t i = 0; i < RX_COUNT(FORMS); i++) {
        const char *name = past(past(line, end, FORMS[i].start), end, FORMS[i].opener);
        const char *stop = past(name, end, FORMS[i].closer);
        size_t length = stop ? (size_t)(stop - name) - strlen(FORMS[i].closer) : 0;
        if (length) return (heading){FORMS[i].kind, name, length};
    }
    return (heading){0};
}

/* The last one between a module and the one before it. */
static heading heading_of(const rx_query *q, uint32_t index) {
    const rx_source *source = q->json->source;
    rx_module *const *modules = q->program->modules.items;
    uint32_t from = index ? rx_paste_source_span(source->paste, modules[index - 1]->span).end : 0;
    uint32_t to = rx_paste_source_span(source->paste, modules[index]->span).start;
    const char *line = source->units.text + from, *end = source->units.text + to;
    heading last = {0};
    while (line < end) {
        const char *next = past(line, end, "\n");
        heading found = heading_on(line, next ? next : end);
        if (found.kind) last = found;
        line = next ? next : end;
    }
    return last;
}

/* In the clean text, so a margin such as the time of each line makes no difference. */
static bool read_alike(const rx_query *q, rx_span a, rx_span b) {
    const char *text = q->json->source->paste->text;
    return rx_span_length(a) == rx_span_length(b) &&
           memcmp(text + a.start, text + b.start, rx_span_length(a)) == 0;
}

static bool is_reworded(const void *q, const rx_global *a, const rx_global *b) {
    return !read_alike(q, a->span, b->span);
}

static void write_changes(const rx_query *q, rx_module *before, rx_module *module) {
    bool is_changed = !read_alike(q, before->span, module->span);
    rx_json_bool(q->json, "changed", is_changed);
    rx_json_member_changes(
        q->json, q->scratch,
        &(rx_member_changes){&before, is_changed ? &module : &before, 1, is_reworded, q});
}

void rx_write_log(const rx_query *q) {
    rx_module *const *modules = q->program->modules.items;
    uint32_t count = q->program->modules.count;
    if (count < 2) return;
    heading *headings = RX_NEW_ARRAY(q->scratch, heading, count);
    bool has_heading = false, has_one_name = modules[0]->name != NULL;
    for (uint32_t i = 0; i < count; i++) {
        headings[i] = heading_of(q, i);
        has_heading |= headings[i].kind != NO_HEADING;
        has_one_name &= modules[i]->name == modules[0]->name;
    }
    if (!has_heading && !has_one_name) return;

    rx_json_open(q->json, "log", '[');
    for (uint32_t i = 0; i < count; i++) {
        heading own = headings[i], earlier = i ? headings[i - 1] : (heading){0};
        /* What is printed before a pass is the work of the one that began last. */
        if (own.kind == BEFORE_PASS && earlier.kind == BEFORE_PASS)
            own = (heading){AFTER_PASS, earlier.name, earlier.length};
        rx_json_open(q->json, NULL, '{');
        if (own.kind)
            rx_json_bytes(q->json, own.kind == AFTER_PASS ? "pass" : "nextPass", own.name,
                          own.length);
        write_changes(q, modules[i ? i - 1 : 0], modules[i]);
        rx_json_close(q->json, '}');
    }
    rx_json_close(q->json, ']');
}
