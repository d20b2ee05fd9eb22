/* The verdict on two analyses. */
#include "api/pair.h"

static const char *difference_text(rx_arena *arena, const rx_difference *difference) {
    return rx_format(arena, "%s: %s against %s", difference->path, difference->a.value,
                     difference->b.value);
}

static void write_side(rx_json *json, const char *key, relax_analysis *analysis,
                       rx_compared_place side) {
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
    rx_json_string(json, "message", difference_text(&a->cx->scratch, difference));
    write_side(json, "a", a, difference->a);
    write_side(json, "b", b, difference->b);
    rx_json_close(json, '}');
}

static void write_errors(rx_json *json, const char *key, relax_analysis *analysis) {
    RX_VEC(rx_diag *) errors = {0};
    for (uint32_t i = 0; i < analysis->diag_count; i++) {
        rx_diag *diag = analysis->cx->diags.items[i];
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
    } else if (result->unresolved) {
        rx_write_format(&text, "All else is equal, but a part could not be compared: %s.",
                        result->unresolved);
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

/* An access out of bounds is a fault of the run, which leaves the IR whole. */
static bool is_comparable(const relax_analysis *analysis) {
    for (uint32_t i = 0; i < analysis->diag_count && !analysis->ok; i++) {
        rx_code code = analysis->cx->diags.items[i]->code;
        if (rx_code_severity(code) == RX_ERROR && code != RX_E_OUT_OF_BOUNDS) return false;
    }
    return true;
}

static void write_comparison(relax_analysis *a, relax_analysis *b, rx_json *json,
                             const void *asked) {
    const double *tolerance = asked;
    rx_comparison result = {0};
    const char *verdict = "errors", *message;
    bool is_a_whole = is_comparable(a), is_b_whole = is_comparable(b);
    if (is_a_whole && is_b_whole) {
        result = rx_compare(&a->result, rx_compared_of(a), rx_compared_of(b), *tolerance);
        verdict = result.first                             ? "different"
                  : result.uncompared || result.unresolved ? "undecided"
                                                           : "equal";
        message = verdict_text(&a->cx->scratch, &result);
    } else {
        message = rx_format(&a->cx->scratch, "%s errors, so they cannot be compared.",
                            is_a_whole   ? "The second program has"
                            : is_b_whole ? "The first program has"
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
    return rx_answer_pair(a, b, write_comparison, &tolerance);
}
