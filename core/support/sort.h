/* A stable merge sort of pointers. The C library's sort is not stable, and is slow in WebAssembly.
 */
#ifndef RX_SUPPORT_SORT_H
#define RX_SUPPORT_SORT_H
#include <stdbool.h>
#include <stdint.h>

#include "support/arena.h"

/* `items` is an array of pointers. Sorted input takes linear time. */
void rx_sort(rx_arena *scratch, void *items, uint32_t count,
             bool (*precedes)(const void *a, const void *b));

#endif
