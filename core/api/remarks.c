/* The remarks of a step, each with its place in the source, in the step's text and in the text of
 * the step before. A variable is followed from one step to the next by its `origin`. */
#include "api/recorded.h"
#include "passes/pipeline.h"

typedef struct {
    rx_span output;
    const rx_global *member;
} line;

/* A printed program. `lines` has the line of each variable, and of each member by its name. */
typedef struct {
    rx_units units;
    rx_map lines;
} listing;

/* With `earlier`, a variable's line is also that of what it was copied from since then. */
static listing list(rx_arena *arena, const rx_recorded *text, const listing *earlier) {
    const rx_printed printed = text->printed;
    listing own = {.units = text->units};
    own.units.arena = arena; /* its index ends with this answer */
    const rx_global *member = NULL;
    for (uint32_t i = 0; i < printed.page.marks.count; i++) {
        const rx_page_mark *mark = &printed.page.marks.items[i];
        const rx_link *link = &printed.links[mark->tag];
        if (!link->subject) continue;
        bool is_member = link->kind == RX_LINK_FUNCTION;
        if (is_member) member = link->subject;
        const line *place = RX_COPY(arena, (&(line){{mark->from, mark->to}, member}), 1);
        if (is_member) rx_map_put(arena, &own.lines, member->name, place);
        for (const rx_var *var = is_member ? NULL : link->subject; var; var = var->origin) {
            if (!rx_map_get(&own.lines, var)) rx_map_put(arena, &own.lines, var, place);
            if (!earlier || rx_map_get(&earlier->lines, var)) break;
        }
    }
    return own;
}

static const line *line_of(const listing *text, const rx_remark *remark) {
    if (!remark->at) return rx_map_get(&text->lines, remark->member);
    const line *found = NULL;
    for (const rx_var *var = remark->at; var && !found; var = var->origin)
        found = rx_map_get(&text->lines, var);
    return found;
}

static rx_span source_of(const rx_remark *remark, const rx_global *member_or_null) {
    const rx_var *var = remark->at;
    if (var && var->binding && !var->is_generated) return var->binding->statement;
    if (var && !rx_span_is_empty(var->span)) return var->span;
    if (!member_or_null) return rx_span_at(0);
    return rx_span_is_empty(member_or_null->name_span) ? member_or_null->span
                                                       : member_or_null->name_span;
}

static void write_remark(relax_analysis *step, rx_json *json, const rx_remark *remark,
                         listing *before, listing *after) {
    const line *old = line_of(before, remark), *new = line_of(after, remark);
    const rx_global *member = old ? old->member : new ? new->member : NULL;
    if (step->member && !member) return;
    rx_source *source = json->source;
    rx_span place = rx_paste_source_span(source->paste, remark->place);
    rx_buffer message = {.arena = &step->cx->scratch};
    rx_write_remark(&message, remark, rx_position_at(&source->units, place.start).line);

    rx_json_open(json, NULL, '{');
    rx_json_string(json, "outcome", remark->outcome == RX_REMARK_APPLIED ? "applied" : "declined");
    rx_json_string(json, "message", rx_buffer_text(&message));
    if (member) rx_json_string(json, "member", member->name->text);
    if (remark->at) rx_json_string(json, "binding", remark->at->name->text);
    rx_json_range(json, "range", source_of(remark, member));
    if (!rx_span_is_empty(remark->place)) rx_json_range(json, "related", remark->place);
    if (old) rx_json_stretch(json, "before", &before->units, old->output);
    if (new) rx_json_stretch(json, "after", &after->units, new->output);
    rx_json_close(json, '}');
}

static void write_remarks(relax_analysis *step, rx_json *json, const void *style) {
    rx_json_open(json, NULL, '[');
    if (step->step && step->step->remarks.count) {
        const rx_recorded *texts = rx_record_step(step, style);
        listing before = list(&step->result, &texts[0], NULL);
        listing after = list(&step->result, &texts[1], &before);
        for (uint32_t i = 0; i < step->step->remarks.count; i++)
            write_remark(step, json, &step->step->remarks.items[i], &before, &after);
    }
    rx_json_close(json, ']');
}

relax_text relax_remarks(relax_analysis *step, const relax_style *style) {
    return rx_answer(step, write_remarks, style);
}
