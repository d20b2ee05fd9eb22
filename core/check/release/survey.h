/* One walk over a module's syntax tree, ahead of checking, for what tells its release and its age.
 */
#ifndef RX_CHECK_SURVEY_H
#define RX_CHECK_SURVEY_H
#include "check/checker.h"
#include "check/release/spelling.h"

/* All the uses of one spelling. */
typedef struct {
    const void *key;
    rx_spelling spelling;
    const rx_release_word *word; /* if it is one */
    RX_VEC(rx_span) places;
    RX_VEC(rx_note) edits; /* that respell a construct; a word is respelt at its places */
    uint32_t edited_places;
} rx_spelling_uses;

typedef struct {
    RX_VEC(rx_spelling_uses) spellings;
    bool is_old;        /* from before April 2023, when dimensions were not declared */
    bool states_purity; /* it declares purity or privacy, so it is not from before purity was
                           tracked */
} rx_survey;

/* A part of a kernel that would change its meaning if the spelling that dates it were updated. */
typedef struct {
    uint8_t dated_by; /* that spelling's flag */
    rx_span span;
    const char *update; /* what keeps the meaning in place of `span`; NULL if no such edit does */
} rx_dated_part;

typedef RX_VEC(rx_dated_part) rx_dated_parts;

/* `node` is a CLASS or a DEF. */
rx_survey rx_survey_module(rx_checker *ck, const rx_node *node);

#endif
