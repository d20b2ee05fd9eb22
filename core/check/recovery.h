/* Going on after a fault, so that each is reported once and nothing is blamed on a guess. */
#ifndef RX_CHECK_RECOVERY_H
#define RX_CHECK_RECOVERY_H
#include "check/checker.h"
#include "sinfo/relate.h"

/* What faults have made unknown in one function. */
typedef struct {
    uint32_t lost_names;       /* unreadable statements, each of which may have bound a name */
    rx_clash wrong_annotation; /* of the last one that was refuted; empty without one */
    bool is_damaged;           /* a statement was lost, so nothing is called missing or unused */
    bool has_broken_header;    /* so no name is called undefined */
    bool is_too_deep;          /* that was reported once */
    bool has_lost_attrs;       /* so it is not called pure */
} rx_recovery;

/* A statement or header with a syntax error is the parser's guess, and its faults are not the
 * user's. If `node` is one, nothing is reported until the guess ends. */
typedef struct {
    bool is_guess;
    rx_diag_log outer;
} rx_guess;

static inline rx_guess rx_begin_guess(rx_context *cx, const rx_node *node) {
    return node->flags & RX_F_RECOVERED ? (rx_guess){true, rx_divert_diags(cx)} : (rx_guess){0};
}

static inline void rx_end_guess(rx_context *cx, rx_guess guess) {
    if (guess.is_guess) rx_end_diversion(cx, guess.outer);
}

/* After a statement that could not be read: nothing that it might have done is called missing. */
void rx_note_damage(rx_checker *ck);

/* An annotation on poison is trusted, so that checking resumes. This tells one that must not be,
 * as it carries on the mistake of an earlier annotation. */
bool rx_repeats_wrong_annotation(const rx_recovery *recovery, const rx_sinfo *annotation);

/* Binds to poison whatever a statement that Relax lacks would have bound. */
void rx_poison_statement(rx_checker *ck, const rx_node *node);

/* A later use of an undefined name joins the error of the first, and its fix. `count` is how many
 * have joined. */
void rx_add_later_use(rx_context *cx, rx_diag *first, uint16_t *count, rx_span use);
/* False after so many faults that no time should go into finding what a misspelt name meant. */
bool rx_may_suggest(const rx_checker *ck);

#endif
