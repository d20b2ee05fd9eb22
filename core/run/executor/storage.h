/* The bytes behind tensors, and which of them have been written. Views share one storage, so what
 * one kernel leaves unwritten is still known to be so when another reads it. */
#ifndef RX_RUN_EXECUTOR_STORAGE_H
#define RX_RUN_EXECUTOR_STORAGE_H
#include "run/executor/budget.h"
#include "run/executor/simd/vector.h"

typedef struct {
    char *bytes;
    size_t size;
    bool is_borrowed; /* the bytes are another's, so they are copied before a kernel writes any */
    /* Every byte below `written` has been written, and that byte itself has not. Most storage is
     * filled from its start and needs no more. */
    size_t written;
    uint64_t *marks; /* a bit for each byte that was written past `written`; NULL until one is */
} rx_storage;

/* Nothing in it is written yet. False if the budget refuses. */
bool rx_storage_allocate(rx_budget *budget, rx_storage *storage, uint64_t size);
/* Storage over bytes that hold values already, such as a constant's. They are never changed. */
rx_storage rx_storage_borrow(const void *bytes, size_t size);
/* Makes borrowed bytes its own, which moves them. False if the budget refuses. */
bool rx_storage_own(rx_budget *budget, rx_storage *storage);
/* Leaves it zeroed, and takes one that is. */
void rx_storage_free(rx_budget *budget, rx_storage *storage);

/* Each takes the bytes from `start` up to `end`. Those that take a budget may need memory for
 * `marks`, and are false if it refuses. */
bool rx_storage_mark(rx_budget *budget, rx_storage *storage, size_t start, size_t end);
bool rx_storage_forget(rx_budget *budget, rx_storage *storage, size_t start, size_t end);
/* `end` if all are written. */
size_t rx_storage_first_unwritten(const rx_storage *storage, size_t start, size_t end);

/* ---- The same for one element, of at most 8 bytes, without a call. Its marks lie within two bytes
 * of the bitmap. */

static inline rx_u16 *rx_marks_at(const rx_storage *storage, size_t place) {
    return (rx_u16 *)((char *)storage->marks + place / 8);
}

static inline uint32_t rx_marks_of(size_t place, uint32_t size) {
    return ((1U << size) - 1) << place % 8;
}

static inline bool rx_element_is_written(const rx_storage *storage, size_t place, uint32_t size) {
    return place + size <= storage->written ||
           (place > storage->written && storage->marks &&
            !(rx_marks_of(place, size) & ~*rx_marks_at(storage, place)));
}

/* False if it did nothing, because the element needs `rx_storage_mark`. */
static inline bool rx_try_marking_element(rx_storage *storage, size_t place, uint32_t size) {
    if (place + size <= storage->written) return true;
    if (storage->marks ? place <= storage->written : place != storage->written) return false;
    if (storage->marks)
        *rx_marks_at(storage, place) |= (uint16_t)rx_marks_of(place, size);
    else
        storage->written += size;
    return true;
}

#endif
