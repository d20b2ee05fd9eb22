/* Two programs printed for a diff, with what became of each member. */
#include "equal/align.h"
#include "api/pair.h"
#include "api/recorded.h"

typedef struct {
    relax_analysis *analysis;
    rx_printed printed;
    rx_units units; /* of the printed text */
    rx_map marks;   /* by the subject of their links */
} side;

typedef enum { SAME, CHANGED, ADDED, REMOVED, STATUS_COUNT } status;

static const char *const STATUSES[] = {"same", "changed", "added", "removed"};

static side side_of(relax_analysis *analysis, rx_arena *arena, rx_recorded text) {
    side s = {analysis, text.printed, text.units, {0}};
    s.units.arena = arena; /* its index ends with this answer */
    const rx_page *page = &s.printed.page;
    for (uint32_t i = 0; i < page->marks.count; i++) {
        const rx_link *link = &s.printed.links[page->marks.items[i].tag];
        if (link->kind == RX_LINK_FUNCTION && link->subject)
            rx_map_put(arena, &s.marks, link->subject, &page->marks.items[i]);
    }
    return s;
}

static rx_span place_of(const side *s, const rx_global *member_or_null) {
    const rx_page_mark *mark = member_or_null ? rx_map_get(&s->marks, member_or_null) : NULL;
    return mark ? (rx_span){mark->from, mark->to} : (rx_span){0};
}

/* The next mark of a binding from `*index` on, or NULL. */
static const rx_page_mark *next_binding(const side *s, uint32_t *index) {
    while (*index < s->printed.page.marks.count) {
        const rx_page_mark *mark = &s->printed.page.marks.items[(*index)++];
        if (s->printed.links[mark->tag].kind == RX_LINK_BINDING) return mark;
    }
    return NULL;
}

/* The bindings of `own`, with their places in `shown`: itself, or an identical program. */
static void write_bindings(rx_json *json, const char *key, const side *own, side *shown) {
    json->source = &own->analysis->source;
    rx_json_open(json, key, '[');
    for (uint32_t i = 0, j = 0;;) {
        const rx_page_mark *mark = next_binding(own, &i), *place = next_binding(shown, &j);
        if (!mark || !place) break;
        rx_json_open(json, NULL, '{');
        rx_json_stretch(json, "output", &shown->units, (rx_span){place->from, place->to});
        rx_json_span(json, "source", own->printed.links[mark->tag].source);
        rx_json_close(json, '}');
    }
    rx_json_close(json, ']');
}

static status write_member(rx_json *json, rx_member_pair pair, side *a, side *b) {
    rx_span x = place_of(a, pair.a), y = a == b ? x : place_of(b, pair.b);
    bool is_same = rx_span_length(x) == rx_span_length(y) &&
                   memcmp(a->units.text + x.start, b->units.text + y.start, rx_span_length(x)) == 0;
    status found = !pair.a ? ADDED : !pair.b ? REMOVED : is_same ? SAME : CHANGED;
    const rx_global *member = pair.a ? pair.a : pair.b;
    rx_json_open(json, NULL, '{');
    rx_json_string(json, "name", member->name->text);
    rx_json_string(json, "kind", rx_member_kind_name(member->kind));
    rx_json_string(json, "status", STATUSES[found]);
    if (pair.a) rx_json_stretch(json, "a", &a->units, x);
    if (pair.b) rx_json_stretch(json, "b", &b->units, y);
    rx_json_close(json, '}');
    return found;
}

/* "48 kernels became 25 (30 removed, 7 added)." or "2 functions changed." */
static void summarize(rx_buffer *out, const char *kind, const uint32_t counts[STATUS_COUNT]) {
    if (!counts[CHANGED] && !counts[ADDED] && !counts[REMOVED]) return;
    uint32_t kept = counts[SAME] + counts[CHANGED];
    uint32_t before = kept + counts[REMOVED], after = kept + counts[ADDED];
    bool is_mixed = (counts[CHANGED] > 0) + (counts[ADDED] > 0) + (counts[REMOVED] > 0) > 1;
    if (out->length) rx_write_char(out, ' ');
    if (!is_mixed && (counts[CHANGED] || !kept)) {
        status only = counts[CHANGED] ? CHANGED : counts[ADDED] ? ADDED : REMOVED;
        rx_write_format(out, "%u %s%s %s.", counts[only], kind, counts[only] == 1 ? "" : "s",
                        STATUSES[only]);
        return;
    }
    rx_write_format(out, "%u %s%s became %u", before, kind, before == 1 ? "" : "s", after);
    const char *separator = " (";
    for (int s = REMOVED; is_mixed && s > SAME; s--) {
        if (!counts[s]) continue;
        rx_write_format(out, "%s%u %s", separator, counts[s], STATUSES[s]);
        separator = ", ";
    }
    rx_write(out, is_mixed ? ")." : ".");
}

