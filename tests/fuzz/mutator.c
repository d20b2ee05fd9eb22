/* Edits that often leave a program valid, so that the fuzzer gets past the parser: one word,
 * argument or line of the input takes the place of another. */
#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

size_t LLVMFuzzerMutate(uint8_t *text, size_t length, size_t room);

typedef struct {
    size_t start, end;
} piece;

enum { WORD, ARGUMENT, LINE, PIECE_KINDS };

static bool is_among(uint8_t c, const char *set) { return c && strchr(set, c); }

static bool is_word(uint8_t c) { return isalnum(c) || c == '_'; }

static piece piece_at(const uint8_t *text, size_t length, size_t at, unsigned kind) {
    while (at < length && kind == WORD && !is_word(text[at])) at++;
    piece found = {at, at};
    while (found.start &&
           (kind == WORD ? is_word(text[found.start - 1])
                         : !is_among(text[found.start - 1], kind == LINE ? "\n" : "\n,([=:")))
        found.start--;
    found.end = found.start;
    for (int depth = 0; found.end < length; found.end++) {
        uint8_t c = text[found.end];
        depth += is_among(c, "([{") - is_among(c, ")]}");
        if (kind == WORD ? !is_word(c)
                         : kind == ARGUMENT && (depth < 0 || (!depth && is_among(c, ",=\n"))))
            break;
        if (c == '\n' && kind == LINE) return (piece){found.start, found.end + 1};
    }
    return found;
}

static size_t replace(uint8_t *text, size_t length, size_t room, piece old, const uint8_t *bytes,
                      size_t size) {
    size_t rest = length - old.end;
    if (old.start + size + rest > room) return length;
    uint8_t *copy = memcpy(malloc(size + 1), bytes, size);
    memmove(text + old.start + size, text + old.end, rest);
    memcpy(text + old.start, copy, size);
    free(copy);
    return old.start + size + rest;
}

static size_t graft(uint8_t *text, size_t length, size_t room, const uint8_t *donor,
                    size_t donor_length, unsigned dice) {
    unsigned kind = dice % PIECE_KINDS;
    piece old = piece_at(text, length, (dice >> 4) % (length + 1), kind);
    piece new = piece_at(donor, donor_length, (dice * 2654435761U >> 8) % (donor_length + 1), kind);
    if (kind == LINE && dice & 8) old.end = old.start;
    return replace(text, length, room, old, donor + new.start, new.end - new.start);
}

size_t LLVMFuzzerCustomMutator(uint8_t *text, size_t length, size_t room, unsigned dice) {
    return dice >> 29 & 3 ? graft(text, length, room, text, length, dice)
                          : LLVMFuzzerMutate(text, length, room);
}

size_t LLVMFuzzerCustomCrossOver(const uint8_t *first, size_t length, const uint8_t *second,
                                 size_t second_length, uint8_t *out, size_t room, unsigned dice) {
    if (length > room) length = room;
    memcpy(out, first, length);
    return graft(out, length, room, second, second_length, dice);
}
