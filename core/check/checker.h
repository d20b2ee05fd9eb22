/* What the parts of the checker share. Each part has a state of its own, which its header declares,
 * so a file's includes show which parts it touches. */
#ifndef RX_CHECK_CHECKER_H
#define RX_CHECK_CHECKER_H
#include "check/check.h"
#include "ir/builder.h"
#include "ops/python/convert.h"
#include "support/bounds.h"
#include "support/diag.h"

typedef struct rx_checker {
    rx_context *cx;
    rx_program *program;
    rx_module *module; /* NULL above the modules */
    rx_builder *builder;
    uint32_t most_errors; /* checking stops past this count */

    struct rx_scopes *scopes;         /* names/scope.h */
    struct rx_paths *paths;           /* names/path.h */
    struct rx_sizing *sizing;         /* names/sizes.h */
    struct rx_evaluator *eval;        /* values/evaluate.h */
    struct rx_normalizer *normalizer; /* statements/emit.h */
    struct rx_module_state *members;  /* members/module.h */
    struct rx_kreader *kernels;       /* kernels/reader.h; NULL before the first kernel */
    struct rx_frame *frame;           /* members/frame.h; NULL outside a Relax function */

} rx_checker;

static inline rx_value rx_poison(rx_span span) {
    return (rx_value){.kind = RX_V_POISON, .span = span};
}

static inline rx_value rx_dim_value(rx_span span, const rx_dim *dim) {
    return (rx_value){RX_V_DIM, span, .dim = dim};
}

static inline bool rx_should_stop(const rx_checker *ck) {
    return ck->cx->error_count > ck->most_errors;
}

/* Records that the text at `span` names `target`, for the editor. */
void rx_add_reference(rx_checker *ck, rx_reference_kind kind, rx_span span, const void *target);

/* Source text for a message, cut if it is long. */
const char *rx_quote(rx_checker *ck, rx_span span);
/* A line break and the indentation of the line that `offset` is on. */
const char *rx_line_break(rx_checker *ck, uint32_t offset);
/* The first line of a span, so that an error does not underline a whole block. */
rx_span rx_first_line(const rx_checker *ck, rx_span span);

/* Reports an expression whose value only Python could give, and gives poison. */
rx_value rx_needs_python(rx_checker *ck, rx_span span);

#endif
