/* Reads programs from stdin, each ended by a NUL, and sends those without errors through the
 * verifier and the rewriter. It writes a line for each: "ok", "rejected", or what went wrong. */
#include <stdio.h>
#include <stdlib.h>

#include "api/handle.h"
#include "equal/equal.h"
#include "ops/ops.h"
#include "print/print.h"
#include "rewrite/rewriter.h"
#include "verify/rules.h"
#include "verify/verify.h"

static void infer_again(rx_ir_rewriter *rw, const rx_binding *binding) {
    if (binding->value->kind != RX_X_CALL || binding->is_match_cast) return;
    rx_expr *call = rx_expr_call(rw->cx, binding->value->span, &binding->value->call);
    rx_confine_result(rw->cx, &rw->builder.env, call);
    rx_replace_value(rw, call);
}

/* So that a function without calls is new too. */
static rx_expr *renew(rx_ir_rewriter *rw, rx_expr *result) {
    rx_expr *copy = result->kind == RX_X_GLOBAL ? rx_use_member(rw, result->span, result->global)
                                                : RX_NEW(&rw->cx->arena, rx_expr);
    *copy = *result;
    return copy;
}

static void leave_dataflow(rx_ir_rewriter *rw, const rx_block *block) {
    (void)block;
    rw->builder.at.in_dataflow = false;
}

static void renew_symbol(void *rw, rx_symbol *symbol, bool is_extent) {
    (void)is_extent;
    rx_renew_symbol(rw, symbol);
}

static void renew_symbols(rx_ir_rewriter *rw, const rx_function *function) {
    for (uint32_t i = 0; !function->is_local && i < function->param_count; i++)
        rx_sinfo_visit_definitions(function->params[i]->sinfo, renew_symbol, rw);
}

typedef struct {
    const char *name;
    rx_rewrite_hooks hooks;
    enum { SAME_POINTER, SAME_PROGRAM, ONLY_SOUND } promise;
} trial;

static const trial trials[] = {
    {"identity", {0}, SAME_POINTER},
    {"rebuild", {.visit_binding = infer_again, .visit_result = renew}, SAME_PROGRAM},
    {"new symbols", {.enter_function = renew_symbols}, ONLY_SOUND},
    {"no dataflow", {.enter_block = leave_dataflow}, ONLY_SOUND},
};

static const char *text_of(rx_context *cx, rx_arena *work, const rx_program *program) {
    rx_page page =
        rx_print(cx, work, program, &(rx_print_options){.width = 100, .follows_input = true}).page;
    return rx_buffer_text(&page.text);
}

static const char *run_trial(rx_context *cx, rx_arena *work, const rx_program *input,
                             const trial *t) {
    const rx_module *module = input->modules.items[0];
    const rx_module *next = rx_rewrite_module(cx, work, module, &t->hooks, NULL);
    if (next->has_errors) return RX_LAST(cx->diags)->message;
    rx_violation violation = rx_verify(cx, work, next);
    if (violation.message || t->promise == ONLY_SOUND) return violation.message;
    if (t->promise == SAME_POINTER && next != module) return "the module is another";
    for (uint32_t i = 0; t->promise == SAME_PROGRAM && i < module->globals.count; i++) {
        const rx_function *function = module->globals.items[i]->function;
        if (function && function == next->globals.items[i]->function)
            return "a function was not rebuilt";
    }
    const rx_program *output = rx_program_of(cx, input, next);
    rx_comparison comparison =
        rx_compare(work, (rx_compared){cx, input}, (rx_compared){cx, output}, 0);
    if (comparison.first) return rx_format(work, "it differs at %s", comparison.first->path);
    return strcmp(text_of(cx, work, input), text_of(cx, work, output)) ? "it prints differently"
                                                                       : NULL;
}

static const char *try_module(rx_context *cx, rx_arena *work, const rx_program *input) {
    const char *before = text_of(cx, work, input);
    for (const trial *t = trials; t < trials + RX_COUNT(trials); t++) {
        const char *fault = run_trial(cx, work, input, t);
        if (fault) return rx_format(work, "%s: %s", t->name, fault);
    }
    if (strcmp(before, text_of(cx, work, input)) != 0) return "the input was changed";
    return rx_verify(cx, work, input->modules.items[0]).message;
}

static void try_text(rx_buffer *text) {
    relax_analysis *analysis = relax_analyze(rx_buffer_text(text), text->length, NULL);
    if (!analysis) abort();
    const rx_program *program = analysis->program;
    const char *fault = analysis->ok ? NULL : "rejected";
    for (uint32_t i = 0; !fault && i < program->modules.count; i++)
        fault = try_module(analysis->cx, text->arena,
                           rx_program_of(analysis->cx, program, program->modules.items[i]));
    (void)puts(fault ? fault : "ok");
    (void)fflush(stdout);
    relax_free(analysis);
}

int main(void) {
    rx_arena work = {0};
    rx_buffer text = {.arena = &work};
    for (int c; (c = getchar()) != EOF;) {
        if (c) {
            rx_write_char(&text, (char)c);
            continue;
        }
        try_text(&text);
        rx_arena_restore(&work, (rx_arena_mark){0});
        text = (rx_buffer){.arena = &work};
    }
    rx_arena_free(&work);
    return 0;
}
