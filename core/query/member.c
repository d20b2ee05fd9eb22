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
