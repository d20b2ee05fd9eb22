#include "query/member.h"

#include "passes/lower/kernels.h"

bool rx_is_group(const rx_global *global) {
    return global->function && rx_is_primitive(global->function);
}

void rx_json_member_fields(rx_json *json, const rx_global *global) {
    rx_json_span_fields(json, global->span);
    rx_json_string(json, "name", global->name->text);
    rx_json_string(json, "kind", rx_is_group(global) ? "group" : rx_member_kind_name(global->kind));
}

static rx_map by_name(rx_arena *arena, const rx_module *module) {
    rx_map members = {0};
    for (uint32_t i = 0; i < module->globals.count; i++) {
        const rx_global *member = module->globals.items[i];
        if (member->kind != RX_G_ABSENT) rx_map_put(arena, &members, member->name, member);
    }
    return members;
}

void rx_json_member_changes(rx_json *json, rx_arena *scratch, const rx_member_changes *changes) {
    enum { ADDED, REMOVED, CHANGED };
    static const char *const keys[] = {"added", "removed", "changed"};
    rx_json_open(json, "members", '{');
    for (int list = ADDED; list <= CHANGED; list++) {
        rx_json_open(json, keys[list], '[');
        for (uint32_t m = 0; m < changes->count; m++) {
            const rx_module *before = changes->before[m], *after = changes->after[m];
            if (before == after) continue;
            const rx_module *own = list == REMOVED ? before : after;
            rx_map others = by_name(scratch, own == before ? after : before);
            for (uint32_t i = 0; i < own->globals.count; i++) {
                const rx_global *member = own->globals.items[i];
                const rx_global *partner = rx_map_get(&others, member->name);
                if (member->kind == RX_G_ABSENT) continue;
                if (list == CHANGED ? partner && changes->differ(changes->state, member, partner)
                                    : !partner)
                    rx_json_string(json, NULL, member->name->text);
            }
        }
        rx_json_close(json, ']');
    }
    rx_json_close(json, '}');
}

const char *rx_target_name(const rx_expr *expr) {
    if (expr && expr->kind == RX_X_GLOBAL) return expr->global->name->text;
    return expr && expr->kind == RX_X_EXTERN ? expr->string->text : NULL;
}
