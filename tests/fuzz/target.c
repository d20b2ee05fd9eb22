/* The libFuzzer target. An input is a source text; its hash picks the options and the offsets. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "json_check.h"
#include "passes/table.h"
#include "relax.h"

static void require(bool holds, const char *claim, const char *evidence) {
    if (holds) return;
    (void)fprintf(stderr, "Expected that %s:\n%s\n", claim, evidence);
    abort();
}

static const char *json(relax_text text) {
    require(text.bytes != NULL, "memory suffices", "");
    require(is_json(text.bytes, text.length), "the answer is JSON", text.bytes);
    return text.bytes;
}

static char *copy_of(const void *bytes, size_t length) {
    char *copy = calloc(length + 1, 1);
    return length ? memcpy(copy, bytes, length) : copy;
}

static uint32_t below(uint64_t *dice, size_t bound) {
    *dice = *dice * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)((*dice >> 33) % bound);
}

static relax_style some_style(uint64_t *dice, relax_view view) {
    uint32_t width = 1 + below(dice, 140);
    return (relax_style){width, (relax_dialect)below(dice, RELAX_TVM_0_27 + 1), view};
}

static void ask_of_output(relax_analysis *a, size_t length, uint64_t *dice) {
    relax_style style = some_style(dice, (relax_view)below(dice, RELAX_TREE + 1));
    relax_text output = relax_print(a, &style);
    require(output.bytes != NULL, "memory suffices", "");
    json(relax_print_diagnostics(a));
    uint32_t from = below(dice, output.length + 2);
    json(relax_source_map(a, &style, from, from + 200));
    json(relax_layout(a, &style, from, from + 200));
    json(relax_locate(a, &style, below(dice, length + 2)));
}

static void ask_of_source(relax_analysis *a, size_t length, uint64_t *dice) {
    json(relax_diagnostics(a));
    json(relax_outline(a));
    json(relax_hints(a, 0, INT32_MAX));
    json(relax_symbols(a, 0, INT32_MAX));
    json(relax_graph(a, below(dice, length + 2), 1 + below(dice, 20)));
    for (int round = 0; round < 3; round++) {
        uint32_t offset = below(dice, length + 2);
        json(relax_hover(a, offset));
        json(relax_explain(a, offset));
        json(relax_signature(a, offset));
        json(relax_references(a, offset));
        json(relax_rename(a, offset, round ? "fresh" : "x"));
    }
    json(relax_complete(a, below(dice, length + 2)));
}

static const relax_run_options BRIEFLY = {.max_seconds = 0.005, .max_bytes = 1 << 22};

static void run_briefly(relax_analysis *a, uint64_t *dice) {
    static const char *const sizes[] = {NULL, "n=0,m=1", "n=3,m=4611686018427387904"};
    static const char *const literals[] = {"0",        "-1", "[1, 99]", "[[nan], [1e30]]",
                                           "(1, [2])", "[["};
    const char *text = literals[below(dice, sizeof literals / sizeof *literals)];
    relax_value x = {.kind = RELAX_LITERAL, .name = "x", .data = text, .size = strlen(text)};
    relax_run_options options = BRIEFLY;
    options.sizes = sizes[below(dice, sizeof sizes / sizeof *sizes)];
    options.watch = below(dice, 2) ? "*" : NULL;
    options.inputs = &x;
    options.input_count = below(dice, 4) == 0;
    json(below(dice, 8) ? relax_run(a, &options) : relax_estimate(a, &options));
}

/* The variant differs in one byte, so the comparison often gets far. */
static void compare_with_variant(relax_analysis *a, const char *source, size_t length,
                                 uint64_t *dice) {
    char *variant = copy_of(source, length);
    if (length) variant[below(dice, length)] = "1x "[below(dice, 3)];
    relax_analysis *b = relax_analyze(variant, length, NULL);
    relax_style style = some_style(dice, RELAX_CANONICAL);
    json(relax_compare(a, b, 1e-9));
    json(relax_align(a, b, &style));
    json(relax_compare_values(a, b, &BRIEFLY, -1));
    relax_free(b);
    free(variant);
}

/* TVM 0.26 changed how the IR holds scalars, so a program may differ once it is translated. */
static bool is_translated(relax_analysis *a, relax_dialect dialect) {
    static const char *const own[] = {[RELAX_TVM_0_25] = "\"dialect\":\"0.25\"",
                                      [RELAX_TVM_0_26] = "\"dialect\":\"0.26\"",
                                      [RELAX_TVM_0_27] = "\"dialect\":\"0.27\""};
    return !strstr(json(relax_outline(a)), own[dialect]);
}

