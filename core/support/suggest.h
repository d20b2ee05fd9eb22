/* "Did you mean": the candidate nearest to a misspelt word. */
#ifndef RX_SUPPORT_SUGGEST_H
#define RX_SUPPORT_SUGGEST_H
#include "support/diag.h"

/* Start one as `(rx_suggestion){.word = word}` and show it each candidate. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near enough */
    unsigned distance;
    bool tied; /* another is as near, so `best` may only be named */
} rx_suggestion;

void rx_suggest(rx_suggestion *suggestion, const char *candidate);

/* Whether the word can only be a slip of the keys for `best`, which may then be offered as a fix.
 * `reshpe` is one for `reshape`, but `log2`, `asin` and `k_proj` may well mean what they say. */
bool rx_is_slip(const rx_suggestion *suggestion);

/* Asks "did you mean `text`?" unless that is NULL. If it `is_sure`, it is a fix for `span` too. */
void rx_diag_suggest(rx_context *cx, rx_diag *diag, rx_span span, const char *text, bool is_sure);

#endif
