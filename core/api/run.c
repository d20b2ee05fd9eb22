/* Running a program, estimating its cost, and comparing two by their values. */
#include "api/run.h"

#include <stdlib.h>

#include "api/pair.h"
#include "doc/literal.h"
#include "run/difference.h"

void relax_end_run(relax_analysis *analysis) {
    struct rx_held_runs *runs = analysis->runs;
    if (!runs) return;
    rx_close_run(&runs->second.run);
    rx_close_run(&runs->first.run);
    rx_arena_free(&runs->arena);
    free(runs);
    analysis->runs = NULL;
}

static struct rx_held_runs *hold_new_runs(relax_analysis *analysis) {
    relax_end_run(analysis);
    analysis->runs = calloc(1, sizeof *analysis->runs);
    if (!analysis->runs) rx_arena_exhausted(&analysis->result);
    analysis->runs->arena.escape = analysis->result.escape;
    return analysis->runs;
}

static void read_watches(rx_run *run, rx_source *source, const char *text) {
    RX_VEC(rx_watch) watches = {0};
    for (size_t length; text && *text; text += length + (text[length] == ',')) {
        length = strcspn(text, ",");
        rx_watch watch = {rx_format(&run->cx.arena, "%.*s", (int)length, text), 0};
        if (*text >= '0' && *text <= '9')
            watch = (rx_watch){NULL, rx_clean_offset(source, (uint32_t)strtoul(text, NULL, 10))};
        run->options.watches_all |= *text == '*';
        RX_PUSH(&run->cx.arena, watches, watch);
    }
    run->options.watches = watches.items;
    run->options.watch_count = watches.count;
}

static rx_budget budget_of(const relax_run_options *asked) {
    const double most = 0x1p62;
    double work =
        (asked->max_seconds > 0 ? asked->max_seconds : RX_DEFAULT_RUN_SECONDS) * RX_WORK_PER_SECOND;
    return (rx_budget){.work_limit = (uint64_t)(work < most ? work : most),
                       .memory_limit = asked->max_bytes ? asked->max_bytes : RX_DEFAULT_RUN_BYTES,
                       .report_progress = asked->progress,
                       .progress_state = asked->progress_state};
}

/* The caller may have set `keeps_inputs` or `model` in the request. */
static void perform(relax_analysis *analysis, rx_held_run *held, const relax_run_options *asked,
                    rx_run_options options, rx_run *lender) {
    if (!analysis->ok) return;
    rx_run *run = &held->run;
    rx_open_run(run, analysis->cx, analysis->program, &options, analysis->cx->arena.escape);
    rx_sizes sizes = rx_read_sizes(&run->cx, &run->cx.arena, asked->sizes);
    run->options.sizes = sizes.items;
    run->options.size_count = sizes.count;
    run->options.seed = asked->seed;
    run->lender = lender;
    read_watches(run, &analysis->source, asked->watch);
    rx_run_request *request = &held->request;
    request->entry = asked->entry;
    request->module = asked->module;
    request->inputs = asked->inputs;
    request->input_count = asked->input_count;
    rx_answer_request(run, request);
}

static const relax_run_options *or_defaults(const relax_run_options *options) {
    static const relax_run_options defaults;
    return options ? options : &defaults;
}

static void write_one_run(relax_analysis *analysis, rx_json *json, const relax_run_options *asked,
                          rx_run_options options) {
    rx_held_run *held = &hold_new_runs(analysis)->first;
    perform(analysis, held, asked, options, NULL);
    rx_json_open(json, NULL, '{');
    rx_write_run(json, analysis, analysis, held, asked->profile);
    rx_json_close(json, '}');
}

static void write_run(relax_analysis *analysis, rx_json *json, const void *asked) {
    write_one_run(analysis, json, asked, (rx_run_options){.budget = budget_of(asked)});
}

relax_text relax_run(relax_analysis *analysis, const relax_run_options *options) {
    return rx_answer(analysis, write_run, or_defaults(options));
}

