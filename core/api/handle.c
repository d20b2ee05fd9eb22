#include "api/handle.h"

#include <stdlib.h>
#ifndef __wasm__
#include <setjmp.h>
#endif

static void set_escape(relax_analysis *analysis, void *escape) {
    analysis->cx.arena.escape = analysis->cx.scratch.escape = escape;
    analysis->result.escape = analysis->print_arena.escape = escape;
}

static relax_text run(relax_analysis *analysis, rx_answerer answer, const void *question) {
    rx_arena_restore(&analysis->cx.scratch, (rx_arena_mark){0});
    rx_arena_restore(&analysis->result, (rx_arena_mark){0});
    rx_json json = {.out = {.arena = &analysis->result}, .source = &analysis->source};
    answer(analysis, &json, question);
    return (relax_text){rx_buffer_text(&json.out), json.out.length};
}

relax_text rx_answer(relax_analysis *analysis, rx_answerer answer, const void *question) {
#ifndef __wasm__
    jmp_buf escape;
    if (setjmp(escape)) {
        set_escape(analysis, NULL);
        analysis->print_cache = NULL;
        return (relax_text){0};
    }
    set_escape(analysis, &escape);
#endif
    relax_text text = run(analysis, answer, question);
    set_escape(analysis, NULL);
    return text;
}

void relax_free(relax_analysis *analysis) {
    if (!analysis) return;
    rx_context_free(&analysis->cx);
    rx_arena_free(&analysis->result);
    rx_arena_free(&analysis->print_arena);
    free(analysis);
}
