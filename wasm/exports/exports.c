/* The public header with numbers for arguments, which is all that JavaScript can pass.
 * wasm/src/exports.ts declares the same functions. */
#include <stdlib.h>
#include <string.h>

#include "export.h"

/* It throws. */
IMPORT(lack_memory) _Noreturn void lack_memory(void);

const relax_text *js_hold(relax_text text) {
    static relax_text held;
    held = text;
    return &held;
}

EXPORT(resize) void *js_resize(void *memory, size_t size) {
    void *resized = realloc(memory, size);
    if (!resized) lack_memory();
    return resized;
}

EXPORT(discard) void js_discard(void *memory) { free(memory); }

EXPORT(open)
relax_analysis *js_open(const char *source, size_t length, const char *sizes,
                        relax_dialect release) {
    relax_analysis *analysis =
        relax_analyze(source, length, &(relax_options){RELAX_UTF16, sizes, release});
    if (!analysis) lack_memory();
    return analysis;
}

/* `passes` holds `count` texts one after another, each ended by a NUL. */
EXPORT(transform)
relax_analysis *js_transform(relax_analysis *a, const char *passes, size_t count, bool verifies) {
    const char **texts = (const char **)js_resize(NULL, (count + 1) * sizeof *texts);
    for (size_t i = 0; i < count; i++, passes += strlen(passes) + 1) texts[i] = passes;
    relax_analysis *last = relax_transform(a, texts, count, verifies);
    free((void *)texts);
    if (!last) lack_memory();
    return last;
}

EXPORT(step) relax_analysis *js_step(relax_analysis *a, uint32_t index, const char *member) {
    relax_analysis *step = relax_step(a, index, member);
    if (!step) lack_memory();
    return step;
}

EXPORT(close) void js_close(relax_analysis *a) { relax_free(a); }
EXPORT(is_ok) bool js_is_ok(const relax_analysis *a) { return relax_is_ok(a); }

#define STYLE_FIELDS uint32_t width, relax_dialect dialect, relax_view view
#define STYLE (&(relax_style){width, dialect, view})

QUERY(diagnostics, (ANALYSIS), a)
QUERY(release, (ANALYSIS), a)
QUERY(print, (ANALYSIS, STYLE_FIELDS), a, STYLE)
QUERY(print_diagnostics, (ANALYSIS), a)
QUERY(source_map, (ANALYSIS, STYLE_FIELDS, uint32_t from, uint32_t to), a, STYLE, from, to)
QUERY(layout, (ANALYSIS, STYLE_FIELDS, uint32_t from, uint32_t to), a, STYLE, from, to)
QUERY(locate, (ANALYSIS, STYLE_FIELDS, uint32_t offset), a, STYLE, offset)
QUERY(outline, (ANALYSIS), a)
QUERY(hints, (ANALYSIS, uint32_t from, uint32_t to), a, from, to)
QUERY(symbols, (ANALYSIS, uint32_t from, uint32_t to), a, from, to)
QUERY(memory_plans, (ANALYSIS, const char *sizes), a, sizes)
QUERY(hover, (ANALYSIS, uint32_t offset), a, offset)
QUERY(explain, (ANALYSIS, uint32_t offset), a, offset)
QUERY(complete, (ANALYSIS, uint32_t offset), a, offset)
QUERY(signature, (ANALYSIS, uint32_t offset), a, offset)
QUERY(references, (ANALYSIS, uint32_t offset), a, offset)
QUERY(rename, (ANALYSIS, uint32_t offset, const char *name), a, offset, name)
QUERY(graph, (ANALYSIS, uint32_t offset, uint32_t limit), a, offset, limit)
QUERY(compare, (ANALYSIS, relax_analysis *b, double tolerance), a, b, tolerance)
QUERY(align, (ANALYSIS, relax_analysis *b, STYLE_FIELDS), a, b, STYLE)
QUERY(steps, (ANALYSIS, const char *sizes), a, sizes)
QUERY(step_diff, (ANALYSIS, STYLE_FIELDS), a, STYLE)
QUERY(remarks, (ANALYSIS, STYLE_FIELDS), a, STYLE)
QUERY(passes, (ANALYSIS), a)
QUERY(operators, (ANALYSIS), a)
QUERY(codes, (ANALYSIS), a)
QUERY(limits, (ANALYSIS), a)
