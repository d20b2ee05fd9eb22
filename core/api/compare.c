/* Comparing two analyses, and printing them for a diff. */
#include "api/handle.h"
#include "equal/align.h"
#include "print/print.h"

typedef struct {
    relax_analysis *b;
    double tolerance;
    const relax_style *style;
    rx_alignment applied;
} question;

static rx_compared compared(relax_analysis *analysis) {
    return (rx_compared){&analysis->cx, analysis->program};
}

static void share_escape(relax_analysis *analysis, void *escape) {
    analysis->cx.arena.escape = analysis->cx.scratch.escape = escape;
}

static const char *difference_text(rx_arena *arena, const rx_difference *difference) {
    return rx_format(arena, "%s: %s against %s", difference->path, difference->a.value,
                     difference->b.value);
}

static void write_side(rx_json *json, const char *key, relax_analysis *analysis, rx_side side) {
    json->source = &analysis->source;
    rx_json_open(json, key, '{');
    rx_json_string(json, "value", side.value);
    rx_json_range(json, "range", side.span);
    rx_json_close(json, '}');
}

static void write_difference(rx_json *json, const char *key, relax_analysis *a, relax_analysis *b,
                             const rx_difference *difference) {
    rx_json_open(json, key, '{');
    rx_json_string(json, "path", difference->path);
    rx_json_string(json, "message", difference_text(&a->cx.scratch, difference));
    write_side(json, "a", a, difference->a);
    write_side(json, "b", b, difference->b);
    rx_json_close(json, '}');
}

static void write_errors(rx_json *json, const char *key, relax_analysis *analysis) {
    RX_VEC(rx_diag *) errors = {0};
    for (uint32_t i = 0; i < analysis->diag_count; i++) {
        rx_diag *diag = analysis->cx.diags.items[i];
        if (rx_code_severity(diag->code) == RX_ERROR) RX_PUSH(json->out.arena, errors, diag);
    }
    json->source = &analysis->source;
    rx_json_diagnostics(json, key, errors.items, errors.count);
}

static const char *plural(uint32_t count) { return count == 1 ? "" : "s"; }

static const char *verdict_text(rx_arena *arena, const rx_comparison *result) {
    if (result->first)
        return rx_format(arena, "The programs differ at %s.",
                         difference_text(arena, result->first));
    rx_buffer text = {.arena = arena};
    uint32_t count = result->uncompared;
    if (count) {
        rx_write_format(&text,
                        "All else is equal, but %u constant%s could not be compared: the contents "
                        "were omitted or cannot be read.",
                        count, plural(count));
    } else {
        rx_write(&text, "The programs are structurally equal.");
    }
    count = result->tolerated.count;
    if (count)
        rx_write_format(&text, " It took the tolerance to equate %u pair%s of floats.", count,
                        plural(count));
    count = result->reannotated;
    if (count)
        rx_write_format(
            &text, " The StructInfo of %u dataflow variable%s differs, which TVM does not count.",
            count, plural(count));
    return rx_buffer_text(&text);
}

static void write_comparison(relax_analysis *a, rx_json *json, const void *asked) {
    const question *it = asked;
    relax_analysis *b = it->b;
    share_escape(b, a->result.escape);
    rx_comparison result = {0};
    const char *verdict = "errors", *message;
    if (a->ok && b->ok) {
        result = rx_compare(&a->result, compared(a), compared(b), it->tolerance);
        verdict = result.first ? "different" : result.uncompared ? "undecided" : "equal";
        message = verdict_text(&a->cx.scratch, &result);
    } else {
        message = rx_format(&a->cx.scratch, "%s errors, so they cannot be compared.",
                            a->ok   ? "The second program has"
                            : b->ok ? "The first program has"
                                    : "Both programs have");
    }
    rx_json_open(json, NULL, '{');
    rx_json_bool(json, "equal", strcmp(verdict, "equal") == 0);
    rx_json_string(json, "verdict", verdict);
    rx_json_string(json, "message", message);
    if (result.first) write_difference(json, "difference", a, b, result.first);
    rx_json_open(json, "tolerated", '[');
    for (uint32_t i = 0; i < result.tolerated.count; i++)
        write_difference(json, NULL, a, b, &result.tolerated.items[i]);
    rx_json_close(json, ']');
    rx_json_open(json, "errors", '{');
    write_errors(json, "a", a);
    write_errors(json, "b", b);
    rx_json_close(json, '}');
    rx_json_close(json, '}');
}

relax_text relax_compare(relax_analysis *a, relax_analysis *b, double tolerance) {
    relax_text text = rx_answer(a, write_comparison, &(question){.b = b, .tolerance = tolerance});
    share_escape(b, NULL);
    return text;
}

/* Comments are no part of the comparison, so they stay out of the diff. */
static rx_buffer printed(relax_analysis *analysis, rx_arena *arena,
                         const rx_print_options *options) {
    rx_program bare = *analysis->program;
    bare.comments.count = 0;
    return rx_print(&analysis->cx, arena, &bare, options).page.text;
}

static bool are_identical(relax_analysis *a, relax_analysis *b) {
    if (!a->ok || !b->ok) return false;
    rx_comparison result = rx_compare(&a->result, compared(a), compared(b), 0);
    return !result.first && !result.uncompared && !result.reannotated;
}

static rx_dialect dialect_for_both(const relax_analysis *a, const relax_style *style) {
    if (style->dialect >= RELAX_TVM_0_25 && style->dialect <= RELAX_TVM_0_27)
        return (rx_dialect)(style->dialect - RELAX_TVM_0_25);
    return a->program->modules.count ? a->program->modules.items[0]->dialect : RX_TVM_0_25;
}

static void write_aligned(relax_analysis *a, rx_json *json, const void *asked) {
    question *it = (question *)asked;
    relax_analysis *b = it->b;
    share_escape(b, a->result.escape);
    rx_print_options options = {.width = it->style->width,
                                .dialect = dialect_for_both(a, it->style)};

    rx_buffer first = printed(a, &a->result, &options), second = first;
    if (a != b && !are_identical(a, b)) {
        it->applied = rx_align(&a->result, compared(a), compared(b));
        rx_alignment_toggle(it->applied);
        second = printed(b, &a->result, &options);
    }
    rx_json_open(json, NULL, '{');
    rx_json_bytes(json, "a", first.bytes, first.length);
    rx_json_bytes(json, "b", second.bytes, second.length);
    rx_json_close(json, '}');
}

relax_text relax_align(relax_analysis *a, relax_analysis *b, const relax_style *style) {
    question it = {.b = b, .style = style};
    relax_text text = rx_answer(a, write_aligned, &it);
    /* Here, so that `b` gets its names back even if memory ran out. */
    rx_alignment_toggle(it.applied);
    share_escape(b, NULL);
    return text;
}