/* What a valid program prints is valid, is the same program, and prints to itself. */
static void check_round_trip(relax_analysis *a, uint64_t *dice) {
    relax_style style = some_style(dice, RELAX_CANONICAL);
    if (style.dialect == RELAX_AUTO) style.dialect = RELAX_TVM_0_25;
    relax_text output = relax_print(a, &style);
    char *first = copy_of(output.bytes, output.length);
    if (strcmp(json(relax_print_diagnostics(a)), "[]") == 0) {
        relax_analysis *again = relax_analyze(first, output.length, NULL);
        if (!relax_is_ok(again)) (void)fputs(first, stderr);
        require(relax_is_ok(again), "the output is valid", json(relax_diagnostics(again)));

        const char *second = relax_print(again, &style).bytes;
        if (strcmp(first, second) != 0) (void)fputs(first, stderr);
        require(strcmp(first, second) == 0, "the output prints to itself", second);

        bool exempt = is_translated(a, style.dialect);
        const char *verdict = json(relax_compare(a, again, 0));
        require(exempt || strstr(verdict, "\"verdict\":\"equal\"") ||
                    strstr(verdict, "\"verdict\":\"undecided\""),
                "the output is the same program", verdict);
        relax_free(again);
    }
    free(first);
}

static void check_reads_back(relax_analysis *step) {
    relax_text output = relax_print(step, &(relax_style){100, RELAX_AUTO, RELAX_CANONICAL});
    char *text = copy_of(output.bytes, output.length);
    if (strcmp(json(relax_print_diagnostics(step)), "[]") == 0) {
        relax_analysis *again = relax_analyze(text, output.length, NULL);
        /* A kernel shows faults that its operator hid, such as resizing an empty image. */
        bool holds = relax_is_ok(again) ||
                     strstr(json(relax_diagnostics(again)), "\"code\":\"out-of-bounds\"");
        if (!holds) (void)fprintf(stderr, "%s%s\n", text, json(relax_steps(step, NULL)));
        require(holds, "the last step reads back", json(relax_diagnostics(again)));
        relax_free(again);
    }
    free(text);
}

static const char *some_pass(uint64_t *dice) {
    static const char *const others[] = {"zero", "cpu", "BindSymbolicVars({\"n\": 4})",
                                         "ConvertToDataflow(1)"};
    if (below(dice, 4) == 0) return others[below(dice, sizeof others / sizeof *others)];
    const rx_pass *pass = rx_pass_table[below(dice, rx_pass_count)].pass;
    return pass == &rx_bind_symbolic_vars ? "BindSymbolicVars({\"n\": 0})" : pass->name;
}

static void ask_of_step(relax_analysis *step, size_t length, uint64_t *dice) {
    relax_style style = some_style(dice, (relax_view)below(dice, RELAX_TREE + 1));
    ask_of_output(step, length, dice);
    json(relax_step_diff(step, &style));
    json(relax_remarks(step, &style));
    json(relax_outline(step));
    json(relax_graph(step, below(dice, length + 2), 1 + below(dice, 20)));
}

/* No list of passes breaks a program: each step verifies, and the last reads back. */
static void transform(relax_analysis *a, size_t length, uint64_t *dice) {
    const char *passes[4];
    uint32_t count = 1 + below(dice, 4);
    for (uint32_t i = 0; i < count; i++) passes[i] = some_pass(dice);
    relax_analysis *last = relax_transform(a, passes, count, true);
    require(last != NULL, "memory suffices", "");
    const char *diagnostics = json(relax_diagnostics(last));
    require(!strstr(diagnostics, "\"code\":\"pass-fault\""), "each step verifies", diagnostics);
    json(relax_steps(last, "n=6"));
    ask_of_step(last, length, dice);
    relax_analysis *member = relax_step(last, below(dice, 3), "main");
    if (member) ask_of_step(member, length, dice);
    relax_free(member);
    if (relax_is_ok(last)) check_reads_back(last);
    run_briefly(last, dice);
    relax_free(last);
}

/* The text serves as a list of passes too. */
static void read_as_passes(relax_analysis *a, const char *text) {
    relax_analysis *last = relax_transform(a, &text, 1, true);
    require(last != NULL, "memory suffices", "");
    json(relax_diagnostics(last));
    relax_free(last);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t length) {
    uint64_t dice = 0;
    for (size_t i = 0; i < length; i++) dice = (dice ^ bytes[i]) * 1099511628211U;
    relax_units units = below(&dice, 4) ? RELAX_UTF16 : RELAX_BYTES;
    relax_options options = {.units = units,
                             .sizes = below(&dice, 8) ? NULL : "n=6,m=0,batch=4611686018427387904"};

    char *source = copy_of(bytes, length);
    relax_analysis *a = relax_analyze(source, length, &options);
    require(a != NULL, "memory suffices", "");
    ask_of_output(a, length, &dice);
    ask_of_source(a, length, &dice);
    compare_with_variant(a, source, length, &dice);
    if (relax_is_ok(a) && !options.sizes) check_round_trip(a, &dice);
    run_briefly(a, &dice);
    if (!options.sizes) transform(a, length, &dice);
    read_as_passes(a, source);
    relax_free(a);
    free(source);
    return 0;
}