static void write_estimate(relax_analysis *analysis, rx_json *json, const void *asked) {
    rx_budget budget = {.work_limit = RX_WORK_PER_SECOND / 4, .memory_limit = UINT64_MAX / 2};
    write_one_run(analysis, json, asked, (rx_run_options){.budget = budget, .is_dry = true});
}

relax_text relax_estimate(relax_analysis *analysis, const relax_run_options *options) {
    return rx_answer(analysis, write_estimate, or_defaults(options));
}

relax_value relax_run_tensor(const relax_analysis *analysis, size_t index) {
    const struct rx_held_runs *runs = analysis->runs;
    return runs && index < runs->tensors.count ? runs->tensors.items[index] : (relax_value){0};
}

/* ---- Comparing */

typedef struct {
    const relax_run_options *options;
    double tolerance;
} comparison;

static const char *verdict_text(rx_arena *arena, const rx_value_difference *found) {
    if (!found->path) return "The results are identical.";
    if (found->is_of_form)
        return rx_format(arena, "The results differ: %s is %s against %s.", found->path, found->a,
                         found->b);
    rx_buffer size = {.arena = arena};
    rx_write_float_as(&size, found->size, RX_FLOAT32);
    return rx_format(arena, "The results %s. The largest difference is %s, at %s: %s against %s.",
                     found->is_within_tolerance ? "agree within the tolerance" : "differ",
                     rx_buffer_text(&size), found->path, found->a, found->b);
}

static void write_verdict(rx_json *json, rx_arena *arena, const rx_value_difference *found,
                          bool has_guesses) {
    bool is_equal = found->is_within_tolerance,
         is_open = has_guesses && !is_equal && !found->is_of_form;
    const char *doubt =
        is_open ? " That may be so only because omitted constants were made up." : "";
    rx_json_bool(json, "equal", is_equal);
    rx_json_string(json, "verdict", is_equal ? "equal" : is_open ? "undecided" : "different");
    rx_json_string(json, "message", rx_format(arena, "%s%s", verdict_text(arena, found), doubt));
    if (!found->path) return;
    rx_json_open(json, "difference", '{');
    rx_json_string(json, "path", found->path);
    rx_json_string(json, "a", found->a);
    rx_json_string(json, "b", found->b);
    rx_json_real_text(json, "size", found->size);
    rx_json_close(json, '}');
}

static void write_comparison(relax_analysis *a, relax_analysis *b, rx_json *json,
                             const void *question) {
    const comparison *asked = question;
    struct rx_held_runs *runs = hold_new_runs(a);
    rx_run_options options = {.budget = budget_of(asked->options)};
    runs->first.request.keeps_inputs = true;
    perform(a, &runs->first, asked->options, options, NULL);
    runs->second.request.model = &runs->first.request;
    const rx_run_value *first = runs->first.request.result;
    /* Each print numbers its omitted constants anew, so only in one text do they correspond. */
    bool is_one_text = a->cx == b->cx;
    if (first)
        perform(b, &runs->second, asked->options, options, is_one_text ? &runs->first.run : NULL);
    const rx_run_value *second = runs->second.request.result;

    rx_json_open(json, NULL, '{');
    if (second) {
        rx_value_difference found =
            rx_compare_values(&runs->arena, first, second, asked->tolerance);
        bool has_guesses = runs->first.run.constants_note || runs->second.run.constants_note;
        write_verdict(json, &runs->arena, &found, has_guesses && !is_one_text);
    } else {
        rx_json_bool(json, "equal", false);
        rx_json_string(json, "verdict", "errors");
        rx_json_string(json, "message",
                       rx_format(&runs->arena, "The %s program gives no result to compare.",
                                 first ? "second" : "first"));
    }
    rx_json_open(json, "a", '{');
    rx_write_run(json, a, a, &runs->first, asked->options->profile);
    rx_json_close(json, '}');
    rx_json_open(json, "b", '{');
    rx_write_run(json, a, b, &runs->second, asked->options->profile);
    rx_json_close(json, '}');
    rx_json_close(json, '}');
}

relax_text relax_compare_values(relax_analysis *a, relax_analysis *b,
                                const relax_run_options *options, double tolerance) {
    return rx_answer_pair(a, b, write_comparison, &(comparison){or_defaults(options), tolerance});
}
