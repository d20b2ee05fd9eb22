#include "run/executor/storage.h"

#include <string.h>

enum { WORD_BITS = 64 };

/* With a word to spare, since an element's marks are read two bytes at a time. */
static size_t marks_size(const rx_storage *storage) {
    return (storage->size / WORD_BITS + 2) * sizeof *storage->marks;
}

static bool need_marks(rx_budget *budget, rx_storage *storage) {
    if (storage->marks) return true;
    storage->marks = rx_budget_allocate(budget, marks_size(storage));
    if (storage->marks) memset(storage->marks, 0, marks_size(storage));
    return storage->marks;
}

static void drop_marks(rx_budget *budget, rx_storage *storage) {
    rx_budget_free(budget, storage->marks, marks_size(storage));
    storage->marks = NULL;
}

/* Gives the bits from `start` up to `end` those of `pattern`. */
static void set_marks(uint64_t *marks, size_t start, size_t end, uint64_t pattern) {
    if (start >= end) return;
    size_t last = (end - 1) / WORD_BITS;
    uint64_t mask = UINT64_MAX << start % WORD_BITS;
    for (size_t word = start / WORD_BITS; word <= last; word++, mask = UINT64_MAX) {
        if (word == last) mask &= UINT64_MAX >> (WORD_BITS - 1 - (end - 1) % WORD_BITS);
        marks[word] = (marks[word] & ~mask) | (pattern & mask);
    }
}

static size_t first_unmarked(const uint64_t *marks, size_t start, size_t end) {
    while (start < end) {
        uint64_t missing = ~marks[start / WORD_BITS] >> start % WORD_BITS;
        if (missing) {
            start += (size_t)__builtin_ctzll(missing);
            break;
        }
        start += WORD_BITS - start % WORD_BITS;
    }
    return start < end ? start : end;
}

bool rx_storage_allocate(rx_budget *budget, rx_storage *storage, uint64_t size) {
    char *bytes = rx_budget_allocate(budget, size);
    *storage = (rx_storage){.bytes = bytes, .size = bytes ? (size_t)size : 0};
    return bytes;
}

rx_storage rx_storage_borrow(const void *bytes, size_t size) {
    return (rx_storage){.bytes = (char *)bytes, .size = size, .is_borrowed = true, .written = size};
}

bool rx_storage_own(rx_budget *budget, rx_storage *storage) {
    if (!storage->is_borrowed) return true;
    char *copy = rx_budget_allocate(budget, storage->size);
    if (!copy) return false;
    storage->bytes = storage->size ? memcpy(copy, storage->bytes, storage->size) : copy;
    storage->is_borrowed = false;
    return true;
}

void rx_storage_free(rx_budget *budget, rx_storage *storage) {
    drop_marks(budget, storage);
    if (!storage->is_borrowed) rx_budget_free(budget, storage->bytes, storage->size);
    *storage = (rx_storage){0};
}

bool rx_storage_mark(rx_budget *budget, rx_storage *storage, size_t start, size_t end) {
    if (end <= storage->written || start == end) return true;
    if (start > storage->written) {
        if (!need_marks(budget, storage)) return false;
        set_marks(storage->marks, start, end, UINT64_MAX);
        return true;
    }
    storage->written = storage->marks ? first_unmarked(storage->marks, end, storage->size) : end;
    if (storage->written == storage->size) drop_marks(budget, storage);
    return true;
}

bool rx_storage_forget(rx_budget *budget, rx_storage *storage, size_t start, size_t end) {
    if (start == end) return true;
    if (end < storage->written && !need_marks(budget, storage)) return false;
    if (storage->marks) {
        set_marks(storage->marks, end, storage->written, UINT64_MAX);
        set_marks(storage->marks, start, end, 0);
    }
    if (start < storage->written) storage->written = start;
    return true;
}

size_t rx_storage_first_unwritten(const rx_storage *storage, size_t start, size_t end) {
    if (end <= storage->written) return end;
    if (start <= storage->written) return storage->written;
    return storage->marks ? first_unmarked(storage->marks, start, end) : start;
}
