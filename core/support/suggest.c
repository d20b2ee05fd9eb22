#include "support/suggest.h"

#include <string.h>

#include "support/ascii.h"

enum { LONGEST_WORD = 63, LONG_WORD = 6 };

static unsigned least(unsigned a, unsigned b) { return a < b ? a : b; }

/* Insertions, deletions, replacements and swaps of neighbours each count as one edit. */
static unsigned edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    unsigned rows[3][LONGEST_WORD + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        unsigned *row = rows[i % 3];
        const unsigned *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = (unsigned)(i + j);
                continue;
            }
            row[j] = least(least(above[j], row[j - 1]) + 1, above[j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static char lower(char c) { return c >= 'A' && c <= 'Z' ? (char)(c | 0x20) : c; }

static bool differ_only_in_style(const char *a, const char *b) {
    for (;; a++, b++) {
        a += strspn(a, "_");
        b += strspn(b, "_");
        if (lower(*a) != lower(*b) || !*a) return *a == *b;
    }
}

void rx_suggest(rx_suggestion *suggestion, const char *candidate) {
    size_t length = strlen(suggestion->word), other = strlen(candidate);
    size_t allowed = (length + 1) / 3;
    if (length > LONGEST_WORD || other > LONGEST_WORD) return;
    if (length > other + allowed || other > length + allowed) return;
    unsigned distance = edit_distance(suggestion->word, length, candidate, other);
    if (distance == 0 || !allowed) return;
    if (differ_only_in_style(suggestion->word, candidate)) distance = 0;
    if (distance > allowed) return;
    if (!suggestion->best || distance < suggestion->distance) {
        *suggestion = (rx_suggestion){suggestion->word, candidate, distance, false};
    } else if (distance == suggestion->distance && strcmp(candidate, suggestion->best) != 0) {
        suggestion->tied = true;
    }
}

bool rx_is_slip(const rx_suggestion *suggestion) {
    const char *word = suggestion->word, *best = suggestion->best;
    if (!best || suggestion->tied) return false;
    if (suggestion->distance != 1) return suggestion->distance == 0;
    size_t at = 0, length = strlen(word), wanted = strlen(best);
    while (word[at] == best[at]) at++;
    bool is_swap = length == wanted && word[at] == best[at + 1] && word[at + 1] == best[at];
    /* A number, or the first letter of a part, is what tells one name from its neighbour. */
    if ((length >= wanted && rx_is_digit(word[at])) || (length <= wanted && rx_is_digit(best[at])))
        return false;
    if (is_swap) return true;
    if (at == 0 || word[at - 1] == '_' || (at == 1 && length > wanted && word[0] == word[1]))
        return false;
    bool is_doubled = length > wanted && word[at] == word[at - 1];
    bool is_dropped = length < wanted && (word[at] || best[at] == best[at - 1]);
    return is_doubled || is_dropped || wanted >= LONG_WORD;
}

void rx_diag_suggest(rx_context *cx, rx_diag *diag, rx_span span, const char *text, bool is_sure) {
    if (!text) return;
    rx_diag_help(cx, diag, "did you mean `%s`?", text);
    if (is_sure) rx_diag_fix(cx, diag, span, text, "Use `%s`", text);
}