static void write_members(rx_json *json, const rx_alignment *alignment, side *a, side *b) {
    uint32_t counts[RX_G_ABSENT][STATUS_COUNT] = {{0}};
    rx_json_open(json, "members", '[');
    for (uint32_t i = 0; i < alignment->members.count; i++) {
        rx_member_pair pair = alignment->members.items[i];
        counts[(pair.a ? pair.a : pair.b)->kind][write_member(json, pair, a, b)]++;
    }
    rx_json_close(json, ']');
    rx_buffer summary = {.arena = json->out.arena};
    for (rx_global_kind kind = 0; kind < RX_G_ABSENT; kind++)
        summarize(&summary, rx_member_kind_name(kind), counts[kind]);
    rx_json_string(json, "summary", rx_buffer_text(&summary));
}

static bool are_identical(relax_analysis *a, relax_analysis *b) {
    if (!a->ok || !b->ok) return false;
    rx_comparison result = rx_compare(&a->result, rx_compared_of(a), rx_compared_of(b), 0);
    return !result.first && !result.uncompared && !result.unresolved && !result.reannotated;
}

static rx_dialect dialect_for_both(const relax_analysis *a, const relax_style *style) {
    rx_releases chosen = rx_chosen_release(style->dialect);
    if (chosen) return rx_oldest_release(chosen);
    return a->program->modules.count ? a->program->modules.items[0]->dialect : RX_TVM_0_25;
}

/* `shown` stands for `second`: it is that, or `first` if the programs are identical. */
static void write_sides(rx_json *json, const rx_alignment *alignment, side *first, side *second,
                        side *shown) {
    rx_json_open(json, NULL, '{');
    rx_json_bytes(json, "a", first->units.text, first->units.length);
    rx_json_bytes(json, "b", shown->units.text, shown->units.length);
    write_members(json, alignment, first, shown);
    rx_json_open(json, "bindings", '{');
    write_bindings(json, "a", first, first);
    write_bindings(json, "b", second, shown);
    rx_json_close(json, '}');
    rx_json_close(json, '}');
}

/* Comments are no part of the comparison, so they stay out of the diff. */
static void write_aligned(relax_analysis *a, relax_analysis *b, rx_json *json, const void *asked) {
    const relax_style *style = asked;
    rx_arena *arena = &a->result;
    rx_alignment alignment = rx_align(arena, rx_compared_of(a), rx_compared_of(b));
    rx_print_options options = {
        .width = style->width, .dialect = dialect_for_both(a, style), .omits_comments = true};
    side first = side_of(
        a, arena, rx_record(a, arena, a->program, rx_print_options_against(options, b->program)));
    options.renaming = alignment.renaming;
    side second = side_of(
        b, arena, rx_record(b, arena, b->program, rx_print_options_against(options, a->program)));
    /* Equal programs may still print apart, as with the order of a dict. */
    write_sides(json, &alignment, &first, &second, are_identical(a, b) ? &first : &second);
}

relax_text relax_align(relax_analysis *a, relax_analysis *b, const relax_style *style) {
    return rx_answer_pair(a, b, write_aligned, style);
}

/* A pass keeps the names that it can, and its remarks use them, so nothing is renamed here. */
static void write_step_diff(relax_analysis *step, rx_json *json, const void *style) {
    rx_arena *arena = &step->result;
    rx_alignment alignment =
        rx_align(arena, (rx_compared){step->cx, rx_program_before(step)}, rx_compared_of(step));
    const rx_recorded *texts = rx_record_step(step, style);
    side first = side_of(step, arena, texts[0]), second = side_of(step, arena, texts[1]);
    write_sides(json, &alignment, &first, &second, &second);
}

relax_text relax_step_diff(relax_analysis *step, const relax_style *style) {
    return rx_answer(step, write_step_diff, style);
}
