#include "api/handle.h"

#include <stdlib.h>
#ifndef __wasm__
#include <setjmp.h>
#endif

static void set_escape(relax_analysis *analysis, void *escape) {
    analysis->cx->arena.escape = analysis->cx->scratch.escape = escape;
    analysis->result.escape = analysis->print_arena.escape = escape;
}

static relax_text run(relax_analysis *analysis, rx_answerer answer, const void *question) {
    rx_arena_restore(&analysis->cx->scratch, (rx_arena_mark){0});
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

relax_analysis *rx_new_handle(const relax_analysis *original_or_null) {
    relax_analysis *handle = calloc(1, sizeof *handle);
    if (!handle) return NULL;
    if (original_or_null) {
        *handle = *original_or_null;
        handle->result = handle->print_arena = (rx_arena){0};
        handle->print_cache = NULL;
        handle->runs = NULL;
    } else if (!(handle->shared = calloc(1, sizeof *handle->shared))) {
        free(handle);
        return NULL;
    }
    handle->cx = &handle->shared->cx;
    handle->shared->users++;
    return handle;
}

void relax_free(relax_analysis *analysis) {
    if (!analysis) return;
    relax_end_run(analysis);
    if (--analysis->shared->users == 0) {
        rx_context_free(analysis->cx);
        free(analysis->shared);
    }
    rx_arena_free(&analysis->result);
    rx_arena_free(&analysis->print_arena);
    free(analysis);
}
