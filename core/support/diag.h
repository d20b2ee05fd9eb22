/* Diagnostics. A message is one sentence with the actual values, starts in lower case unless it
 * starts with a name, puts code in `backticks` and has no full stop. */
#ifndef RX_SUPPORT_DIAG_H
#define RX_SUPPORT_DIAG_H
#include "support/buffer.h"
#include "support/context.h"
#include "support/span.h"

typedef enum { RX_ERROR, RX_WARNING, RX_INFO } rx_severity;

typedef enum {
#define RX_CODE(id, code, severity) RX_E_##id,
#include "support/codes/all.def"
#undef RX_CODE
    RX_CODE_COUNT
} rx_code;

/* What an error rests on. */
typedef enum {
    RX_TVM_RULE,    /* TVM rejects the program too */
    RX_BEYOND_TVM,  /* TVM accepts it, and we have a proof that it fails when it runs */
    RX_SEEN_IN_RUN, /* it happened in one run, and other inputs may not cause it */
} rx_basis;

/* A related place with its label, or a stretch to replace with its new text. */
typedef struct rx_note {
    struct rx_note *next;
    rx_span span;
    const char *text;
} rx_note;

struct rx_diag {
    rx_code code;
    rx_basis basis;
    rx_span span;
    const char *message;
    const char *help; /* the cause or the cure, or NULL */
    rx_note *related;
    const char *fix_title; /* NULL without a fix */
    rx_note *edits, *last_edit;
};

const char *rx_code_name(rx_code code);
rx_severity rx_code_severity(rx_code code);
const char *rx_severity_name(rx_severity severity);

/* Never NULL. Texts are copied. */
RX_PRINTF(4)
rx_diag *rx_report(rx_context *cx, rx_code code, rx_span span, const char *format, ...);
rx_diag *rx_vreport(rx_context *cx, rx_code code, rx_span span, const char *format,
                    va_list arguments);
RX_PRINTF(3) void rx_diag_help(rx_context *cx, rx_diag *diag, const char *format, ...);
RX_PRINTF(4)
void rx_diag_related(rx_context *cx, rx_diag *diag, rx_span span, const char *format, ...);

/* Offers a fix that replaces `span` with `text`. Offer one only where it is safe. */
RX_PRINTF(5)
void rx_diag_fix(rx_context *cx, rx_diag *diag, rx_span span, const char *text, const char *title,
                 ...);
/* Adds an edit to the fix. Edits do not overlap. */
void rx_diag_edit(rx_context *cx, rx_diag *diag, rx_span span, const char *text);

/* Diagnostics that were set aside, and how many of them are errors. */
typedef struct {
    rx_diag_list diags;
    uint32_t error_count;
} rx_diag_log;

/* Between these two calls, what is reported goes to a log of its own, which the second gives. It
 * takes what the first gave. The user sees nothing of that log unless it is published. */
rx_diag_log rx_divert_diags(rx_context *cx);
rx_diag_log rx_end_diversion(rx_context *cx, rx_diag_log outer);
void rx_publish_diags(rx_context *cx, rx_diag_log log);

/* Forgets all but the first `count` diagnostics, after an attempt that may fail in silence. */
void rx_diags_rewind(rx_context *cx, uint32_t count);

#endif
