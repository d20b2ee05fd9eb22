/* Running, for wasm/src/run/, which writes its inputs into memory as `relax_value`s. */
#include "export.h"

_Static_assert(sizeof(relax_value) == 9 * sizeof(uint32_t), "wasm/src/run/inputs.ts writes these");

IMPORT(report_progress) bool report_progress(double work);

static bool tell_host(void *state, uint64_t work) {
    (void)state;
    return report_progress((double)work);
}

#define OPTION_FIELDS                                                                              \
    const char *entry, uint32_t module, const relax_value *inputs, size_t input_count,             \
        const char *sizes, uint32_t seed, const char *watch, bool profile, double max_seconds,     \
        double max_bytes
#define OPTIONS                                                                                    \
    (&(relax_run_options){entry, module, inputs, input_count, sizes, seed, watch, profile,         \
                          max_seconds, (uint64_t)max_bytes, tell_host, NULL})

QUERY(run, (ANALYSIS, OPTION_FIELDS), a, OPTIONS)
QUERY(estimate, (ANALYSIS, OPTION_FIELDS), a, OPTIONS)
QUERY(compare_values, (ANALYSIS, OPTION_FIELDS, relax_analysis *b, double tolerance), a, b, OPTIONS,
      tolerance)

EXPORT(run_tensor) const relax_text *js_run_tensor(const ANALYSIS, size_t index) {
    relax_value tensor = relax_run_tensor(a, index);
    return js_hold((relax_text){tensor.data, tensor.size});
}

EXPORT(end_run) void js_end_run(ANALYSIS) { relax_end_run(a); }
