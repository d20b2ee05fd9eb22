/* "Did you mean": the candidate nearest to a misspelt word. */
#ifndef RX_SUPPORT_SUGGEST_H
#define RX_SUPPORT_SUGGEST_H
#include <stdbool.h>

/* Start one as `(rx_suggestion){.word = word}` and show it each candidate. */
typedef struct {
    const char *word;
    const char *best; /* NULL while nothing is near enough */
    unsigned distance;
    bool tied; /* another is as near, so `best` may be named but not offered as a fix */
} rx_suggestion;

void rx_suggest(rx_suggestion *suggestion, const char *candidate);

#endif
