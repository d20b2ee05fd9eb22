/* Which release of TVM a module is read as, and what that release would not read. */
#ifndef RX_CHECK_RELEASE_H
#define RX_CHECK_RELEASE_H
#include "check/release/survey.h"

/* The releases that the spellings leave open: those to read the module as, and those to fall back
 * on if it has errors then. Within each set the language is the same. `others` may be empty. */
typedef struct {
    rx_releases likeliest, others;
    rx_release_reason reason;
} rx_candidates;

rx_candidates rx_weigh_spellings(const rx_survey *survey);

/* Where the first spelling that points to `release` and not to all stands. Empty if there is none.
 */
rx_span rx_find_evidence(const rx_survey *survey, rx_dialect release);

/* Reports, once for each, the spellings that the module's release does not read, with the new one
 * as a fix. They are errors if the user chose the release. */
void rx_report_spellings(rx_context *cx, const rx_survey *survey, const rx_dated_parts *dated,
                         const rx_module *module);

#endif
