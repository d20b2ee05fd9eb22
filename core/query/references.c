#include "query/references.h"

#include "query/place.h"
#include "query/walk.h"
#include "support/sort.h"

static bool precedes(const void *a, const void *b) {
    return ((const rx_reference *)a)->span.start < ((const rx_reference *)b)->span.start;
}

/* An alias is read again at each use, which repeats its references. */
void rx_sort_occurrences(rx_arena *arena, rx_occurrences *list) {
    rx_sort(arena, list->items, list->count, precedes);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        if (!kept || list->items[kept - 1]->span.start != list->items[i]->span.start)
            list->items[kept++] = list->items[i];
    }
    list->count = kept;
}

/* What a name stands for. A scalar variable and the dimension that it is count as one. */
static const void *referent(const rx_reference *reference) {
    const rx_var *var = reference->kind == RX_REF_VAR ? reference->target : NULL;
    return var && var->symbol ? var->symbol : reference->target;
}

rx_occurrences rx_occurrences_of(const rx_query *q, const rx_reference *name) {
    const void *target = referent(name);
    rx_occurrences found = {0};
    for (uint32_t i = 0; i < q->program->references.count; i++) {
        const rx_reference *reference = &q->program->references.items[i];
        if (referent(reference) == target) RX_PUSH(q->scratch, found, reference);
    }
    rx_sort_occurrences(q->scratch, &found);
    return found;
}

static void write_spans(rx_json *json, const char *key, rx_occurrences list) {
    rx_json_open(json, key, '[');
    for (uint32_t i = 0; i < list.count; i++) rx_json_span(json, NULL, list.items[i]->span);
    rx_json_close(json, ']');
}

/* The occurrence at the target's definition, or the first if it has none in the text. */
static rx_span definition_among(rx_occurrences list) {
    const rx_reference *first = list.items[0];
    rx_span defined = rx_definition_span(first);
    for (uint32_t i = 0; i < list.count; i++) {
        if (rx_span_holds(defined, list.items[i]->span)) return list.items[i]->span;
    }
    return first->span;
}

void rx_query_references(const rx_query *q, uint32_t offset) {
    const rx_reference *reference = rx_reference_at(q->program, offset);
    if (!reference) {
        rx_json_null(q->json, NULL);
        return;
    }
    rx_occurrences list = rx_occurrences_of(q, reference);
    rx_json_open(q->json, NULL, '{');
    rx_json_string(q->json, "name", rx_reference_name(reference)->text);
    rx_json_span(q->json, "definition", definition_among(list));
    write_spans(q->json, "occurrences", list);
    rx_json_close(q->json, '}');
}

void rx_query_symbols(const rx_query *q, rx_span within) {
    rx_occurrences found = {0};
    for (uint32_t i = 0; i < q->program->references.count; i++) {
        const rx_reference *reference = &q->program->references.items[i];
        if ((reference->kind == RX_REF_SYMBOL || reference->kind == RX_REF_KERNEL_SIZE) &&
            rx_spans_touch(reference->span, within))
            RX_PUSH(q->scratch, found, reference);
    }
    rx_sort_occurrences(q->scratch, &found);
    write_spans(q->json, NULL, found);
}
