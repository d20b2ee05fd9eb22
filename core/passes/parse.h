/* Reads a list of passes, each written as in Python: `BindSymbolicVars({"n": 4})`. */
#ifndef RX_PASSES_PARSE_H
#define RX_PASSES_PARSE_H
#include "passes/pass.h"

typedef struct {
    const rx_pass *pass;
    const char *text; /* as written, without `relax.transform.` and empty brackets */
    rx_attr arguments[RX_MAX_PASS_PARAMS];
    uint32_t entry; /* the text that it was read from */
} rx_pass_call;

typedef RX_VEC(rx_pass_call) rx_pass_calls;

/* Appends the passes of `text`: one, a pipeline's name, or several of either with commas between.
 * Gives false after reporting the first fault. */
bool rx_parse_passes(rx_context *cx, const char *text, uint32_t entry, rx_pass_calls *calls);

/* What a parameter takes, in words: "a list of names". */
const char *rx_pass_param_words(rx_pass_param_kind kind);

#endif
