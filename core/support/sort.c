#include "support/sort.h"

typedef bool (*order)(const void *a, const void *b);

static void merge_sort(void **items, uint32_t count, void **spare, order precedes) {
    if (count < 2) return;
    uint32_t half = count / 2;
    merge_sort(items, half, spare, precedes);
    merge_sort(items + half, count - half, spare, precedes);
    if (!precedes(items[half], items[half - 1])) return;
    memcpy(spare, items, half * sizeof *items);
    for (uint32_t left = 0, right = half, out = 0; left < half; out++) {
        bool take_right = right < count && precedes(items[right], spare[left]);
        items[out] = take_right ? items[right++] : spare[left++];
    }
}

void rx_sort(rx_arena *scratch, void *items, uint32_t count, order precedes) {
    rx_arena_mark mark = rx_arena_save(scratch);
    merge_sort(items, count, rx_alloc_array(scratch, count / 2, sizeof(void *)), precedes);
    rx_arena_restore(scratch, mark);
}
