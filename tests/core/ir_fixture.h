/* Modules for the tests of the builder, the rewriter and the verifier. */
#ifndef TESTS_IR_FIXTURE_H
#define TESTS_IR_FIXTURE_H
#include "api/handle.h"
#include "expect.h"
#include "ir/visit.h"
#include "ops/ops.h"
#include "print/print.h"
#include "rewrite/rewriter.h"
#include "verify/verify.h"

static rx_arena work;
static const rx_span nowhere;

/* The last text that was read, and its context. */
static relax_analysis *analysis;
static rx_context *cx;

static inline rx_module *read_module(const char *text) {
    relax_free(analysis);
    analysis = relax_analyze(text, strlen(text), NULL);
    cx = analysis->cx;
    EXPECT(analysis->ok);
    return analysis->program->modules.items[0];
}

/* In the Compact view or whole, without the lines of imports. */
static inline const char *printed(const rx_module *module, rx_view view) {
    const rx_program *program = rx_program_of(cx, analysis ? analysis->program : NULL, module);
    rx_page page =
        rx_print(cx, &work, program, &(rx_print_options){.width = 200, .view = view}).page;
    return strstr(rx_buffer_text(&page.text), "\n\n") + 2;
}

static inline const char *violation(const rx_module *module) {
    const char *message = rx_verify(cx, &work, module).message;
    return message ? message : "";
}

static inline int finish(void) {
    relax_free(analysis);
    rx_arena_free(&work);
    return EXPECT_STATUS;
}

#endif
