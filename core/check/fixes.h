/* What holds for every fix: it edits no comment, and no name in it is captured by a variable. */
#ifndef RX_CHECK_FIXES_H
#define RX_CHECK_FIXES_H
#include "ir/module.h"

/* Takes the fix off each diagnostic where that is not sure. */
void rx_withdraw_unsafe_fixes(rx_context *cx, const rx_program *program);

/* Offers `//` for the `/` between the operands that stand at `left` and `right`. */
void rx_offer_floor_division(rx_context *cx, rx_diag *diag, const char *text, rx_span left,
                             rx_span right);

/* Whether replacing `span` would change a comment. */
bool rx_touches_comment(const rx_comments *comments, rx_span span);

/* Whether `name` stands in `code` as a name: not in a string, after a dot or as a keyword. */
bool rx_code_uses_name(const char *code, const char *name);

#endif
