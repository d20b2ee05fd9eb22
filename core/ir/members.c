#include "ir/members.h"

#include "support/sort.h"

static bool precedes(const void *a, const void *b) {
    return rx_name_compare(((const rx_global *)a)->name, ((const rx_global *)b)->name) < 0;
}

rx_members rx_members_by_name(rx_arena *arena, const rx_module *module,
                              bool (*is_wanted)(const rx_global *member)) {
    rx_members members = {0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        if (is_wanted(module->globals.items[i])) RX_PUSH(arena, members, module->globals.items[i]);
    }
    rx_sort(arena, members.items, members.count, precedes);
    return members;
}
